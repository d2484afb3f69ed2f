import { type Direction, Grid, type Mask, NONE } from "./grid.js";

export const PLACE_KINDS = ["wilderness", "town", "dungeon", "combat"] as const;
export type PlaceKind = (typeof PLACE_KINDS)[number];

/** A tile of a place, in one number. */
export type Spot = number;

const TILE_BITS = 14;
export const PLACE_SIDE_MAX = 2 ** (TILE_BITS / 2);

export const spotAt = (place: number, tile: number): Spot => (place << TILE_BITS) | tile;
export const placeOf = (spot: Spot): number => spot >> TILE_BITS;
export const tileOf = (spot: Spot): number => spot & (2 ** TILE_BITS - 1);

/** A tile as clients and authors name it. `x` and `y` count from 0 at the top left. */
export interface Position {
  readonly place: string;
  readonly x: number;
  readonly y: number;
}

export interface TerrainType {
  readonly name: string;
  readonly class: string;
  /** `#rrggbb`. */
  readonly color: string;
  /** One character to draw over the color, or none. */
  readonly glyph: string;
}

export interface Place {
  readonly name: string;
  readonly kind: PlaceKind;
  readonly width: number;
  readonly height: number;
  /** `NONE` unless it is a town that stands in a wilderness. */
  readonly parent: Spot;
}

export interface Character {
  readonly name: string;
  readonly hp: number;
  readonly damage: number;
  readonly mask: Mask;
}

export interface Member extends Character {
  /** Teleports of its own within a dungeon room (K3). */
  readonly blinks: number;
}

export interface NpcParty {
  readonly name: string;
  readonly spot: Spot;
  readonly hostile: boolean;
  readonly characters: readonly Character[];
  /** The vehicle that it is aboard, or `NONE`. */
  readonly vehicle: number;
}

export interface Vehicle {
  readonly name: string;
  readonly mask: Mask;
  /** `NONE` if an NPC party begins aboard. */
  readonly spot: Spot;
  readonly facing: Direction;
}

export interface Portal {
  readonly from: Spot;
  readonly to: Spot;
  readonly auto: boolean;
}

export interface Teleport {
  readonly name: string;
  readonly to: Spot;
  readonly uses: number;
}

/** All of a world but its grids, as plain JSON. */
export interface WorldData {
  readonly title: string;
  readonly author: string;
  readonly players: number;
  readonly overtimeTicks: number;
  readonly ticksPerAction: number;
  readonly gatherSteps: number;
  readonly partyMask: Mask;
  readonly largestParty: number;
  /** The names of the bits of a mask, from the lowest. */
  readonly classes: readonly string[];
  readonly terrains: readonly TerrainType[];
  /** For each terrain, the place that is its combat map, or `NONE`. */
  readonly combatMaps: readonly number[];
  readonly places: readonly Place[];
  readonly members: readonly Member[];
  readonly npcs: readonly NpcParty[];
  readonly vehicles: readonly Vehicle[];
  readonly portals: readonly Portal[];
  readonly teleports: readonly Teleport[];
  readonly starts: readonly Spot[];
  readonly exits: readonly Spot[];
}

/** What never changes in a race, with tables for looking it up by spot. */
export class World {
  readonly grids: readonly Grid[];
  readonly portalAt: ReadonlyMap<Spot, Portal>;
  /** The town that stands on a wilderness tile. */
  readonly townAt: ReadonlyMap<Spot, number>;
  /** The NPC party that begins on a tile. In party context it never moves. */
  readonly npcAt: ReadonlyMap<Spot, number>;

  constructor(
    readonly data: WorldData,
    /** The terrain of every place, one after the other. */
    readonly tiles: Uint8Array,
  ) {
    const classes = data.terrains.map((terrain) => 1 << data.classes.indexOf(terrain.class));
    let end = 0;
    this.grids = data.places.map(({ width, height }) => {
      end += width * height;
      return new Grid(width, height, tiles.subarray(end - width * height, end), classes);
    });
    this.portalAt = new Map(data.portals.map((portal) => [portal.from, portal]));
    this.townAt = new Map(data.places.flatMap(({ parent }, town) => (parent === NONE ? [] : [[parent, town]])));
    this.npcAt = new Map(data.npcs.map(({ spot }, npc) => [spot, npc]));
  }

  gridAt(spot: Spot): Grid {
    return this.grids[placeOf(spot)];
  }

  placeAt(spot: Spot): Place {
    return this.data.places[placeOf(spot)];
  }

  terrainAt(spot: Spot): number {
    return this.gridAt(spot).terrain[tileOf(spot)];
  }

  isPassable(spot: Spot, mask: Mask): boolean {
    return this.gridAt(spot).isPassable(tileOf(spot), mask);
  }

  isInRoom(spot: Spot): boolean {
    return this.placeAt(spot).kind === "dungeon";
  }

  hasAutoPortal(spot: Spot): boolean {
    return this.portalAt.get(spot)?.auto === true;
  }

  /** `NONE` over the edge of the place. */
  next(spot: Spot, direction: Direction): Spot {
    const tile = this.gridAt(spot).next(tileOf(spot), direction);
    return tile === NONE ? NONE : spotAt(placeOf(spot), tile);
  }

  positionOf(spot: Spot): Position {
    return { place: this.placeAt(spot).name, ...this.gridAt(spot).pointOf(tileOf(spot)) };
  }

  /** Where a portal or teleport to this tile of a dungeon room sets a party down (L4). */
  entryZone(spot: Spot): number[] {
    return this.gridAt(spot).zoneFrom(tileOf(spot), this.data.partyMask, this.data.largestParty);
  }
}
