import type { Action, Nuke } from "../race/course.js";
import type { Skill } from "./skills.js";

export type Facing = "left" | "right";

export interface Assign extends Action {
  readonly type: "assign";
  /** From 0, in the spawn order of the player's own color. */
  readonly lix: number;
  readonly skill: Skill;
  /** If given, the assignment holds only for a lix that faces this way (IN4). */
  readonly facing?: Facing;
}

export type LixAction = Assign | Nuke;
