import { strandedMember } from "../combat-context.js";
import type { Command } from "../commands.js";
import { DIRECTIONS, NONE } from "../grid.js";
import type { Stage } from "../stage.js";
import { type Portal, tileOf } from "../world.js";

/** A way to play a room or a combat: the next command, or undefined if it sees none. */
export type Tactic = (stage: Stage) => Command | undefined;

/** The command if the member acts alone now, and otherwise the switch that makes it so. */
function alone(stage: Stage, member: number, command: Command): Command {
  return stage.party.mode === "solo" && stage.actor === member ? command : { verb: "mode", mode: "solo", member };
}

function together(stage: Stage, command: Command): Command {
  return stage.party.mode === "follow" ? command : { verb: "mode", mode: "follow" };
}

/** The party strikes once an action, so the blow that ends an enemy soonest is best. */
function bestStrike(stage: Stage): Command | undefined {
  const strikes = stage.present.flatMap((member) =>
    DIRECTIONS.flatMap((direction) => {
      const enemy = stage.npcOn(stage.grid.next(stage.scene.members[member], direction));
      if (!enemy || !stage.isHostile(enemy)) return [];
      return [{ member, direction, blows: enemy.hp / stage.world.data.members[member].damage }];
    }),
  );
  const [best] = strikes.sort((a, b) => a.blows - b.blows);
  return best && alone(stage, best.member, { verb: "attack", direction: best.direction });
}

function advance(stage: Stage, member: number): Command | undefined {
  const { mask } = stage.world.data.members[member];
  const enemyTiles = stage.hostiles.map(({ tile }) => tile);
  const ways = stage.grid.stepsTo(enemyTiles, (tile) => stage.isWalkable(tile, mask) && stage.isFree(tile));
  const direction = stage.grid.firstStep(stage.scene.members[member], ways);
  return direction && alone(stage, member, { verb: "step", direction });
}

/** The champion goes to meet the enemies, and anybody next to one strikes. */
export function charge(champion: number): Tactic {
  return (stage) => {
    if (stage.hostiles.length === 0) return undefined;
    const { present } = stage;
    let command = bestStrike(stage);
    for (const member of present.includes(champion) ? [champion, ...present] : present) {
      command ??= advance(stage, member);
    }
    return command;
  };
}

/** Lets the enemies come, which gives the party the first blow. */
export const standGround: Tactic = (stage) => bestStrike(stage) ?? { verb: "wait" };

/** A step along the ways, or a blow at the enemy in them. Only a leader gets past a fellow member. */
function pushOn(stage: Stage, member: number, ways: Int16Array, leads: boolean): Command | undefined {
  const { grid } = stage;
  const from = stage.scene.members[member];
  const step = grid.firstStep(from, ways, (tile) => (leads ? !stage.npcOn(tile) : stage.isFree(tile)));
  if (step) return { verb: "step", direction: step };
  const blow = grid.firstStep(from, ways, (tile) => stage.npcOn(tile) !== undefined);
  return blow && { verb: "attack", direction: blow };
}

function blinkToward(stage: Stage, member: number, goal: number): Command | undefined {
  if (stage.party.blinks[member] === 0) return undefined;
  const ways = stage.waysPastEnemies([goal], stage.world.data.members[member].mask);
  const [nearest] = [...ways.keys()]
    .filter((tile) => ways[tile] > 0 && stage.isFree(tile))
    .sort((a, b) => ways[a] - ways[b]);
  return nearest === undefined ? undefined : alone(stage, member, { verb: "blink", ...stage.grid.pointOf(nearest) });
}

/** Brings a member that would be left behind nearer to the portal (D2), or first the fellow who is in its way. */
function gather(stage: Stage, member: number, goal: number, waiting: readonly number[] = []): Command | undefined {
  const { grid, scene, world } = stage;
  const ways = stage.waysPastEnemies([goal], world.data.members[member].mask);
  if (grid.stepsFrom(scene.members[member], ways) === 1) return undefined;
  const command = pushOn(stage, member, ways, false);
  if (command) return alone(stage, member, command);
  const ahead = grid.firstStep(scene.members[member], ways);
  const fellow = ahead ? stage.memberOn(grid.next(scene.members[member], ahead)) : NONE;
  return fellow === NONE || waiting.includes(fellow) ? undefined : gather(stage, fellow, goal, [...waiting, member]);
}

/**
 * Leads the party to a portal of the room and through it, and fights only those who stand in the way. A leader that
 * `staysWithParty` keeps to the ground that all can pass.
 */
export function leaveBy(portal: Portal, staysWithParty: boolean): Tactic {
  const goal = tileOf(portal.from);
  return (stage) => {
    const [leader] = stage.present;
    const { partyMask, members } = stage.world.data;
    const ways = stage.waysPastEnemies([goal], staysWithParty ? partyMask : members[leader].mask);
    const steps = stage.grid.stepsFrom(stage.scene.members[leader], ways);
    if (steps === NONE) return blinkToward(stage, leader, goal);
    const isThere = steps === 0 || (steps === 1 && portal.auto && !stage.npcOn(goal));
    const stranded = isThere ? strandedMember(stage, portal) : NONE;
    if (stranded !== NONE) {
      return gather(stage, stranded, goal) ?? blinkToward(stage, stranded, goal) ?? charge(stranded)(stage);
    }
    const command: Command | undefined = steps === 0 ? { verb: "enter" } : pushOn(stage, leader, ways, true);
    return command && together(stage, command);
  };
}
