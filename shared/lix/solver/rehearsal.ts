import type { Work } from "../../race/solver.js";
import { HEALTHY, isIn } from "../activities.js";
import { Field, RECORD_LENGTH } from "../lix-record.js";
import type { WorldState } from "../state.js";
import { runTick } from "../tick.js";
import { actionOf, type Click, clickOf, type Order, playerOf } from "./click.js";

const TICKS_PER_PAUSE = 64;
const FIRST_WATCH_TICKS = 128;
const NO_INPUTS: readonly never[] = [];

/** What becomes of one of the team's lix. */
export interface Fate {
  readonly spawnTick: number;
  /** When it died or went into an exit. */
  readonly endTick?: number;
  /** It brought its own color a point. */
  readonly saved?: boolean;
}

/** Some orders played in the whole world, with rivals that do nothing. */
export class Rehearsal {
  private constructor(
    readonly world: WorldState,
    readonly team: number,
    /** The orders that were carried out. */
    readonly clicks: Click[],
    /** By the number of the lix. None for one that was gone at the start. */
    readonly fates: (Fate | undefined)[],
    /** When each point was scored since the start. */
    readonly pointTicks: number[],
  ) {}

  static start(world: WorldState, team: number): Rehearsal {
    const fates = Array.from({ length: world.counts.spawned[team] }, (_, number) =>
      world.actor.select(team, number).healthy ? { spawnTick: world.race.tick } : undefined,
    );
    return new Rehearsal(world.clone(), team, [], fates, []);
  }

  clone(): Rehearsal {
    const { world, team, clicks, fates, pointTicks } = this;
    return new Rehearsal(world.clone(), team, clicks.slice(), fates.slice(), pointTicks.slice());
  }

  get tick(): number {
    return this.world.race.tick;
  }

  get points(): number {
    return this.world.race.points(this.team);
  }

  /** Lix that could still be saved. */
  get alive(): number {
    const { counts, race } = this.world;
    return race.timeIsUp ? 0 : counts.out[this.team] + counts.waiting[this.team];
  }

  /** The numbers of the lix that have spawned and whose fate is as wanted. */
  lixWhere(wanted: (fate: Fate) => boolean): number[] {
    return this.fates.flatMap((fate, number) => (fate && wanted(fate) ? [number] : []));
  }

  /** Plays those of the orders that are still to come, up to a tick or until `isEnough`. They are sorted by tick. */
  *play(orders: readonly Order[], lastTick: number, isEnough?: () => boolean): Work<this> {
    const { world, team } = this;
    const player = playerOf(world, team);
    let next = orders.filter(({ tick }) => tick <= this.tick).length;
    let work = 3;
    while (this.tick < lastTick && !world.race.timeIsUp && !isEnough?.()) {
      const tick = this.tick + 1;
      let click: Click | undefined;
      for (; next < orders.length && orders[next].tick === tick; next++) click ??= clickOf(world, team, orders[next]);
      if (click) this.clicks.push(click);
      runTick(world, click ? [{ tick, player, action: actionOf(click) }] : NO_INPUTS);
      this.noteEvents();
      if (tick % TICKS_PER_PAUSE !== 0) continue;
      yield work + TICKS_PER_PAUSE * (0.12 + 0.025 * world.counts.out.reduce((sum, out) => sum + out));
      work = 0;
    }
    yield work;
    return this;
  }

  /** Plays until the team has `wanted` points, its lix are gone or pace for good, or `lastTick` has come. */
  finish(orders: readonly Order[], lastTick: number, wanted: number): Work<this> {
    const lastOrderTick = orders.at(-1)?.tick ?? 0;
    const pacing = new PacingWatch(this.world, this.team);
    const isEnough = (): boolean => {
      if (this.points >= wanted || this.alive === 0) return true;
      return this.tick > lastOrderTick && this.world.counts.waiting[this.team] === 0 && pacing.isEndless();
    };
    return this.play(orders, lastTick, isEnough);
  }

  private noteEvents(): void {
    const { color } = this.world.race.setup.teams[this.team];
    for (const event of this.world.takeEvents()) {
      const saved = event.type === "scored" && event.scorers.includes(color);
      if (saved) this.pointTicks.push(event.tick);
      if (event.color !== color) continue;
      if (event.type === "spawned") this.fates[event.lix] = { spawnTick: event.tick };
      else if (event.type === "scored" || event.type === "died") {
        this.fates[event.lix] = { spawnTick: this.fates[event.lix]?.spawnTick ?? 0, endTick: event.tick, saved };
      }
    }
  }
}

/** Notices that each of a team's lix has left a place and come back to it, with the terrain unchanged meanwhile. */
class PacingWatch {
  private watched: { readonly at: number; readonly pose: number; hasLeft: boolean }[] = [];
  private digest = 0;
  private nextLookTick = 0;
  private watchTicks = FIRST_WATCH_TICKS;

  constructor(
    private readonly world: WorldState,
    private readonly team: number,
  ) {}

  /** Ask once in each tick. */
  isEndless(): boolean {
    const { world, watched } = this;
    if (world.race.tick >= this.nextLookTick) {
      this.lookAgain();
      return false;
    }
    for (let index = watched.length - 1; index >= 0; index--) {
      const lix = watched[index];
      if (this.poseAt(lix.at) !== lix.pose) lix.hasLeft = true;
      else if (lix.hasLeft) watched.splice(index, 1);
    }
    const watchHasEnded = world.race.tick + 1 === this.nextLookTick;
    // One that has not moved in a whole watch is a blocker, or stuck.
    const allPace = watched.length === 0 || (watchHasEnded && watched.every(({ hasLeft }) => !hasLeft));
    return allPace && world.terrain.digest === this.digest;
  }

  private lookAgain(): void {
    const { world, team } = this;
    if (world.terrain.digest === this.digest) this.watchTicks *= 2;
    this.digest = world.terrain.digest;
    this.nextLookTick = world.race.tick + this.watchTicks;
    this.watched = [];
    for (let at = world.firstRecords[team]; at < world.endOfRecords(team); at += RECORD_LENGTH) {
      if (isIn(HEALTHY, world.records[at + Field.ACTIVITY]))
        this.watched.push({ at, pose: this.poseAt(at), hasLeft: false });
    }
  }

  private poseAt(at: number): number {
    const { records } = this.world;
    return (records[at + Field.X] << 15) ^ (records[at + Field.Y] << 1) ^ (records[at + Field.DIR] >>> 31);
  }
}
