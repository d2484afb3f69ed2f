import { type Assign, type Cursor, FACING_SKILLS, type LixState, type LixWorld } from "../../../sdk/index.js";

export interface Aim {
  readonly lix: LixState;
  /** What a click sends. None if the lix would not take the skill. */
  readonly assignment: Assign | undefined;
}

/** The lix under a cursor, if any. The cursor's `facing` is the direction that the player forces. */
export function takeAim(world: LixWorld, team: number, cursor: Cursor): Aim | undefined {
  const lix = world.lixUnderCursor(team, cursor);
  return lix && aimAtLix(world, team, lix, cursor);
}

export function aimAtLix(world: LixWorld, team: number, lix: LixState, cursor: Pick<Cursor, "skill" | "facing">): Aim {
  const { skill } = cursor;
  // Should the lix have turned by the time that this lands, it is better left alone than sent the wrong way (IN4).
  const facing = cursor.facing ?? (FACING_SKILLS.includes(skill) ? lix.facing : undefined);
  const assignment: Assign = { type: "assign", lix: lix.number, skill, ...(facing && { facing }) };
  return { lix, assignment: world.canAssign(team, assignment) ? assignment : undefined };
}
