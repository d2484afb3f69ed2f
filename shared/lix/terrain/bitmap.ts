import { CHUNK_SIZE, type Grid } from "./grid.js";

/** A bitmap as it is sent: the chunks that have a bit set, and their words one chunk after the other. */
export interface PackedBitmap {
  readonly indexes: Int32Array;
  readonly words: Int32Array;
}

const EMPTY_CHUNK = new Int32Array(CHUNK_SIZE);

/**
 * One bit for each pixel. It is read in *strips*: 32 rows of a column as one word, with the top row in bit 0.
 * That turns a lix's questions about walls and gaps into a few operations on a word.
 */
export class Bitmap {
  declare readonly grid: Grid;
  /** Row by row. Each begins with one word for each of its columns. Rows below the map are 0. */
  declare chunks: Int32Array[];

  constructor(grid: Grid, chunks: Int32Array[]) {
    this.grid = grid;
    this.chunks = chunks;
  }

  static unpack(grid: Grid, { indexes, words }: PackedBitmap): Bitmap {
    const chunks = Array.from({ length: grid.chunkCount }, (): Int32Array => EMPTY_CHUNK);
    for (let i = 0; i < indexes.length; i++) chunks[indexes[i]] = words.subarray(i * CHUNK_SIZE, (i + 1) * CHUNK_SIZE);
    return new Bitmap(grid, chunks);
  }

  /** The strip of column x that begins in row y, anywhere on or off the map (TM5). */
  strip(x: number, y: number): number {
    const { grid } = this;
    const column = grid.columnRead(x);
    const top = grid.wrapY(y);
    const bits = this.plainStrip(column, top);
    return grid.torusY && top + CHUNK_SIZE > grid.height ? bits | this.plainStrip(column, top - grid.height) : bits;
  }

  /** The same for a cell: column x together with the one to its right (TM7). */
  cellStrip(x: number, y: number): number {
    const { grid, chunks } = this;
    const isInside = x >= 0 && x + 1 < grid.width && y >= 0 && y + 32 < grid.height;
    if (!isInside || x & 1) return this.cellStripAtEdge(x, y);
    const index = grid.chunkAt(x, y);
    const upper = chunks[index];
    const lower = chunks[index + grid.chunksAcross];
    const left = x & 31;
    return joinWords(upper[left] | upper[left + 1], lower[left] | lower[left + 1], y);
  }

  private cellStripAtEdge(x: number, y: number): number {
    return this.strip(x, y) | this.strip(x + 1, y);
  }

  private plainStrip(x: number, y: number): number {
    const index = this.grid.chunkAt(x, y);
    return joinWords(this.word(index, x), this.word(index + this.grid.chunksAcross, x), y);
  }

  private word(index: number, x: number): number {
    return index >= 0 && index < this.chunks.length ? this.chunks[index][x & 31] : 0;
  }
}

/** The strip that begins in row y of the upper word and ends in the lower. */
export function joinWords(upper: number, lower: number, y: number): number {
  // JavaScript takes a shift by 32 for one by 0, so this one is made in two parts.
  return (upper >>> (y & 31)) | ((lower << 1) << (31 - (y & 31)));
}

/** The top `count` rows of a strip, for a count from 1 to 32. */
export function topRows(count: number): number {
  return (-1 >>> (32 - count)) | 0;
}

/** The highest row that is set in a strip with any. */
export function firstRow(strip: number): number {
  return 31 - Math.clz32(strip & -strip);
}
