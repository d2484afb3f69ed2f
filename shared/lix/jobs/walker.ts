import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { becomeAscender } from "./ascender.js";
import { becomeClimber } from "./climber.js";
import { becomeFaller } from "./faller.js";

/** The highest wall that a walker gets over. */
const STEP_PIXELS_MAX = 12;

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

/** WAL2. */
export function walk(lix: Lix): void {
  lix.advance(10, 3);
  stride(lix);
}

/** WAL3. */
export function run(lix: Lix): void {
  const { dir } = lix;
  lix.advance(6, 1);
  stride(lix);
  if (lix.activity === Activity.runner && lix.dir === dir) stride(lix);
}

/** WAL4. Frame 0 comes only after the walker skill, and the lix then stays where it is. */
function stride(lix: Lix): void {
  if (lix.frame === 0) {
    followGround(lix);
  } else if (lix.wall(2) <= STEP_PIXELS_MAX) {
    lix.ahead(2);
    followGround(lix);
  } else if (lix.has(Flag.canClimb) && !lix.anySolid(0, -12, -1)) {
    becomeClimber(lix);
  } else {
    lix.turn();
    followGround(lix);
  }
}

/** WAL5. */
function followGround(lix: Lix): void {
  const wall = lix.wall(0);
  if (wall > STEP_PIXELS_MAX) return;
  if (wall >= 6) becomeAscender(lix);
  else if (wall >= 1) lix.up(wall);
  else stepDown(lix);
}

function stepDown(lix: Lix): void {
  const gap = lix.gap(9);
  if (gap <= 6) {
    lix.down(gap);
    return;
  }
  const drop = gap === 9 ? 2 : gap - 4;
  lix.down(drop);
  becomeFaller(lix, drop);
}
