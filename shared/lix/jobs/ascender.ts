import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { becomeFaller } from "./faller.js";
import { becomeWalker } from "./walker.js";

const LAST_FRAME = 5;
const HEIGHT_PIXELS_MAX = 25;

/** ASC1. It begins inside the step, and rises at once by all that its remaining frames will not. */
export function becomeAscender(lix: Lix): void {
  for (let height = 0; height <= HEIGHT_PIXELS_MAX; height++) {
    if (lix.air(0, 2 - height) || lix.solid(0, 1 - height)) continue;
    const framesLeft = Math.max(0, Math.min((height >> 1) - 1, LAST_FRAME));
    lix.become(Activity.ascender, LAST_FRAME - framesLeft);
    lix.up(height - 2 * framesLeft);
    return;
  }
  becomeFaller(lix);
}

/** Rises 2 pixels a tick, and then walks (ASC2). */
export function ascend(lix: Lix): void {
  if (lix.frame === LAST_FRAME) {
    becomeWalker(lix);
  } else {
    lix.up(2);
    lix.frame++;
  }
}
