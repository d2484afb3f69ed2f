import type { Gadget, Gadgets, Steam } from "./level.js";
import { CHUNK_SIZE, type Grid } from "./terrain/grid.js";

/** The gadgets whose trigger areas hold one pixel, by their rising indexes. */
export interface Overlap {
  readonly traps: Uint16Array;
  readonly catapults: Uint16Array;
  readonly goals: Uint16Array;
  /** The sum of all steam jets there, since their flings only add up (LX1). */
  readonly steam?: { readonly rightward: number; readonly forward: number; readonly downward: number };
}

/** A gadget that reaches into a chunk, with a bit for each of the chunk's columns and rows that it covers. */
interface Cover {
  readonly index: number;
  readonly columns: number;
  readonly rows: number;
}

interface ChunkGadgets {
  readonly covers: Readonly<Record<(typeof KINDS)[number], readonly Cover[]>>;
  /** A bit for each column and row at which a gadget begins or ends. These cut the chunk into cells of equal pixels. */
  readonly columnCuts: number;
  readonly rowCuts: number;
  /** By the first pixel of the cell. */
  readonly cells: Map<number, Overlap>;
}

const KINDS = ["traps", "catapults", "goals", "steam"] as const;
const NONE = new Uint16Array(0);
/** What is remembered is dropped at about this size. Lix's own maps stay far below it. */
const REMEMBERED_BYTES_MAX = 4 * 2 ** 20;
const BYTES_PER_COVER = 48;
const BYTES_PER_CELL = 400;

/** Finds the gadgets at a pixel in a time that does not grow with their number. It is filled as lix get around. */
export class GadgetIndex {
  private readonly chunks = new Map<number, ChunkGadgets>();
  private rememberedBytes = 0;

  constructor(
    private readonly grid: Grid,
    private readonly gadgets: Gadgets,
  ) {}

  /** The pixel may lie off the map, as trigger areas are not cut off there (TL15). */
  at(x: number, y: number): Overlap {
    const chunk = this.chunks.get(chunkKey(x, y)) ?? this.addChunk(x & ~31, y & ~31);
    const column = lastCut(chunk.columnCuts, x & 31);
    const row = lastCut(chunk.rowCuts, y & 31);
    return chunk.cells.get(row * CHUNK_SIZE + column) ?? this.addCell(chunk, column, row);
  }

  private addChunk(left: number, top: number): ChunkGadgets {
    const [traps, catapults, goals, steam] = KINDS.map((kind) => this.coversOf(this.gadgets[kind], left, top));
    const all = [...traps, ...catapults, ...goals, ...steam];
    const chunk = {
      covers: { traps, catapults, goals, steam },
      columnCuts: all.reduce((cuts, { columns }) => cuts | (columns ^ (columns << 1)), 1),
      rowCuts: all.reduce((cuts, { rows }) => cuts | (rows ^ (rows << 1)), 1),
      cells: new Map(),
    };
    this.remember(BYTES_PER_CELL + all.length * BYTES_PER_COVER);
    this.chunks.set(chunkKey(left, top), chunk);
    return chunk;
  }

  private coversOf(gadgets: readonly Gadget[], left: number, top: number): Cover[] {
    const { grid } = this;
    const covers: Cover[] = [];
    for (let index = 0; index < gadgets.length; index++) {
      const { x, y, width, height } = gadgets[index].trigger;
      // Widened by a chunk, the area holds the chunk's corner if the two meet at all.
      if (!grid.spansX(x - 31, width + 31, left) || !grid.spansY(y - 31, height + 31, top)) continue;
      let columns = 0;
      let rows = 0;
      for (let offset = 0; offset < CHUNK_SIZE; offset++) {
        if (grid.spansX(x, width, left + offset)) columns |= 1 << offset;
        if (grid.spansY(y, height, top + offset)) rows |= 1 << offset;
      }
      covers.push({ index, columns, rows });
    }
    return covers;
  }

  private addCell({ covers, cells }: ChunkGadgets, column: number, row: number): Overlap {
    const [traps, catapults, goals, jets] = KINDS.map((kind) => indexesAt(covers[kind], column, row));
    const overlap = { traps, catapults, goals, steam: sumOfJets(this.gadgets.steam, jets) };
    this.remember(BYTES_PER_CELL + traps.byteLength + catapults.byteLength + goals.byteLength);
    cells.set(row * CHUNK_SIZE + column, overlap);
    return overlap;
  }

  private remember(bytes: number): void {
    this.rememberedBytes += bytes;
    if (this.rememberedBytes <= REMEMBERED_BYTES_MAX) return;
    this.chunks.clear();
    this.rememberedBytes = bytes;
  }
}

function chunkKey(x: number, y: number): number {
  return (y >> 5) * 4096 + (x >> 5);
}

function lastCut(cuts: number, offset: number): number {
  return offset - Math.clz32(cuts << (31 - offset));
}

function indexesAt(covers: readonly Cover[], column: number, row: number): Uint16Array {
  const indexes: number[] = [];
  for (const { index, columns, rows } of covers) if ((columns >> column) & (rows >> row) & 1) indexes.push(index);
  return indexes.length === 0 ? NONE : new Uint16Array(indexes);
}

function sumOfJets(steam: readonly Steam[], indexes: Uint16Array): Overlap["steam"] {
  if (indexes.length === 0) return undefined;
  const sum = { rightward: 0, forward: 0, downward: 0 };
  for (const index of indexes) {
    const { flingX, flingY, fixedDirection } = steam[index];
    if (fixedDirection) sum.rightward += flingX;
    else sum.forward += flingX;
    sum.downward += flingY;
  }
  return sum;
}
