import { type Mask, NONE } from "./grid.js";
import { arrive } from "./journeys.js";
import { done, type Outcome } from "./outcomes.js";
import type { Stage } from "./stage.js";
import { type Combat, livingMembers, type NpcToken, type Situation } from "./state.js";

/** What comes after a member's action: its followers, the enemies, and perhaps the end of the combat. */
export function finishRound(situation: Situation, stage: Stage, actor: number, outcome: Outcome): Outcome {
  const { party } = situation;
  if (party.mode === "round-robin") party.chosen = (actor + 1) % party.hp.length;
  if (party.combat?.npcs.length === 0) return win(situation, party.combat, outcome);
  if (party.mode === "follow" && stage.scene.members[actor] !== NONE) follow(stage, actor);
  const fallen = moveEnemies(stage).map((member) => `${stage.world.data.members[member].name} falls.`);
  const message = [outcome.message, ...fallen].join(" ");
  if (stage.present.length > 0) return done(message);
  breakOffCombat(situation);
  if (livingMembers(party).length > 0) return done(`${message} The party has fled.`); // C4
  return done(`${message} The whole party is dead.`, "game-over"); // C6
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
function follow(stage: Stage, leader: number): void {
  const { grid, scene, world } = stage;
  const table = byMask();
  const followers = stage.present
    .filter((member) => member !== leader)
    .map((member) => {
      const ways = table(world.data.members[member].mask, () => stage.waysTo(scene.members[leader], member));
      return { member, ways, steps: grid.stepsFrom(scene.members[member], ways) };
    });
  for (const { member, ways } of followers.sort((a, b) => a.steps - b.steps)) {
    const direction = grid.firstStep(scene.members[member], ways, (tile) => stage.isFree(tile));
    if (direction) scene.members[member] = grid.next(scene.members[member], direction);
  }
}

/** C5. Returns the members that fell. */
function moveEnemies(stage: Stage): number[] {
  const { grid, party, scene } = stage;
  const fallen: number[] = [];
  let table = byMask();
  for (const enemy of stage.hostiles) {
    const { damage, mask } = stage.characterOf(enemy);
    const victimTile = grid.neighbors(enemy.tile).find((tile) => stage.memberOn(tile) !== NONE);
    if (victimTile === undefined) {
      const goals = scene.members.filter((tile) => tile !== NONE);
      const ways = table(mask, () => stage.waysPastEnemies(goals, mask));
      stepCloser(stage, enemy, ways);
      continue;
    }
    const victim = stage.memberOn(victimTile);
    party.hp[victim] = Math.max(0, party.hp[victim] - damage);
    if (party.hp[victim] > 0) continue;
    fallen.push(victim);
    scene.members[victim] = NONE;
    if (party.room) party.room.members[victim] = NONE;
    table = byMask();
  }
  return fallen;
}

function stepCloser(stage: Stage, enemy: NpcToken, ways: Int16Array): void {
  const direction = stage.grid.firstStep(enemy.tile, ways, (tile) => stage.isFree(tile));
  if (direction) enemy.tile = stage.grid.next(enemy.tile, direction);
}
