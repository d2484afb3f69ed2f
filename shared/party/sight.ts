import type { Color } from "../race/colors.js";
import { CombatContext } from "./context.js";
import type { PartyCourse } from "./course.js";
import { type Direction, NONE } from "./grid.js";
import { type PartyView, type Point, viewParty } from "./view.js";
import { type PlaceKind, type Position, placeOf, type Spot, type TerrainType, tileOf } from "./world.js";

export interface VehicleSight {
  readonly name: string;
  readonly facing: Direction;
}

export interface PartyToken extends Point {
  readonly color: Color;
  readonly vehicle: VehicleSight | null;
  readonly fighting: boolean;
}

export interface MemberSight {
  readonly name: string;
  readonly hp: number;
  readonly hpMax: number;
  readonly damage: number;
  readonly blinks: number;
  /** Its own tile, in a dungeon room or on a combat map. */
  readonly at: Point | null;
}

/** An NPC party, or in a dungeon room or on a combat map one of its characters. */
export interface NpcSight extends Point {
  readonly name: string;
  readonly hostile: boolean;
  readonly hp: number;
  readonly hpMax: number;
  readonly vehicle: VehicleSight | null;
  /** In combat with a rival. */
  readonly fighting: boolean;
}

/** All that there is to draw of the place where one party is. Every point is a tile of that place. */
export interface PartySight extends Pick<PartyView, "status" | "mode" | "actor" | "readyTick"> {
  readonly place: {
    readonly name: string;
    readonly kind: PlaceKind;
    readonly width: number;
    readonly height: number;
    /** Row by row, indexes into `terrains`. */
    readonly terrain: ArrayLike<number>;
  };
  readonly terrains: readonly TerrainType[];
  /** The whole party, in a wilderness or town. */
  readonly token: PartyToken | null;
  readonly members: readonly MemberSight[];
  readonly teleports: readonly { readonly name: string; readonly usesLeft: number }[];
  readonly rivals: readonly PartyToken[];
  readonly npcs: readonly NpcSight[];
  /** The empty ones. */
  readonly vehicles: readonly (Point & VehicleSight)[];
  readonly portals: readonly (Point & { readonly auto: boolean; readonly to: Position })[];
  readonly towns: readonly (Point & { readonly name: string })[];
  readonly exits: readonly (Point & { readonly colors: readonly Color[] })[];
}

export function sightOf(course: PartyCourse, team: number): PartySight {
  const situation = course.situation(team);
  const { world, commons, party } = situation;
  const { data } = world;
  const context = CombatContext.of(situation);
  const grid = context?.grid ?? world.gridAt(party.spot);
  const { status, mode, actor, readyTick, members } = viewParty(course, team);
  const { teams, exitOwners } = course.race.setup;
  const { name, kind } = party.combat
    ? { name: data.npcs[party.combat.npc].name, kind: "combat" as const }
    : world.placeAt(party.spot);

  /** The thing with its point if it is in this place, and otherwise nothing. */
  const here = <Thing>(spot: Spot, thing: Thing): (Thing & Point)[] =>
    !party.combat && placeOf(spot) === placeOf(party.spot) ? [{ ...thing, ...grid.pointOf(tileOf(spot)) }] : [];
  const vehicleSight = (vehicle: number): VehicleSight => ({
    name: data.vehicles[vehicle].name,
    facing: commons.facings[vehicle],
  });
  const aboard = (vehicle: number): VehicleSight | null => (vehicle === NONE ? null : vehicleSight(vehicle));
  const tokenOf = (of: number): PartyToken[] => {
    const { spot, vehicle, combat } = course.parties[of];
    return context ? [] : here(spot, { color: teams[of].color, vehicle: aboard(vehicle), fighting: combat !== null });
  };
  const npcParties = data.npcs.flatMap(({ name, hostile, spot, vehicle, characters }, npc) => {
    const hp = characters.reduce((sum, character) => sum + character.hp, 0);
    const sight = {
      name,
      hostile,
      hp,
      hpMax: hp,
      vehicle: aboard(vehicle),
      fighting: commons.npcs[npc] === "fighting",
    };
    return commons.npcs[npc] === "beaten" ? [] : here(spot, sight);
  });
  return {
    ...{ status, mode, actor, readyTick },
    place: { name, kind, width: grid.width, height: grid.height, terrain: grid.terrain },
    terrains: data.terrains,
    token: tokenOf(team)[0] ?? null,
    members: members.map((member, index) => {
      const { name, hp, damage } = data.members[index];
      return { ...member, name, hpMax: hp, damage };
    }),
    teleports: data.teleports.map(({ name }, index) => ({ name, usesLeft: party.teleports[index] })),
    rivals: course.parties.flatMap((rival, of) => (of !== team && rival.status === "racing" ? tokenOf(of) : [])),
    npcs: context ? charactersOn(context) : npcParties,
    vehicles: commons.vehicles.flatMap((spot, vehicle) => here(spot, vehicleSight(vehicle))),
    portals: data.portals.flatMap(({ from, to, auto }) => here(from, { auto, to: world.positionOf(to) })),
    towns: data.places.flatMap(({ name, parent }) => here(parent, { name })),
    exits: exitOwners.flatMap((owners, exit) =>
      here(data.exits[exit], { colors: owners.map((of) => teams[of].color) }),
    ),
  };
}

function charactersOn(context: CombatContext): NpcSight[] {
  return context.tokens.npcs.map((token) => {
    const { name, hp: hpMax } = context.characterOf(token);
    const hostile = context.isHostile(token);
    return { name, hostile, hp: token.hp, hpMax, vehicle: null, fighting: false, ...context.grid.pointOf(token.tile) };
  });
}
