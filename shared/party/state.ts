import { type Handicap, scaleCount } from "../race/handicap.js";
import type { Command, ControlMode } from "./commands.js";
import { type Direction, type Mask, NONE } from "./grid.js";
import type { Spot, World } from "./world.js";

// All state is plain JSON, and every key is always there: the checksum is taken of the text.

/** A party sets out one second into the race, plus its delay. */
const SET_OUT_TICK = 15;

export type PartyStatus = "waiting" | "racing" | "finished" | "dead" | "resigned";
export type NpcStatus = "standing" | "fighting" | "beaten";

/** One living character of an NPC party, in combat context. */
export interface NpcToken {
  readonly npc: number;
  readonly character: number;
  tile: number;
  hp: number;
}

/** The tokens in a dungeon room or on a combat map. */
export interface Tokens {
  /** Each member's tile, or `NONE` if it is dead or has left the map. */
  members: number[];
  npcs: NpcToken[];
}

/** A move of the whole party to a far tile. */
export interface Journey {
  readonly to: Spot;
  /** A portal in party context goes by P2, the others by A1. */
  readonly by: "portal" | "room-portal" | "teleport";
  /** The teleport that it uses up, or `NONE`. */
  readonly teleport: number;
}

/** The two combat maps that make up a temporary one (C1). */
export interface Arena {
  /** The party's side. */
  readonly side: Direction;
  readonly partyMap: number;
  readonly npcMap: number;
}

export interface Combat extends Tokens {
  readonly npc: number;
  readonly arena: Arena;
  /** The move to try again after a win (P3). */
  readonly retry: Journey | null;
}

export interface Party {
  status: PartyStatus;
  /** In a dungeon room, the tile to which the portal led. */
  spot: Spot;
  vehicle: number;
  hp: number[];
  blinks: number[];
  teleports: number[];
  mode: ControlMode;
  /** Who acts next, unless the mode is `follow`. */
  chosen: number;
  /** Stays as it stood during a combat at a portal's far end (D3). */
  room: Tokens | null;
  combat: Combat | null;
  /** The first tick in which it may act again (R2). */
  readyTick: number;
  queued: { readonly player: number; readonly command: Command } | null;
  /** How many commands have reached it. By this a bot sees that its last one has landed. */
  commandsTaken: number;
  /** The player whose command it last carried out. */
  commander: number;
}

/** What all parties share (R3). */
export interface Commons {
  /** Where each vehicle stands empty, or `NONE` while somebody is aboard. */
  vehicles: Spot[];
  facings: Direction[];
  npcs: NpcStatus[];
}

/** All that one party's command can read or change. */
export interface Situation {
  readonly world: World;
  readonly commons: Commons;
  readonly party: Party;
}

export function newCommons({ data }: World): Commons {
  return {
    vehicles: data.vehicles.map(({ spot }) => spot),
    facings: data.vehicles.map(({ facing }) => facing),
    npcs: data.npcs.map(() => "standing"),
  };
}

/** Members are a party's lix, and teleports are its skills (HC1). */
export function newParty({ data }: World, start: Spot, handicap: Handicap): Party {
  const members = data.members.slice(0, scaleCount(data.members.length, handicap.lix));
  return {
    status: "waiting",
    spot: start,
    vehicle: NONE,
    hp: members.map(({ hp }) => hp),
    blinks: members.map(({ blinks }) => scaleCount(blinks, handicap.skills)),
    teleports: data.teleports.map(({ uses }) => scaleCount(uses, handicap.skills)),
    mode: "follow",
    chosen: 0,
    room: null,
    combat: null,
    readyTick: SET_OUT_TICK + handicap.delay,
    queued: null,
    commandsTaken: 0,
    commander: NONE,
  };
}

function cloneTokens<S extends Tokens>(tokens: S | null): S | null {
  return tokens && { ...tokens, members: tokens.members.slice(), npcs: tokens.npcs.map((token) => ({ ...token })) };
}

export function cloneParty(party: Party): Party {
  return {
    ...party,
    hp: party.hp.slice(),
    blinks: party.blinks.slice(),
    teleports: party.teleports.slice(),
    room: cloneTokens(party.room),
    combat: cloneTokens(party.combat),
  };
}

export function cloneCommons({ vehicles, facings, npcs }: Commons): Commons {
  return { vehicles: vehicles.slice(), facings: facings.slice(), npcs: npcs.slice() };
}

export function cloneSituation({ world, commons, party }: Situation): Situation {
  return { world, commons: cloneCommons(commons), party: cloneParty(party) };
}

export function livingMembers(party: Party): number[] {
  return party.hp.flatMap((hp, member) => (hp > 0 ? [member] : []));
}

export function isInRace({ status }: Party): boolean {
  return status === "waiting" || status === "racing";
}

/** Null in party context. */
export function tokensOf(party: Party): Tokens | null {
  return party.combat ?? party.room;
}

/** The mask by which the party moves in party context. */
export function travelMask({ world, party }: Situation): Mask {
  return party.vehicle === NONE ? world.data.partyMask : world.data.vehicles[party.vehicle].mask;
}

/** The NPC party on a tile of a wilderness or town, or `NONE`. */
export function npcOn({ world, commons }: Situation, spot: Spot): number {
  const npc = world.npcAt.get(spot);
  return npc === undefined || commons.npcs[npc] === "beaten" ? NONE : npc;
}

/** The empty vehicle on a tile, or `NONE`. */
export function vehicleOn({ commons }: Situation, spot: Spot): number {
  return commons.vehicles.indexOf(spot);
}
