import type { Problem } from "../../race/problem.js";
import { EARTH, type Rectangle, STEEL } from "../level.js";
import { blankShape, type Picture, type Shape, type Stroke, solidBox } from "./bitmap.js";
import { type Definition, type GadgetSuffix, readDefinition } from "./definition.js";
import { type Frames, findFrames } from "./frames.js";
import { Report } from "./report.js";

interface Solid {
  readonly shape: Shape;
  readonly solidBox: Rectangle;
}

export interface TerrainTile extends Solid {
  readonly type: "terrain";
  readonly picture: Picture;
}

export interface Group extends Solid {
  readonly type: "group";
  /** Placed from the corner of the cropped shape. */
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
  readonly tile: TerrainTile | Group;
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
    const shape = shapeOf(picture, suffix === "S" ? STEEL : EARTH);
    return { tile: { type: "terrain", picture, shape, solidBox: solidBox(shape) }, problems: [] };
  }
  const report = new Report("tile");
  const frames = findFrames(picture);
  const definition = report.attempt(() => readDefinition(suffix, frames, definitionFile ?? new Uint8Array(), report));
  return { tile: definition && { type: "gadget", picture, frames, ...definition }, problems: report.problems() };
}

function shapeOf({ width, height, pixels }: Picture, material: number): Shape {
  const shape = blankShape(width, height);
  for (let index = 0; index < pixels.length; index++) if (pixels[index] !== 0) shape.pixels[index] = material;
  return shape;
}

/** The rectangle of the turned image. */
export function fullBox({ tile: { shape }, x, y, turns }: Placement): Rectangle {
  const [width, height] = turns % 2 === 0 ? [shape.width, shape.height] : [shape.height, shape.width];
  return { x, y, width, height };
}

/** The rectangle around the turned image's solid pixels. */
export function tightBox({ tile, x, y, flipped, turns }: Placement): Rectangle {
  let { width, height } = tile.shape;
  let box = tile.solidBox;
  if (flipped) box = { ...box, y: height - box.y - box.height };
  for (let turn = 0; turn < turns; turn++) {
    box = { x: height - box.y - box.height, y: box.x, width: box.height, height: box.width };
    [width, height] = [height, width];
  }
  return { ...box, x: x + box.x, y: y + box.y };
}
