import type { CourseMap, MapInfo } from "../race/course.js";
import { type Lineup, setUpRace } from "../race/lineup.js";
import { Race } from "../race/race.js";
import type { PartyAction } from "./commands.js";
import { PartyCourse, type SavedCourse, SNAPSHOT_VERSION } from "./course.js";
import type { PartyEvent } from "./outcomes.js";
import { newCommons, newParty } from "./state.js";
import { World } from "./world.js";

const PACK_VERSION = 1;
/** The version and the length of the JSON, which the grids follow. */
const HEADER_BYTES = 8;

/** A world that has passed its checks. */
export class PartyMap implements CourseMap<PartyAction, PartyEvent> {
  readonly kind = "party";
  readonly info: MapInfo;
  /** The party's teleports. */
  readonly skillNames: readonly string[];

  constructor(readonly world: World) {
    const { title, author, players, overtimeTicks, starts, exits, teleports } = world.data;
    const counts = { hatchCount: starts.length, exitCount: exits.length };
    this.info = { title, author, players, ...counts, overtimeTicks, requiredPoints: 1 };
    this.skillNames = teleports.map(({ name }) => name);
  }

  static unpack(packed: Uint8Array): PartyMap {
    const header = new DataView(packed.buffer, packed.byteOffset, packed.byteLength);
    if (packed.length < HEADER_BYTES || header.getUint32(0) !== PACK_VERSION) {
      throw new RangeError("the world was packed by another version of lixrace");
    }
    const gridsStart = HEADER_BYTES + header.getUint32(4);
    const data = JSON.parse(new TextDecoder().decode(packed.subarray(HEADER_BYTES, gridsStart)));
    return new PartyMap(new World(data, packed.subarray(gridsStart)));
  }

  pack(): Uint8Array {
    const json = new TextEncoder().encode(JSON.stringify(this.world.data));
    const packed = new Uint8Array(HEADER_BYTES + json.length + this.world.tiles.length);
    const header = new DataView(packed.buffer);
    header.setUint32(0, PACK_VERSION);
    header.setUint32(4, json.length);
    packed.set(json, HEADER_BYTES);
    packed.set(this.world.tiles, HEADER_BYTES + json.length);
    return packed;
  }

  /** Starts are dealt as hatches are, and a color with several begins at its first (R1). */
  start(lineup: Lineup): PartyCourse {
    const { world } = this;
    const setup = setUpRace(this.info, lineup);
    const parties = setup.teams.map(({ hatches, handicap }) =>
      newParty(world, world.data.starts[hatches[0]], handicap),
    );
    return new PartyCourse(this, Race.start(setup, 0), newCommons(world), parties);
  }

  restore(lineup: Lineup, serialized: Uint8Array): PartyCourse {
    const [version, race, commons, parties]: SavedCourse = JSON.parse(new TextDecoder().decode(serialized));
    if (version !== SNAPSHOT_VERSION) throw new RangeError("the race was saved by another version of lixrace");
    return new PartyCourse(this, Race.restore(setUpRace(this.info, lineup), race), commons, parties);
  }
}
