import type { Input } from "../../race/course.js";
import { NO_HANDICAP } from "../../race/handicap.js";
import { setUpRace } from "../../race/lineup.js";
import { type Work, within } from "../../race/solver.js";
import { RESTING } from "../../race/work-credit.js";
import type { LixAction } from "../actions.js";
import type { LixMap } from "../map.js";
import { Agenda } from "../solver/agenda.js";
import { byTick, type Click, type Order } from "../solver/click.js";
import type { Guide } from "../solver/guide.js";
import { PlanSearch, type Present } from "../solver/plan-search.js";
import { Rehearsal } from "../solver/rehearsal.js";
import { WorldState } from "../state.js";
import type { Difficulty } from "./levels.js";

/** A round of search lasts at least this long, and this many times the work that it took to begin it. */
const ROUND_TICKS = 20;
const ROUND_REHEARSALS = 4;
const SLIP_WORK = 15_000;
const SLIP_LATE_TICKS_MAX = 4;
/** Slips may cost as much from the start as this much play would allow. */
const SLIP_ADVANCE_TICKS = 400;

/** A world that the bot has seen, and what it had clicked by then. */
interface Look {
  readonly world: WorldState;
  readonly clicksMade: number;
  readonly lastClickTick: number;
}

/**
 * Keeps a bot's agenda up to date. It works in rounds: each plays the agenda out from the latest world, which shows
 * what rivals and late clicks have done to it, and then lets the solver improve on that.
 */
export class Planner {
  readonly agenda: Agenda;
  /** Whether the agenda is expected to bring a lix home, and by how many points it would then lead. */
  outlook = { hasWay: false, lead: 0 };
  private lostTicks = 0;
  private nextSlipTick: number;
  /** A slip has been planned for this tick, so no search may mend what comes before. */
  private slipTick = 0;
  private latest: Look;
  private adopted?: Rehearsal;

  constructor(
    world: WorldState,
    private readonly guide: Guide,
    private readonly difficulty: Difficulty,
    private readonly present: Present,
  ) {
    this.agenda = new Agenda(guide.team, guide.pace.clickTicks);
    this.nextSlipTick = world.race.tick + guide.random.below(difficulty.slipEveryTicks);
    this.latest = this.lookAt(world);
  }

  /** The world must show all clicks that have been made. */
  see(world: WorldState): void {
    this.latest = this.lookAt(world);
  }

  private lookAt(world: WorldState): Look {
    return { world: world.clone(), clicksMade: this.agenda.made.length, lastClickTick: this.agenda.lastClickTick };
  }

  /** Plans for as long as it is given work. `opening` is a solver's run from the start of a match without handicaps. */
  *run(map: LixMap, opening: readonly Input<LixAction>[]): Work<never> {
    if (opening.length > 0) yield* this.learn(map, opening);
    for (;;) yield* this.playRound();
  }

  private *learn(map: LixMap, opening: readonly Input<LixAction>[]): Work<void> {
    const { compiled, race } = this.latest.world;
    const { lineup, teams } = race.setup;
    const players = lineup.players.map((player) => ({ ...player, handicap: NO_HANDICAP }));
    const start = WorldState.start(compiled, setUpRace(map.info, { ...lineup, players }));
    const orders = opening.flatMap(({ tick, action }) => (action.type === "assign" ? [{ ...action, tick }] : []));
    const { clicks } = yield* Rehearsal.start(start, this.guide.team).play(orders, opening[opening.length - 1].tick);
    this.guide.remember(clicks);
    const delayed = clicks.map((click) => ({ ...click, tick: click.tick + teams[this.guide.team].handicap.delay }));
    if (delayed[0]?.tick > this.present.tick()) this.agenda.pending = delayed;
  }

  private *playRound(): Work<void> {
    const { latest: look, present, difficulty, agenda, guide } = this;
    const search = this.searchFrom(look, present);
    const clicks = [...agenda.made.slice(look.clicksMade), ...agenda.pending];
    yield* search.begin(new Agenda(guide.team, guide.pace.clickTicks, clicks, look.lastClickTick));
    if (search.hasWay) search.keepUntil(this.slipTick);
    this.adopt(search, look);
    if (search.hasWay && present.tick() >= this.nextSlipTick && (yield* this.slip(search.best, look))) return;
    const seenTick = (): number => this.latest.world.race.tick;
    const isOver = (): boolean => seenTick() >= look.world.race.tick + ROUND_TICKS;
    // A lix is not where it should be, so the search would build on a future that will not come.
    const isAstray = (): boolean => this.latest !== look && agenda.pending[0]?.tick <= seenTick();
    while (!isOver() || search.work < ROUND_REHEARSALS * search.rehearsalWork) {
      if (search.isFinished || (search.isWon && !difficulty.hurries)) break;
      for (const work of search.improve()) {
        this.adopt(search, look);
        yield work;
        if (isAstray()) return;
      }
      this.adopt(search, look);
    }
    while (!isOver() && !isAstray()) yield RESTING;
  }

  private searchFrom({ world, lastClickTick }: Look, present: Present): PlanSearch {
    return new PlanSearch({ world, guide: this.guide, present, lastClickTick, spoils: this.difficulty.spoils });
  }

  /** Makes the best plan the agenda, less the clicks that have been made since the search's look at the world. */
  private adopt({ best, hasWay }: PlanSearch, { clicksMade }: Look): void {
    if (best === this.adopted) return;
    this.adopted = best;
    const pending = best.clicks.slice();
    for (const made of this.agenda.made.slice(clicksMade)) {
      const index = pending.findIndex(({ lix }) => lix === made.lix);
      if (pending[index]?.skill === made.skill) pending.splice(index, 1);
    }
    this.agenda.pending = pending;
    this.outlook = { hasWay, lead: best.lead };
  }

  /**
   * Plans to make a click late, or to miss it and overlook its lix for a while. It goes through with that only if it
   * finds a way on from there, as a map may give it a single lix.
   */
  private *slip(plan: Rehearsal, look: Look): Work<boolean> {
    const { present, difficulty, guide } = this;
    const { random } = guide;
    this.nextSlipTick = present.tick() + random.below(2 * difficulty.slipEveryTicks);
    const soonest = Math.max(this.slipTick, present.tick() + present.ticksFor(SLIP_WORK / 3));
    const click = plan.clicks.find(({ tick }) => tick > soonest);
    if (!click) return false;
    const isMissed = random.chance(0.6);
    const tick = click.tick + random.between(1, isMissed ? difficulty.overlookTicksMax : SLIP_LATE_TICKS_MAX);
    const isKept = (other: Click): boolean =>
      other.tick < click.tick || (other.lix !== click.lix && other.tick >= tick + guide.pace.clickTicks);
    const orders: Order[] = [...plan.clicks.filter(isKept), ...(isMissed ? [] : [{ ...click, tick }])];
    guide.remember(plan.clicks);
    const search = this.searchFrom(look, { tick: () => tick, ticksFor: () => 0 });
    const recover = function* (): Work<void> {
      yield* search.begin(orders.sort(byTick));
      while (!search.hasWay && !search.isFinished) yield* search.improve();
    };
    yield* within(SLIP_WORK, recover());
    const lostTicks = this.lostTicks + Math.max(0, search.best.pointTicks[0] - plan.pointTicks[0]);
    const isAffordable = lostTicks <= (present.tick() + SLIP_ADVANCE_TICKS) * difficulty.slipShare;
    if (!search.hasWay || !isAffordable || present.tick() >= click.tick) return false;
    this.lostTicks = lostTicks;
    this.slipTick = tick;
    this.adopt(search, look);
    return true;
  }
}
