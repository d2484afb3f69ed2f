import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { CUBE_STAGES } from "../terrain/shapes.js";

const FIRST_GROWING_FRAME = 2;

/** A cuber always faces right (CUB1). */
export function becomeCuber(lix: Lix): void {
  lix.die("cuber", Activity.cuber);
  if (lix.dir > 0) return;
  lix.turn();
  lix.ahead(2);
}

/** The cube grows in four steps, and then the lix is gone (CUB2). */
export function cube(lix: Lix): void {
  const stage = lix.frame - FIRST_GROWING_FRAME;
  if (stage >= 0) lix.world.queue.add(CUBE_STAGES[stage], lix.x, lix.y, lix.team);
  if (stage === CUBE_STAGES.length - 1) lix.become(Activity.nothing);
  else lix.frame++;
}
