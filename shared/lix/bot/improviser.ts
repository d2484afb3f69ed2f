import { TICKS_PER_SECOND } from "../../race/index.js";
import type { Facing } from "../actions.js";
import { SAFE_FALL_PIXELS } from "../jobs/faller.js";
import type { LixState } from "../lix-state.js";
import type { Skill } from "../skills.js";
import { strideOf } from "./hand.js";
import { canTake, isIdle, isWorking, JOBS, type Order, type Pilot, type Sight } from "./pilot.js";
import { LEVEL_PIXELS, passEdge, passWall, wallNoticePixels } from "./remedies.js";
import { directionOf, GROUND_OFFSET } from "./scout.js";

/** To come this much nearer to an exit than any lix before counts as progress. */
const PROGRESS_PIXELS = 16;
/** After this long with no progress, the straight way is taken to be shut, and any direction is worth a try. */
const EXPLORE_TICKS = 12 * TICKS_PER_SECOND;
/** A lix that turns again and again has met something, so the next turn waits this long. */
const TURN_TICKS = 8 * TICKS_PER_SECOND;
/** A new lix has fallen this far before the bot can see it. */
const UNSEEN_FALL_PIXELS = 4;
/** No new job is begun this near to a lix that is at work. */
const COLLEAGUE_PIXELS = 96;
/** A lix on open ground is looked at again after this long at most. */
const GLANCE_TICKS = 6;
const STAIRS_PIXELS_MAX = 120;

interface Bearing {
  readonly right: number;
  readonly down: number;
}

interface Notes {
  /** It does nothing but save the lix's life before this tick. */
  readyTick: number;
  turnTick: number;
  /** Until then the lix has open ground ahead, as long as it keeps this facing. */
  clear?: { readonly untilTick: number; readonly facing: Facing };
  /** Where it was last seen before it fell. Undefined once that fall is found to be harmless or hopeless. */
  fallStartY?: number;
}

/** Plays a map that has no routes: it heads for the nearest own exit and deals with what is in the way. */
export class Improviser implements Pilot {
  progressTick = 0;
  private nearestPixels = Infinity;
  private readonly notes = new Map<number, Notes>();

  choose(sight: Sight): Order | undefined {
    for (const lix of sight.crowd) {
      const bearing = bearingOf(sight, lix);
      const pixels = Math.abs(bearing.right) + Math.abs(bearing.down);
      if (pixels <= this.nearestPixels - PROGRESS_PIXELS) {
        this.nearestPixels = pixels;
        this.progressTick = sight.world.race.tick;
      }
      const skill = sight.hand.canReach(lix) ? this.skillFor(sight, lix, bearing) : undefined;
      if (skill) return { lix, skill };
    }
    return undefined;
  }

  private skillFor(sight: Sight, lix: LixState, bearing: Bearing): Skill | undefined {
    const { tick } = sight.world.race;
    const notes = this.notes.get(lix.number) ?? {
      readyTick: sight.hand.thinkUntil(),
      turnTick: 0,
      fallStartY: lix.y,
    };
    this.notes.set(lix.number, notes);
    if (lix.activity === "faller") {
      if (notes.fallStartY !== undefined && needsFloater(sight, lix, notes.fallStartY)) return "floater";
      notes.fallStartY = undefined;
      return undefined;
    }
    notes.fallStartY = lix.y;
    if (!isIdle(lix) || (notes.clear?.facing === lix.facing && tick < notes.clear.untilTick)) return undefined;
    notes.clear = { untilTick: tick + ticksOfOpenGround(sight, lix), facing: lix.facing };

    const facesExit = bearing.right * directionOf(lix.facing) >= 0;
    const isExploring = tick - this.progressTick > EXPLORE_TICKS;
    const rescue = passEdge(sight, lix, bearing.down, facesExit);
    if (rescue || tick < notes.readyTick || hasColleague(sight, lix)) return rescue;
    const work = facesExit || isExploring ? passWall(sight, lix, bearing.down) : undefined;
    const skill = work ?? changeLevel(sight, lix, bearing, isExploring);
    if (skill || facesExit || isExploring || tick < notes.turnTick || !canTake(sight, lix, "walker")) return skill;
    notes.turnTick = tick + TURN_TICKS;
    return Math.abs(bearing.down) < Math.abs(bearing.right) ? "walker" : undefined;
  }
}

/** The way from a lix to the nearest exit of its color. With no exit, it is nowhere. */
function bearingOf({ world, team, scout }: Sight, lix: LixState): Bearing {
  let nearest = { right: Infinity, down: 0 };
  for (const exit of world.race.setup.teams[team].exits) {
    const { x, y, width, height } = world.map.level.goals[exit].trigger;
    const [right, down] = [scout.offsetX(lix.x, x + width / 2), scout.offsetY(lix.y, y + height / 2)];
    if (Math.abs(right) + Math.abs(down) < Math.abs(nearest.right) + Math.abs(nearest.down)) nearest = { right, down };
  }
  return nearest;
}

/** Reading the terrain is most of a bot's work, and a lix that is far from any obstacle needs none. */
function ticksOfOpenGround(sight: Sight, lix: LixState): number {
  const notice = wallNoticePixels(sight, lix);
  const obstacle = sight.scout.ahead(lix, directionOf(lix.facing), notice + GLANCE_TICKS * strideOf(lix));
  if (!obstacle) return GLANCE_TICKS;
  const needed = obstacle.kind === "wall" ? notice : sight.hand.leadPixels(lix);
  return Math.min(GLANCE_TICKS, Math.floor((obstacle.distance - needed) / strideOf(lix)));
}

function needsFloater(sight: Sight, lix: LixState, startY: number): boolean {
  if (!canTake(sight, lix, "floater")) return false;
  const { pixels, isHopeless } = sight.scout.fall(lix.x, lix.y);
  return !isHopeless && sight.scout.offsetY(startY, lix.y) + pixels > SAFE_FALL_PIXELS - UNSEEN_FALL_PIXELS;
}

function hasColleague(sight: Sight, lix: LixState): boolean {
  return sight.crowd.some(
    (other) =>
      Math.abs(other.x - lix.x) + Math.abs(other.y - lix.y) < COLLEAGUE_PIXELS &&
      JOBS.some((job) => isWorking(sight, other, job)),
  );
}

/** Mines, digs or builds toward an exit on another level. Tunnels and stairs go one pixel down or up in two. */
function changeLevel(sight: Sight, lix: LixState, { right, down }: Bearing, isExploring: boolean): Skill | undefined {
  if (Math.abs(down) <= LEVEL_PIXELS / 2) return undefined;
  const ahead = right * directionOf(lix.facing);
  const isInLine = ahead > 0 && Math.abs(ahead - 2 * Math.abs(down) - LEVEL_PIXELS) < LEVEL_PIXELS;
  if (down < 0) {
    const isWorthIt = isInLine ? down > -STAIRS_PIXELS_MAX : isExploring && ahead > 0 && ahead < -2 * down;
    return isWorthIt && canTake(sight, lix, "builder") ? "builder" : undefined;
  }
  if (sight.scout.isSteel(lix.x, lix.y + GROUND_OFFSET)) return undefined;
  if ((isInLine || (isExploring && ahead > 0)) && canTake(sight, lix, "miner")) return "miner";
  return (Math.abs(right) < 2 * LEVEL_PIXELS || isExploring) && canTake(sight, lix, "digger") ? "digger" : undefined;
}
