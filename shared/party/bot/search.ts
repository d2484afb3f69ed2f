import { type Work, within } from "../../race/solver.js";
import type { Command } from "../commands.js";
import { CombatContext } from "../context.js";
import { NONE } from "../grid.js";
import { livingMembers, type Situation, tokensOf, travelMask } from "../state.js";
import type { Spot } from "../world.js";
import { type Breadth, type Move, partyMoves, type Standpoint, sceneMoves } from "./moves.js";

/** Each member is a point, and so is worth a detour of this many actions. */
const ACTIONS_PER_MEMBER = 30;
/** Wounds count too, for the sake of the fights to come. */
const ACTIONS_PER_WOUND = 0.5;
/** A rival may take a vehicle first, so a way that is as short on foot is better. */
const ACTIONS_PER_BOARDING = 1;

/** How finely a search tells situations apart. A finer one finds more, and takes far longer. */
interface Detail {
  readonly breadth: Breadth;
  readonly workMax: number;
  /** What counts besides the tile. */
  key(situation: Situation): unknown[];
}

const means = (situation: Situation): unknown[] => {
  const { vehicle, room, combat } = situation.party;
  return [vehicle !== NONE && travelMask(situation), room !== null, combat && [combat.npc, combat.arena]];
};
const supplies = (situation: Situation): unknown[] => {
  const { party, commons } = situation;
  return [means(situation), party.hp, party.teleports, party.blinks, commons.npcs];
};
const everything = (situation: Situation): unknown[] => {
  const { party, commons } = situation;
  return [
    supplies(situation),
    commons.vehicles,
    tokensOf(party) && [party.room, party.combat, party.mode, party.chosen],
  ];
};

const COARSE: Detail = { breadth: "usual-tactics", workMax: Infinity, key: means };
const DETAILS: readonly Detail[] = [
  COARSE,
  { breadth: "all-tactics", workMax: 200_000, key: supplies },
  { breadth: "all-tactics", workMax: 150_000, key: everything },
  { breadth: "every-command", workMax: 250_000, key: everything },
];

export interface Goal {
  readonly wanted: readonly Spot[];
  /** Every exit ends a party's race, also one that scores for others. */
  readonly exits: readonly Spot[];
}

type Onlooker = (move: Move, from: Standpoint) => void;

interface Node {
  readonly move: Move;
  readonly previous?: Node;
  /** The tiles reached in situations like this one. */
  readonly reached: Set<Spot>;
}

function costOf(move: Move, from: Move): number {
  if (move.situation === from.situation) return 1;
  const deaths = livingMembers(from.situation.party).length - livingMembers(move.situation.party).length;
  const wounds = from.situation.party.hp.reduce((sum, hp, member) => sum + hp - move.situation.party.hp[member], 0);
  const actions = move.commands.filter(({ verb }) => verb !== "mode").length;
  const boardings = from.situation.party.vehicle === NONE && move.situation.party.vehicle !== NONE ? 1 : 0;
  return (
    actions + boardings * ACTIONS_PER_BOARDING + deaths * ACTIONS_PER_MEMBER + Math.floor(wounds * ACTIONS_PER_WOUND)
  );
}

/** Dijkstra's search over the real rules. It returns the first node on a wanted tile. */
function* search(situation: Situation, goal: Goal, detail: Detail, see?: Onlooker): Work<Node | undefined> {
  const layers = new Map<string, Set<Spot>>();
  const layerOf = (of: Situation): Set<Spot> => {
    const key = JSON.stringify(detail.key(of));
    const layer = layers.get(key) ?? new Set();
    layers.set(key, layer);
    return layer;
  };
  // The party may come back to the room that it is in now, and then finds it loaded afresh.
  const first = tokensOf(situation.party) ? new Set<Spot>() : layerOf(situation);
  const byCost: Node[][] = [[{ move: { situation, spot: situation.party.spot, commands: [] }, reached: first }]];
  for (let cost = 0; cost < byCost.length; cost++) {
    for (const node of byCost[cost] ?? []) {
      const { move: from, reached, previous } = node;
      if (reached.has(from.spot)) continue;
      reached.add(from.spot);
      const context = CombatContext.of(from.situation);
      if (!context && goal.wanted.includes(from.spot)) return node;
      if (!context && goal.exits.includes(from.spot)) continue;
      const moves = context
        ? yield* sceneMoves(from, context, detail.breadth)
        : partyMoves(from, previous?.move.situation === from.situation);
      let work = 2;
      for (const move of moves) {
        see?.(move, from);
        const isPlainStep = move.situation === from.situation;
        const layer = isPlainStep ? reached : layerOf(move.situation);
        work += isPlainStep ? 0 : 10;
        if (layer.has(move.spot)) continue;
        const total = cost + costOf(move, from);
        byCost[total] ??= [];
        byCost[total].push({ move, previous: node, reached: layer });
      }
      yield work;
    }
  }
  return undefined;
}

/** The commands that take a party to one of the wanted exits, if rivals change nothing. */
export function* findRoute(situation: Situation, goal: Goal): Work<Command[] | undefined> {
  for (const detail of goal.wanted.length > 0 ? DETAILS : []) {
    const moves: Move[] = [];
    for (let node = yield* within(detail.workMax, search(situation, goal, detail)); node; node = node.previous) {
      moves.push(node.move);
    }
    if (moves.length > 0) return moves.reverse().flatMap(({ commands }) => commands);
  }
  return undefined;
}

/** A quick `findRoute` that misses the routes that depend on wounds or on where vehicles are left. */
export function* hasPlainRoute(situation: Situation, goal: Goal): Work<boolean> {
  return (yield* search(situation, goal, COARSE)) !== undefined;
}

/** Shows each move from each tile that the party can reach. */
export function* explore(situation: Situation, exits: readonly Spot[], see: Onlooker): Work<void> {
  yield* search(situation, { wanted: [], exits }, COARSE, see);
}
