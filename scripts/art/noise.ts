import { SeededRandom } from "../../shared/race/index.js";
import type { Field } from "./picture.js";

export const wrap = (value: number, period: number): number => ((value % period) + period) % period;

/** A fixed random number from 0 to 1 for each seed and point. */
export function speckle(seed: number, x: number, y = 0): number {
  return new SeededRandom(Math.imul(seed, 0x9e3779b1) ^ Math.imul(x, 0x85ebca6b) ^ Math.imul(y, 0xc2b2ae35)).next();
}

/** Smooth noise with blobs of the given size, which repeats after `period` pixels. */
export function clouds(seed: number, sizeX: number, sizeY: number, period = 1024): Field {
  const corner = (column: number, row: number): number =>
    speckle(seed, wrap(column, period / sizeX), wrap(row, period / sizeY));
  const ease = (from: number, to: number, part: number): number => from + (to - from) * part * part * (3 - 2 * part);
  return (x, y) => {
    const [column, row] = [Math.floor(x / sizeX), Math.floor(y / sizeY)];
    const along = (line: number): number => ease(corner(column, line), corner(column + 1, line), x / sizeX - column);
    return ease(along(row), along(row + 1), y / sizeY - row);
  };
}

export interface Stone {
  /** From 0 to 1, the same all over one stone. */
  readonly tone: number;
  /** From the stone's center, in stone sizes. */
  readonly offsetX: number;
  readonly offsetY: number;
  /** How far it is to the crack between this stone and the next, in stone sizes. */
  readonly margin: number;
}

/** Irregular stones that fill the plane (a Voronoi pattern), and repeat after `period` pixels. */
export function stones(seed: number, sizeX: number, sizeY: number, period: number): (x: number, y: number) => Stone {
  return (x, y) => {
    const near = [-1, 0, 1]
      .flatMap((down) => [-1, 0, 1].map((right) => [Math.floor(x / sizeX) + right, Math.floor(y / sizeY) + down]))
      .map(([column, row]) => {
        const draw = (salt: number): number =>
          speckle(seed + salt, wrap(column, period / sizeX), wrap(row, period / sizeY));
        const [offsetX, offsetY] = [x / sizeX - column - draw(1), y / sizeY - row - draw(2)];
        return { tone: draw(3), offsetX, offsetY, distance: Math.sqrt(offsetX * offsetX + offsetY * offsetY) };
      })
      .sort((a, b) => a.distance - b.distance);
    return { ...near[0], margin: near[1].distance - near[0].distance };
  };
}
