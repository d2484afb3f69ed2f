import type { Facing } from "./actions.js";
import { BRICKLAYERS, isIn } from "./activities.js";
import { basePriority, QUEUING_PRIORITY, REFUSED } from "./assignment.js";
import type { Lix } from "./lix.js";
import { Flag } from "./lix-record.js";
import type { Skill } from "./skills.js";
import type { WorldState } from "./state.js";

/** Where a player points, in map pixels, and with what in mind. */
export interface Cursor {
  readonly x: number;
  readonly y: number;
  readonly skill: Skill;
  /** Screen pixels for each map pixel; 1 if absent. The cursor keeps its size on the screen. */
  readonly zoom?: number;
  /** Prefer lix that face this way. */
  readonly facing?: Facing;
  /** Prefer the lowest priority: a walker, say, to the builder beside it. */
  readonly invertPriority?: boolean;
  /** Prefer to queue a builder or platformer, not to start another. */
  readonly preferQueuing?: boolean;
  /** For the batter, prefer lix with no fuse lit. */
  readonly avoidBattingFuses?: boolean;
}

const CURSOR_REACH_PIXELS = 12;

/** The number of the team's lix that a click would go to (LA11, LA12). */
export function lixUnderCursor(world: WorldState, team: number, cursor: Cursor): number | undefined {
  const { grid } = world.compiled;
  const reach = CURSOR_REACH_PIXELS / (cursor.zoom ?? 1);
  const [x, y] = [wrapped(cursor.x, grid.width, grid.torusX), wrapped(cursor.y, grid.height, grid.torusY)];
  let best: { number: number; merits: number[] } | undefined;
  for (let number = 0; number < world.counts.spawned[team]; number++) {
    const lix = world.actor.select(team, number);
    const u = grid.distanceX(lix.x, x);
    const v = grid.distanceY(lix.y, y);
    if (!lix.healthy || Math.abs(u) > reach + 2 || v < -(reach + 15) || v > reach) continue;
    const merits = [
      Number(lix.facing === cursor.facing),
      Number(basePriority(lix, cursor.skill) !== REFUSED),
      priority(lix, cursor) * (cursor.invertPriority ? -1 : 1),
      -(u ** 2 + (v + 7) ** 2),
    ];
    if (best === undefined || isAhead(merits, best.merits)) best = { number, merits };
  }
  return best?.number;
}

/** Unlike a foot, a cursor may stand between pixels. */
function wrapped(position: number, length: number, wraps: boolean): number {
  return wraps ? position - Math.floor(position / length) * length : position;
}

/** The first difference decides. */
function isAhead(merits: readonly number[], others: readonly number[]): boolean {
  const index = merits.findIndex((merit, i) => merit !== others[i]);
  return index >= 0 && merits[index] > others[index];
}

/** The base priority, with fuses and abilities to break ties (LA10). */
function priority(lix: Lix, { skill, preferQueuing, avoidBattingFuses }: Cursor): number {
  const base = basePriority(lix, skill);
  if (base === REFUSED) return 1;
  const queues = base === QUEUING_PRIORITY && isIn(BRICKLAYERS, lix.activity);
  return (
    (queues && preferQueuing ? 4000 : base) +
    (avoidBattingFuses && skill === "batter" ? -lix.fuse : lix.fuse) +
    (lix.has(Flag.canRun) ? 400 : 0) +
    (lix.has(Flag.canClimb) ? 200 : 0) +
    (lix.has(Flag.canFloat) ? 100 : 0)
  );
}
