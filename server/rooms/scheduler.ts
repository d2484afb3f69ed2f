import { PHASES, type Phase } from "../../shared/protocol/messages.js";
import { OVERLOAD_PATCH_DIVISOR } from "../match/index.js";
import { Refusal } from "../refusal.js";
import type { Settings } from "../settings.js";
import type { Clock } from "./clock.js";

/** The ticks that are looked back on to tell whether the process keeps up. */
const RECENT_TICKS = 30;
/** Inputs cost time outside the ticks. */
const WORK_SHARE_OF_LATENESS = 0.85;
/** A match gets dearer by about this share as its lix come out, over about this many ticks. */
const COST_RISE = { share: 0.4, ticks: 450 };
const OVERLOAD_TICKS_MIN = 45;
/** With no pause for this long, work is piling up: mostly the joins of rooms that have been let in. */
const MS_WITHOUT_IDLE_MAX = 1000;
/** Lobbies may never start, so at most one of them counts for each match that runs. */
const PROJECTED_GROWTH_MAX = 2;
/** If this few matches are late, the machine is busy with something else, and refusing a room would not help. */
const RUNNING_NEVER_BUSY = 8;
const EVERY_TICK = 0;

export interface ScheduledRoom {
  readonly phase: Phase;
  /** When `advance` has something to do next, or 0 for every tick. */
  readonly dueAt: number;
  /** Never throws. */
  advance(): void;
}

export interface SchedulerOptions {
  readonly clock: Clock;
  readonly limits: Pick<Settings, "roomsMax" | "busyLatenessMs">;
  /** How long ago the thread last had nothing to do. It is asked in every tick. */
  msWithoutIdle(): number;
  /** How long a tick of all rooms took. */
  onTickWork(seconds: number): void;
  /** How long after its time a tick was done, for the last room. Called also for each tick that a stall held up. */
  onTickLateness(seconds: number): void;
}

/** Advances each room of a process when it is due, and decides whether there is time for more rooms. */
export class Scheduler {
  readonly counts = Object.fromEntries(PHASES.map((phase) => [phase, 0])) as Record<Phase, number>;
  /** Set when the process is about to stop. */
  draining = false;
  readonly stop: () => void;
  private readonly plans = new Map<ScheduledRoom, { phase: Phase; tick: number }>();
  private readonly roomsByTick = new Map<number, Set<ScheduledRoom>>();
  private readonly recent = { latenessMs: new Float64Array(RECENT_TICKS), workMs: new Float64Array(RECENT_TICKS) };
  private readonly afterRooms: (() => void)[] = [];
  private isTicking = false;
  private isBehindWithWork = false;
  /** Follows the number of running matches slowly, so the difference is about those that have just begun. */
  private olderMatches = 0;
  private overloadedUntil = 0;
  private opening = 0;
  private lastTick: number;

  constructor(private readonly options: SchedulerOptions) {
    this.lastTick = Math.floor(options.clock.now());
    this.stop = options.clock.onTick(() => this.tick());
  }

  /** Matches that have begun and have no result yet. */
  get matchesInPlay(): number {
    return this.counts.countdown + this.counts.running + this.counts.paused;
  }

  /** A finished room costs next to nothing, and closes soon. */
  get roomsInUse(): number {
    return this.opening + this.counts.lobby + this.matchesInPlay;
  }

  get latenessMs(): number {
    return median(this.recent.latenessMs);
  }

  /** Matches get dearer after they are let in, so refusing rooms is not always enough. They then patch less often. */
  get isOverloaded(): boolean {
    return this.lastTick < this.overloadedUntil;
  }

  /** Why the process takes no new room just now. */
  get refusal(): Refusal | undefined {
    if (this.draining) return new Refusal("server/stopping", "The server is about to stop, and takes no new rooms.");
    if (this.roomsInUse >= this.options.limits.roomsMax) {
      return new Refusal("server/full", "The server has all the rooms that it can take. Try again in a while.");
    }
    if (!this.isBusy) return undefined;
    return new Refusal("server/full", "The server is too busy for another room. Try again in a while.");
  }

  /** Keeps a place for a new room while `open` makes it, or throws the refusal. */
  async admit<T>(open: () => Promise<T>): Promise<T> {
    const { refusal } = this;
    if (refusal) throw refusal;
    this.opening++;
    try {
      return await open();
    } finally {
      this.opening--;
    }
  }

  /** Call it whenever the room's `phase` or `dueAt` may have changed. */
  plan(room: ScheduledRoom): void {
    const { phase, dueAt } = room;
    const tick = dueAt === EVERY_TICK ? EVERY_TICK : Math.max(Math.ceil(dueAt), this.lastTick + 1);
    const before = this.plans.get(room);
    if (before?.tick === tick && before.phase === phase) return;
    if (before?.tick !== tick) this.remove(room);
    else this.counts[before.phase]--;
    this.counts[phase]++;
    this.plans.set(room, { phase, tick });
    this.roomsByTick.set(tick, (this.roomsByTick.get(tick) ?? new Set<ScheduledRoom>()).add(room));
  }

  remove(room: ScheduledRoom): void {
    const plan = this.plans.get(room);
    if (!plan) return;
    this.plans.delete(room);
    this.counts[plan.phase]--;
    const rooms = this.roomsByTick.get(plan.tick);
    rooms?.delete(room);
    if (rooms?.size === 0) this.roomsByTick.delete(plan.tick);
  }

  /**
   * Calls back once the work of this moment is done: in a tick, after the last room has played. Playing all rooms and
   * then patching all is cheaper than doing the two by turns.
   */
  soon(callback: () => void): void {
    if (this.isTicking) this.afterRooms.push(callback);
    else setImmediate(callback);
  }

  /** By the time that ticks are late it is too late, so the work of the rooms that are yet to start counts too. */
  private get isBusy(): boolean {
    const { running } = this.counts;
    const young = Math.max(0, running - this.olderMatches);
    const growth = Math.min(PROJECTED_GROWTH_MAX, this.roomsInUse / running);
    return this.isShortOfTime(growth * (1 + (COST_RISE.share * young) / running));
  }

  /** With `growth` times the work that the ticks have now. */
  private isShortOfTime(growth: number): boolean {
    const { busyLatenessMs } = this.options.limits;
    if (busyLatenessMs === 0 || this.counts.running <= RUNNING_NEVER_BUSY) return false;
    if (this.isBehindWithWork || this.latenessMs > busyLatenessMs) return true;
    return median(this.recent.workMs) * growth > busyLatenessMs * WORK_SHARE_OF_LATENESS;
  }

  private tick(): void {
    const { clock, onTickWork, onTickLateness } = this.options;
    const began = clock.now();
    const first = this.lastTick + 1;
    this.lastTick = Math.floor(began);
    this.isTicking = true;
    for (const room of this.roomsByTick.get(EVERY_TICK) ?? []) room.advance();
    for (let tick = first; tick <= this.lastTick; tick++) {
      for (const room of this.roomsByTick.get(tick) ?? []) room.advance();
    }
    this.isTicking = false;
    const played = clock.now();
    for (const callback of this.afterRooms.splice(0)) callback();
    const ended = clock.now();
    const workSeconds = (ended - began) / clock.rate;
    onTickWork(workSeconds);
    // The patches that were left out still count, or leaving them out would make room for more matches.
    const sparedSeconds = this.isOverloaded ? ((ended - played) / clock.rate) * (OVERLOAD_PATCH_DIVISOR - 1) : 0;
    for (let tick = first; tick <= this.lastTick; tick++) {
      const seconds = (ended - tick) / clock.rate;
      this.recent.latenessMs[tick % RECENT_TICKS] = seconds * 1000;
      this.recent.workMs[tick % RECENT_TICKS] = (workSeconds + sparedSeconds) * 1000;
      onTickLateness(seconds);
    }
    this.olderMatches += (this.counts.running - this.olderMatches) / COST_RISE.ticks;
    this.isBehindWithWork = this.options.msWithoutIdle() > MS_WITHOUT_IDLE_MAX;
    if (this.isShortOfTime(1)) this.overloadedUntil = this.lastTick + OVERLOAD_TICKS_MIN;
  }
}

function median(values: Float64Array): number {
  return values.toSorted()[values.length >> 1];
}
