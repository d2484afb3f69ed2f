import type { Work } from "../../race/solver.js";
import { act } from "../act.js";
import type { Command } from "../commands.js";
import { CombatContext } from "../context.js";
import { DIRECTIONS, type Direction, NONE, OPPOSITE } from "../grid.js";
import { isPlainTile } from "../party-context.js";
import { cloneSituation, type Situation, tokensOf, travelMask, vehicleOn } from "../state.js";
import { type Portal, placeOf, type Spot } from "../world.js";
import { charge, leaveBy, standGround, type Tactic } from "./tactics.js";

/** Plain steps share one situation, so it is `spot` that says where the party is. */
export interface Standpoint {
  readonly situation: Situation;
  readonly spot: Spot;
}

export interface Move extends Standpoint {
  readonly commands: readonly Command[];
  /** The portal that it takes in party context or out of a room. */
  readonly portal?: Portal;
}

/** How many ways to play a room or a combat are tried. */
export type Breadth = "usual-tactics" | "all-tactics" | "every-command";

const STEPS = DIRECTIONS.map((direction): Command[] => [{ verb: "step", direction }]);

export function situationAt({ situation, spot }: Standpoint): Situation {
  const copy = cloneSituation(situation);
  copy.party.spot = spot;
  return copy;
}

/** The work of one command, most of which goes into the ways of followers and enemies. */
export function workOf(context: CombatContext | undefined): number {
  return context ? 20 + context.grid.terrain.length / 2 + 4 * context.tokens.npcs.length : 5;
}

function attempt(from: Standpoint, command: Command, portal?: Portal): Move[] {
  const situation = situationAt(from);
  const { acted, code } = act(situation, command);
  const counts = code === "success" || (acted && code !== "game-over");
  return counts ? [{ situation, spot: situation.party.spot, commands: [command], portal }] : [];
}

function teleports(from: Standpoint): Move[] {
  return from.situation.world.data.teleports.flatMap(({ name }) => attempt(from, { verb: "teleport", name }));
}

/**
 * What a party can do in a wilderness or town. A teleport leads to the same tile from everywhere, so it is tried only
 * where something other than a plain step has just happened.
 */
export function partyMoves(from: Standpoint, afterPlainStep: boolean): Move[] {
  const { situation, spot } = from;
  const { world, party } = situation;
  const portal = world.portalAt.get(spot);
  const moves: Move[] = afterPlainStep ? [] : teleports(from);
  let isLanding = !afterPlainStep || portal !== undefined;
  for (const [index, direction] of DIRECTIONS.entries()) {
    const target = world.next(spot, direction);
    const isPlain = target !== NONE && isPlainTile(situation, target);
    if (!isPlain) moves.push(...encounters(from, direction, target));
    else if (world.isPassable(target, travelMask(situation))) {
      moves.push({ situation, spot: target, commands: STEPS[index] });
    }
    isLanding ||= target !== NONE && (!isPlain || world.isPassable(target, world.data.partyMask));
  }
  if (portal) moves.push(...attempt(from, { verb: "enter" }, portal));
  if (world.townAt.has(spot)) moves.push(...DIRECTIONS.flatMap((side) => attempt(from, { verb: "enter", side })));
  if (party.vehicle !== NONE && isLanding) moves.push(...attempt(from, { verb: "leave-vehicle" }));
  if (party.vehicle === NONE && vehicleOn(situation, spot) !== NONE) moves.push(...attempt(from, { verb: "board" }));
  return moves;
}

function encounters(from: Standpoint, direction: Direction, target: Spot): Move[] {
  const { world } = from.situation;
  if (target === NONE && world.placeAt(from.spot).parent === NONE) return [];
  const portal = world.hasAutoPortal(target) && !world.townAt.has(target) ? world.portalAt.get(target) : undefined;
  const step = attempt(from, { verb: "step", direction }, portal);
  return step.length > 0 ? step : attempt(from, { verb: "attack", direction });
}

/** Plays a tactic on a copy. Its move ends where the party leaves the tokens, or where the tactic sees no more to do. */
function* rehearse(from: Move, tactic: Tactic, portal?: Portal): Work<Move[]> {
  const situation = situationAt(from);
  const { party } = situation;
  const tokens = tokensOf(party);
  const commands = [...from.commands];
  const totalHp = (): number => [...party.hp, ...(tokens?.npcs ?? []).map(({ hp }) => hp)].reduce((a, b) => a + b);
  let [lastHp, sinceLastBlow] = [totalHp(), 0];
  for (let context = CombatContext.of(situation); context?.tokens === tokens; context = CombatContext.of(situation)) {
    const command = tactic(context);
    if (!command) return portal || party.combat ? [] : [{ situation, spot: party.spot, commands }];
    const { code, acted } = act(situation, command);
    yield workOf(context);
    if (code === "game-over" || (!acted && code !== "success")) return [];
    commands.push(command);
    sinceLastBlow = totalHp() === lastHp ? sinceLastBlow + 1 : 0;
    lastHp = totalHp();
    // Nobody is getting anywhere.
    if (sinceLastBlow > context.grid.terrain.length / (command.verb === "wait" ? 2 : 0.5)) return [];
  }
  return [{ situation, spot: party.spot, commands, portal }];
}

function charges(context: CombatContext, breadth: Breadth): Tactic[] {
  const might = (member: number): number => context.party.hp[member] * context.world.data.members[member].damage;
  const champions = context.present.sort((a, b) => might(b) - might(a));
  return champions.slice(0, breadth === "usual-tactics" ? 1 : undefined).map(charge);
}

/** An attack is made to get onto the enemy's tile, so that step is offered as part of the win. */
function* combatMoves(from: Move, context: CombatContext, breadth: Breadth): Work<Move[]> {
  const wins: Move[] = [];
  for (const tactic of [...charges(context, breadth), standGround]) wins.push(...(yield* rehearse(from, tactic)));
  const { combat } = context.party;
  if (!combat || combat.retry) return wins;
  const step: Command = { verb: "step", direction: OPPOSITE[combat.arena.side] };
  const onward = wins.flatMap((win) =>
    attempt(win, step).map((move) => ({ ...move, commands: [...win.commands, step] })),
  );
  return [...wins, ...onward];
}

/** To each portal, both at a run and after clearing the room. */
function* roomMoves(from: Move, context: CombatContext, breadth: Breadth): Work<Move[]> {
  const openings = [from];
  for (const tactic of context.hostiles.length > 0 ? charges(context, breadth) : []) {
    openings.push(...(yield* rehearse(from, tactic)));
  }
  const moves = teleports(from);
  const { members, partyMask } = context.world.data;
  const hasWiderMask = members.some(({ mask }) => mask !== partyMask);
  for (const portal of context.world.data.portals.filter((portal) => placeOf(portal.from) === context.room)) {
    for (const opening of openings) {
      const asOne = yield* rehearse(opening, leaveBy(portal, true), portal);
      const triesShortcut = hasWiderMask && (asOne.length === 0 || breadth !== "usual-tactics");
      moves.push(...asOne, ...(triesShortcut ? yield* rehearse(opening, leaveBy(portal, false), portal) : []));
    }
  }
  return moves;
}

function singleCommands(context: CombatContext): Command[] {
  const blinkTiles =
    context.party.blinks[context.actor] > 0 && context.room !== NONE ? [...context.grid.terrain.keys()] : [];
  return [
    ...STEPS.flat(),
    ...DIRECTIONS.map((direction): Command => ({ verb: "attack", direction })),
    ...context.present.map((member): Command => ({ verb: "mode", mode: "solo", member })),
    ...blinkTiles.map((tile): Command => ({ verb: "blink", ...context.grid.pointOf(tile) })),
    { verb: "mode", mode: "follow" },
    { verb: "enter" },
    { verb: "wait" },
  ];
}

/** What a party can do in a dungeon room or a combat. The rules are exact there, so a rehearsal holds. */
export function* sceneMoves(from: Standpoint, context: CombatContext, breadth: Breadth): Work<Move[]> {
  const start = { situation: from.situation, spot: from.spot, commands: [] };
  const moves = yield* (context.room === NONE ? combatMoves : roomMoves)(start, context, breadth);
  for (const command of breadth === "every-command" ? singleCommands(context) : []) {
    moves.push(...attempt(from, command));
    yield workOf(context);
  }
  return moves;
}
