import type { SeededRandom } from "../../race/random.js";
import { type Work, within } from "../../race/solver.js";
import { FUSE_TICKS } from "../jobs/ploder.js";
import type { Skill } from "../skills.js";
import type { WorldState } from "../state.js";
import type { Agenda } from "./agenda.js";
import { byTick, type Click, isPersonal, type Order } from "./click.js";
import { type Foothold, Footholds } from "./footholds.js";
import type { Guide } from "./guide.js";
import { type Path, PathSearch } from "./path-search.js";
import { Plans } from "./plans.js";
import { Rehearsal } from "./rehearsal.js";
import { drawStyle, type Purpose } from "./style.js";
import { Tips } from "./tips.js";
import { blast, sabotage, tweak } from "./tweaks.js";

/** No plan is followed further ahead than ten minutes, and a battle at first only for 100 s. */
const LOOKAHEAD_TICKS_MAX = 9000;
const BATTLE_LOOKAHEAD_TICKS = 1500;
/** How long a battle is followed after its first point, to see whether the crowd comes too. */
const CROWD_TICKS = 600;
const PATH_WORK = 12_000;
const PATH_WORK_MAX = 1_000_000;
/** A path search that would outlast this much of a running match is cut down, which also bounds its memory. */
const PATH_TICKS_MAX = 120;
/** The plans that are kept are forgotten after this much work with no gain, as the first way found may be a bad one. */
const STALE_WORK = 1_500_000;
const SABOTAGES_PER_PATH = 5;
/** Until a way is found, this much work goes on from footholds for each unit that starts afresh. */
const FOOTHOLD_SHARE = 3;

/** How far a match has got that goes on during the search. */
export interface Present {
  /** The orders up to this tick are past changing. */
  tick(): number;
  /** About how many ticks will pass during this much work. */
  ticksFor(work: number): number;
}

export interface PlanRequest {
  readonly world: WorldState;
  readonly guide: Guide;
  readonly present: Present;
  /** The tick of the team's latest click. */
  readonly lastClickTick?: number;
  /** Whether a point less for the best rival is as good as a point more. */
  readonly spoils?: boolean;
}

interface PathTask {
  readonly plan: Rehearsal;
  readonly steered: readonly number[];
  /** The lix are steered anew after this tick. */
  readonly tick: number;
  readonly purpose: Purpose;
  readonly work: number;
  readonly exits?: readonly number[];
  readonly foothold?: Foothold;
}

/**
 * Looks for the orders that serve a team best. It keeps some plans, and changes one at a time: it searches a path for a
 * lix that the plan loses, or makes a small change for the crowd. A rehearsal in the whole world judges each change.
 */
export class PlanSearch {
  /** What it took to play the first plan out. */
  rehearsalWork = 0;
  private readonly start: Rehearsal;
  private readonly plans: Plans;
  private readonly team: number;
  private readonly random: SeededRandom;
  private lastTick: number;
  /** The change under way leaves the orders before this tick as they are. */
  private firstTick = 0;
  private keptTick = 0;
  /** The clicks of the best plan that may yet turn out to do nothing. */
  private doubtful: Click[] = [];
  private footholds = new Footholds();
  private readonly spent = { paths: 0, footholds: 0, tweaks: 0, tidying: 0, spoiling: 0 };
  private gainWork = 0;
  private searches = 0;

  constructor(private readonly request: PlanRequest) {
    const { world, guide, spoils = false } = request;
    const { setup, tick } = world.race;
    this.team = guide.team;
    this.random = guide.random;
    this.start = Rehearsal.start(world, this.team, spoils);
    this.plans = new Plans(this.start, guide.pace);
    const setOutTick = Math.max(tick, setup.teams[this.team].handicap.delay);
    this.lastTick = setOutTick + (this.start.isBattle ? BATTLE_LOOKAHEAD_TICKS : LOOKAHEAD_TICKS_MAX);
  }

  /** The best plan so far, played to its end. */
  get best(): Rehearsal {
    return this.plans.best;
  }

  get work(): number {
    return Object.values(this.spent).reduce((sum, work) => sum + work);
  }

  /** Whether the best plan wins the race or solves the puzzle. */
  get isWon(): boolean {
    return this.best.pointsMissing <= 0;
  }

  /** Whether it is won, or in a battle brings a lix of its own home. */
  get hasWay(): boolean {
    return this.isWon || (this.start.isBattle && this.best.savesAny);
  }

  /** Whether more search could gain anything. Only a single lix's way is made faster. */
  get isFinished(): boolean {
    const { best, start } = this;
    if (start.alive === 0 || start.pointsMissing <= 0 || this.exits.length === 0) return true;
    if (this.doubtful.length > 0) return false;
    if (!start.isBattle) return this.isWon && !this.needsOneLix;
    return best.alive === 0 && best.fates.every((fate) => fate?.saved !== false) && !this.canSpoil;
  }

  /** Plays the plan to improve on. Call it before `improve`. */
  *begin(orders: readonly Order[] | Agenda): Work<void> {
    const lastOrder = ("pending" in orders ? orders.pending : orders).at(-1);
    this.lastTick = Math.max(this.lastTick, (lastOrder?.tick ?? 0) + CROWD_TICKS);
    const plan = this.start.clone();
    for (const work of plan.finish(orders, this.lastTick)) {
      this.rehearsalWork += work;
      yield work;
    }
    this.plans.add(plan);
  }

  /** Leaves the orders up to a tick as they are, though it has not come yet. */
  keepUntil(tick: number): void {
    this.keptTick = tick;
  }

  /** Tries one change. */
  *improve(): Work<void> {
    const { spent, random, request } = this;
    const soonWork = (this.rehearsalWork + PATH_WORK / 8) * random.pick([1, 2, 6]);
    this.firstTick = Math.max(this.keptTick, request.present.tick() + request.present.ticksFor(soonWork)) + 1;
    const isTidyingDue = (this.isWon && !this.needsOneLix) || spent.tidying < this.work / 5;
    if (this.doubtful.length > 0 && isTidyingDue) return yield* this.count("tidying", this.tidy());
    if (this.isWon) return yield* this.count("paths", this.hurry());
    if (this.canSpoil && spent.spoiling < this.work * (this.best.lead > 0 ? 0.1 : 0.4) * random.next() * 2) {
      return yield* this.count("spoiling", this.spoil());
    }
    if (this.work > this.gainWork + STALE_WORK) yield* this.startAfresh();
    const isFootholdDue = !this.best.savesAny && spent.footholds < FOOTHOLD_SHARE * spent.paths;
    const foothold = isFootholdDue ? this.footholds.pick(random) : undefined;
    if (foothold && this.isOpen(foothold.orders)) return yield* this.count("footholds", this.goOnFrom(foothold));
    const plan = this.plans.pick(random, (other) => this.isOpen(other.clicks));
    const tweakShare = this.needsOneLix || !this.best.savesAny ? 0.1 : 0.6;
    if (spent.tweaks < spent.paths * tweakShare) yield* this.count("tweaks", this.tweak(plan));
    else yield* this.count("paths", this.rescue(plan));
  }

  private get exits(): readonly number[] {
    return this.start.world.race.setup.teams[this.team].exits;
  }

  private get needsOneLix(): boolean {
    return this.start.pointsMissing === 1;
  }

  /** Whether the leading rival is going to score, in an exit of its own. */
  private get canSpoil(): boolean {
    const { best, start } = this;
    const rival = best.leadingRival;
    const scores = start.aim.spoils && start.isBattle && best.world.race.points(rival) > start.world.race.points(rival);
    return scores && this.exitsOf(rival).length > 0;
  }

  private exitsOf(rival: number): number[] {
    return this.start.world.race.setup.teams[rival].exits.filter((exit) => !this.exits.includes(exit));
  }

  private *count(account: keyof PlanSearch["spent"], task: Work<unknown>): Work<void> {
    this.spent[account] += 5;
    yield 5;
    for (const work of task) {
      this.spent[account] += work;
      yield work;
    }
  }

  /** Whether these orders agree with all that has been clicked by now. */
  private isOpen(orders: readonly Order[]): boolean {
    const pastTick = Math.max(this.keptTick, this.request.present.tick());
    const [past, made] = [orders, this.best.clicks].map((list) => list.filter(({ tick }) => tick <= pastTick));
    return past.length === made.length && past.every((order, index) => isSame(order, made[index]));
  }

  /** Rehearses orders from a moment of their past, and keeps the result. */
  private *judge(past: Rehearsal, orders: readonly Order[]): Work<Rehearsal> {
    const plan = yield* past.clone().finish(orders, this.lastTick);
    const before = this.best;
    if (!this.isOpen(plan.clicks)) return plan;
    if (this.plans.add(plan)) this.gainWork = this.work;
    if (this.best === before) return plan;
    // In a battle a click that has been seen to count seldom stops counting, and there are many.
    const isProven = (click: Click): boolean =>
      plan.isBattle &&
      before.clicks.some((old) => isSame(old, click)) &&
      !this.doubtful.some((old) => isSame(old, click));
    this.doubtful = plan.clicks.filter((click) => !isProven(click));
    return plan;
  }

  private *startAfresh(): Work<void> {
    this.plans.forget();
    this.searches = 0;
    this.footholds = new Footholds();
    this.gainWork = this.work;
    yield* this.judge(
      this.start,
      this.best.clicks.filter(({ tick }) => tick < this.firstTick),
    );
  }

  private *tweak(plan: Rehearsal): Work<void> {
    const orders = tweak(plan, this.random, this.firstTick);
    if (orders && this.isOpen(orders) && this.keepsPace(orders)) yield* this.judge(this.start, orders);
  }

  private keepsPace(orders: readonly Order[]): boolean {
    const { guide, lastClickTick = -Infinity } = this.request;
    return orders.every(
      ({ tick }, index) => tick - (orders[index - 1]?.tick ?? lastClickTick) >= guide.pace.clickTicks,
    );
  }

  /** Drops the latest doubtful click if it does nothing for the result. */
  private *tidy(): Work<void> {
    const { best } = this;
    const doubtful = this.doubtful.filter(({ tick }) => tick >= this.firstTick);
    const click = doubtful.at(-1);
    if (click) {
      const orders = best.clicks.filter(({ tick }) => tick !== click.tick);
      const lastTick = this.isWon && this.needsOneLix ? best.tick : this.lastTick;
      const without = yield* this.start.clone().finish(orders, lastTick);
      if (this.plans.isBetter(without, best) && this.isOpen(without.clicks)) this.plans.add(without);
    }
    this.doubtful = doubtful.slice(0, -1);
  }

  /** Searches a path for a lix that the plan does not save. */
  private *rescue(plan: Rehearsal): Work<void> {
    const { random, firstTick } = this;
    const { guide } = this.request;
    const losers = plan.lixWhere(({ saved, endTick = Infinity }) => !saved && endTick > firstTick);
    if (losers.length === 0) return yield* this.tweak(plan);
    const isPioneer = !plan.savesAny;
    const { hatches } = this.start.world.race.setup.teams[this.team];
    const amongFirst = random.chance(isPioneer ? 0.7 : 0.4) ? (isPioneer ? hatches.length : 1) : losers.length;
    const lix = losers[random.below(amongFirst) % losers.length];
    const { spawnTick = 0, endTick = plan.tick } = plan.fates[lix] ?? {};
    const earliest = Math.max(spawnTick, firstTick - 1);
    const startsEarly = random.chance(isPioneer ? 0.8 : 0.4);
    const tick = startsEarly ? earliest : random.between(earliest, Math.max(earliest, endTick - 10));
    const hasFailed = !this.best.savesAny && guide.failedSearches > 0;
    const takesHelpers = random.chance(hasFailed || !this.needsOneLix ? this.helperChance(plan) : 0);
    const steered = [lix, ...(takesHelpers ? this.pickHelpers(losers, lix) : [])];
    const leadsCrowd = !this.needsOneLix && random.chance(this.best.savesAny || !plan.isBattle ? 0.85 : 0.2);
    const work = this.best.savesAny
      ? PATH_WORK * (isPioneer ? 4 : 1) * restartLength(++this.searches)
      : 5 * PATH_WORK * restartLength(++guide.failedSearches);
    yield* this.searchPaths({ plan, steered, tick, purpose: leadsCrowd ? "crowd-way" : "any-way", work });
  }

  /** Gives the crowd some time to come to a foothold, or blasts there. Then steers the lix nearest to an exit. */
  private *goOnFrom(foothold: Foothold): Work<void> {
    const { random, team } = this;
    foothold.past = yield* foothold.past.clone().play(foothold.orders, foothold.path.tick - FUSE_TICKS);
    const blasted = random.chance(0.6) ? blast(foothold, random) : undefined;
    const blasts = blasted !== undefined && this.isOpen(blasted.orders) && this.keepsPace(blasted.orders);
    const { orders, tick: endTick } = blasts ? blasted : { orders: foothold.orders, tick: foothold.path.tick };
    const waitTicks = random.pick(blasts ? [0, 0, 30, 150] : [0, 0, 50, 150, 300]);
    const tick = Math.max(this.firstTick - 1, endTick + waitTicks);
    const plan = yield* foothold.past.clone().play(orders, tick);
    const distances = yield* this.request.guide.distancesTo(this.start.world, this.exits);
    const living = plan
      .lixWhere(({ endTick }) => endTick === undefined)
      .map((number) => {
        const { x, y } = plan.world.actor.select(team, number);
        return { number, distance: distances.at(x, y) };
      })
      .sort((a, b) => a.distance - b.distance)
      .map(({ number }) => number);
    const { spawned, waiting } = plan.world.counts;
    const isNextDue = waiting[team] > 0 && (living.length === 0 || (blasts && random.chance(0.3)));
    const crew = !blasts && random.chance(this.helperChance(plan) / 2) ? random.between(3, 5) : 1;
    const steered = isNextDue ? [spawned[team]] : living.slice(0, crew);
    if (steered.length === 0) return;
    const work = PATH_WORK * (blasts ? 0.5 : restartLength(++this.searches));
    yield* this.searchPaths({ plan, steered, tick, purpose: "any-way", work, foothold });
  }

  /** A lix that cannot turn or dig by itself depends more on others. */
  private helperChance({ world }: Rehearsal): number {
    const has = (skill: Skill): boolean => world.skillsLeft(this.team, skill) !== 0;
    if (!(["blocker", "cuber", "exploder", "imploder", "batter"] as const).some(has)) return 0.1;
    return has("walker") && has("basher") ? 0.3 : 0.6;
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
    const living = best.lixWhere(({ endTick = Infinity }) => endTick > firstTick);
    const lix = winner !== undefined && random.chance(0.7) ? winner : random.pick(living.slice(0, 6));
    const earliest = Math.max(best.fates[lix]?.spawnTick ?? Infinity, firstTick - 1);
    if (earliest >= best.tick) return;
    const tick = lix === winner && random.chance(0.7) ? random.between(earliest, best.tick) : earliest;
    const work = 4 * PATH_WORK * restartLength(++this.searches);
    yield* this.searchPaths({ plan: best, steered: [lix], tick, purpose: "faster-way", work });
  }

  /** Sends a lix to the leading rival's exit, where all of its lix must pass, to break the way there. */
  private *spoil(): Work<void> {
    const { best, random, firstTick } = this;
    const living = best.lixWhere(({ endTick = Infinity }) => endTick > firstTick);
    const lix = living[Math.floor(living.length * random.next() ** 4)];
    if (lix === undefined) return;
    const tick = Math.max(best.fates[lix]?.spawnTick ?? 0, firstTick - 1);
    const exits = this.exitsOf(best.leadingRival);
    yield* this.searchPaths({ plan: best, steered: [lix], tick, purpose: "sabotage", work: 2 * PATH_WORK, exits });
  }

  /** Plays a plan up to a tick, steers some lix anew from there, and judges each path that turns up. */
  private *searchPaths(task: PathTask): Work<void> {
    const { plan, steered, tick, purpose, exits = this.exits } = task;
    const { random, team } = this;
    const { guide, present, lastClickTick = -Infinity } = this.request;
    const past = task.foothold ? plan : yield* this.start.clone().play(plan.clicks, tick);
    const { world } = past;
    const isForSpeed = purpose === "faster-way";
    const isAlone = isForSpeed && !plan.fates[steered[0]]?.saved;
    const others = plan.clicks.filter((click) => click.tick > tick && !steered.includes(click.lix) && !isAlone);
    const stockOf = (skill: Skill): number =>
      world.skillsLeft(team, skill) < 0 ? Infinity : world.skillsLeft(team, skill);
    const search = new PathSearch({
      ...{ world, team, steered, others, exits, random, pace: guide.pace, tips: this.tipsFor(task) },
      lastClickTick: past.clicks.at(-1)?.tick ?? lastClickTick,
      distances: yield* guide.distancesTo(this.start.world, exits),
      style: drawStyle(random, purpose, guide.pace, stockOf, Math.min(past.alive, plan.pointsMissing)),
      lastTick: isForSpeed ? plan.tick : this.best.savesAny ? this.lastTick : tick + LOOKAHEAD_TICKS_MAX,
    });
    let work = Math.min(task.work, PATH_WORK_MAX);
    while (work > PATH_WORK && present.ticksFor(work) > PATH_TICKS_MAX) work /= 2;
    const ordersOf = (path: Path): Order[] => [...past.clicks, ...others, ...path.clicks].sort(byTick);
    while (search.work < work) {
      const path = yield* within(work - search.work, search.next());
      if (!path) break;
      if (purpose === "sabotage") return yield* this.trySabotage(past, ordersOf(path), path);
      if (!plan.savesAny || isForSpeed) guide.remember([...path.clicks, ...past.clicks]);
      yield* this.lookFurther(path);
      yield* this.judge(past, ordersOf(path));
      if (!isForSpeed && (this.isWon || random.chance(0.5))) return;
    }
    if (this.best.savesAny) guide.failedSearches = 0;
    else if (purpose !== "sabotage" && past.alive > 1)
      for (const path of search.advances) this.footholds.add(past, ordersOf(path), path);
  }

  /** A lix that follows one that is saved finds the terrain ready, and needs only what that one got for itself. */
  private tipsFor({ plan, purpose, foothold }: PathTask): Tips {
    const { guide } = this.request;
    if (purpose === "sabotage" || this.random.chance(0.15)) return new Tips([]);
    const own = plan.clicks.filter(({ lix }) => plan.fates[lix]?.saved || foothold);
    if (purpose === "faster-way") return new Tips(own, this.random.chance(0.2) ? guide.legs : []);
    if (!plan.savesAny && !foothold) return new Tips(guide.tips, guide.legs);
    return new Tips([...own, ...guide.tips].filter(({ skill }) => isPersonal(skill)));
  }

  private *trySabotage(past: Rehearsal, orders: readonly Order[], path: Path): Work<void> {
    for (let tries = 0; tries < SABOTAGES_PER_PATH; tries++) {
      const changed = sabotage(past, this.random, orders, path);
      if (changed && this.isOpen(changed) && this.keepsPace(changed)) yield* this.judge(past, changed);
    }
  }

  /** A battle's first way may be longer than the search has looked ahead. Results so far then no longer compare. */
  private *lookFurther(path: Path): Work<void> {
    if (this.best.savesAny || path.tick + CROWD_TICKS <= this.lastTick) return;
    this.lastTick = path.tick + CROWD_TICKS;
    this.plans.forget();
    this.plans.best = yield* this.start.clone().finish(this.best.clicks, this.lastTick);
  }
}

const isSame = (a: Order, b: Order): boolean => a.tick === b.tick && a.lix === b.lix && a.skill === b.skill;

/** 1, 1, 2, 1, 1, 2, 4, 1, …: Luby's lengths, which suit restarts when nothing is known of the time needed. */
function restartLength(count: number): number {
  const power = 2 ** (31 - Math.clz32(count));
  return count === 2 * power - 1 ? power : restartLength(count - power + 1);
}
