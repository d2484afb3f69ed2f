import { TICKS_PER_SECOND } from "../../race/race.js";
import { type Mask, NONE } from "../grid.js";
import { type NpcParty, type Place, type PlaceKind, type TerrainType, type Vehicle, World } from "../world.js";
import type { Atlas } from "./atlas.js";
import { defaultLook } from "./looks.js";
import { didYouMean, type Path, type Report } from "./report.js";
import type { WorldFile } from "./schema.js";

const PARTY_CONTEXT: readonly PlaceKind[] = ["wilderness", "town"];
const LASTING_PLACES: readonly PlaceKind[] = [...PARTY_CONTEXT, "dungeon"];

/** The classes of the terrains, and then those that only masks name. */
export function classesOf({ terrains, party, vehicles, npcs }: WorldFile): string[] {
  const npcParts = (npcs ?? []).flatMap(({ characters, vehicle }) => [
    ...(characters ?? []),
    ...(vehicle ? [vehicle] : []),
  ]);
  const masks = [party, ...party.members, ...(vehicles ?? []), ...npcParts].flatMap(({ mask }) => mask ?? []);
  return [...new Set([...Object.values(terrains).map((terrain) => terrain.class), ...masks])];
}

/** Turns names into numbers. What cannot be found is reported and becomes `NONE`, so that the checks can go on. */
export class WorldBuilder {
  private readonly classes: readonly string[];
  private readonly partyMask: Mask;

  constructor(
    private readonly file: WorldFile,
    private readonly atlas: Atlas,
    private readonly report: Report,
  ) {
    this.classes = classesOf(file);
    this.partyMask = this.mask(file.party.mask, ["party"]);
  }

  build(): World {
    const { file, atlas } = this;
    const [starts, exits] = (["start", "exit"] as const).map((what) =>
      (file[`${what}s`] ?? []).map((tile, index) =>
        atlas.findSpot(tile, [`${what}s`, index], `the ${what}`, PARTY_CONTEXT),
      ),
    );
    const data = {
      title: String(file.title),
      author: String(file.author),
      players: file.players,
      overtimeTicks: file.overtimeSeconds * TICKS_PER_SECOND,
      ticksPerAction: file.ticksPerAction,
      gatherSteps: file.gatherSteps,
      partyMask: this.partyMask,
      largestParty: file.party.largest,
      classes: this.classes,
      terrains: this.terrains(),
      combatMaps: this.combatMaps(),
      places: this.places(),
      members: file.party.members.map((member, index) => ({
        ...member,
        mask: this.mask(member.mask, ["party", "members", index]),
      })),
      ...this.npcsAndVehicles(),
      portals: (file.portals ?? []).map(({ from, to, auto }, index) => ({
        from: atlas.findSpot(from, ["portals", index, "from"], "the portal", LASTING_PLACES),
        to: atlas.findSpot(to, ["portals", index, "to"], "the portal's destination", LASTING_PLACES),
        auto,
      })),
      teleports: (file.teleports ?? []).map((teleport, index) => ({
        ...teleport,
        to: atlas.findSpot(teleport.to, ["teleports", index, "to"], `the teleport ${teleport.name}`, LASTING_PLACES),
      })),
      starts,
      exits,
    };
    return new World(data, Uint8Array.from(atlas.drawings.flatMap(({ terrain }) => terrain)));
  }

  private mask(names: readonly string[] | undefined, owner: Path): Mask {
    if (!names) return this.partyMask;
    const inUse = Object.values(this.file.terrains).map((terrain) => terrain.class);
    for (const name of names.filter((name) => !inUse.includes(name))) {
      this.report.warn(
        "unused-class",
        [...owner, "mask"],
        `no terrain has the class "${name}"${didYouMean(name, inUse)}`,
      );
    }
    return names.reduce((mask, name) => mask | (1 << this.classes.indexOf(name)), 0);
  }

  private terrains(): TerrainType[] {
    return Object.entries(this.file.terrains).map(([name, terrain]) => {
      const look = defaultLook(name, terrain.class, this.file.party.mask.includes(terrain.class));
      return {
        name,
        class: terrain.class,
        color: terrain.color?.toLowerCase() ?? look.color,
        glyph: terrain.glyph ?? look.glyph,
      };
    });
  }

  private combatMaps(): number[] {
    return Object.entries(this.file.terrains).map(([name, { combat }]) => {
      const path = ["terrains", name, "combat"];
      const place = combat === undefined ? NONE : this.atlas.findPlace(combat, path, `the terrain ${name}`);
      if (place !== NONE && this.atlas.drawings[place].kind !== "combat") {
        this.report.error("wrong-kind-of-place", path, `the terrain ${name} names ${combat}, which is no combat map`);
      }
      return place;
    });
  }

  private places(): Place[] {
    return this.atlas.drawings.map(({ name, kind, width, height }) => {
      const { parent } = this.file.places[name];
      const path = ["places", name, "parent"];
      if (parent && kind !== "town")
        this.report.error("wrong-kind-of-place", path, `${name} is no town, so it has no parent`);
      const spot =
        parent && kind === "town" ? this.atlas.findSpot(parent, path, `the parent of ${name}`, ["wilderness"]) : NONE;
      return { name, kind, width, height, parent: spot };
    });
  }

  /** The vehicles of NPC parties come after the empty ones. */
  private npcsAndVehicles(): { npcs: NpcParty[]; vehicles: Vehicle[] } {
    const vehicles = (this.file.vehicles ?? []).map(({ at, ...vehicle }, index) => ({
      ...vehicle,
      mask: this.mask(vehicle.mask, ["vehicles", index]),
      spot: this.atlas.findSpot(at, ["vehicles", index, "at"], `the ${vehicle.name}`, PARTY_CONTEXT),
    }));
    const npcs = (this.file.npcs ?? []).map(({ name, at, hostile, vehicle, characters }, index): NpcParty => {
      if (vehicle) vehicles.push({ ...vehicle, mask: this.mask(vehicle.mask, ["npcs", index, "vehicle"]), spot: NONE });
      const listed = characters ?? [{ name, hp: 1, damage: 0, count: 1 }];
      return {
        name,
        hostile,
        spot: this.atlas.findSpot(at, ["npcs", index, "at"], name, vehicle ? PARTY_CONTEXT : LASTING_PLACES),
        vehicle: vehicle ? vehicles.length - 1 : NONE,
        characters: listed.flatMap(({ count, mask, ...character }, entry) =>
          Array(count).fill({ ...character, mask: this.mask(mask, ["npcs", index, "characters", entry]) }),
        ),
      };
    });
    return { npcs, vehicles };
  }
}
