import { loadArena, loadRoom } from "./context.js";
import { type Direction, NONE, OPPOSITE } from "./grid.js";
import { done, type Outcome, refused } from "./outcomes.js";
import { type Journey, npcOn, type Situation, travelMask, vehicleOn } from "./state.js";
import { placeOf, type Spot, spotAt, type World } from "./world.js";

// Portals, teleports and the combats that wait at their far ends.

/** A party that came by no step meets its enemy as if it were heading north. */
const HEADING_WITHOUT_STEP: Direction = "north";

export function blockedByNpc({ world, commons }: Situation, npc: number): Outcome {
  const busy = commons.npcs[npc] === "fighting" ? ", in combat with a rival" : "";
  return refused("blocked-by-npc", `The way is blocked by ${world.data.npcs[npc].name}${busy}.`);
}

export function impassable(world: World, terrain: number, who = "The party"): Outcome {
  return refused("impassable", `${who} cannot cross ${world.data.terrains[terrain].name}.`);
}

export function board({ world, commons, party }: Situation, vehicle: number): Outcome {
  party.spot = commons.vehicles[vehicle];
  party.vehicle = vehicle;
  commons.vehicles[vehicle] = NONE;
  return done(`The party boards the ${world.data.vehicles[vehicle].name}.`);
}

/** M5 to M7: what a tile without an NPC party does to a party that comes onto it. */
export function moveOnto(situation: Situation, spot: Spot, terrainCounts: boolean, message: string): Outcome {
  const { world, party } = situation;
  const vehicle = vehicleOn(situation, spot);
  if (vehicle !== NONE) {
    if (party.vehicle === NONE) return board(situation, vehicle);
    return refused("blocked-by-vehicle", `An empty ${world.data.vehicles[vehicle].name} is in the way.`);
  }
  if (terrainCounts && !world.isPassable(spot, travelMask(situation))) {
    const who = party.vehicle === NONE ? undefined : `The ${world.data.vehicles[party.vehicle].name}`;
    return impassable(world, world.terrainAt(spot), who);
  }
  party.spot = spot;
  return done(message);
}

/** C1 and C2. A hostile NPC party that a rival is fighting blocks like a peaceful one (R3). */
export function confront(situation: Situation, npc: number, heading: Direction, retry: Journey | null): Outcome {
  const { world, commons, party } = situation;
  const { name, hostile, spot } = world.data.npcs[npc];
  if (!hostile || commons.npcs[npc] === "fighting") return blockedByNpc(situation, npc);
  const leaderTile = party.room?.members.find((tile) => tile !== NONE);
  const underParty = leaderTile === undefined ? party.spot : spotAt(placeOf(party.spot), leaderTile);
  const [partyMap, npcMap] = [underParty, spot].map((under) => world.data.combatMaps[world.terrainAt(under)]);
  const arena = { side: OPPOSITE[heading], partyMap, npcMap };
  const tokens = loadArena(situation, arena, npc);
  if (!tokens) return refused("could-not-enter-combat", `There is no room here to fight ${name}.`);
  party.combat = { ...tokens, npc, arena, retry };
  commons.npcs[npc] = "fighting";
  return done(`The party fights ${name}.`, "fought-combat");
}

/** A party on foot is set down in the room's entry zone, and then its NPCs are placed (P1). */
function enterRoom(situation: Situation, entry: Spot): Outcome {
  const { world, party } = situation;
  if (party.vehicle !== NONE) {
    const { name } = world.data.vehicles[party.vehicle];
    return refused("could-not-enter-dungeon", `The ${name} cannot enter a dungeon. Leave it first.`);
  }
  party.spot = entry;
  party.room = loadRoom(situation, entry);
  return done(`The party enters ${world.placeAt(entry).name}.`, "entered-dungeon");
}

/** P1, P2 and A1, with nobody in the way. If it fails, nothing has changed (D3). */
export function arrive(situation: Situation, { to, by, teleport }: Journey): Outcome {
  const { world, party } = situation;
  const outcome = world.isInRoom(to)
    ? enterRoom(situation, to)
    : moveOnto(situation, to, by !== "portal", `The party arrives in ${world.placeAt(to).name}.`);
  if (!outcome.acted) return outcome;
  if (!world.isInRoom(to)) party.room = null;
  if (teleport !== NONE) party.teleports[teleport]--;
  return outcome;
}

export function travel(situation: Situation, journey: Journey, heading = HEADING_WITHOUT_STEP): Outcome {
  const { world } = situation;
  const npc = world.isInRoom(journey.to) ? NONE : npcOn(situation, journey.to);
  if (npc !== NONE) return confront(situation, npc, heading, journey);
  const outcome = arrive(situation, journey);
  // A2. The second portal goes by P2, which fires no third.
  const portal = world.portalAt.get(journey.to);
  if (!outcome.acted || journey.by === "portal" || !portal?.auto || world.placeAt(journey.to).kind !== "town") {
    return outcome;
  }
  const onward = travel(situation, { to: portal.to, by: "portal", teleport: NONE }, heading);
  return onward.acted ? onward : done(`${outcome.message} ${onward.message}`);
}

/** The whole party goes to a fixed tile, as often as the world grants it (M12). */
export function teleport(situation: Situation, name: string): Outcome {
  const { teleports } = situation.world.data;
  const index = teleports.findIndex((candidate) => candidate.name === name);
  if (teleports.length === 0) return refused("no-teleport", "This world has no teleports.");
  if (index === NONE) {
    return refused("no-teleport", `This world's teleports are: ${teleports.map((known) => known.name).join(", ")}.`);
  }
  if (situation.party.teleports[index] === 0) return refused("no-teleport", `The teleport ${name} is used up.`);
  return travel(situation, { to: teleports[index].to, by: "teleport", teleport: index });
}
