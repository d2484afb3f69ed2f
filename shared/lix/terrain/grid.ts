import type { LevelSettings, Rectangle } from "../level.js";

/** Terrain is kept in squares of this many pixels each way, so that a square's column is one 32-bit word. */
export const CHUNK_SIZE = 32;

/** A map's size and wrapping, and how it is cut into chunks. */
export class Grid {
  declare readonly width: number;
  declare readonly height: number;
  declare readonly torusX: boolean;
  declare readonly torusY: boolean;
  declare readonly chunksAcross: number;
  declare readonly chunkCount: number;

  constructor({ width, height, torusX, torusY }: Pick<LevelSettings, "width" | "height" | "torusX" | "torusY">) {
    this.width = width | 0;
    this.height = height | 0;
    this.chunksAcross = (width + CHUNK_SIZE - 1) >> 5;
    this.chunkCount = this.chunksAcross * ((height + CHUNK_SIZE - 1) >> 5);
    this.torusX = torusX;
    this.torusY = torusY;
  }

  holds(x: number, y: number): boolean {
    return x >= 0 && x < this.width && y >= 0 && y < this.height;
  }

  wrapX(x: number): number {
    return (x >= 0 && x < this.width) || !this.torusX ? x : wrap(x, this.width);
  }

  wrapY(y: number): number {
    return (y >= 0 && y < this.height) || !this.torusY ? y : wrap(y, this.height);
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
    const distance = to - from;
    return 2 * Math.abs(distance) > this.width && this.torusX ? otherWay(distance, this.width) : distance;
  }

  distanceY(from: number, to: number): number {
    const distance = to - from;
    return 2 * Math.abs(distance) > this.height && this.torusY ? otherWay(distance, this.height) : distance;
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
}

function wrap(position: number, length: number): number {
  const rest = (position % length) | 0;
  return rest < 0 ? rest + length : rest;
}

function otherWay(distance: number, length: number): number {
  return distance > 0 ? distance - length : distance + length;
}
