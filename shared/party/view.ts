import type { Color } from "../race/colors.js";
import type { Viewer } from "../race/course.js";
import type { ControlMode } from "./commands.js";
import { CombatContext } from "./context.js";
import type { PartyCourse } from "./course.js";
import { type Direction, NONE } from "./grid.js";
import type { NpcStatus, PartyStatus } from "./state.js";
import type { Position } from "./world.js";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface MemberView {
  /** 0 if it is dead. */
  readonly hp: number;
  readonly blinks: number;
  /** Its tile in a dungeon room or on a combat map. */
  readonly at: Point | null;
}

/** A character of the world's NPC party `npc`, in a dungeon room or on a combat map. */
export interface CharacterView extends Point {
  readonly npc: number;
  readonly character: number;
  readonly hp: number;
}

export interface PartyView {
  readonly color: Color;
  readonly status: PartyStatus;
  /** Its token's tile. In a dungeon room, the tile by which it came in. During a combat, where it set out. */
  readonly at: Position;
  /** The index of the vehicle that it is aboard. */
  readonly vehicle: number | null;
  readonly mode: ControlMode;
  /** The member whom the next command moves, in a dungeon room or on a combat map. */
  readonly actor: number | null;
  /** The first tick in which it can act again. */
  readonly readyTick: number;
  /** Uses left of each of the world's teleports. */
  readonly teleports: readonly number[];
  readonly members: readonly MemberView[];
  readonly characters: readonly CharacterView[];
  /** The combat that it is in: its own side, and the combat maps of the two halves. */
  readonly combat: { readonly side: Direction; readonly partyMap: string; readonly npcMap: string } | null;
}

interface VehicleView {
  /** Null while somebody is aboard. */
  readonly at: Position | null;
  readonly facing: Direction;
}

/** A `view` message. One that is not whole has only the parties and the lists that have changed. */
export interface PartyViewMessage {
  readonly tick: number;
  readonly whole: boolean;
  readonly parties: readonly PartyView[];
  readonly npcs?: readonly NpcStatus[];
  readonly vehicles?: readonly VehicleView[];
}

export function viewParty(course: PartyCourse, team: number): PartyView {
  const situation = course.situation(team);
  const { world, party } = situation;
  const context = CombatContext.of(situation);
  const arena = party.combat?.arena;
  const { places } = world.data;
  return {
    color: course.race.setup.teams[team].color,
    status: party.status,
    at: world.positionOf(party.spot),
    vehicle: party.vehicle === NONE ? null : party.vehicle,
    mode: party.mode,
    actor: context?.actor ?? null,
    readyTick: party.readyTick,
    teleports: party.teleports.slice(),
    members: party.hp.map((hp, member) => ({
      hp,
      blinks: party.blinks[member],
      at:
        context && context.tokens.members[member] !== NONE
          ? context.grid.pointOf(context.tokens.members[member])
          : null,
    })),
    characters: context?.tokens.npcs.map(({ tile, ...token }) => ({ ...token, ...context.grid.pointOf(tile) })) ?? [],
    combat: arena
      ? { side: arena.side, partyMap: places[arena.partyMap].name, npcMap: places[arena.npcMap].name }
      : null,
  };
}

export function createViewer(course: PartyCourse): Viewer {
  const { commons, parties, race } = course;
  const npcs = (): NpcStatus[] => commons.npcs.slice();
  const vehicles = (): VehicleView[] =>
    commons.vehicles.map((spot, vehicle) => ({
      at: spot === NONE ? null : course.map.world.positionOf(spot),
      facing: commons.facings[vehicle],
    }));
  const texts = (): string[] =>
    [commons.npcs, [commons.vehicles, commons.facings], ...parties].map((part) => JSON.stringify(part));
  let sent = texts();
  return {
    whole: (): PartyViewMessage => ({
      tick: race.tick,
      whole: true,
      parties: parties.map((_, team) => viewParty(course, team)),
      npcs: npcs(),
      vehicles: vehicles(),
    }),
    changes(): PartyViewMessage {
      const now = texts();
      const [npcsChanged, vehiclesChanged, ...partyChanged] = now.map((text, part) => text !== sent[part]);
      sent = now;
      return {
        tick: race.tick,
        whole: false,
        parties: partyChanged.flatMap((changed, team) => (changed ? [viewParty(course, team)] : [])),
        ...(npcsChanged && { npcs: npcs() }),
        ...(vehiclesChanged && { vehicles: vehicles() }),
      };
    },
  };
}
