import type { Assign } from "../actions.js";
import { isAllowed } from "../assignment.js";
import type { Lix } from "../lix.js";
import { FACING_SKILLS, type Skill } from "../skills.js";
import type { WorldState } from "../state.js";

/** An assignment at its tick. */
export interface Order {
  readonly tick: number;
  readonly lix: number;
  readonly skill: Skill;
}

/** An order that was carried out, and the lix as it found it. */
export interface Click extends Order {
  readonly x: number;
  readonly y: number;
  readonly dir: number;
  readonly activity: number;
  readonly frame: number;
}

/** These help only the lix that gets them. All others change the terrain or act on other lix. */
const PERSONAL_SKILLS: readonly Skill[] = ["walker", "runner", "climber", "floater", "jumper"];

export const isPersonal = (skill: Skill): boolean => PERSONAL_SKILLS.includes(skill);

export const isAbility = (skill: Skill): boolean => skill === "runner" || skill === "climber" || skill === "floater";

export const byTick = (a: Order, b: Order): number => a.tick - b.tick;

/** For the coming tick. */
export function clickOn(lix: Lix, skill: Skill): Click {
  const { number, x, y, dir, activity, frame } = lix;
  return { tick: lix.world.race.tick + 1, lix: number, skill, x, y, dir, activity, frame };
}

/** Undefined if the rules would ignore the order. */
export function clickOf(world: WorldState, team: number, order: Order): Click | undefined {
  return isAllowed(world, team, order) ? clickOn(world.actor.select(team, order.lix), order.skill) : undefined;
}

export function actionOf({ lix, skill, dir }: Click): Assign {
  const action: Assign = { type: "assign", lix, skill };
  return FACING_SKILLS.includes(skill) ? { ...action, facing: dir > 0 ? "right" : "left" } : action;
}

/** The number of a player whose inputs act for the team. */
export function playerOf({ race }: WorldState, team: number): number {
  return race.setup.lineup.players.filter(({ color }) => color === race.setup.teams[team].color)[0].number;
}
