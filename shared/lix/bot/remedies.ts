import { SAFE_FALL_PIXELS } from "../jobs/faller.js";
import type { LixState } from "../lix-state.js";
import type { Skill } from "../skills.js";
import { BRIDGE_END_PIXELS, canTake, isShrugging, type Sight } from "./pilot.js";
import { directionOf, type Obstacle } from "./scout.js";

/** What a jump gets over: the height of a wall, and the way to the far side of a gap (JUM1, FLY4). */
const JUMP = { walker: { height: 26, reach: 44 }, runner: { height: 46, reach: 88 } };
/** Twelve bricks and a step. */
const STAIRS = { height: 36, length: 46 };
const JUMP_RUN_UP_PIXELS = 16;
const CLIMB_PIXELS_MAX = 200;
/** An exit that is no further above or below a lix than this counts as level with it. */
export const LEVEL_PIXELS = 24;

const jumpOf = (lix: LixState): { height: number; reach: number } => (lix.canRun ? JUMP.runner : JUMP.walker);

/** No skill against a wall is due further from it than this. Only stairs are begun far away. */
export function wallNoticePixels(sight: Sight, lix: LixState): number {
  return (canTake(sight, lix, "builder") ? STAIRS.length : JUMP_RUN_UP_PIXELS) + sight.hand.leadPixels(lix);
}

/** The skill that is due now to get a lix past the wall ahead, if there is one. Its exit is `down` pixels below it. */
export function passWall(sight: Sight, lix: LixState, down: number): Skill | undefined {
  const { scout, hand } = sight;
  const direction = directionOf(lix.facing);
  const wall = scout.ahead(lix, direction, wallNoticePixels(sight, lix));
  if (wall?.kind !== "wall") return undefined;
  const face = wall.x + 2 * direction;
  const height = scout.wallHeight(face, wall.y, CLIMB_PIXELS_MAX);
  const isEarth = [0, 8, 16].every((depth) => !scout.isSteel(face + depth * direction, wall.y - 6));
  const isClimbable = height < CLIMB_PIXELS_MAX && !scout.isSolid(wall.x, wall.y - height);
  if (lix.canClimb && isClimbable) return undefined;
  const choices: [skill: Skill, fits: boolean, before: number][] = [
    ["basher", isEarth && down > -LEVEL_PIXELS, 0],
    ["jumper", height <= jumpOf(lix).height, JUMP_RUN_UP_PIXELS],
    ["builder", height <= STAIRS.height, Math.min(STAIRS.length, 2 * height - 16)],
    ["climber", isClimbable, 0],
    ["basher", isEarth, 0],
    ["miner", isEarth && down > LEVEL_PIXELS, 0],
  ];
  const choice = choices.find(
    ([skill, fits, before]) => fits && wall.distance >= before / 2 && canTake(sight, lix, skill),
  );
  return choice && wall.distance < choice[2] + hand.leadPixels(lix, choice[0]) ? choice[0] : undefined;
}

/** The skill that is due now at the edge ahead, if there is one. `isOnItsWay` if the lix faces its exit. */
export function passEdge(sight: Sight, lix: LixState, down: number, isOnItsWay: boolean): Skill | undefined {
  const { scout, hand } = sight;
  const direction = directionOf(lix.facing);
  const edge = scout.ahead(lix, direction, Math.max(hand.leadPixels(lix), isShrugging(lix) ? BRIDGE_END_PIXELS : 0));
  if (edge?.kind !== "edge") return undefined;
  const fall = scout.fall(edge.x + 2 * direction, edge.y);
  const floats = lix.canFloat || canTake(sight, lix, "floater");
  const isDeadly = fall.isHopeless || (fall.pixels > SAFE_FALL_PIXELS && !floats);
  const losesHeight = fall.pixels > LEVEL_PIXELS && fall.pixels > down + LEVEL_PIXELS;
  if (!isDeadly && !(isOnItsWay && losesHeight)) return undefined;
  const jump: Skill[] = hasLanding(sight, lix, edge) ? ["jumper"] : [];
  const bridges: Skill[] = down < -LEVEL_PIXELS ? ["builder", "platformer"] : ["platformer", "builder"];
  const isLastLix = sight.crowd.length + sight.world.waiting(sight.team) === 1;
  const stops: Skill[] = !isDeadly ? [] : isLastLix ? ["walker"] : ["blocker", "walker"];
  const choices = isOnItsWay ? [...jump, ...bridges, ...stops] : [...stops, ...jump, ...bridges];
  return choices.find((skill) => canTake(sight, lix, skill));
}

function hasLanding({ scout }: Sight, lix: LixState, edge: Obstacle): boolean {
  const x = edge.x + jumpOf(lix).reach * directionOf(lix.facing);
  const top = edge.y - LEVEL_PIXELS;
  const { pixels, isHopeless } = scout.fall(x, top);
  return !isHopeless && pixels > 0 && pixels < 3 * LEVEL_PIXELS;
}
