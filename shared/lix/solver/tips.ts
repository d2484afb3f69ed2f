import { Activity } from "../activities.js";
import { basePriority, REFUSED } from "../assignment.js";
import { isOnItsFeet } from "../jobs/walker.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import type { Skill } from "../skills.js";
import { type Click, isAbility } from "./click.js";
import type { Leg, Move } from "./routes.js";
import { isAtEdge, isAtWall } from "./surroundings.js";

/** A tip holds for a lix this far above or below its place. */
const HEIGHT_PIXELS = 6;

/** "Here, give this skill": what has worked before, by place and not by tick, so that it holds for any lix at any time. */
export class Tips {
  private readonly clicksByColumn = new Map<number, Click[]>();
  readonly isEmpty: boolean;

  constructor(
    clicks: readonly Click[],
    private readonly legs: readonly Leg[] = [],
  ) {
    for (const click of clicks) {
      const column = columnOf(click.x, click.dir);
      this.clicksByColumn.set(column, [...(this.clicksByColumn.get(column) ?? []), click]);
    }
    this.isEmpty = clicks.length + legs.length === 0;
  }

  skillFor(lix: Lix): Skill | undefined {
    // A runner skips every other column.
    const skipped = lix.activity === Activity.runner ? this.inColumn(lix, lix.x + 2 * lix.dir) : undefined;
    return this.inColumn(lix, lix.x) ?? skipped ?? (this.legs.length > 0 ? this.onRoute(lix) : undefined);
  }

  private inColumn(lix: Lix, x: number): Skill | undefined {
    const clicks = this.clicksByColumn.get(columnOf(x, lix.dir));
    return clicks?.find((click) => fits(click, lix))?.skill;
  }

  private onRoute(lix: Lix): Skill | undefined {
    const { x, y, activity } = lix;
    if (!isOnItsFeet(lix) && activity !== Activity.shrugger && activity !== Activity.shrugger2) return undefined;
    const leg = this.legs.findLast(({ area: [left, top, width, height] }) => {
      return x >= left && x < left + width && y >= top && y < top + height;
    });
    if (leg?.heading && leg.heading !== lix.facing) return "walker";
    return leg?.moves.find((move) => basePriority(lix, move.skill) !== REFUSED && isDue(move, lix))?.skill;
  }
}

const columnOf = (x: number, dir: number): number => 2 * x + (dir > 0 ? 1 : 0);

function fits(click: Click, lix: Lix): boolean {
  if (Math.abs(click.y - lix.y) > HEIGHT_PIXELS || basePriority(lix, click.skill) === REFUSED) return false;
  if (isAbility(click.skill)) return true;
  if (isOnItsFeet(lix)) return click.activity <= Activity.ascender;
  // A worker stays in one column for many ticks.
  return click.activity === lix.activity && click.frame === lix.frame && click.y === lix.y;
}

function isDue({ skill, at, before = 0 }: Move, lix: Lix): boolean {
  const stride = lix.has(Flag.canRun) ? 4 : 2;
  if (at === undefined) return true;
  // The search finds the jumps that only save time by itself.
  if (at === "flat") return false;
  const lead = before + (skill === "basher" ? 3 : 2) * stride;
  if (at === "wall") return isAtWall(lix, lead) && (before === 0 || !isAtWall(lix, lead - 2 * stride));
  if (at === "edge") return isAtEdge(lix, lix.activity > Activity.runner ? lead + 8 : lead);
  const ahead = lix.grid.distanceX(lix.x, at) * lix.dir - before;
  return ahead >= 0 && ahead < stride;
}
