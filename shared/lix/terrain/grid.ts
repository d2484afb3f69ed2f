import type { LevelSettings, Rectangle } from "../level.js";

/** Terrain is kept in squares of this many pixels each way, so that a square's column is one 32-bit word. */
export const CHUNK_SIZE = 32;

/** A map's size and wrapping, and how it is cut into chunks. */
export class Grid {
  readonly width: number;
  readonly height: number;
  readonly torusX: boolean;
  readonly torusY: boolean;
  readonly chunksAcross: number;
  readonly chunksDown: number;
  readonly chunkCount: number;

  constructor({ width, height, torusX, torusY }: Pick<LevelSettings, "width" | "height" | "torusX" | "torusY">) {
    this.width = width;
    this.height = height;
    this.torusX = torusX;
    this.torusY = torusY;
    this.chunksAcross = (width + CHUNK_SIZE - 1) >> 5;
    this.chunksDown = (height + CHUNK_SIZE - 1) >> 5;
    this.chunkCount = this.chunksAcross * this.chunksDown;
  }

  wrapX(x: number): number {
    return this.torusX ? wrap(x, this.width) : x;
  }

  wrapY(y: number): number {
    return this.torusY ? wrap(y, this.height) : y;
  }

  /** The column that is read for any x: the edge columns go on forever (TM5). */
  columnRead(x: number): number {
    if (x >= 0 && x < this.width) return x;
    if (this.torusX) return wrap(x, this.width);
    return x < 0 ? 0 : this.width - 1;
  }

  /** The chunk of a pixel on the map. */
  chunkAt(x: number, y: number): number {
    return (y >> 5) * this.chunksAcross + (x >> 5);
  }

  /** The pixels of the map that a chunk holds. */
  chunkArea(chunk: number): Rectangle {
    const x = (chunk % this.chunksAcross) * CHUNK_SIZE;
    const y = Math.floor(chunk / this.chunksAcross) * CHUNK_SIZE;
    return { x, y, width: Math.min(CHUNK_SIZE, this.width - x), height: Math.min(CHUNK_SIZE, this.height - y) };
  }

  /** The shorter way, with its sign (LM7). */
  distanceX(from: number, to: number): number {
    return this.torusX ? shortest(to - from, this.width) : to - from;
  }

  distanceY(from: number, to: number): number {
    return this.torusY ? shortest(to - from, this.height) : to - from;
  }

  /** Whether x is inside a span of columns (LM8). */
  spansX(start: number, length: number, x: number): boolean {
    const offset = this.wrapX(x - start);
    return offset >= 0 && offset < length;
  }

  spansY(start: number, length: number, y: number): boolean {
    const offset = this.wrapY(y - start);
    return offset >= 0 && offset < length;
  }

  contains(area: Rectangle, x: number, y: number): boolean {
    return this.spansX(area.x, area.width, x) && this.spansY(area.y, area.height, y);
  }
}

function wrap(position: number, length: number): number {
  if (position >= 0 && position < length) return position;
  const rest = (position % length) | 0;
  return rest < 0 ? rest + length : rest;
}

function shortest(distance: number, length: number): number {
  if (2 * distance > length) return distance - length;
  return 2 * distance < -length ? distance + length : distance;
}
