import type { Race } from "../../race/race.js";
import type { Work } from "../../race/solver.js";
import { displayScore } from "../../race/standings.js";
import { HEALTHY, isIn } from "../activities.js";
import { Field, RECORD_LENGTH } from "../lix-record.js";
import type { WorldState } from "../state.js";
import { runTick } from "../tick.js";
import type { Agenda } from "./agenda.js";
import { actionOf, type Click, clickOf, type Order, playerOf } from "./click.js";

const WORK_PER_TICK = 0.15;
const WORK_PER_LIX = 0.025;
const WORK_PER_PAUSE = 200;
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

/** What a team plays for. */
interface Aim {
  /** The points that win a race or solve a puzzle. A battle has no such number. */
  readonly points: number;
  /** Whether the rivals' points count against it. */
  readonly spoils: boolean;
}

/** By how much a team's score is above the best of its rivals. */
export function leadOf(race: Race, team: number): number {
  return displayScore(race, team) - (race.setup.teams.length > 1 ? displayScore(race, leadingRivalOf(race, team)) : 0);
}

function leadingRivalOf(race: Race, team: number): number {
  const scores = race.setup.teams.map((_, other) => (other === team ? -1 : displayScore(race, other)));
  return scores.indexOf(Math.max(...scores));
}

/** Some orders played in the whole world, with rivals that do nothing. */
export class Rehearsal {
  private constructor(
    readonly world: WorldState,
    readonly team: number,
    readonly aim: Aim,
    /** The orders that were carried out. */
    readonly clicks: Click[],
    /** By the number of the lix. None for one that was gone at the start. */
    readonly fates: (Fate | undefined)[],
    /** When each point was scored since the start. */
    readonly pointTicks: number[],
  ) {}

  static start(world: WorldState, team: number, spoils: boolean = false): Rehearsal {
    const { teams, requiredPoints, raceRule } = world.race.setup;
    const hasOneLix = world.counts.spawned[team] + world.counts.waiting[team] === 1;
    const battlePoints = hasOneLix ? world.race.points(team) + 1 : Infinity;
    const points = teams.length === 1 ? requiredPoints : raceRule ? 1 : battlePoints;
    const fates = Array.from({ length: world.counts.spawned[team] }, (_, number) =>
      world.actor.select(team, number).healthy ? { spawnTick: world.race.tick } : undefined,
    );
    return new Rehearsal(world.clone(), team, { points, spoils }, [], fates, []);
  }

  clone(): Rehearsal {
    const { world, team, aim, clicks, fates, pointTicks } = this;
    return new Rehearsal(world.clone(), team, aim, clicks.slice(), fates.slice(), pointTicks.slice());
  }

  get isBattle(): boolean {
    return this.aim.points === Infinity;
  }

  get pointsMissing(): number {
    return this.aim.points - this.points;
  }

  get lead(): number {
    return leadOf(this.world.race, this.team);
  }

  get leadingRival(): number {
    return leadingRivalOf(this.world.race, this.team);
  }

  get savesAny(): boolean {
    return this.pointTicks.length > 0 && this.fates.some((fate) => fate?.saved);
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

  /** Plays an agenda, or those of some sorted orders that are still to come, up to a tick or until `isEnough`. */
  *play(orders: readonly Order[] | Agenda, lastTick: number, isEnough?: () => boolean): Work<this> {
    const { world, team } = this;
    const player = playerOf(world, team);
    const [agenda, timed] = "pending" in orders ? [orders, []] : [undefined, orders];
    let next = timed.filter(({ tick }) => tick <= this.tick).length;
    let work = 3;
    while (this.tick < lastTick && !world.race.timeIsUp && !isEnough?.()) {
      const tick = this.tick + 1;
      let click = agenda?.take(world);
      for (; next < timed.length && timed[next].tick === tick; next++) click ??= clickOf(world, team, timed[next]);
      if (click) this.clicks.push(click);
      runTick(world, click ? [{ tick, player, action: actionOf(click) }] : NO_INPUTS);
      this.noteEvents();
      work += WORK_PER_TICK;
      for (const out of world.counts.out) work += WORK_PER_LIX * out;
      if (work < WORK_PER_PAUSE) continue;
      yield work;
      work = 1;
    }
    yield work;
    return this;
  }

  /** Plays until the aim is reached, `lastTick` has come, or all lix that matter are gone or pace for good. */
  finish(orders: readonly Order[] | Agenda, lastTick: number): Work<this> {
    const { world, team } = this;
    const { out, waiting } = world.counts;
    const teams = this.aim.spoils && this.isBattle ? [...out.keys()] : [team];
    const lastOrderTick = "pending" in orders ? orders.lastTick : (orders.at(-1)?.tick ?? 0);
    const pacing = new PacingWatch(world, teams);
    const isEnough = (): boolean => {
      if (this.pointsMissing <= 0) return true;
      for (const watched of teams) if (waiting[watched] > 0) return false;
      return (teams.length === 1 && out[team] === 0) || (this.tick > lastOrderTick && pacing.isEndless());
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

/** Notices that each of some teams' lix has left a place and come back to it, with the terrain unchanged meanwhile. */
class PacingWatch {
  private watched: { readonly at: number; readonly pose: number; hasLeft: boolean }[] = [];
  private digest = 0;
  private nextLookTick = 0;
  private watchTicks = FIRST_WATCH_TICKS;

  constructor(
    private readonly world: WorldState,
    private readonly teams: readonly number[],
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
    const { world } = this;
    if (world.terrain.digest === this.digest) this.watchTicks *= 2;
    this.digest = world.terrain.digest;
    this.nextLookTick = world.race.tick + this.watchTicks;
    this.watched = [];
    for (const team of this.teams) {
      for (let at = world.firstRecords[team]; at < world.endOfRecords(team); at += RECORD_LENGTH) {
        if (isIn(HEALTHY, world.records[at + Field.ACTIVITY]))
          this.watched.push({ at, pose: this.poseAt(at), hasLeft: false });
      }
    }
  }

  private poseAt(at: number): number {
    const { records } = this.world;
    return (records[at + Field.X] << 15) ^ (records[at + Field.Y] << 1) ^ (records[at + Field.DIR] >>> 31);
  }
}
