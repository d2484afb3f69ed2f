import { BLOCKABLE, isIn } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { affectOthers } from "../passes.js";
import { becomeFaller } from "./faller.js";
import { becomeWalker } from "./walker.js";

const REACH_PIXELS = 15;

/** BLO1. Only the walker skill takes it past frame 19. */
export function block(lix: Lix): void {
  if (!lix.grounded) {
    becomeFaller(lix);
  } else if (lix.frame === 24) {
    becomeWalker(lix);
  } else {
    lix.advance(19, 4);
    affectOthers(lix, REACH_PIXELS, holdBack);
  }
}

/** A lix in the field that heads for the blocker turns, at most once a tick (BLO2 and BLO3). */
function holdBack({ x, y, grid }: Lix, other: Lix): boolean {
  const u = grid.distanceX(other.x, x);
  const v = grid.distanceY(other.y, y);
  if (Math.abs(u) >= 14 || u === 0 || v <= -8 || v >= 16 || !isIn(BLOCKABLE, other.activity)) return false;
  other.switchOn(u > 0 ? Flag.fieldLeft : Flag.fieldRight);
  if (u * other.dir > 0 && !other.has(Flag.turnedByBlocker)) {
    other.turn();
    other.switchOn(Flag.turnedByBlocker);
  }
  return true;
}
