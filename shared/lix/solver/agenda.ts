import { ADDERS, isIn, REMOVERS } from "../activities.js";
import type { Lix } from "../lix.js";
import type { WorldState } from "../state.js";
import { type Click, clickOf, isAbility } from "./click.js";

/** A click waits this long for a lix that has been held up. */
const WAIT_TICKS_MAX = 200;
/** How far past its place a click is still made, and how far above or below. */
const OVERSHOOT_PIXELS = 12;
const HEIGHT_PIXELS = 10;
const RUNNER_PIXELS_PER_TICK = 4;

/** The clicks that a player means to make. Each waits for its tick and then for its lix to be in place. */
export class Agenda {
  /** The clicks that have been taken, as they were planned. */
  readonly made: Click[] = [];

  constructor(
    private readonly team: number,
    private readonly clickTicks: number,
    /** Sorted by tick. */
    public pending: readonly Click[] = [],
    public lastClickTick: number = -Infinity,
  ) {}

  /** The last tick in which a click may yet be made. */
  get lastTick(): number {
    return this.pending.length === 0 ? 0 : this.pending[this.pending.length - 1].tick + WAIT_TICKS_MAX;
  }

  /** The click for the coming tick, if any. One that is going to land late can be taken `earlyTicks` ahead. */
  take(world: WorldState, earlyTicks: number = 0): Click | undefined {
    const tick = world.race.tick + 1;
    if (tick - this.lastClickTick < this.clickTicks) return undefined;
    for (const planned of this.pending) {
      if (planned.tick > tick + earlyTicks) break;
      const click = clickOf(world, this.team, planned);
      if (click && isInPlace(world.actor.select(this.team, planned.lix), planned, earlyTicks)) {
        this.pending = this.pending.filter((other) => other.lix !== planned.lix || other.tick > planned.tick);
        this.lastClickTick = tick;
        this.made.push(planned);
        return click;
      }
      if (tick > planned.tick + WAIT_TICKS_MAX) this.pending = this.pending.filter((other) => other !== planned);
    }
    return undefined;
  }
}

function isInPlace(lix: Lix, click: Click, earlyTicks: number): boolean {
  if (isAbility(click.skill)) return true;
  if (lix.dir !== click.dir || (isIn(ADDERS | REMOVERS, lix.activity) && lix.activity !== click.activity)) return false;
  const past = lix.grid.distanceX(click.x, lix.x) * lix.dir;
  const isLevel = Math.abs(lix.grid.distanceY(click.y, lix.y)) <= HEIGHT_PIXELS;
  return isLevel && past >= -RUNNER_PIXELS_PER_TICK * earlyTicks && past <= OVERSHOOT_PIXELS;
}
