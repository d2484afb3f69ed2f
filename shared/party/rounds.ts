import type { CombatContext } from "./context.js";
import { type Mask, NONE } from "./grid.js";
import { arrive } from "./journeys.js";
import { done, type Outcome } from "./outcomes.js";
import { type Combat, livingMembers, type NpcToken, type Situation } from "./state.js";

/** What comes after a member's action: its followers, the enemies, and perhaps the end of the combat. */
export function finishRound(situation: Situation, context: CombatContext, actor: number, outcome: Outcome): Outcome {
  const { party } = situation;
  if (party.mode === "round-robin") party.chosen = (actor + 1) % party.hp.length;
  if (party.combat?.npcs.length === 0) return win(situation, party.combat, outcome);
  if (party.mode === "follow" && context.tokens.members[actor] !== NONE) follow(context, actor);
  const fallen = moveEnemies(context).map((member) => `${context.world.data.members[member].name} falls.`);
  const message = [outcome.message, ...fallen].join(" ");
  if (context.present.length > 0) return done(message);
  // With nobody left on the map, the party has fled (C4) or is dead (C6).
  breakOffCombat(situation);
  if (livingMembers(party).length > 0) return done(`${message} The party has fled.`);
  return done(`${message} The whole party is dead.`, "game-over");
}

/** The party is where it set out, and the NPC party stays (C4, P3, D3). */
export function breakOffCombat({ commons, party }: Situation): void {
  if (party.combat) commons.npcs[party.combat.npc] = "standing";
  party.combat = null;
}

/** C4, M9 and P3. The move that is tried again fires no auto portal (A2). */
function win(situation: Situation, { npc, retry }: Combat, lastStrike: Outcome): Outcome {
  const { world, commons, party } = situation;
  const { vehicle, spot } = world.data.npcs[npc];
  commons.npcs[npc] = "beaten";
  if (vehicle !== NONE) commons.vehicles[vehicle] = spot;
  party.combat = null;
  const message = `${lastStrike.message} The combat is won.`;
  if (!retry) return done(message);
  const arrival = arrive(situation, retry);
  return { code: arrival.code, message: `${message} ${arrival.message}`, acted: true };
}

/** Works a table out once for each mask. */
function byMask(): (mask: Mask, workOut: () => Int16Array) => Int16Array {
  const tables = new Map<Mask, Int16Array>();
  return (mask, workOut) => {
    const table = tables.get(mask) ?? workOut();
    tables.set(mask, table);
    return table;
  };
}

/** K1. The nearest goes first, so that a column moves up as one. */
function follow(context: CombatContext, leader: number): void {
  const { grid, tokens, world } = context;
  const table = byMask();
  const followers = context.present
    .filter((member) => member !== leader)
    .map((member) => {
      const ways = table(world.data.members[member].mask, () => context.waysTo(tokens.members[leader], member));
      return { member, ways, steps: grid.stepsFrom(tokens.members[member], ways) };
    });
  for (const { member, ways } of followers.sort((a, b) => a.steps - b.steps)) {
    const direction = grid.firstStep(tokens.members[member], ways, (tile) => context.isFree(tile));
    if (direction) tokens.members[member] = grid.next(tokens.members[member], direction);
  }
}

/** C5. Returns the members that fell. */
function moveEnemies(context: CombatContext): number[] {
  const { grid, party, tokens } = context;
  const fallen: number[] = [];
  let table = byMask();
  for (const enemy of context.hostiles) {
    const { damage, mask } = context.characterOf(enemy);
    const victimTile = grid.neighbors(enemy.tile).find((tile) => context.memberOn(tile) !== NONE);
    if (victimTile === undefined) {
      const goals = tokens.members.filter((tile) => tile !== NONE);
      const ways = table(mask, () => context.waysPastEnemies(goals, mask));
      stepCloser(context, enemy, ways);
      continue;
    }
    const victim = context.memberOn(victimTile);
    party.hp[victim] = Math.max(0, party.hp[victim] - damage);
    if (party.hp[victim] > 0) continue;
    fallen.push(victim);
    tokens.members[victim] = NONE;
    if (party.room) party.room.members[victim] = NONE;
    table = byMask();
  }
  return fallen;
}

function stepCloser(context: CombatContext, enemy: NpcToken, ways: Int16Array): void {
  const direction = context.grid.firstStep(enemy.tile, ways, (tile) => context.isFree(tile));
  if (direction) enemy.tile = context.grid.next(enemy.tile, direction);
}
