import { RECORD_LENGTH } from "../lix-record.js";
import type { Agenda } from "../solver/agenda.js";
import type { Click } from "../solver/click.js";
import type { WorldState } from "../state.js";
import { runTick } from "../tick.js";

/** An assignment that has not shown after this long was ignored. */
const LAG_TICKS_MAX = 8;
const LAGS_KEPT = 6;
/** A longer break between two looks is a reconnection, and says nothing of the next one. */
const SKIP_TICKS_MAX = 6;

/** Makes an agenda's clicks. Over a network it learns how late they land, and makes the next ones earlier. */
export class Hand {
  private tick = -Infinity;
  private skippedTicks = 0;
  private readonly lags: number[] = [];
  /** The latest click, and the world as it would go on without it. */
  private inFlight?: { readonly click: Click; readonly without: WorldState };

  constructor(private readonly team: number) {}

  /** Whether the world shows all that it has clicked. */
  get hasLanded(): boolean {
    return this.inFlight === undefined;
  }

  /** The most that a click may land after its tick, as far as it has seen. */
  get lateTicks(): number {
    return Math.max(0, ...this.lags) + Math.round(this.skippedTicks);
  }

  /** Call it first in each decision. */
  watch(world: WorldState): void {
    const { inFlight } = this;
    const { tick } = world.race;
    if (inFlight) {
      const { click, without } = inFlight;
      const isLate = tick >= click.tick + Math.min(LAG_TICKS_MAX, this.lateTicks + 3);
      while (without.race.tick < tick && !isLate) runTick(without, []);
      const { at } = world.actor.select(this.team, click.lix);
      const record = world.records.subarray(at, at + RECORD_LENGTH);
      const shows = !isLate && record.some((value, field) => value !== without.records[at + field]);
      if (shows && this.lags.push(Math.max(0, this.tick + 1 - click.tick)) > LAGS_KEPT) this.lags.shift();
      if (shows || isLate) this.inFlight = undefined;
    }
    const skipped = tick - this.tick - 1;
    if (skipped <= SKIP_TICKS_MAX) this.skippedTicks = Math.max(skipped, this.skippedTicks - 0.02);
    this.tick = tick;
  }

  click(world: WorldState, agenda: Agenda): Click | undefined {
    const click = agenda.take(world, this.lateTicks);
    if (click) this.inFlight = { click, without: world.clone() };
    return click;
  }
}
