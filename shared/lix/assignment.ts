import type { Input } from "../race/course.js";
import type { Assign, LixAction } from "./actions.js";
import { Activity, BRICKLAYERS, isIn, setOf } from "./activities.js";
import { becomeBasher } from "./jobs/basher.js";
import { becomeBuilder } from "./jobs/builder.js";
import { becomeCuber } from "./jobs/cuber.js";
import { becomeJumper } from "./jobs/jumper.js";
import { becomePlatformer, standUp } from "./jobs/platformer.js";
import { lightFuse } from "./jobs/ploder.js";
import { becomeWalker, isOnItsFeet } from "./jobs/walker.js";
import type { Lix } from "./lix.js";
import { Flag } from "./lix-record.js";
import { INFINITE, type Skill } from "./skills.js";
import type { WorldState } from "./state.js";

export const REFUSED = 0;
export const QUEUING_PRIORITY = 1000;

const ABILITY_FLAGS: Partial<Record<Skill, number>> = {
  runner: Flag.canRun,
  climber: Flag.canClimb,
  floater: Flag.canFloat,
};

const OFF_THE_GROUND = setOf("stunner", "ascender", "faller", "tumbler", "jumper", "climber", "floater");
const ONLY_TURNING = setOf("walker", "runner", "lander");
const TURNING_AS_WALKERS = setOf("stunner", "ascender", "shrugger", "shrugger2");

/** Carries out an input, unless the rules ignore it (IN4 and IN5). */
export function applyInput(world: WorldState, { player, action }: Input<LixAction>): void {
  const { race } = world;
  const team = race.teamOfPlayer(player);
  if (!race.takesInput(team)) return;
  if (action.type === "nuke") {
    race.pressNuke(team);
    world.report({ type: "nuked", tick: race.tick, color: race.setup.teams[team].color });
  } else if (isAllowed(world, team, action)) {
    const lix = world.actor.select(team, action.lix);
    world.spend(team, action.skill);
    lix.report({ type: "assigned", skill: action.skill, player });
    assign(lix, action.skill);
    lix.store();
  }
}

/** The lix exists, can take the skill and faces as asked, and a use is left (IN4). */
export function isAllowed(
  world: WorldState,
  team: number,
  { lix: number, skill, facing }: Omit<Assign, "type">,
): boolean {
  if (!world.hasSpawned(team, number)) return false;
  const lix = world.actor.select(team, number);
  const left = world.skillsLeft(team, skill);
  if (basePriority(lix, skill) === REFUSED || !(left > 0 || left === INFINITE)) return false;
  return facing === undefined || facing === lix.facing;
}

/** How much a lix wants a click with this skill, or `REFUSED` if it cannot take it (LA1 to LA3). */
export function basePriority(lix: Lix, skill: Skill): number {
  const ability = ABILITY_FLAGS[skill];
  const isPloder = skill === "imploder" || skill === "exploder";
  if (!lix.healthy || (isPloder && lix.fuse > 0) || (ability !== undefined && lix.has(ability))) return REFUSED;
  if (isOnItsFeet(lix)) return 3000;
  if (isIn(OFF_THE_GROUND, lix.activity)) return ability !== undefined || isPloder ? 2000 : REFUSED;
  if (lix.activity === Activity.blocker) {
    if (ability !== undefined) return 1000;
    return isPloder || skill === "walker" ? 6000 : REFUSED;
  }
  if (lix.activity !== Activity[skill]) return 5000;
  return isIn(BRICKLAYERS, lix.activity) ? QUEUING_PRIORITY : REFUSED;
}

/** Gives an ability, lights a fuse, queues bricks or starts a job (LA4 to LA9). */
function assign(lix: Lix, skill: Skill): void {
  const ability = ABILITY_FLAGS[skill];
  if (ability !== undefined) {
    lix.switchOn(ability);
    if (skill === "runner" && lix.activity === Activity.walker) lix.become(Activity.runner, 2);
  } else if (skill === "imploder" || skill === "exploder") {
    lightFuse(lix, skill);
  } else if (skill === "walker") {
    assignWalker(lix);
  } else if (lix.activity === Activity[skill]) {
    lix.queued++;
  } else {
    startJob(lix, skill);
    // The lix acts later in this tick, which brings it to the job's first frame.
    lix.frame--;
  }
}

function startJob(lix: Lix, skill: Skill): void {
  if (skill === "builder") becomeBuilder(lix);
  else if (skill === "platformer") becomePlatformer(lix);
  else if (skill === "basher") becomeBasher(lix);
  else if (skill === "jumper") becomeJumper(lix);
  else if (skill === "cuber") becomeCuber(lix);
  else lix.become(Activity[skill]);
}

/** The walker skill turns a lix that has no job, and ends the job of one that has (LA8). */
function assignWalker(lix: Lix): void {
  const { activity, frame } = lix;
  if (activity === Activity.blocker) {
    if (frame < 20) lix.frame = 21;
    else lix.turn();
  } else if (activity === Activity.platformer && frame > 5) {
    standUp(lix);
  } else {
    if (!isIn(ONLY_TURNING, activity)) becomeWalker(lix);
    if (isIn(ONLY_TURNING | TURNING_AS_WALKERS, activity)) lix.turn();
    lix.frame = -1;
  }
}
