import type { Lix } from "../lix.js";
import { becomeTumbler } from "./tumbler.js";
import { becomeWalker } from "./walker.js";

const DAZED_FRAME = 8;
const DAZED_TICKS = 17;
const LAST_FRAME = 17;

/** STU1 to STU3. As in Lix, it gets up even if it has just lost its ground. */
export function lieStunned(lix: Lix): void {
  const getsUp = lix.frame === LAST_FRAME;
  if (lix.frame === DAZED_FRAME) {
    if (++lix.dazed === DAZED_TICKS) lix.frame++;
  } else if (!getsUp) {
    lix.frame++;
  }
  const gap = lix.gap(5);
  if (gap <= 4) {
    lix.down(gap);
  } else {
    lix.down(1);
    becomeTumbler(lix);
    lix.speedY = 2;
  }
  if (getsUp) becomeWalker(lix);
}
