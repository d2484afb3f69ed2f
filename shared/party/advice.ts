import { act } from "./act.js";
import { CONTROL_MODES, type Command } from "./commands.js";
import { CombatContext } from "./context.js";
import type { PartyCourse } from "./course.js";
import { DIRECTIONS, type Grid, NONE } from "./grid.js";
import { isPlainTile } from "./party-context.js";
import { cloneSituation, isInRace, npcOn, travelMask } from "./state.js";
import { exitsOn } from "./tick.js";
import { placeOf, spotAt, tileOf } from "./world.js";

/** The commands that the rules would carry out now, but for blinks, which need a tile. */
export function possibleCommands(course: PartyCourse, team: number): Command[] {
  const situation = course.situation(team);
  const { world, party } = situation;
  if (!isInRace(party)) return [];
  const hasSides = !CombatContext.of(situation) && world.townAt.has(party.spot);
  const candidates: Command[] = [
    ...(["step", "attack", "turn"] as const).flatMap((verb) => DIRECTIONS.map((direction) => ({ verb, direction }))),
    ...(["enter", "board", "leave-vehicle", "wait"] as const).map((verb) => ({ verb })),
    ...(hasSides ? DIRECTIONS : []).map((side): Command => ({ verb: "enter", side })),
    ...world.data.teleports.map(({ name }): Command => ({ verb: "teleport", name })),
  ];
  const modes = CONTROL_MODES.filter((mode) => mode !== party.mode).map((mode): Command => ({ verb: "mode", mode }));
  return [...candidates.filter((command) => act(cloneSituation(situation), command).acted), ...modes];
}

/** What a path needs to know of the place where a party is. */
interface Ground {
  readonly grid: Grid;
  readonly from: number;
  /** Whether a path may lead over the tile and go on. */
  isOpen(tile: number): boolean;
  /** Whether something other than its terrain decides a step onto it. */
  isSpecial(tile: number): boolean;
  hasEnemy(tile: number): boolean;
}

function groundOfParty(course: PartyCourse, team: number): Ground {
  const situation = course.situation(team);
  const { world, party } = situation;
  const at = (tile: number): number => spotAt(placeOf(party.spot), tile);
  const isPassable = (tile: number): boolean => world.isPassable(at(tile), travelMask(situation));
  const isExit = (tile: number): boolean => exitsOn(world, course.race, at(tile)).length > 0;
  return {
    grid: world.gridAt(party.spot),
    from: tileOf(party.spot),
    isOpen: (tile) => isPassable(tile) && isPlainTile(situation, at(tile)) && !isExit(tile),
    isSpecial: (tile) => !isPlainTile(situation, at(tile)) || (isExit(tile) && isPassable(tile)),
    hasEnemy: (tile) => world.data.npcs[npcOn(situation, at(tile))]?.hostile === true,
  };
}

function groundOfMember(context: CombatContext): Ground {
  const { actor, grid, party, tokens, world } = context;
  const isClear = (tile: number): boolean => (party.mode === "follow" ? !context.npcOn(tile) : context.isFree(tile));
  return {
    grid,
    from: tokens.members[actor],
    isOpen: (tile) => context.isWalkable(tile, world.data.members[actor].mask) && isClear(tile),
    isSpecial: (tile) => context.hasAutoPortal(tile) || context.npcOn(tile) !== undefined,
    hasEnemy: (tile) => context.hostiles.some((token) => token.tile === tile),
  };
}

/**
 * The steps that take the party, or its acting member, to a tile of the place where it is, and an attack in place of
 * the last if an enemy stands there. The path enters no town, portal, vehicle or exit on its way. Empty if there is none.
 */
export function pathTo(course: PartyCourse, team: number, x: number, y: number): Command[] {
  if (!isInRace(course.parties[team])) return [];
  const context = CombatContext.of(course.situation(team));
  const { grid, from, isOpen, isSpecial, hasEnemy } = context ? groundOfMember(context) : groundOfParty(course, team);
  const goal = grid.tileAt(Math.floor(x), Math.floor(y));
  if (goal === NONE || !(isOpen(goal) || isSpecial(goal))) return [];
  const ways = grid.stepsTo([goal], isOpen);
  const path: Command[] = [];
  let tile = from;
  for (let direction = grid.firstStep(tile, ways); direction; direction = grid.firstStep(tile, ways)) {
    tile = grid.next(tile, direction);
    path.push({ verb: hasEnemy(tile) ? "attack" : "step", direction });
  }
  return path;
}
