import type { LixState } from "../lix-state.js";
import type { Skill } from "../skills.js";
import type { LixWorld } from "../world.js";
import { type Hand, hasSkill, isAbility } from "./hand.js";
import { directionOf, GROUND_OFFSET, type Scout } from "./scout.js";

/** Steel this near to its foot stops a digger (DIG1). */
const DIGGER_REACH_PIXELS = 4;

/** What a bot sees in one decision. */
export interface Sight {
  readonly world: LixWorld;
  readonly team: number;
  readonly scout: Scout;
  readonly hand: Hand;
  /** Its oldest healthy lix. */
  readonly crowd: readonly LixState[];
}

export interface Order {
  readonly lix: LixState;
  readonly skill: Skill;
}

/** One way to get lix to an exit. */
export interface Pilot {
  /** The last tick in which a lix got further. */
  readonly progressTick: number;
  choose(sight: Sight): Order | undefined;
}

const IDLE = new Set<string>(["walker", "runner", "lander", "shrugger", "shrugger2"]);

/** On its feet, and with no job. */
export const isIdle = (lix: LixState): boolean => IDLE.has(lix.activity);

export const isShrugging = (lix: LixState): boolean => lix.activity === "shrugger" || lix.activity === "shrugger2";

/** Whether the skill is in stock, and the lix can take it without dropping a job or digging into steel. */
export function canTake(sight: Sight, lix: LixState, skill: Skill): boolean {
  if (!(isAbility(skill) || isIdle(lix)) || !sight.world.canAssign(sight.team, { lix: lix.number, skill }))
    return false;
  return skill !== "digger" || !isNearSteelFloor(sight, lix);
}

function isNearSteelFloor({ scout, hand }: Sight, lix: LixState): boolean {
  const ahead = DIGGER_REACH_PIXELS + hand.leadPixels(lix);
  for (let along = -DIGGER_REACH_PIXELS; along <= ahead; along += 2) {
    if (scout.isSteel(lix.x + along * directionOf(lix.facing), lix.y + GROUND_OFFSET)) return true;
  }
  return false;
}

/** Whether a lix works at this job, or is about to. */
export const isWorking = ({ hand }: Sight, lix: LixState, skill: Skill): boolean =>
  hasSkill(lix, skill) || hand.isSending(lix, skill);

/** Those that change the terrain, and so serve a whole crowd. */
export const JOBS: readonly Skill[] = ["builder", "platformer", "basher", "miner", "digger"];

/** A lix that has run out of bricks stands this near to the end of its bridge. */
export const BRIDGE_END_PIXELS = 12;
