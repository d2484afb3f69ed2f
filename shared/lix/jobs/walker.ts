import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { firstRow } from "../terrain/bitmap.js";
import { becomeAscender } from "./ascender.js";
import { becomeClimber } from "./climber.js";
import { becomeFaller } from "./faller.js";

/** The highest wall that a walker gets over. */
const STEP_PIXELS_MAX = 12;
/** How far it goes down for each gap. It falls the rest of the three deepest. */
const STEP_DOWN_PIXELS = [0, 1, 2, 3, 4, 5, 6, 3, 4, 2];
/** A stride reads one column of cells, from this row down. So bit 12 is dy = 1. */
const COLUMN_TOP = -11;

/** Gives a runner if the lix can run (WAL1). */
export function becomeWalker(lix: Lix): void {
  const barelyFell = lix.activity === Activity.faller && (lix.fallen === 0 || (lix.frame === 0 && lix.fallen <= 9));
  if (lix.has(Flag.canRun)) lix.become(Activity.runner);
  else lix.become(Activity.walker, barelyFell ? 8 : 0);
}

/** Walking, or so nearly that the lix takes skills and enters goals as a walker does (LA3, LG8). */
export function isOnItsFeet({ activity, frame }: Lix): boolean {
  if (activity === Activity.stunner) return frame >= 16;
  if (activity === Activity.ascender) return frame >= 5;
  return activity === Activity.walker || activity === Activity.runner || activity === Activity.lander;
}

/** One stride a tick (WAL2). */
export function walk(lix: Lix): void {
  lix.advance(10, 3);
  stride(lix);
}

/** Two strides a tick, unless the first turns it or ends the run (WAL3). */
export function run(lix: Lix): void {
  const { dir } = lix;
  lix.advance(6, 1);
  stride(lix);
  if (lix.activity === Activity.runner && lix.dir === dir) stride(lix);
}

/** WAL4. Frame 0 comes only after the walker skill, and the lix then stays where it is. */
function stride(lix: Lix): void {
  if (lix.frame !== 0) {
    const ahead = lix.cells(2, COLUMN_TOP);
    if (wallIn(ahead) > STEP_PIXELS_MAX) {
      if (lix.has(Flag.canClimb) && !lix.anySolid(0, -12, -1)) {
        becomeClimber(lix);
        return;
      }
      lix.turn();
    } else if (!lix.pinned) {
      lix.ahead(2);
      followGround(lix, ahead);
      return;
    }
  }
  followGround(lix, lix.cells(0, COLUMN_TOP));
}

/** WAL5, given the column in which the lix is. */
function followGround(lix: Lix, column: number): void {
  const wall = wallIn(column);
  if (wall === 0) stepDown(lix, gapIn(column));
  else if (wall <= 5) lix.up(wall);
  else if (wall <= STEP_PIXELS_MAX) becomeAscender(lix);
}

function stepDown(lix: Lix, gap: number): void {
  if (gap === 0) return;
  const drop = STEP_DOWN_PIXELS[gap];
  lix.down(drop);
  if (drop < gap) becomeFaller(lix, drop);
}

/** The height of the solid run that stands on the ground level, up to 13 (LT4). */
function wallIn(column: number): number {
  return Math.clz32(~(column << 19));
}

/** The rows of air under the foot, up to 9 (LT5). */
function gapIn(column: number): number {
  return firstRow((column >> 13) | (1 << 9));
}
