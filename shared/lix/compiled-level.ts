import { joinSections, SectionReader } from "./bytes.js";
import { GadgetIndex } from "./gadget-index.js";
import type { Level } from "./level.js";
import { Bitmap } from "./terrain/bitmap.js";
import { Grid } from "./terrain/grid.js";
import { Marks, paintMarks } from "./terrain/marks.js";
import { Planes, packPlane } from "./terrain/planes.js";
import { Terrain } from "./terrain/terrain.js";

/** A level's settings and gadgets. */
export type LevelOutline = Omit<Level, "terrain">;

/** All of a map that never changes, in the form that the physics read. */
export interface CompiledLevel {
  readonly level: LevelOutline;
  readonly grid: Grid;
  readonly marks: Marks;
  readonly gadgets: GadgetIndex;
  readonly firstTerrain: Terrain;
}

const PACK_VERSION = 1;

/** Does all the work that grows with the map's area, so that `unpackLevel` has none left. */
export function packPainted(level: LevelOutline, planes: Planes): Uint8Array {
  const [solid, steel] = [planes.solid, planes.steel].map(packPlane);
  const { pageOfChunk, pages } = paintMarks(new Grid(level), level);
  const json = new TextEncoder().encode(JSON.stringify(level));
  return joinSections(PACK_VERSION, [json, solid.indexes, solid.words, steel.indexes, steel.words, pageOfChunk, pages]);
}

export function packLevel({ terrain, ...level }: Level): Uint8Array {
  const { width, height } = level;
  return packPainted(level, Planes.of(terrain, { width, height, origin: 0, across: 1, down: width }));
}

/** The result points into the bytes, so they must not change afterward. */
export function unpackLevel(packed: Uint8Array): CompiledLevel {
  const sections = new SectionReader(packed, PACK_VERSION, "the packed Lix map");
  const level: LevelOutline = JSON.parse(new TextDecoder().decode(sections.next(Uint8Array)));
  const grid = new Grid(level);
  const nextBitmap = (): Bitmap =>
    Bitmap.unpack(grid, { indexes: sections.next(Int32Array), words: sections.next(Int32Array) });
  const firstTerrain = new Terrain(nextBitmap(), nextBitmap());
  const marks = new Marks(grid, sections.next(Uint16Array), sections.next(Uint16Array));
  return { level, grid, marks, gadgets: new GadgetIndex(grid, level), firstTerrain };
}
