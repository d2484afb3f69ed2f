import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import type { Agenda } from "../solver/agenda.js";
import type { Click } from "../solver/click.js";
import type { WorldState } from "../state.js";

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
  private inFlight?: Click;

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
      const lix = world.actor.select(this.team, inFlight.lix);
      const shows = hasTaken(lix, inFlight);
      if (shows && this.lags.push(this.tick + 1 - inFlight.tick) > LAGS_KEPT) this.lags.shift();
      if (shows || !lix.healthy || tick >= inFlight.tick + Math.min(LAG_TICKS_MAX, this.lateTicks + 3)) {
        this.inFlight = undefined;
      }
    }
    const skipped = tick - this.tick - 1;
    if (skipped <= SKIP_TICKS_MAX) this.skippedTicks = Math.max(skipped, this.skippedTicks - 0.02);
    this.tick = tick;
  }

  click(world: WorldState, agenda: Agenda): Click | undefined {
    const click = agenda.take(world, this.lateTicks);
    this.inFlight = click ?? this.inFlight;
    return click;
  }
}

function hasTaken(lix: Lix, { skill, dir, activity }: Click): boolean {
  if (skill === "runner") return lix.has(Flag.canRun);
  if (skill === "climber") return lix.has(Flag.canClimb);
  if (skill === "floater") return lix.has(Flag.canFloat);
  if (skill === "exploder" || skill === "imploder") return lix.fuse > 0;
  return lix.dir !== dir || lix.activity !== activity || activity === Activity.blocker;
}
