import { type Direction, Grid, type Mask, NONE, OPPOSITE } from "./grid.js";
import {
  type Arena,
  livingMembers,
  type NpcToken,
  type Party,
  type Situation,
  type Tokens,
  tokensOf,
} from "./state.js";
import { type Character, placeOf, type Spot, spotAt, tileOf, type World } from "./world.js";

/** The tokens together with the ground that they stand on: what the rules of combat context look at. */
export class CombatContext {
  readonly world: World;
  readonly party: Party;
  readonly grid: Grid;
  /** The dungeon room, or `NONE` on a combat map. */
  readonly room: number;

  private constructor(
    situation: Situation,
    readonly tokens: Tokens,
  ) {
    const { world, party } = situation;
    this.world = world;
    this.party = party;
    this.grid = party.combat ? arenaGrid(world, party.combat.arena) : world.gridAt(party.spot);
    this.room = party.combat ? NONE : placeOf(party.spot);
  }

  /** Undefined in party context. */
  static of(situation: Situation): CombatContext | undefined {
    const tokens = tokensOf(situation.party);
    return tokens ? new CombatContext(situation, tokens) : undefined;
  }

  /** The members on the map. The first is the leader. */
  get present(): number[] {
    return this.tokens.members.flatMap((tile, member) => (tile === NONE ? [] : [member]));
  }

  /** The member whom the next command moves (K1). */
  get actor(): number {
    const { present, party } = this;
    return party.mode === "follow" ? present[0] : (present.find((member) => member >= party.chosen) ?? present[0]);
  }

  get hostiles(): NpcToken[] {
    return this.tokens.npcs.filter((token) => this.isHostile(token));
  }

  isHostile(token: NpcToken): boolean {
    return this.world.data.npcs[token.npc].hostile;
  }

  characterOf(token: NpcToken): Character {
    return this.world.data.npcs[token.npc].characters[token.character];
  }

  npcOn(tile: number): NpcToken | undefined {
    return this.tokens.npcs.find((token) => token.tile === tile);
  }

  memberOn(tile: number): number {
    return tile === NONE ? NONE : this.tokens.members.indexOf(tile);
  }

  isFree(tile: number): boolean {
    return this.memberOn(tile) === NONE && !this.npcOn(tile);
  }

  hasAutoPortal(tile: number): boolean {
    return this.room !== NONE && this.world.hasAutoPortal(spotAt(this.room, tile));
  }

  /** Whether a way may lead over this tile, tokens aside. An auto portal is only ever the end of one. */
  isWalkable(tile: number, mask: Mask): boolean {
    return this.grid.isPassable(tile, mask) && !this.hasAutoPortal(tile);
  }

  /** A member's ways to a tile, by its own mask. NPCs block them, and fellow members do not (D2). */
  waysTo(goal: number, member: number): Int16Array {
    const { mask } = this.world.data.members[member];
    const blocked = new Set(this.tokens.npcs.map(({ tile }) => tile));
    return this.grid.stepsTo([goal], (tile) => this.isWalkable(tile, mask) && !blocked.has(tile));
  }

  /** The ways that only peaceful NPCs block: the others will move, or can be fought. */
  waysPastEnemies(goals: readonly number[], mask: Mask): Int16Array {
    const blocked = this.tokens.npcs.filter((token) => !this.isHostile(token)).map(({ tile }) => tile);
    return this.grid.stepsTo(goals, (tile) => this.isWalkable(tile, mask) && !blocked.includes(tile));
  }
}

/** The party's half reaches from its side up to and including the middle line (C1). */
function arenaGrid(world: World, { side, partyMap, npcMap }: Arena): Grid {
  const ours = world.grids[partyMap];
  if (partyMap === npcMap) return ours;
  const { width, height } = ours;
  const isOurs: Record<Direction, (x: number, y: number) => boolean> = {
    north: (_, y) => 2 * y < height,
    east: (x) => 2 * (width - 1 - x) < width,
    south: (_, y) => 2 * (height - 1 - y) < height,
    west: (x) => 2 * x < width,
  };
  const terrain = world.grids[npcMap].terrain.map((theirs, tile) =>
    isOurs[side](tile % width, Math.floor(tile / width)) ? ours.terrain[tile] : theirs,
  );
  return new Grid(width, height, terrain, ours.classes);
}

function placeMembers(party: Party, zone: readonly number[]): number[] {
  const living = livingMembers(party);
  return party.hp.map((_, member) => zone[living.indexOf(member)] ?? NONE);
}

/**
 * Sets an NPC party down around a tile, each character on the nearest free tile that it can walk to, or else on the
 * nearest that it can stand on. Returns whether all of them found room.
 */
function placeNpcs(world: World, grid: Grid, tokens: Tokens, npc: number, origin: (mask: Mask) => number): boolean {
  const taken = new Set([...tokens.members, ...tokens.npcs.map(({ tile }) => tile)]);
  return world.data.npcs[npc].characters.every(({ mask, hp }, character) => {
    const isFree = (tile: number): boolean => !taken.has(tile) && grid.isPassable(tile, mask);
    const around = (over: Mask, count: number): number | undefined =>
      grid.zoneFrom(origin(mask), over, count).find(isFree);
    const tile = around(mask, taken.size + 1) ?? around(~0, grid.terrain.length);
    if (tile === undefined) return false;
    taken.add(tile);
    tokens.npcs.push({ npc, character, tile, hp });
    return true;
  });
}

/** A room as it is each time that a party comes in (P1, D4). */
export function loadRoom({ world, party }: Situation, entry: Spot): Tokens {
  const tokens: Tokens = { members: placeMembers(party, world.entryZone(entry)), npcs: [] };
  for (const [npc, { spot }] of world.data.npcs.entries()) {
    if (placeOf(spot) === placeOf(entry)) placeNpcs(world, world.gridAt(entry), tokens, npc, () => tileOf(spot));
  }
  return tokens;
}

/** The party first, then the NPCs across from it (C1). Undefined if somebody finds no room (C2). */
export function loadArena({ world, party }: Situation, arena: Arena, npc: number): Tokens | undefined {
  const grid = arenaGrid(world, arena);
  const livingCount = livingMembers(party).length;
  const zone = grid.zoneOnSide(arena.side, world.data.partyMask, livingCount);
  if (zone.length < livingCount) return undefined;
  const tokens: Tokens = { members: placeMembers(party, zone), npcs: [] };
  const farSide = grid.side(OPPOSITE[arena.side]);
  const origin = (mask: Mask): number => farSide.find((tile) => grid.isPassable(tile, mask)) ?? farSide[0];
  return placeNpcs(world, grid, tokens, npc, origin) ? tokens : undefined;
}
