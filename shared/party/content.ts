import { type Mask, NONE } from "./grid.js";
import type { Character, PlaceKind, Position, TerrainType, World } from "./world.js";

export interface CharacterContent {
  readonly name: string;
  readonly hp: number;
  readonly damage: number;
  /** The terrain classes that it can pass. */
  readonly mask: readonly string[];
}

export interface PlaceContent {
  readonly name: string;
  readonly kind: PlaceKind;
  readonly width: number;
  readonly height: number;
  readonly parent: Position | null;
  /** Row by row, indexes into `terrains`. */
  readonly terrain: readonly number[];
}

/** A world's `map.json`: all that never changes, for clients that do not run the rules. */
export interface PartyMapContent {
  readonly kind: "party";
  readonly version: 1;
  readonly ticksPerAction: number;
  readonly partyMask: readonly string[];
  readonly terrains: readonly TerrainType[];
  readonly places: readonly PlaceContent[];
  readonly members: readonly CharacterContent[];
  readonly npcs: readonly {
    readonly name: string;
    readonly at: Position;
    readonly hostile: boolean;
    readonly vehicle: number | null;
    readonly characters: readonly CharacterContent[];
  }[];
  readonly vehicles: readonly { readonly name: string; readonly mask: readonly string[] }[];
  readonly portals: readonly { readonly from: Position; readonly to: Position; readonly auto: boolean }[];
  readonly teleports: readonly { readonly name: string; readonly to: Position }[];
  readonly starts: readonly Position[];
  readonly exits: readonly Position[];
}

export function mapContent(world: World): PartyMapContent {
  const { data } = world;
  const at = world.positionOf.bind(world);
  const classes = (mask: Mask): string[] => data.classes.filter((_, bit) => mask & (1 << bit));
  const character = ({ name, hp, damage, mask }: Character): CharacterContent => ({
    name,
    hp,
    damage,
    mask: classes(mask),
  });
  return {
    kind: "party",
    version: 1,
    ticksPerAction: data.ticksPerAction,
    partyMask: classes(data.partyMask),
    terrains: data.terrains,
    places: data.places.map((place, index) => ({
      ...place,
      parent: place.parent === NONE ? null : at(place.parent),
      terrain: [...world.grids[index].terrain],
    })),
    members: data.members.map(character),
    npcs: data.npcs.map(({ name, spot, hostile, vehicle, characters }) => ({
      name,
      at: at(spot),
      hostile,
      vehicle: vehicle === NONE ? null : vehicle,
      characters: characters.map(character),
    })),
    vehicles: data.vehicles.map(({ name, mask }) => ({ name, mask: classes(mask) })),
    portals: data.portals.map(({ from, to, auto }) => ({ from: at(from), to: at(to), auto })),
    teleports: data.teleports.map(({ name, to }) => ({ name, to: at(to) })),
    starts: data.starts.map(at),
    exits: data.exits.map(at),
  };
}
