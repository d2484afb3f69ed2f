import { mix } from "../bytes.js";
import { AIR, EARTH, type Rectangle, STEEL } from "../level.js";
import { Bitmap, topRows } from "./bitmap.js";
import { CHUNK_SIZE, type Grid } from "./grid.js";

/** The ground, for reading. A position off the map reads as it does for a lix (TM5). */
export interface TerrainView {
  readonly width: number;
  readonly height: number;
  /** `AIR`, `EARTH` or `STEEL`. */
  at(x: number, y: number): number;
  /** The team that built this pixel, or -1 for air and for the map's own terrain. */
  builderAt(x: number, y: number): number;
  /** A copy that never changes. It costs next to nothing. */
  snapshot(): TerrainView;
  /** The squares of the map in which the two differ. Both must come from one `LixMap`. */
  changedChunks(other: TerrainView): Rectangle[];
}

/**
 * A chunk is a list of planes, each with a word for each column. The first says what is solid. Once a lix has built
 * in the chunk, four more hold the bits of each pixel's *paint*: its builder's team plus 1, or 0 if nobody built it.
 */
const PLANES = 5;
const PAINTED_CHUNK_WORDS = PLANES * CHUNK_SIZE;
const NO_PAINT = 0;

/** The ground of one world. It shares each chunk with the map and with its clones until it writes there. */
export class Terrain implements TerrainView {
  private readonly grid: Grid;
  /** The chunks that nobody shares. Undefined while even the list of chunks is shared. */
  private owned: Set<number> | undefined = undefined;

  constructor(
    readonly solid: Bitmap,
    readonly steel: Bitmap,
    /** Covers every difference from the map, whatever the order in which they came about. */
    public digest = 0,
  ) {
    this.grid = solid.grid;
  }

  get width(): number {
    return this.grid.width;
  }

  get height(): number {
    return this.grid.height;
  }

  snapshot(): Terrain {
    this.owned = undefined;
    return new Terrain(new Bitmap(this.grid, this.solid.chunks), this.steel, this.digest);
  }

  at(x: number, y: number): number {
    if ((this.solid.strip(x, y) & 1) === 0) return AIR;
    return this.steel.strip(x, y) & 1 ? STEEL : EARTH;
  }

  builderAt(x: number, y: number): number {
    const column = this.grid.columnRead(x);
    const row = this.grid.wrapY(y);
    if (row < 0 || row >= this.grid.height) return -1;
    const chunk = this.solid.chunks[this.grid.chunkAt(column, row)];
    let paint = NO_PAINT;
    for (let plane = 1; plane < PLANES; plane++) {
      paint |= ((wordOf(chunk, plane * CHUNK_SIZE + (column & 31)) >> (row & 31)) & 1) << (plane - 1);
    }
    return paint - 1;
  }

  changedChunks(other: TerrainView): Rectangle[] {
    if (!(other instanceof Terrain) || other.steel !== this.steel) throw new RangeError("the terrain is another map's");
    return this.differingChunks(other).map((index) => this.grid.chunkArea(index));
  }

  differingChunks(other: Terrain): number[] {
    const mine = this.solid.chunks;
    const theirs = other.solid.chunks;
    const indexes: number[] = [];
    if (mine === theirs) return indexes;
    for (let index = 0; index < mine.length; index++) {
      if (mine[index] !== theirs[index] && !areEqual(mine[index], theirs[index])) indexes.push(index);
    }
    return indexes;
  }

  /** The rows of one column of a chunk in which the two differ, in what is solid or in who built it. */
  differingRows(other: Terrain, index: number, column: number): number {
    let rows = 0;
    for (let word = column; word < PAINTED_CHUNK_WORDS; word += CHUNK_SIZE) {
      rows |= wordOf(this.solid.chunks[index], word) ^ wordOf(other.solid.chunks[index], word);
    }
    return rows;
  }

  /** Turns the earth in some rows of a strip into air (TR2). */
  remove(x: number, y: number, rows: number): void {
    this.writeStrip(x, y, rows, NO_PAINT);
  }

  /** Turns the air in some rows of a strip into earth (TA1). */
  add(x: number, y: number, rows: number, team: number): void {
    this.writeStrip(x, y, rows, team + 1);
  }

  /** For each plane of a chunk that differs from `first`: its number, which words differ, and those words. */
  saveChanges(first: Terrain): Int32Array {
    const saved: number[] = [];
    for (const index of this.differingChunks(first)) {
      for (let plane = 0; plane < PLANES; plane++) {
        const words: number[] = [];
        let columns = 0;
        for (let column = 0; column < CHUNK_SIZE; column++) {
          const word = wordOf(this.solid.chunks[index], plane * CHUNK_SIZE + column);
          if (word === wordOf(first.solid.chunks[index], plane * CHUNK_SIZE + column)) continue;
          columns |= 1 << column;
          words.push(word);
        }
        if (columns !== 0) saved.push(index * PLANES + plane, columns, ...words);
      }
    }
    return Int32Array.from(saved);
  }

  restoreChanges(saved: Int32Array): void {
    for (let at = 0; at < saved.length; ) {
      const index = Math.floor(saved[at] / PLANES);
      const plane = saved[at++] % PLANES;
      const columns = saved[at++];
      if (index < 0 || index >= this.grid.chunkCount) throw new RangeError("the saved terrain is another map's");
      for (let column = 0; column < CHUNK_SIZE; column++) {
        if ((columns >> column) & 1) this.setWord(index, plane * CHUNK_SIZE + column, saved[at++]);
      }
    }
  }

  /** Wraps where the map does, and is cut off where it does not (TM6). */
  private writeStrip(x: number, y: number, rows: number, paint: number): void {
    const { grid } = this;
    const column = grid.wrapX(x);
    if (column < 0 || column >= grid.width) return;
    const top = grid.wrapY(y);
    this.writePlainStrip(column, top, rows, paint);
    if (grid.torusY && top + CHUNK_SIZE > grid.height) this.writePlainStrip(column, top - grid.height, rows, paint);
  }

  private writePlainStrip(x: number, y: number, rows: number, paint: number): void {
    const shift = y & 31;
    this.writeWord(x, y - shift, rows << shift, paint);
    if (shift !== 0) this.writeWord(x, y - shift + CHUNK_SIZE, rows >>> (32 - shift), paint);
  }

  /** Here y is the top row of a chunk. */
  private writeWord(x: number, y: number, rows: number, paint: number): void {
    const { grid } = this;
    if (rows === 0 || y < 0 || y >= grid.height) return;
    const index = grid.chunkAt(x, y);
    const column = x & 31;
    const solid = this.solid.chunks[index][column];
    const earth = solid & ~this.steel.chunks[index][column];
    const air = ~solid & topRows(Math.min(CHUNK_SIZE, grid.height - y));
    const changed = rows & (paint === NO_PAINT ? earth : air);
    if (changed === 0) return;
    this.setWord(index, column, solid ^ changed);
    for (let plane = 1; plane < PLANES; plane++) {
      const word = plane * CHUNK_SIZE + column;
      const before = wordOf(this.solid.chunks[index], word);
      const after = (paint >> (plane - 1)) & 1 ? before | changed : before & ~changed;
      if (after !== before) this.setWord(index, word, after);
    }
  }

  private setWord(index: number, word: number, value: number): void {
    const chunk = this.ownChunk(index, word < CHUNK_SIZE ? CHUNK_SIZE : PAINTED_CHUNK_WORDS);
    const place = mix(index, word << 16);
    this.digest ^= mix(place, chunk[word]) ^ mix(place, value);
    chunk[word] = value;
  }

  private ownChunk(index: number, wordsNeeded: number): Int32Array {
    if (this.owned === undefined) {
      this.owned = new Set();
      this.solid.chunks = this.solid.chunks.slice();
    }
    const chunk = this.solid.chunks[index];
    if (chunk.length >= wordsNeeded && this.owned.has(index)) return chunk;
    const copy = new Int32Array(Math.max(chunk.length, wordsNeeded));
    copy.set(chunk);
    this.solid.chunks[index] = copy;
    this.owned.add(index);
    return copy;
  }
}

function wordOf(chunk: Int32Array, word: number): number {
  return word < chunk.length ? chunk[word] : 0;
}

function areEqual(a: Int32Array, b: Int32Array): boolean {
  for (let word = 0; word < Math.max(a.length, b.length); word++) {
    if (wordOf(a, word) !== wordOf(b, word)) return false;
  }
  return true;
}
