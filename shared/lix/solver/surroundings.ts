// Quick looks round a lix, so that a search does not play out what cannot help.
import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import type { Skill } from "../skills.js";

/** Whether something is in front of the lix's chest within so many pixels. */
export function isAtWall(lix: Lix, pixels: number): boolean {
  for (let dx = 2; dx <= pixels; dx += 2) if (lix.anySolid(dx, -12, -9)) return true;
  return false;
}

/** Whether the ground drops away within so many pixels. */
export function isAtEdge(lix: Lix, pixels: number): boolean {
  for (let dx = 2; dx <= pixels; dx += 2) if (!lix.anySolid(dx, -8, 10)) return true;
  return false;
}

/** False if the skill would surely do nothing here. */
export function couldWork(lix: Lix, skill: Skill): boolean {
  switch (skill) {
    case "basher":
      return isAtWall(lix, 18) || lix.anySolid(16, -8, -3);
    case "digger":
      return !lix.steel(0, 2);
    case "platformer":
      return lix.activity === Activity.shrugger2 || lix.air(8, 3) || lix.air(24, 4);
    case "jumper":
      return !lix.anySolid(0, -15, -4);
    default:
      return true;
  }
}
