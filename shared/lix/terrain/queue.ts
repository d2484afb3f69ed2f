import { topRows } from "./bitmap.js";
import type { Shape } from "./shapes.js";
import type { Terrain } from "./terrain.js";

const REMOVAL = -1;
const DIG_RUN_PIXELS = 9;

/** Changes to the terrain that nobody sees until their pass is over (TQ1 to TQ3). */
export class TerrainQueue {
  /** For each strip: x, y, its rows, and the team that adds them or `REMOVAL`. It is reused, so it never shrinks. */
  private readonly strips: number[] = [];
  private length = 0;

  constructor(private readonly terrain: Terrain) {}

  remove(shape: Shape, x: number, y: number): void {
    this.add(shape, x, y, REMOVAL);
  }

  add(shape: Shape, x: number, y: number, team: number): void {
    for (const { dx, dy, rows } of shape) this.push(x + dx, y + dy, rows, team);
  }

  /** Each row is cleared from the middle outward, as far as its first steel on either side (TR8). */
  dig(x: number, top: number, rowCount: number): void {
    let leftRows = topRows(rowCount);
    let rightRows = leftRows;
    for (let step = 0; step < DIG_RUN_PIXELS; step++) {
      leftRows &= ~this.terrain.steel.strip(x - step, top);
      rightRows &= ~this.terrain.steel.strip(x + 1 + step, top);
      this.push(x - step, top, leftRows, REMOVAL);
      this.push(x + 1 + step, top, rightRows, REMOVAL);
    }
  }

  apply(): void {
    const { strips, terrain } = this;
    for (let at = 0; at < this.length; at += 4) {
      const team = strips[at + 3];
      if (team === REMOVAL) terrain.remove(strips[at], strips[at + 1], strips[at + 2]);
      else terrain.add(strips[at], strips[at + 1], strips[at + 2], team);
    }
    this.length = 0;
  }

  private push(x: number, y: number, rows: number, team: number): void {
    this.strips[this.length++] = x;
    this.strips[this.length++] = y;
    this.strips[this.length++] = rows;
    this.strips[this.length++] = team;
  }
}
