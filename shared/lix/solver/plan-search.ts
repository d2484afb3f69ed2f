import type { SeededRandom } from "../../race/random.js";
import { type Work, within } from "../../race/solver.js";
import type { Skill } from "../skills.js";
import type { WorldState } from "../state.js";
import { byTick, type Click, isPersonal, type Order } from "./click.js";
import { Distances } from "./distances.js";
import { type Path, PathSearch } from "./path-search.js";
import { Rehearsal } from "./rehearsal.js";
import type { Leg } from "./routes.js";
import { type Aim, drawStyle, type Pace } from "./style.js";
import { Tips } from "./tips.js";
import { tweak } from "./tweaks.js";

/** No plan is followed further ahead than ten minutes, and a battle at first only for two. */
const LOOKAHEAD_TICKS_MAX = 9000;
const BATTLE_LOOKAHEAD_TICKS = 1500;
/** How long a battle is followed after its first point, to see whether the crowd comes too. */
const CROWD_TICKS = 600;
const PATH_WORK = 12_000;
const PATH_WORK_MAX = 2_000_000;
/** The plans that are kept are forgotten after this much work with no gain, as the first way found may be a bad one. */
const STALE_WORK = 1_500_000;
const PLANS_PER_RESULT = 3;

/** What stays the same over all searches for one team in one match. */
export class Guide {
  private readonly distances = new Map<string, Distances>();

  constructor(
    readonly team: number,
    readonly pace: Pace,
    readonly random: SeededRandom,
    readonly legs: readonly Leg[],
  ) {}

  *distancesTo(world: WorldState, exits: readonly number[]): Work<Distances> {
    const distances = this.distances.get(`${exits}`) ?? (yield* Distances.measure(world, this.team, exits));
    this.distances.set(`${exits}`, distances);
    return distances;
  }
}

export interface PlanRequest {
  readonly world: WorldState;
  readonly guide: Guide;
  /** The plan to improve on. */
  readonly orders?: readonly Order[];
  /** Clicks that have worked in a world much like this one. */
  readonly tips?: readonly Click[];
  /** The tick of the team's latest click. */
  readonly lastClickTick?: number;
  /** Whether a point less for the best rival is as good as a point more. */
  readonly spoils?: boolean;
}

/**
 * Looks for the orders that serve a team best. It keeps some plans, and changes one at a time: it searches a path for a
 * lix that the plan loses, or makes a small change for the crowd. A rehearsal in the whole world judges each change.
 */
export class PlanSearch {
  /** The best plan so far, played to its end. */
  best: Rehearsal;
  /** Orders before this tick stay as they are. It may be raised at any time. */
  firstTick: number;
  /** The points at which the team has won a race or solved a puzzle. A battle has no such number. */
  readonly wanted: number;
  private readonly start: Rehearsal;
  private readonly team: number;
  private readonly random: SeededRandom;
  private lastTick: number;
  /** By their result. */
  private plans = new Map<string, Rehearsal[]>();
  private untidy?: Rehearsal;
  private readonly spent = { paths: 0, tweaks: 0, tidying: 0 };
  private gainWork = 0;
  private bestOfPlans = -Infinity;
  private failedSearches = 0;
  private searches = 0;

  constructor(private readonly request: PlanRequest) {
    const { world, guide } = request;
    const { setup, tick } = world.race;
    this.team = guide.team;
    this.random = guide.random;
    this.start = Rehearsal.start(world, this.team);
    this.best = this.start;
    this.firstTick = tick + 1;
    this.wanted = setup.teams.length === 1 ? setup.requiredPoints : setup.raceRule ? 1 : Infinity;
    const setOutTick = Math.max(tick, setup.teams[this.team].handicap.delay);
    const lastOrderTick = request.orders?.at(-1)?.tick ?? 0;
    this.lastTick = this.isBattle
      ? Math.max(setOutTick + BATTLE_LOOKAHEAD_TICKS, lastOrderTick + CROWD_TICKS)
      : setOutTick + LOOKAHEAD_TICKS_MAX;
  }

  get isBattle(): boolean {
    return this.wanted === Infinity;
  }

  /** Whether the best plan wins the race or solves the puzzle, or in a battle brings a lix of its own home. */
  get hasWay(): boolean {
    return this.isBattle ? savesAny(this.best) : this.best.points >= this.wanted;
  }

  /** Whether more search could gain anything. Only a single lix's way is made faster. */
  get isFinished(): boolean {
    const { best, start } = this;
    if (start.alive === 0 || start.points >= this.wanted || this.exits.length === 0) return true;
    if (this.untidy) return false;
    if (this.isBattle) return best.alive === 0 && best.fates.every((fate) => fate?.saved !== false);
    return this.hasWay && !this.needsOneLix;
  }

  /** Plays the plan that the search was given. Call it before `improve`. */
  *begin(): Work<void> {
    this.best = yield* this.start.clone().finish(this.request.orders ?? [], this.lastTick, this.wanted);
    this.keep(this.best);
  }

  /** Tries one change. */
  *improve(): Work<void> {
    const { spent } = this;
    const total = spent.paths + spent.tweaks;
    const isWon = this.hasWay && !this.isBattle;
    if (this.untidy && ((isWon && !this.needsOneLix) || spent.tidying < total / 4)) {
      yield* this.count("tidying", this.tidy(this.untidy));
    } else if (isWon) yield* this.count("paths", this.hurry());
    else {
      if (total > this.gainWork + STALE_WORK) yield* this.startAfresh();
      const plan = this.pickPlan();
      const tweakShare = this.needsOneLix || !savesAny(this.best) ? 0.1 : 0.6;
      if (spent.tweaks < spent.paths * tweakShare) yield* this.count("tweaks", this.tweak(plan));
      else yield* this.count("paths", this.rescue(plan));
    }
  }

  private get exits(): readonly number[] {
    return this.start.world.race.setup.teams[this.team].exits;
  }

  private get needsOneLix(): boolean {
    return this.wanted - this.start.points === 1;
  }

  private *count(account: keyof PlanSearch["spent"], task: Work<unknown>): Work<void> {
    this.spent[account] += 5;
    yield 5;
    for (const work of task) {
      this.spent[account] += work;
      yield work;
    }
  }

  /** The points, less those of the best rival where that matters. */
  private lead({ world: { race }, points }: Rehearsal): number {
    if (!this.request.spoils || !this.isBattle) return points;
    return points - Math.max(...race.setup.teams.map((_, team) => (team === this.team ? 0 : race.points(team))));
  }

  /** `hope` is what a lix that is still alive counts for. */
  private valueOf(plan: Rehearsal, hope: number): number {
    const { clicks, points, pointTicks } = plan;
    const price = this.request.guide.pace.clickPrice + 0.01;
    if (points >= this.wanted) return 1e6 - (this.needsOneLix ? pointTicks[0] : 0) - price * clicks.length;
    const alive = Math.min(plan.alive, this.wanted - points);
    return this.lead(plan) + hope * alive - 0.01 * clicks.length;
  }

  private isBetter(plan: Rehearsal, than: Rehearsal): boolean {
    const hope = this.isBattle ? 0.2 : 0.001;
    return this.valueOf(plan, hope) + +savesAny(plan) * 3 > this.valueOf(than, hope) + +savesAny(than) * 3;
  }

  private keep(plan: Rehearsal): void {
    const result = `${this.lead(plan)} ${Math.min(plan.alive, this.wanted - plan.points)}`;
    const peers = [plan, ...(this.plans.get(result) ?? [])];
    if (peers.length > PLANS_PER_RESULT) {
      const longest = peers.reduce((a, b) => (b.clicks.length >= a.clicks.length ? b : a));
      peers.splice(peers.indexOf(longest), 1);
    }
    this.plans.set(result, peers);
    const value = this.valueOf(plan, 0.5);
    if (value > this.bestOfPlans + 0.25)
      [this.bestOfPlans, this.gainWork] = [value, this.spent.paths + this.spent.tweaks];
    if (this.isBetter(plan, this.best)) this.best = this.untidy = plan;
  }

  private *startAfresh(): Work<void> {
    this.plans = new Map();
    this.bestOfPlans = -Infinity;
    this.searches = 0;
    const fixed = this.best.clicks.filter(({ tick }) => tick < this.firstTick);
    this.keep(yield* this.start.clone().finish(fixed, this.lastTick, this.wanted));
  }

  /** Saving lix and keeping them alive pull different ways, so each pick weighs the two anew. */
  private pickPlan(): Rehearsal {
    const { random } = this;
    const hope = random.next() * (this.isBattle ? 0.5 : 1.05);
    const blur = random.pick([0.5, 0.5, 3, 10]);
    let [picked, most] = [this.best, -Infinity];
    for (const plan of [...this.plans.values()].flat()) {
      const value = this.valueOf(plan, hope) + blur * random.next();
      if (value > most) [picked, most] = [plan, value];
    }
    return picked;
  }

  /** Rehearses orders from a moment of their past, and keeps the result. */
  private *judge(past: Rehearsal, orders: readonly Order[]): Work<Rehearsal> {
    const plan = yield* past.clone().finish(orders, this.lastTick, this.wanted);
    this.keep(plan);
    return plan;
  }

  private *tweak(plan: Rehearsal): Work<void> {
    const orders = tweak(plan, this.random, this.firstTick);
    if (!orders) return;
    const { clickTicks } = this.request.guide.pace;
    const isFixed = ({ tick }: Order): boolean => tick < this.firstTick;
    const keepsPast =
      `${orders.filter(isFixed).map(({ tick }) => tick)}` === `${plan.clicks.filter(isFixed).map(({ tick }) => tick)}`;
    const lastClickTick = this.request.lastClickTick ?? -Infinity;
    const keepsPace = orders.every(
      ({ tick }, index) => tick - (orders[index - 1]?.tick ?? lastClickTick) >= clickTicks,
    );
    if (keepsPast && keepsPace) yield* this.judge(this.start, orders);
  }

  /** Drops each order that does nothing for the result. */
  private *tidy(plan: Rehearsal): Work<void> {
    const past = this.start.clone();
    let kept = plan;
    for (const click of plan.clicks) {
      if (click.tick < this.firstTick) continue;
      yield* past.play(kept.clicks, click.tick - 1);
      const lastTick = plan.points >= this.wanted && this.needsOneLix ? plan.tick : this.lastTick;
      const orders = kept.clicks.filter(({ tick }) => tick !== click.tick);
      const without = yield* past.clone().finish(orders, lastTick, this.wanted);
      if (!this.isBetter(without, kept)) continue;
      kept = without;
      this.keep(kept);
    }
    this.untidy = undefined;
  }

  /** Searches a path for a lix that the plan does not save. */
  private *rescue(plan: Rehearsal): Work<void> {
    const { random, firstTick } = this;
    const losers = plan.lixWhere(({ saved, endTick = Infinity }) => !saved && endTick > firstTick);
    if (losers.length === 0) return yield* this.tweak(plan);
    const isPioneer = !savesAny(plan);
    const { hatches } = this.start.world.race.setup.teams[this.team];
    const place = random.chance(isPioneer ? 0.7 : 0.4)
      ? random.below(isPioneer ? hatches.length : 1)
      : random.below(losers.length);
    const lix = losers[place % losers.length];
    const { spawnTick = 0, endTick = plan.tick } = plan.fates[lix] ?? {};
    const earliest = Math.max(spawnTick, firstTick - 1);
    const tick = random.chance(isPioneer ? 0.8 : 0.4)
      ? earliest
      : random.between(earliest, Math.max(earliest, endTick - 10));
    const hasFailed = !savesAny(this.best) && this.failedSearches > 0;
    const helpers = random.chance(hasFailed || !this.needsOneLix ? this.helperChance(plan) : 0)
      ? this.pickHelpers(losers, lix)
      : [];
    const leadsCrowd = !this.needsOneLix && random.chance(savesAny(this.best) || !this.isBattle ? 0.85 : 0.3);
    const work = savesAny(this.best)
      ? PATH_WORK * (isPioneer ? 4 : 1) * restartLength(++this.searches)
      : 3 * PATH_WORK * 1.4 ** this.failedSearches++;
    yield* this.searchPaths(plan, [lix, ...helpers], tick, leadsCrowd ? "crowd-way" : "any-way", work);
  }

  /** A lix that cannot turn or dig by itself depends more on others. */
  private helperChance({ world }: Rehearsal): number {
    const has = (skill: Skill): boolean => world.skillsLeft(this.team, skill) !== 0;
    if (!(["blocker", "cuber", "exploder", "imploder", "batter"] as const).some(has)) return 0.1;
    return has("walker") && has("basher") ? 0.2 : 0.5;
  }

  /** Some lix close behind, and some far behind, which come when the first has done its work. */
  private pickHelpers(losers: readonly number[], lix: number): number[] {
    const others = [...losers.filter((other) => other > lix), ...losers.filter((other) => other < lix)];
    const places = [0, 1, 3, 7, 14, 28].map((place) => place + this.random.below(place + 1));
    return [...new Set(places)].flatMap((place) => others[place] ?? []);
  }

  /** Searches a faster path for the lix that wins, from some moment of its way, or for another from its start. */
  private *hurry(): Work<void> {
    const { best, random, firstTick } = this;
    const [winner] = best.lixWhere(({ saved }) => saved === true);
    const usesWinner = winner !== undefined && random.chance(0.7);
    const lix = usesWinner
      ? winner
      : random.pick(best.lixWhere(({ endTick = Infinity }) => endTick > firstTick).slice(0, 6));
    const earliest = Math.max(best.fates[lix]?.spawnTick ?? Infinity, firstTick - 1);
    if (earliest >= best.tick) return;
    const tick = lix === winner && random.chance(0.7) ? random.between(earliest, best.tick) : earliest;
    const work = 4 * PATH_WORK * restartLength(++this.searches);
    yield* this.searchPaths(best, [lix], tick, "faster-way", work);
  }

  /** Plays a plan up to a tick, steers some lix anew from there, and judges each path that turns up. */
  private *searchPaths(plan: Rehearsal, steered: readonly number[], tick: number, aim: Aim, work: number): Work<void> {
    const { random, team, exits } = this;
    const { guide, tips: known = [], lastClickTick = -Infinity } = this.request;
    const past = yield* this.start.clone().play(plan.clicks, tick);
    const { world } = past;
    const isForSpeed = aim === "faster-way";
    const isAlone = isForSpeed && !plan.fates[steered[0]]?.saved;
    const others = plan.clicks.filter((click) => click.tick > tick && !steered.includes(click.lix) && !isAlone);
    const stockOf = (skill: Skill): number =>
      world.skillsLeft(team, skill) < 0 ? Infinity : world.skillsLeft(team, skill);
    const isFollower = savesAny(plan) && !isForSpeed;
    const ownTips = plan.clicks.filter(
      ({ skill, lix }) => plan.fates[lix]?.saved && (!isFollower || isPersonal(skill)),
    );
    const givenTips = isFollower ? known.filter(({ skill }) => isPersonal(skill)) : isForSpeed ? [] : known;
    const tips = random.chance(0.85)
      ? new Tips([...ownTips, ...givenTips], savesAny(plan) ? [] : guide.legs)
      : new Tips([]);
    const search = new PathSearch({
      ...{ world, team, steered, others, exits, tips, random, pace: guide.pace },
      lastClickTick: past.clicks.at(-1)?.tick ?? lastClickTick,
      distances: yield* guide.distancesTo(this.start.world, exits),
      style: drawStyle(random, aim, guide.pace, stockOf, Math.min(past.alive, this.wanted - plan.points)),
      lastTick: isForSpeed ? plan.tick : savesAny(this.best) ? this.lastTick : tick + LOOKAHEAD_TICKS_MAX,
    });
    const seek = function* (this: PlanSearch): Work<void> {
      for (let path = yield* search.next(); path; path = yield* search.next()) {
        yield* this.lookFurther(path);
        yield* this.judge(past, [...others, ...path.clicks].sort(byTick));
        if (!isForSpeed && ((this.hasWay && !this.isBattle) || random.chance(0.5))) return;
      }
    };
    yield* within(Math.min(work, PATH_WORK_MAX), seek.call(this));
  }

  /** A battle's first way may be longer than the search has looked ahead. Results so far then no longer compare. */
  private *lookFurther(path: Path): Work<void> {
    if (savesAny(this.best) || path.tick + CROWD_TICKS <= this.lastTick) return;
    this.lastTick = path.tick + CROWD_TICKS;
    this.plans = new Map();
    this.best = yield* this.start.clone().finish(this.best.clicks, this.lastTick, this.wanted);
  }
}

export function savesAny({ fates }: Rehearsal): boolean {
  return fates.some((fate) => fate?.saved);
}

/** 1, 1, 2, 1, 1, 2, 4, 1, …: Luby's lengths, which suit restarts when nothing is known of the time needed. */
function restartLength(count: number): number {
  const power = 2 ** (31 - Math.clz32(count));
  return count === 2 * power - 1 ? power : restartLength(count - power + 1);
}
