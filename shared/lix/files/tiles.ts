import type { Problem } from "../../race/problem.js";
import { EARTH, type Rectangle, STEEL } from "../level.js";
import { type Definition, type GadgetSuffix, readDefinition } from "./definition.js";
import { type Frames, findFrames } from "./frames.js";
import { blankMask, type Mask, type Picture, type Stroke, solidBox } from "./raster.js";
import { Report } from "./report.js";

interface Solid {
  readonly mask: Mask;
  readonly solidBox: Rectangle;
}

export interface TerrainTile extends Solid {
  readonly type: "terrain";
  readonly picture: Picture;
}

export interface TileGroup extends Solid {
  readonly type: "group";
  /** Placed from the corner of the cropped mask. */
  readonly members: readonly Placement[];
  /** 1 for a group of plain tiles. */
  readonly depth: number;
}

export interface GadgetTile extends Definition {
  readonly type: "gadget";
  readonly picture: Picture;
  readonly frames: Frames;
}

export interface Placement extends Required<Stroke> {
  readonly tile: TerrainTile | TileGroup;
  readonly noOverwrite: boolean;
  readonly line: number;
}

export interface MadeTile {
  /** Absent if the definition is past a limit. */
  readonly tile?: TerrainTile | GadgetTile;
  /** Those of its definition. */
  readonly problems: readonly Problem[];
}

export type TileSuffix = "" | "S" | GadgetSuffix;

export function isTileSuffix(suffix: string): suffix is TileSuffix {
  return /^[SHGTWF]?$/.test(suffix);
}

/** The picture's transparent pixels must be 0 (TL5). */
export function makeTile(suffix: TileSuffix, picture: Picture, definitionFile?: Uint8Array): MadeTile {
  if (suffix === "" || suffix === "S") {
    const mask = maskOf(picture, suffix === "S" ? STEEL : EARTH);
    return { tile: { type: "terrain", picture, mask, solidBox: solidBox(mask) }, problems: [] };
  }
  const report = new Report("tile");
  const frames = findFrames(picture);
  const definition = report.attempt(() => readDefinition(suffix, frames, definitionFile ?? new Uint8Array(), report));
  return { tile: definition && { type: "gadget", picture, frames, ...definition }, problems: report.problems() };
}

function maskOf({ width, height, pixels }: Picture, material: number): Mask {
  const mask = blankMask(width, height);
  for (let index = 0; index < pixels.length; index++) if (pixels[index] !== 0) mask.pixels[index] = material;
  return mask;
}

/** The rectangle of the turned image. */
export function fullBox({ tile: { mask }, x, y, turns }: Placement): Rectangle {
  const [width, height] = turns % 2 === 0 ? [mask.width, mask.height] : [mask.height, mask.width];
  return { x, y, width, height };
}

/** The rectangle around the turned image's solid pixels. */
export function tightBox({ tile, x, y, flipped, turns }: Placement): Rectangle {
  let { width, height } = tile.mask;
  let box = tile.solidBox;
  if (flipped) box = { ...box, y: height - box.y - box.height };
  for (let turn = 0; turn < turns; turn++) {
    box = { x: height - box.y - box.height, y: box.x, width: box.height, height: box.width };
    [width, height] = [height, width];
  }
  return { ...box, x: x + box.x, y: y + box.y };
}
