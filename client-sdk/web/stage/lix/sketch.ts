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
    draw(viewport, colors) {
      const seating = seat(hatches.length, exits.length, colors);
      viewport.clipToMap(backgroundOf(art));
      viewport.ctx.imageSmoothingQuality = "high";
      for (const gadget of keptGadgets(art, seating)) drawGadget(viewport, art, gadget, 0);
      viewport.picture(pictureOf(art, content.land), CORNER, content, CORNER);
      return landmarksOf(seating, hatches, exits);
    },
  };
}
