import { scaleCount } from "../race/handicap.js";
import type { RaceSetup } from "../race/lineup.js";
import { Race } from "../race/race.js";
import { joinSections, mix, SectionReader } from "./bytes.js";
import type { CompiledLevel } from "./compiled-level.js";
import type { LixEvent } from "./events.js";
import { Lix } from "./lix.js";
import { RECORD_LENGTH } from "./lix-record.js";
import { INFINITE, SKILLS, type Skill } from "./skills.js";
import { goalMark } from "./terrain/marks.js";
import { TerrainQueue } from "./terrain/queue.js";
import type { Terrain } from "./terrain/terrain.js";

export const NEVER = -1;

const SAVE_VERSION = 1;
const SINGLE_PLAYER_START_TICK = 45;
const SKILL_COUNT_MAX = 0x7fffffff;
const NO_EVENTS: readonly LixEvent[] = Object.freeze([]);

/** The lists of numbers that a world holds beside its lix. */
interface Counts {
  /** For each team: lix in the hatch, spawned so far, and healthy. */
  readonly waiting: number[];
  readonly spawned: number[];
  readonly out: number[];
  /** For each team in turn, the uses left of each skill. */
  readonly skills: number[];
  /** For each trap and then each catapult: the last tick in which it fired, and a bit for each team that it took then. */
  readonly firedTick: number[];
  readonly firedTeams: number[];
}

const COUNT_NAMES = ["waiting", "spawned", "out", "skills", "firedTick", "firedTeams"] as const;

/** All that changes in a match. The rules work on this; everyone else sees a `LixWorld`. */
export class WorldState {
  readonly teamCount: number;
  readonly goalMark: number;
  readonly queue: TerrainQueue;
  /** A cursor for the lix whose turn it is, and one for those that it acts on. */
  readonly actor: Lix;
  readonly target: Lix;
  private events: LixEvent[] | undefined = undefined;

  private constructor(
    readonly compiled: CompiledLevel,
    readonly race: Race,
    readonly counts: Counts,
    /** Every lix that can ever spawn, in lix order. */
    readonly records: Int16Array,
    /** Where each team's records begin. */
    readonly firstRecords: readonly number[],
    readonly terrain: Terrain,
  ) {
    this.teamCount = race.setup.teams.length;
    this.goalMark = goalMark(this.teamCount);
    this.queue = new TerrainQueue(terrain);
    this.actor = new Lix(this);
    this.target = new Lix(this);
  }

  /** Counts are scaled by the handicaps, and a lone color skips the first 45 ticks (SU1 and SU3). */
  static start(compiled: CompiledLevel, setup: RaceSetup): WorldState {
    return WorldState.fresh(compiled, Race.start(setup, setup.teams.length === 1 ? SINGLE_PLAYER_START_TICK : 0));
  }

  static restore(compiled: CompiledLevel, setup: RaceSetup, serialized: Uint8Array): WorldState {
    const sections = new SectionReader(serialized, SAVE_VERSION, "the saved Lix world");
    const world = WorldState.fresh(compiled, Race.restore(setup, sections.next(Int32Array)));
    const misfit = (): RangeError => new RangeError("the saved Lix world has another map or lineup");
    for (const name of COUNT_NAMES) {
      const saved = sections.next(Int32Array);
      if (saved.length !== world.counts[name].length) throw misfit();
      for (const [index, count] of saved.entries()) world.counts[name][index] = count;
    }
    for (const records of world.spawnedRecords()) {
      const saved = sections.next(Int16Array);
      if (saved.length !== records.length) throw misfit();
      records.set(saved);
    }
    world.terrain.restoreChanges(sections.next(Int32Array));
    return world;
  }

  private static fresh(compiled: CompiledLevel, race: Race): WorldState {
    const { initial, skills, traps, catapults } = compiled.level;
    const { teams } = race.setup;
    const counts: Counts = {
      waiting: teams.map(({ handicap }) => scaleCount(initial, handicap.lix)),
      spawned: teams.map(() => 0),
      out: teams.map(() => 0),
      skills: teams.flatMap(({ handicap }) =>
        SKILLS.map((skill) => Math.min(scaleCount(skills[skill], handicap.skills), SKILL_COUNT_MAX)),
      ),
      firedTick: [...traps, ...catapults].map(() => NEVER),
      firedTeams: [...traps, ...catapults].map(() => 0),
    };
    const firstRecords = [0];
    for (const [team, count] of counts.waiting.entries()) firstRecords.push(firstRecords[team] + count * RECORD_LENGTH);
    const records = new Int16Array(firstRecords[teams.length]);
    return new WorldState(compiled, race, counts, records, firstRecords, compiled.firstTerrain.snapshot());
  }

  clone(): WorldState {
    const { waiting, spawned, out, skills, firedTick, firedTeams } = this.counts;
    const counts: Counts = {
      waiting: waiting.slice(),
      spawned: spawned.slice(),
      out: out.slice(),
      skills: skills.slice(),
      firedTick: firedTick.slice(),
      firedTeams: firedTeams.slice(),
    };
    const { compiled, race, records, firstRecords, terrain } = this;
    return new WorldState(compiled, race.clone(), counts, records.slice(), firstRecords, terrain.snapshot());
  }

  serialize(): Uint8Array {
    return joinSections(SAVE_VERSION, [
      ...this.numberLists().map((list) => Int32Array.from(list)),
      ...this.spawnedRecords(),
      this.terrain.saveChanges(this.compiled.firstTerrain),
    ]);
  }

  checksum(): number {
    let digest = this.terrain.digest;
    for (const list of this.numberLists()) {
      for (const value of list) digest = mix(digest, value);
    }
    const { records } = this;
    for (let team = 0; team < this.teamCount; team++) {
      const end = this.endOfRecords(team);
      for (let at = this.firstRecords[team]; at < end; at += 2) {
        digest = mix(digest, (records[at] << 16) | (records[at + 1] & 0xffff));
      }
    }
    return digest >>> 0;
  }

  /** Where the records of a team's lix end, as far as they have spawned. */
  endOfRecords(team: number): number {
    return this.firstRecords[team] + this.counts.spawned[team] * RECORD_LENGTH;
  }

  hasSpawned(team: number, number: number): boolean {
    return Number.isInteger(number) && number >= 0 && number < this.counts.spawned[team];
  }

  skillsLeft(team: number, skill: Skill): number {
    return this.counts.skills[skillSlot(team, skill)];
  }

  spend(team: number, skill: Skill): void {
    this.refund(team, skill, -1);
  }

  refund(team: number, skill: Skill, uses: number): void {
    if (this.skillsLeft(team, skill) !== INFINITE) this.counts.skills[skillSlot(team, skill)] += uses;
  }

  /** A lix stops being healthy. If it was its color's last, the color is done (LC3, OT3). */
  countLeaver(team: number): void {
    this.counts.out[team]--;
    if (this.isOutOfLix(team)) this.race.markDone(team);
  }

  isOutOfLix(team: number): boolean {
    return this.counts.out[team] === 0 && this.counts.waiting[team] === 0;
  }

  report(event: LixEvent): void {
    this.events ??= [];
    this.events.push(event);
  }

  takeEvents(): readonly LixEvent[] {
    const events = this.events ?? NO_EVENTS;
    this.events = undefined;
    return events;
  }

  private numberLists(): (readonly number[])[] {
    return [this.race.save(), ...COUNT_NAMES.map((name) => this.counts[name])];
  }

  private spawnedRecords(): Int16Array[] {
    return this.race.setup.teams.map((_, team) =>
      this.records.subarray(this.firstRecords[team], this.endOfRecords(team)),
    );
  }
}

function skillSlot(team: number, skill: Skill): number {
  return team * SKILLS.length + SKILLS.indexOf(skill);
}
