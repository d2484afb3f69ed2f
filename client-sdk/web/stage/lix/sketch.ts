import { type Api, seat } from "../../../sdk/index.js";
import { landmarksOf, type Sketch } from "../sketch.js";
import { backgroundOf, loadLevelArt, pictureOf } from "./art.js";
import { doorOf, drawGadget, keptGadgets } from "./gadgets.js";

const CORNER = { x: 0, y: 0 };

export async function sketchLevel(api: Api, hash: string): Promise<Sketch> {
  const art = await loadLevelArt(api, hash);
  const { content } = art;
  const [hatches, exits] = ["hatch", "goal"].map((wanted) =>
    content.gadgets.filter(({ kind }) => kind === wanted).map(doorOf),
  );
  return {
    area: content,
    draw(lens, colors) {
      const seating = seat(hatches.length, exits.length, colors);
      lens.clipToMap(backgroundOf(art));
      lens.pen.imageSmoothingQuality = "high";
      for (const gadget of keptGadgets(art, seating)) drawGadget(lens, art, gadget, 0);
      lens.picture(pictureOf(art, content.land), CORNER, content, CORNER);
      return landmarksOf(seating, hatches, exits);
    },
  };
}
