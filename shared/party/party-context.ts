import type { Command } from "./commands.js";
import { type Direction, NONE, OPPOSITE } from "./grid.js";
import { blockedByNpc, board, confront, moveOnto, teleport, travel } from "./journeys.js";
import { done, type Outcome, refused } from "./outcomes.js";
import { npcOn, type Situation, travelMask, vehicleOn } from "./state.js";
import { type Spot, spotAt } from "./world.js";

/** A command in a wilderness or town, where the whole party is one token. */
export function actAsParty(situation: Situation, command: Command): Outcome {
  switch (command.verb) {
    case "step":
      return step(situation, command.direction);
    case "enter":
      return enter(situation, command.side);
    case "attack":
      return attack(situation, command.direction);
    case "board":
      return boardHere(situation);
    case "leave-vehicle":
      return leaveVehicle(situation);
    case "turn":
      return turn(situation, command.direction);
    case "teleport":
      return teleport(situation, command.name);
    default:
      return refused("not-here", `The party cannot ${command.verb} in a wilderness or town.`);
  }
}

function step(situation: Situation, direction: Direction): Outcome {
  const { commons, party } = situation;
  const { vehicle } = party;
  const outcome = resolveStep(situation, direction);
  if (outcome.acted && vehicle !== NONE) commons.facings[vehicle] = direction;
  return outcome;
}

/** M1 to M7. The first that fits decides. */
function resolveStep(situation: Situation, direction: Direction): Outcome {
  const { world, party } = situation;
  const target = world.next(party.spot, direction);
  if (target === NONE) {
    const { name, parent } = world.placeAt(party.spot);
    if (parent === NONE) return refused("no-place-to-go", `Nothing lies beyond the edge of ${name}.`);
    party.spot = parent;
    return done(`The party leaves ${name}.`);
  }
  const npc = npcOn(situation, target);
  if (npc !== NONE) return blockedByNpc(situation, npc);
  const town = world.townAt.get(target);
  if (town !== undefined) return enterTown(situation, town, OPPOSITE[direction]);
  const portal = world.portalAt.get(target);
  if (portal?.auto) return travel(situation, { to: portal.to, by: "portal", teleport: NONE }, direction);
  return moveOnto(situation, target, true, `The party moves ${direction}.`);
}

/** Whether only its terrain decides a step onto a tile: none of M2 to M5 fits. */
export function isPlainTile(situation: Situation, spot: Spot): boolean {
  const { world } = situation;
  const isEmpty = npcOn(situation, spot) === NONE && vehicleOn(situation, spot) === NONE;
  return isEmpty && !world.townAt.has(spot) && !world.hasAutoPortal(spot);
}

/** M3. Rivals take up no room (R3). */
function enterTown(situation: Situation, town: number, side: Direction): Outcome {
  const { world, party } = situation;
  const { name } = world.data.places[town];
  const entry = world.grids[town]
    .side(side)
    .map((tile) => spotAt(town, tile))
    .find(
      (spot) =>
        world.isPassable(spot, travelMask(situation)) &&
        npcOn(situation, spot) === NONE &&
        vehicleOn(situation, spot) === NONE,
    );
  if (entry === undefined) return refused("impassable", `There is no way into ${name} from the ${side}.`);
  party.spot = entry;
  return done(`The party enters ${name} from the ${side}.`);
}

/** Takes the portal on this tile, or with a side enters the town on it (M8). */
function enter(situation: Situation, side: Direction | undefined): Outcome {
  const { world, party } = situation;
  const town = world.townAt.get(party.spot);
  const portal = world.portalAt.get(party.spot);
  if (town !== undefined && side) return enterTown(situation, town, side);
  if (portal) return travel(situation, { to: portal.to, by: "portal", teleport: NONE });
  if (town === undefined) return refused("nothing-to-enter", "There is no portal or town here.");
  return refused("nothing-to-enter", `Choose the side from which to enter ${world.data.places[town].name}.`);
}

/** An attack on a hostile NPC party on the next tile starts a combat (M9). */
function attack(situation: Situation, direction: Direction): Outcome {
  const { world, party } = situation;
  const npc = npcOn(situation, world.next(party.spot, direction));
  if (npc === NONE || !world.data.npcs[npc].hostile) {
    return refused("nothing-to-attack", `There is no enemy to the ${direction}.`);
  }
  return confront(situation, npc, direction, null);
}

/** Without this, a party that left its ship at sea could never get back aboard. */
function boardHere(situation: Situation): Outcome {
  const vehicle = vehicleOn(situation, situation.party.spot);
  if (vehicle === NONE) return refused("no-vehicle", "There is no empty vehicle here.");
  if (situation.party.vehicle !== NONE) return refused("blocked-by-vehicle", "The party is already aboard a vehicle.");
  return board(situation, vehicle);
}

/** The vehicle stays on this tile, unless a town or another vehicle is there (M10). */
export function leaveVehicle(situation: Situation): Outcome {
  const { world, commons, party } = situation;
  if (party.vehicle === NONE) return refused("no-vehicle", "The party is on foot.");
  const { name } = world.data.vehicles[party.vehicle];
  if (world.townAt.has(party.spot)) {
    return refused("cannot-leave-vehicle", `The ${name} cannot be left where a town stands.`);
  }
  if (vehicleOn(situation, party.spot) !== NONE) {
    return refused("cannot-leave-vehicle", `The ${name} cannot be left where another vehicle stands.`);
  }
  commons.vehicles[party.vehicle] = party.spot;
  party.vehicle = NONE;
  return done(`The party leaves the ${name}.`);
}

/** A vehicle can be turned even where it is stranded (M11). */
function turn({ world, commons, party }: Situation, direction: Direction): Outcome {
  if (party.vehicle === NONE) return refused("no-vehicle", "The party is on foot.");
  commons.facings[party.vehicle] = direction;
  return done(`The ${world.data.vehicles[party.vehicle].name} turns ${direction}.`);
}
