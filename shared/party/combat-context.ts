import type { Command } from "./commands.js";
import type { CombatContext } from "./context.js";
import { type Direction, NONE } from "./grid.js";
import { impassable, teleport, travel } from "./journeys.js";
import { done, type Outcome, refused } from "./outcomes.js";
import { finishRound } from "./rounds.js";
import type { Situation } from "./state.js";
import { type Portal, spotAt, tileOf } from "./world.js";

/** A command in a dungeon room or on a combat map, where each member is a token. */
export function actAsMember(situation: Situation, context: CombatContext, command: Command): Outcome {
  const { actor, grid, room, tokens, world } = context;
  const tile = tokens.members[actor];
  if (room !== NONE && command.verb === "teleport") return teleport(situation, command.name);
  if (room !== NONE && command.verb === "enter") {
    const portal = world.portalAt.get(spotAt(room, tile));
    return portal ? leaveRoom(situation, context, portal) : refused("nothing-to-enter", "There is no portal here.");
  }
  if (room !== NONE && command.verb === "step") {
    const target = grid.next(tile, command.direction);
    const portal = target === NONE || context.npcOn(target) ? undefined : world.portalAt.get(spotAt(room, target));
    if (portal?.auto) return leaveRoom(situation, context, portal, command.direction);
  }
  const outcome = actAlone(context, actor, command);
  return outcome.acted ? finishRound(situation, context, actor, outcome) : outcome;
}

function actAlone(context: CombatContext, actor: number, command: Command): Outcome {
  if (command.verb === "step") return step(context, actor, command.direction);
  if (command.verb === "attack") return strike(context, actor, command.direction);
  if (command.verb === "wait") return done(`${context.world.data.members[actor].name} waits.`);
  if (command.verb === "blink" && context.room !== NONE) return blink(context, actor, command.x, command.y);
  const needsVehicle = command.verb === "leave-vehicle" || command.verb === "turn";
  if (needsVehicle && context.party.vehicle === NONE) return refused("not-here", "The party is on foot.");
  const where = context.room === NONE ? "a combat" : "a dungeon room";
  return refused("not-here", `The party cannot ${command.verb.replace("-", " its ")} in ${where}.`);
}

/** Each member moves by its own mask, and no two tokens share a tile (K2). */
function obstacle(context: CombatContext, actor: number, target: number): Outcome | undefined {
  const { grid, world } = context;
  const { name, mask } = world.data.members[actor];
  const npc = context.npcOn(target);
  if (npc) return refused("blocked-by-npc", `The way is blocked by ${context.characterOf(npc).name}.`);
  if (!grid.isPassable(target, mask)) return impassable(world, grid.terrain[target], name);
  const fellow = context.memberOn(target);
  return fellow === NONE
    ? undefined
    : refused("blocked-by-member", `${world.data.members[fellow].name} is in the way.`);
}

function step(context: CombatContext, actor: number, direction: Direction): Outcome {
  const { grid, party, tokens, world } = context;
  const { name } = world.data.members[actor];
  const tile = tokens.members[actor];
  const target = grid.next(tile, direction);
  if (target === NONE) {
    // A room's edge is a wall (D1), but a member may leave a combat by any edge (C3).
    if (context.room !== NONE) return refused("no-place-to-go", "A room's edge is no way out. Find a portal.");
    tokens.members[actor] = NONE;
    return done(`${name} leaves the combat.`);
  }
  const refusal = obstacle(context, actor, target);
  if (refusal) {
    // A leader changes places with a follower, or it could never turn back in a corridor.
    const fellow = refusal.code === "blocked-by-member" && party.mode === "follow" ? context.memberOn(target) : NONE;
    if (fellow === NONE || !grid.isPassable(tile, world.data.members[fellow].mask)) return refusal;
    tokens.members[fellow] = tile;
  }
  tokens.members[actor] = target;
  return done(`${name} moves ${direction}.`);
}

/** A member strikes the next tile for its damage, with no dice (C5). */
function strike(context: CombatContext, actor: number, direction: Direction): Outcome {
  const { grid, tokens, world } = context;
  const victim = context.npcOn(grid.next(tokens.members[actor], direction));
  if (!victim || !context.isHostile(victim))
    return refused("nothing-to-attack", `There is no enemy to the ${direction}.`);
  const { name, damage } = world.data.members[actor];
  victim.hp -= damage;
  tokens.npcs = tokens.npcs.filter(({ hp }) => hp > 0);
  return done(`${name} ${victim.hp > 0 ? "strikes" : "slays"} ${context.characterOf(victim).name}.`);
}

/** K3. It fires no portal, so it never leads out of the room. */
function blink(context: CombatContext, actor: number, x: number, y: number): Outcome {
  const { grid, party, tokens, world } = context;
  const { name } = world.data.members[actor];
  if (party.blinks[actor] === 0) return refused("no-teleport", `${name} has no blink left.`);
  const target = grid.tileAt(x, y);
  if (target === NONE) return refused("no-place-to-go", `${name} cannot blink out of the room.`);
  const refusal = obstacle(context, actor, target);
  if (refusal) return refusal;
  party.blinks[actor]--;
  tokens.members[actor] = target;
  return done(`${name} blinks across the room.`);
}

/** The first member that has no path to a portal, or too long a one (D2), or `NONE`. */
export function strandedMember(context: CombatContext, portal: Portal): number {
  const { grid, tokens, world } = context;
  const goal = tileOf(portal.from);
  const isStranded = (member: number): boolean => {
    if (!portal.auto && !grid.isPassable(goal, world.data.members[member].mask)) return true;
    const steps = grid.stepsFrom(tokens.members[member], context.waysTo(goal, member));
    return steps === NONE || steps > world.data.gatherSteps;
  };
  return context.present.find(isStranded) ?? NONE;
}

/** The party takes a room's portal as one, in follow mode and with every member near enough (D2, D3). */
function leaveRoom(situation: Situation, context: CombatContext, portal: Portal, heading?: Direction): Outcome {
  if (context.party.mode !== "follow") return refused("not-following", "Switch to follow mode to take a portal.");
  const stranded = strandedMember(context, portal);
  if (stranded !== NONE) {
    return refused("member-stranded", `${context.world.data.members[stranded].name} would be left behind.`);
  }
  return travel(situation, { to: portal.to, by: "room-portal", teleport: NONE }, heading);
}
