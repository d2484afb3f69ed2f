import { BLOCKABLE, isIn } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { roster } from "../roster.js";
import { becomeFaller } from "./faller.js";
import { becomeWalker } from "./walker.js";

/** BLO1. Only the walker skill takes it past frame 19. */
export function block(lix: Lix): void {
  if (!lix.grounded) {
    becomeFaller(lix);
  } else if (lix.frame === 24) {
    becomeWalker(lix);
  } else {
    lix.advance(19, 4);
    holdField(lix);
  }
}

/** BLO2 and BLO3. */
function holdField({ x, y, grid, world }: Lix): void {
  const { places, length } = roster;
  const other = world.target;
  for (let i = 0; i < length; i++) {
    other.at = places[i];
    const u = grid.distanceX(other.x, x);
    if (u <= -14 || u >= 14 || u === 0) continue;
    const v = grid.distanceY(other.y, y);
    if (v <= -8 || v >= 16 || !isIn(BLOCKABLE, other.activity)) continue;
    other.switchOn(u > 0 ? Flag.fieldLeft : Flag.fieldRight);
    if (u * other.dir > 0 && !other.has(Flag.turnedByBlocker)) {
      other.turn();
      other.switchOn(Flag.turnedByBlocker);
    }
  }
}
