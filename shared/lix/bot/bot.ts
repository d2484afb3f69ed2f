import type { BotOptions, SearchingBot } from "../../race/bot.js";
import { NUKE } from "../../race/course.js";
import { type Race, TICKS_PER_SECOND } from "../../race/race.js";
import { SeededRandom } from "../../race/random.js";
import type { Work } from "../../race/solver.js";
import { WorkCredit } from "../../race/work-credit.js";
import type { LixAction } from "../actions.js";
import type { LixEvent } from "../events.js";
import { actionOf } from "../solver/click.js";
import { Guide } from "../solver/guide.js";
import { leadOf } from "../solver/rehearsal.js";
import { legsOf } from "../solver/routes.js";
import type { LixWorld } from "../world.js";
import { Hand } from "./hand.js";
import { DIFFICULTIES, type Difficulty } from "./levels.js";
import { Planner } from "./planner.js";

/** At any level, a bot that has no way searches this much in a tick. One that is far ahead searches less. */
const URGENT_WORK_PER_TICK = 3000;
const SAFE_LEAD_POINTS = 5;
/** It nukes after this long with nothing planned and no point, and sooner if it has points to call overtime with. */
const PATIENCE_TICKS = 60 * TICKS_PER_SECOND;
const PATIENCE_WITH_POINTS_TICKS = 20 * TICKS_PER_SECOND;
const PLAY_TICKS_MAX = 10 * 60 * TICKS_PER_SECOND;
const PLAY_WITH_POINTS_TICKS_MAX = 4 * 60 * TICKS_PER_SECOND;
/** A nuke that has not shown after this long was lost or refused. */
const NUKE_RETRY_TICKS = TICKS_PER_SECOND;
/** What a click is thought to cost for each tick that it may land late. */
const PRICE_PER_LATE_TICK = 30;
const NOTHING: readonly LixAction[] = [];

/** The parts of a bot that need its match. */
interface Seat {
  readonly hand: Hand;
  readonly guide: Guide;
  readonly planner: Planner;
  readonly planning: Work<never>;
  /** When its first lix was due, or when it took over. */
  readonly startTick: number;
}

export class LixBot implements SearchingBot<LixAction, LixEvent> {
  private readonly difficulty: Difficulty;
  private readonly credit = new WorkCredit();
  private seat?: Seat;
  private tick = 0;
  private points = 0;
  /** When it last scored or had a way. */
  private progressTick = 0;
  private nextNukeTick = 0;
  private isPlaying = false;

  constructor(private readonly options: BotOptions<LixAction>) {
    this.difficulty = DIFFICULTIES[options.level];
  }

  decide(world: LixWorld): readonly LixAction[] {
    const { race, state } = world;
    const team = race.teamOfColor(this.options.color);
    this.isPlaying = !world.isOver && race.takesInput(team);
    if (!this.isPlaying) return NOTHING;
    this.tick = race.tick;
    this.seat ??= this.takeSeat(world, team);
    const { hand, guide, planner } = this.seat;
    if (this.wantsNuke(race, team, this.seat)) return this.nuke();
    hand.watch(state);
    if (hand.hasLanded) planner.see(state);
    const { pace } = this.difficulty;
    const { lateTicks } = hand;
    guide.pace = {
      ...pace,
      easyClickTicks: pace.easyClickTicks + 2 * lateTicks,
      marginTicks: pace.marginTicks + lateTicks,
      clickPrice: pace.clickPrice + PRICE_PER_LATE_TICK * lateTicks,
    };
    this.credit.earn(race.tick, this.workPerTick(planner));
    if (!this.options.thinksApart) this.think(Infinity);
    const click = hand.click(state, planner.agenda);
    // What it decides from here on comes after this tick.
    this.tick++;
    return click ? [actionOf(click)] : NOTHING;
  }

  think(workMax: number): number {
    return this.seat && this.isPlaying ? this.credit.spend(this.seat.planning, workMax) : 0;
  }

  private takeSeat({ map, race, state }: LixWorld, team: number): Seat {
    const { seed, routes, opening = [] } = this.options;
    const own = race.setup.teams[team];
    const guide = new Guide(team, this.difficulty.pace, new SeededRandom(seed), legsOf(routes, own));
    const hand = new Hand(team);
    const planner = new Planner(state, guide, this.difficulty, {
      tick: () => this.tick + hand.lateTicks,
      ticksFor: (work) => this.credit.ticksFor(work),
    });
    const startTick = Math.max(race.tick, own.handicap.delay);
    return { hand, guide, planner, planning: planner.run(map, opening), startTick };
  }

  private workPerTick({ outlook }: Planner): number {
    const work = this.difficulty.workPerTick * (this.options.effort ?? 1);
    if (outlook.lead >= SAFE_LEAD_POINTS) return work / 4;
    return outlook.hasWay || this.points > 0 ? work : URGENT_WORK_PER_TICK;
  }

  private wantsNuke(race: Race, team: number, { planner, startTick }: Seat): boolean {
    const { color, people } = this.options;
    if (race.points(team) > this.points || planner.outlook.hasWay) this.progressTick = race.tick;
    this.points = race.points(team);
    // It plays overtime out, or a person could win any battle by nuking after the first point.
    if (people.length > 0 && !race.overtimeHasBegun) {
      const all = (holds: (team: number) => boolean): boolean =>
        people.map((person) => race.teamOfColor(person)).every((other) => other < 0 || holds(other));
      if (all((other) => race.hasNuked(other))) return true;
      if (all((other) => race.isDone(other)) && leadOf(race, team) > 0) return true;
    }
    // A nuke would end the match for a team-mate too.
    if (people.includes(color)) return false;
    const hasPoints = this.points > 0;
    return (
      race.solvedTick !== undefined ||
      race.tick - Math.max(startTick, this.progressTick) > (hasPoints ? PATIENCE_WITH_POINTS_TICKS : PATIENCE_TICKS) ||
      race.tick - startTick > (hasPoints ? PLAY_WITH_POINTS_TICKS_MAX : PLAY_TICKS_MAX)
    );
  }

  private nuke(): readonly LixAction[] {
    if (this.tick < this.nextNukeTick) return NOTHING;
    this.nextNukeTick = this.tick + NUKE_RETRY_TICKS;
    return [NUKE];
  }
}
