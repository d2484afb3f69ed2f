import { strandedMember } from "../combat-context.js";
import type { Command } from "../commands.js";
import type { CombatContext } from "../context.js";
import { DIRECTIONS, NONE } from "../grid.js";
import { type Portal, tileOf } from "../world.js";

/** A way to play a room or a combat: the next command, or undefined if it sees none. */
export type Tactic = (context: CombatContext) => Command | undefined;

/** The command if the member acts alone now, and otherwise the switch that makes it so. */
function alone(context: CombatContext, member: number, command: Command): Command {
  return context.party.mode === "solo" && context.actor === member ? command : { verb: "mode", mode: "solo", member };
}

function together(context: CombatContext, command: Command): Command {
  return context.party.mode === "follow" ? command : { verb: "mode", mode: "follow" };
}

/** The party strikes once an action, so the blow that ends an enemy soonest is best. */
function bestStrike(context: CombatContext): Command | undefined {
  const strikes = context.present.flatMap((member) =>
    DIRECTIONS.flatMap((direction) => {
      const enemy = context.npcOn(context.grid.next(context.tokens.members[member], direction));
      if (!enemy || !context.isHostile(enemy)) return [];
      return [{ member, direction, blows: enemy.hp / context.world.data.members[member].damage }];
    }),
  );
  const [best] = strikes.sort((a, b) => a.blows - b.blows);
  return best && alone(context, best.member, { verb: "attack", direction: best.direction });
}

function advance(context: CombatContext, member: number): Command | undefined {
  const { mask } = context.world.data.members[member];
  const enemyTiles = context.hostiles.map(({ tile }) => tile);
  const ways = context.grid.stepsTo(enemyTiles, (tile) => context.isWalkable(tile, mask) && context.isFree(tile));
  const direction = context.grid.firstStep(context.tokens.members[member], ways);
  return direction && alone(context, member, { verb: "step", direction });
}

/** The champion goes to meet the enemies, and anybody next to one strikes. */
export function charge(champion: number): Tactic {
  return (context) => {
    if (context.hostiles.length === 0) return undefined;
    const { present } = context;
    let command = bestStrike(context);
    for (const member of present.includes(champion) ? [champion, ...present] : present) {
      command ??= advance(context, member);
    }
    return command;
  };
}

/** Lets the enemies come, which gives the party the first blow. */
export const standGround: Tactic = (context) => bestStrike(context) ?? { verb: "wait" };

/** A step along the ways, or a blow at the enemy in them. Only a leader gets past a fellow member. */
function pushOn(context: CombatContext, member: number, ways: Int16Array, leads: boolean): Command | undefined {
  const { grid } = context;
  const from = context.tokens.members[member];
  const step = grid.firstStep(from, ways, (tile) => (leads ? !context.npcOn(tile) : context.isFree(tile)));
  if (step) return { verb: "step", direction: step };
  const blow = grid.firstStep(from, ways, (tile) => context.npcOn(tile) !== undefined);
  return blow && { verb: "attack", direction: blow };
}

function blinkToward(context: CombatContext, member: number, goal: number): Command | undefined {
  if (context.party.blinks[member] === 0) return undefined;
  const ways = context.waysPastEnemies([goal], context.world.data.members[member].mask);
  const [nearest] = [...ways.keys()]
    .filter((tile) => ways[tile] > 0 && context.isFree(tile))
    .sort((a, b) => ways[a] - ways[b]);
  return nearest === undefined
    ? undefined
    : alone(context, member, { verb: "blink", ...context.grid.pointOf(nearest) });
}

/** Brings a member that would be left behind nearer to the portal (D2), or first the fellow who is in its way. */
function gather(
  context: CombatContext,
  member: number,
  goal: number,
  waiting: readonly number[] = [],
): Command | undefined {
  const { grid, tokens, world } = context;
  const ways = context.waysPastEnemies([goal], world.data.members[member].mask);
  if (grid.stepsFrom(tokens.members[member], ways) === 1) return undefined;
  const command = pushOn(context, member, ways, false);
  if (command) return alone(context, member, command);
  const ahead = grid.firstStep(tokens.members[member], ways);
  const fellow = ahead ? context.memberOn(grid.next(tokens.members[member], ahead)) : NONE;
  return fellow === NONE || waiting.includes(fellow) ? undefined : gather(context, fellow, goal, [...waiting, member]);
}

/**
 * Leads the party to a portal of the room and through it, and fights only those who stand in the way. A leader that
 * `staysWithParty` keeps to the ground that all can pass.
 */
export function leaveBy(portal: Portal, staysWithParty: boolean): Tactic {
  const goal = tileOf(portal.from);
  return (context) => {
    const [leader] = context.present;
    const { partyMask, members } = context.world.data;
    const ways = context.waysPastEnemies([goal], staysWithParty ? partyMask : members[leader].mask);
    const steps = context.grid.stepsFrom(context.tokens.members[leader], ways);
    if (steps === NONE) return blinkToward(context, leader, goal);
    const isThere = steps === 0 || (steps === 1 && portal.auto && !context.npcOn(goal));
    const stranded = isThere ? strandedMember(context, portal) : NONE;
    if (stranded !== NONE) {
      return gather(context, stranded, goal) ?? blinkToward(context, stranded, goal) ?? charge(stranded)(context);
    }
    const command: Command | undefined = steps === 0 ? { verb: "enter" } : pushOn(context, leader, ways, true);
    return command && together(context, command);
  };
}
