import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { becomeAscender } from "./ascender.js";
import { becomeFaller } from "./faller.js";
import { becomeWalker } from "./walker.js";

/** The pixels climbed in each frame (CLI2). */
const CLIMB_PIXELS = [0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 4, 2, 0, 0, 0, 0, 0, 2, 4, 2];
const HEAD = -16;

/** An overhang turns the lix back at once, and a low wall is mounted at once (CLI1). */
export function becomeClimber(lix: Lix): void {
  lix.become(Activity.climber, lix.activity === Activity.jumper ? 0 : 3);
  for (let dy = -8; dy >= -17; dy--) {
    if (lix.solid(0, dy)) {
      lix.turn();
      if (lix.grounded) becomeWalker(lix);
      else becomeFaller(lix);
      return;
    }
    if (dy <= -10 && mountsLedge(lix, dy)) return;
  }
}

/** Climbs pixel by pixel, until it mounts a ledge or falls from a ceiling (CLI2 to CLI4). */
export function climb(lix: Lix): void {
  lix.advance(19, 4);
  for (let pixels = CLIMB_PIXELS[lix.frame]; pixels > 0; pixels--) {
    if (lix.solid(0, HEAD)) {
      lix.turn();
      becomeFaller(lix);
      return;
    }
    if (mountsLedge(lix, HEAD)) return;
    lix.up(1);
  }
  mountsLedge(lix, HEAD);
}

/** Goes over the top if the wall has ended at this height. */
function mountsLedge(lix: Lix, dy: number): boolean {
  if (lix.solid(2, dy)) return false;
  lix.ahead(2);
  becomeAscender(lix);
  return true;
}
