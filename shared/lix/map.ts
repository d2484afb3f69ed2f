import type { CourseMap, MapInfo } from "../race/course.js";
import { type Lineup, setUpRace } from "../race/lineup.js";
import { TICKS_PER_SECOND } from "../race/race.js";
import type { LixAction } from "./actions.js";
import { type CompiledLevel, type LevelOutline, packLevel, unpackLevel } from "./compiled-level.js";
import type { LixEvent } from "./events.js";
import type { Level } from "./level.js";
import { SKILLS } from "./skills.js";
import { WorldState } from "./state.js";
import type { TerrainView } from "./terrain/terrain.js";
import { LixWorld } from "./world.js";

/** A Lix level, ready to play. */
export class LixMap implements CourseMap<LixAction, LixEvent> {
  readonly kind = "lix";
  readonly skillNames = SKILLS;
  readonly info: MapInfo;
  /** Its settings, and its gadgets before seating drops any. */
  readonly level: LevelOutline;
  /** The terrain before any lix has changed it. */
  readonly terrain: TerrainView;
  private readonly packed: Uint8Array;
  private readonly compiled: CompiledLevel;

  /** From a level, or far more quickly from what `pack` gave. Those bytes must not change afterward. */
  constructor(source: Level | Uint8Array) {
    this.packed = ArrayBuffer.isView(source) ? source : packLevel(source);
    this.compiled = unpackLevel(this.packed);
    this.level = this.compiled.level;
    this.terrain = this.compiled.firstTerrain;
    const { title, author, intendedPlayers, hatches, goals, overtimeSeconds, required } = this.level;
    if (hatches.length === 0) throw new RangeError("a level needs a hatch");
    this.info = {
      title,
      author,
      players: intendedPlayers,
      hatchCount: hatches.length,
      exitCount: goals.length,
      overtimeTicks: overtimeSeconds * TICKS_PER_SECOND,
      requiredPoints: required,
    };
  }

  start(lineup: Lineup): LixWorld {
    return new LixWorld(this, WorldState.start(this.compiled, setUpRace(this.info, lineup)));
  }

  restore(lineup: Lineup, serialized: Uint8Array): LixWorld {
    return new LixWorld(this, WorldState.restore(this.compiled, setUpRace(this.info, lineup), serialized));
  }

  pack(): Uint8Array {
    return new Uint8Array(this.packed);
  }
}
