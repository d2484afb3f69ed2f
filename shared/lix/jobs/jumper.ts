import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";

/** A runner jumps further, and a low ceiling stuns (JUM1). */
export function becomeJumper(lix: Lix): void {
  const runs = lix.has(Flag.canRun);
  lix.become(Activity.jumper, runs ? 13 : 0);
  lix.speedX = runs ? 8 : 6;
  lix.speedY = runs ? -12 : -8;
  if (lix.anySolid(0, -15, -4)) lix.become(Activity.stunner);
}

/** The frames run on, and the last two alternate (JUM2). */
export function chooseJumperFrame(lix: Lix): void {
  if (lix.frame !== 10 && lix.frame !== 15) lix.frame++;
  else if (lix.has(Flag.canRun)) lix.frame = 12;
  else lix.frame--;
}
