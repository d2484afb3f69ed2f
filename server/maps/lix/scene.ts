import type { BuiltLevel } from "../../../shared/lix/files/build-level.js";
import type { GadgetKind } from "../../../shared/lix/files/definition.js";
import { frameCorner } from "../../../shared/lix/files/frames.js";
import { ofKind } from "../../../shared/lix/files/gadgets.js";
import { blankPicture, type Picture, paint, rgba, type Wrapping } from "../../../shared/lix/files/raster.js";
import type { GadgetTile, Placement, TileGroup } from "../../../shared/lix/files/tiles.js";
import { Scratch } from "./scratch.js";

/** From back to front (TL30). */
export const DRAWING_ORDER: readonly GadgetKind[] = ["hatch", "goal", "water", "fire", "trap", "steam", "catapult"];

const landMemory = new Scratch();

/** The terrain in its tiles' colors (TL29). The next call draws over the picture. */
export function drawLand({ level, terrainList }: BuiltLevel): Picture {
  const groupPictures = new Map<TileGroup, Picture>();

  function draw(picture: Picture, placements: readonly Placement[], wrapping?: Wrapping): Picture {
    for (const placement of placements) paint(picture, pictureOf(placement), placement, wrapping);
    return picture;
  }

  function pictureOf({ tile }: Placement): Picture {
    if (tile.type === "terrain") return tile.picture;
    const picture = groupPictures.get(tile) ?? draw(blankPicture(tile.mask.width, tile.mask.height), tile.members);
    groupPictures.set(tile, picture);
    return picture;
  }

  const { width, height } = level;
  const pixels = new Uint32Array(landMemory.take(4 * width * height).buffer, 0, width * height);
  return draw({ width, height, pixels }, terrainList, level);
}

/** One frame of a gadget. Authors fill an unused frame with the grid's color, which is not to be seen. */
export function cutFrame({ picture, frames }: GadgetTile, column: number, row: number): Picture {
  const { x, y } = frameCorner(frames, column, row);
  const frame = blankPicture(frames.frameWidth, frames.frameHeight);
  paint(frame, picture, { x: 0 - x, y: 0 - y });
  const gridColor = picture.pixels[0];
  if (!frames.hasGrid || frame.pixels[0] !== gridColor) return frame;
  return { ...frame, pixels: frame.pixels.map((pixel) => (pixel === gridColor ? 0 : pixel)) };
}

/** The map as a player first sees it (TL28). */
export function drawScene(built: BuiltLevel): Picture {
  const { level, gadgets } = built;
  const scene = blankPicture(level.width, level.height);
  scene.pixels.fill(rgba(...level.background));
  const stills = new Map([...new Set(gadgets.map(({ tile }) => tile))].map((tile) => [tile, cutFrame(tile, 0, 0)]));
  for (const { tile, x, y } of DRAWING_ORDER.flatMap((kind) => ofKind(kind, gadgets))) {
    paint(scene, stills.get(tile) as Picture, { x, y }, level);
  }
  paint(scene, drawLand(built), { x: 0, y: 0 });
  return scene;
}

/** An opaque picture made to fit a square, each pixel the mean of those that it stands for. It never grows. */
export function shrink(picture: Picture, sideMax: number): Picture {
  const scale = Math.max(1, picture.width / sideMax, picture.height / sideMax);
  const small = blankPicture(Math.round(picture.width / scale), Math.round(picture.height / scale));
  const sums = new Uint32Array(small.pixels.length * 4);
  for (let y = 0; y < picture.height; y++) {
    const row = Math.floor((y * small.height) / picture.height) * small.width;
    for (let x = 0; x < picture.width; x++) {
      const pixel = picture.pixels[y * picture.width + x];
      const at = (row + Math.floor((x * small.width) / picture.width)) * 4;
      for (let channel = 0; channel < 3; channel++) sums[at + channel] += (pixel >>> (channel * 8)) & 255;
      sums[at + 3]++;
    }
  }
  for (let index = 0; index < small.pixels.length; index++) {
    const mean = (channel: number): number => Math.round(sums[index * 4 + channel] / sums[index * 4 + 3]);
    small.pixels[index] = rgba(mean(0), mean(1), mean(2));
  }
  return small;
}
