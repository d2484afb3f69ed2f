import type { Facing } from "./actions.js";
import { Activity, BRICKLAYERS, HEALTHY, isIn } from "./activities.js";
import type { DeathCause, Happening } from "./events.js";
import { LixRecord, RECORD_LENGTH } from "./lix-record.js";
import type { WorldState } from "./state.js";
import { type Bitmap, firstRow, topRows } from "./terrain/bitmap.js";
import type { Grid } from "./terrain/grid.js";
import type { Marks } from "./terrain/marks.js";
import type { FacingShape, Shape } from "./terrain/shapes.js";

/**
 * A lix in its world, with the words in which the jobs are written. An offset (dx, dy) counts from the foot, and dx
 * in the facing direction. The ground under a standing lix is at dy = 2.
 */
export class Lix extends LixRecord {
  // `declare` keeps a field from starting out undefined, so V8 need not check its type at every read. The terrain's
  // classes do the same.
  declare readonly grid: Grid;
  declare private readonly marks: Marks;
  declare private readonly ground: Bitmap;

  constructor(readonly world: WorldState) {
    super(world.records);
    this.grid = world.compiled.grid;
    this.marks = world.compiled.marks;
    this.ground = world.terrain.solid;
  }

  select(team: number, number: number): this {
    return this.load(this.world.firstRecords[team] + number * RECORD_LENGTH);
  }

  get number(): number {
    return (this.at - this.world.firstRecords[this.team]) / RECORD_LENGTH;
  }

  get facing(): Facing {
    return this.dir > 0 ? "right" : "left";
  }

  get healthy(): boolean {
    return isIn(HEALTHY, this.activity);
  }

  /** Which of the 32 cells from (dx, top) downward are solid, the top one in bit 0. */
  cells(dx: number, top: number): number {
    // A plain product could be -0, and V8 would then work with floats from here on.
    return this.ground.cellStrip(this.x + Math.imul(dx, this.dir), this.y + top);
  }

  solid(dx: number, dy: number): boolean {
    return (this.cells(dx, dy) & 1) !== 0;
  }

  air(dx: number, dy: number): boolean {
    return (this.cells(dx, dy) & 1) === 0;
  }

  anySolid(dx: number, top: number, bottom: number): boolean {
    return (this.cells(dx, top) & topRows(bottom - top + 1)) !== 0;
  }

  allSolid(dx: number, top: number, bottom: number): boolean {
    return (~this.cells(dx, top) & topRows(bottom - top + 1)) === 0;
  }

  get grounded(): boolean {
    return this.solid(0, 2);
  }

  /** The rows of air under the foot, up to `most` (LT5). */
  gap(most: number): number {
    return firstRow(this.cells(0, 2) | (1 << most));
  }

  /** One pixel, not a cell (LT3). */
  steel(dx: number, dy: number): boolean {
    return (this.world.terrain.steel.strip(this.x + Math.imul(dx, this.dir), this.y + dy) & 1) !== 0;
  }

  hitsSteel(shape: FacingShape): boolean {
    const { steel } = this.world.terrain;
    for (const { dx, dy, testedRows } of this.facingOne(shape)) {
      if (steel.strip(this.x + dx, this.y + dy) & testedRows) return true;
    }
    return false;
  }

  emitRemoval(shape: FacingShape): void {
    this.world.queue.remove(this.facingOne(shape), this.x, this.y);
  }

  emitAddition(shape: FacingShape): void {
    this.world.queue.add(this.facingOne(shape), this.x, this.y, this.team);
  }

  private facingOne({ right, left }: FacingShape): Shape {
    return this.dir > 0 ? right : left;
  }

  ahead(pixels: number): void {
    this.moveSideways(pixels, 2 * this.dir);
  }

  back(pixels: number): void {
    this.moveSideways(pixels, -2 * this.dir);
  }

  up(pixels: number): void {
    this.moveVertically(pixels, -1);
  }

  down(pixels: number): void {
    if (pixels < 4 || !this.skipTo(0, pixels)) this.moveVertically(pixels, 1);
  }

  /** Moves in one go if no step on the way could meet a mark or a seam. Returns whether it did. */
  skipTo(dx: number, dy: number): boolean {
    const x = this.x + Math.imul(dx, this.dir);
    const y = this.y + dy;
    if (!this.marks.noneBetween(this.x, this.y, x, y)) return false;
    this.x = x;
    this.y = y;
    return true;
  }

  turn(): void {
    this.dir = -this.dir;
  }

  /** Adds the marks at the foot to the encounters (LM4). */
  meetMarks(): void {
    this.encounters |= this.marks.at(this.x, this.y);
  }

  private moveSideways(pixels: number, step: number): void {
    if (this.pinned) return;
    for (let moved = 0; moved < pixels; moved += 2) {
      this.x = this.grid.wrapX(this.x + step);
      this.meetMarks();
    }
  }

  private moveVertically(pixels: number, step: number): void {
    for (let moved = 0; moved < pixels; moved++) {
      this.y = this.grid.wrapY(this.y + step);
      this.meetMarks();
    }
  }

  /** Goes to the next frame, or from `last` to `again`. */
  advance(last: number, again: number): void {
    this.frame = this.frame === last ? again : this.frame + 1;
  }

  /** LC1 without the entry rules. An activity that has any offers a function that calls this: `becomeWalker`. */
  become(activity: number, frame = 0): void {
    const old = this.activity;
    if (isIn(BRICKLAYERS, old))
      this.world.refund(this.team, old === Activity.builder ? "builder" : "platformer", this.queued);
    if (isIn(HEALTHY, old) && !isIn(HEALTHY, activity)) this.world.countLeaver(this.team);
    this.activity = activity;
    this.frame = frame;
    this.clearVariables();
    if (activity === Activity.nothing) this.fuse = 0;
  }

  die(cause: DeathCause, activity: number, frame = 0): void {
    this.become(activity, frame);
    this.report({ type: "died", cause });
  }

  report(happening: Happening): void {
    const { tick, setup } = this.world.race;
    const { color } = setup.teams[this.team];
    this.world.report(Object.assign({ tick, color, lix: this.number, x: this.x, y: this.y }, happening));
  }
}
