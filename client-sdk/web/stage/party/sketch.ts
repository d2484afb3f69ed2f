import { type Api, type PartyMapContent, seat } from "../../../sdk/index.js";
import type { Point } from "../camera.js";
import { fetchContent } from "../content.js";
import { drawLabel } from "../paint.js";
import { landmarksOf, type Sketch } from "../sketch.js";
import { Viewport } from "../viewport.js";
import { drawPortal, drawTown, middleOf } from "./features.js";
import { areaOf, Ground } from "./ground.js";
import { TILE } from "./tile-art.js";

type Position = PartyMapContent["starts"][number];

/** The places that hold a start or an exit, side by side. */
export async function sketchWorld(api: Api, hash: string): Promise<Sketch> {
  const content: PartyMapContent = await (await fetchContent(api, hash, "map.json")).json();
  const { starts, exits, portals, places, terrains } = content;
  const shown = places.filter(({ name }) => [...starts, ...exits].some(({ place }) => place === name));
  const grounds = shown.map((place) => new Ground(place, terrains));
  const height = Math.max(...shown.map((place) => place.height));
  const corners = new Map<string, Point>();
  let width = -1;
  for (const place of shown) {
    corners.set(place.name, { x: width + 1, y: (height - place.height) / 2 });
    width += place.width + 1;
  }
  const locate = ({ place, x, y }: Position): Point[] => {
    const corner = corners.get(place);
    return corner ? [middleOf({ x: corner.x + x, y: corner.y + y })] : [];
  };
  return {
    area: areaOf({ width, height }),
    draw(viewport, colors) {
      for (const [index, place] of shown.entries()) {
        const { x, y } = corners.get(place.name) as Point;
        const origin = { x: x * TILE * viewport.scale, y: y * TILE * viewport.scale };
        grounds[index].draw(new Viewport(viewport.ctx, areaOf(place), viewport.scale, viewport.pixelRatio, origin));
        const foot = { x: (x + place.width / 2) * TILE, y: (y + place.height) * TILE };
        viewport.sign(foot, 100, (ctx) => drawLabel(ctx, place.name, 0, -9, 11));
      }
      for (const at of places.flatMap(({ parent }) => (parent ? locate(parent) : [])))
        viewport.around(at, TILE, drawTown);
      for (const { from, auto } of portals)
        for (const at of locate(from)) viewport.around(at, TILE, (ctx) => drawPortal(ctx, auto, 0));
      return landmarksOf(seat(starts.length, exits.length, colors), starts.flatMap(locate), exits.flatMap(locate));
    },
  };
}
