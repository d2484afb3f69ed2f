import type { Color } from "../race/colors.js";
import type { Facing } from "./actions.js";
import { ACTIVITIES, type ActivityName, BRICKLAYERS, isIn } from "./activities.js";
import type { Lix } from "./lix.js";
import { Flag } from "./lix-record.js";

/** One lix as it was when it was read. */
export interface LixState {
  readonly color: Color;
  /** From 0, in the spawn order of its color. */
  readonly number: number;
  /** Its foot. x is even, and a standing lix has the ground in row y + 2. */
  readonly x: number;
  readonly y: number;
  readonly facing: Facing;
  readonly activity: ActivityName;
  readonly frame: number;
  /** False while it dies, exits or turns into a cube. */
  readonly healthy: boolean;
  readonly canRun: boolean;
  readonly canClimb: boolean;
  readonly canFloat: boolean;
  /** 0 if it is not lit. It counts up to `FUSE_TICKS`. */
  readonly fuse: number;
  /** A builder's or platformer's bricks in hand, and the further skills queued on it. 0 for any other lix. */
  readonly bricksLeft: number;
  readonly queued: number;
}

export function readLix(lix: Lix): LixState {
  const laysBricks = isIn(BRICKLAYERS, lix.activity);
  return {
    color: lix.world.race.setup.teams[lix.team].color,
    number: lix.number,
    x: lix.x,
    y: lix.y,
    facing: lix.facing,
    activity: ACTIVITIES[lix.activity],
    frame: lix.frame,
    healthy: lix.healthy,
    canRun: lix.has(Flag.canRun),
    canClimb: lix.has(Flag.canClimb),
    canFloat: lix.has(Flag.canFloat),
    fuse: lix.fuse,
    bricksLeft: laysBricks ? lix.bricks : 0,
    queued: laysBricks ? lix.queued : 0,
  };
}
