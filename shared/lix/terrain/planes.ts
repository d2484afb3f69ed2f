import { AIR, EARTH, STEEL } from "../level.js";
import { joinWords, type PackedBitmap, topRows } from "./bitmap.js";
import { CHUNK_SIZE } from "./grid.js";

/** How to read a picture out of pixels that lie row by row: where its corner is, and the steps across and down. */
export interface Walk {
  readonly width: number;
  readonly height: number;
  readonly origin: number;
  readonly across: number;
  readonly down: number;
}

/** A run of pixels along one axis: from `offset` within a box to `start` on the map. */
export interface Span {
  readonly offset: number;
  readonly start: number;
  readonly length: number;
}

/**
 * The terrain of a tile, or of a level while it is painted: a bit for what is solid, and one for what is steel.
 * The words lie as in the chunks of a `Bitmap`, so each paints 32 rows of a column.
 */
export class Planes {
  readonly solid: Int32Array;
  readonly steel: Int32Array;
  /** The words of one *band* of 32 rows. */
  private readonly stride: number;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.stride = CHUNK_SIZE * Math.ceil(width / CHUNK_SIZE);
    this.solid = new Int32Array(this.stride * Math.ceil(height / CHUNK_SIZE));
    this.steel = new Int32Array(this.solid.length);
  }

  /** From `AIR`, `EARTH` or `STEEL` for each pixel. */
  static of(pixels: Uint8Array, { width, height, origin, across, down }: Walk): Planes {
    const planes = new Planes(width, height);
    const { solid, steel, stride } = planes;
    for (let y = 0; y < height; y++) {
      const band = (y >> 5) * stride;
      for (let x = 0, from = origin + y * down; x < width; x++, from += across) {
        const material = pixels[from];
        if (material !== AIR) solid[band + x] |= 1 << (y & 31);
        if (material === STEEL) steel[band + x] |= 1 << (y & 31);
      }
    }
    return planes;
  }

  materialAt(x: number, y: number): number {
    const [word, bit] = [(y >> 5) * this.stride + x, 1 << (y & 31)];
    if ((this.solid[word] & bit) === 0) return AIR;
    return (this.steel[word] & bit) === 0 ? EARTH : STEEL;
  }

  /** `AIR`, `EARTH` or `STEEL` for each pixel, row by row. */
  toPixels(): Uint8Array {
    const { width, height, solid, steel } = this;
    const pixels = new Uint8Array(width * height);
    for (let y = 0; y < height; y++) {
      const band = (y >> 5) * this.stride;
      // Steel is solid too, which makes it 2.
      for (let x = 0; x < width; x++)
        pixels[y * width + x] = ((solid[band + x] >>> y) & 1) + ((steel[band + x] >>> y) & 1);
    }
    return pixels;
  }

  /** Paints a part of the source's solid pixels, or erases them if it is `dark`. */
  paint(source: Planes, columns: Span, rows: Span, dark: boolean): void {
    const { solid, steel } = this;
    const end = rows.start + rows.length;
    const lastBand = (source.height - 1) >> 5;
    for (let top = rows.start & ~31; top < end; top += CHUNK_SIZE) {
      const inRows = topRows(Math.min(end - top, CHUNK_SIZE)) & (-1 << Math.max(rows.start - top, 0));
      const kept = dark ? 0 : inRows;
      const y = rows.offset + top - rows.start;
      // A band beyond the source has none of the rows, so any other will do in its place.
      const upper = Math.max(y >> 5, 0) * source.stride + columns.offset;
      const lower = Math.min((y >> 5) + 1, lastBand) * source.stride + columns.offset;
      for (let x = 0, to = (top >> 5) * this.stride + columns.start; x < columns.length; x++, to++) {
        const covered = joinWords(source.solid[upper + x], source.solid[lower + x], y) & inRows;
        solid[to] = (solid[to] & ~covered) | (covered & kept);
        steel[to] = (steel[to] & ~covered) | (joinWords(source.steel[upper + x], source.steel[lower + x], y) & kept);
      }
    }
  }
}

/** One of the two planes, without its empty chunks. */
export function packPlane(plane: Int32Array): PackedBitmap {
  const words = new Int32Array(plane.length);
  const indexes: number[] = [];
  for (let start = 0; start < plane.length; start += CHUNK_SIZE) {
    const to = indexes.length * CHUNK_SIZE;
    let any = 0;
    for (let column = 0; column < CHUNK_SIZE; column++) {
      words[to + column] = plane[start + column];
      any |= plane[start + column];
    }
    if (any !== 0) indexes.push(start / CHUNK_SIZE);
  }
  return { indexes: Int32Array.from(indexes), words: words.subarray(0, indexes.length * CHUNK_SIZE) };
}
