import type { Lix } from "../lix.js";
import type { FacingShape } from "../terrain/shapes.js";

// What the builder and the platformer share.

export const BRICKS_PER_SKILL = 12;
const BRICKS_WITH_WARNING = 3;

export function layBrick(lix: Lix, shape: FacingShape): void {
  lix.bricks--;
  lix.emitAddition(shape);
  if (lix.bricks < BRICKS_WITH_WARNING && lix.queued === 0) lix.report({ type: "lastBricks", bricksLeft: lix.bricks });
}

/** Takes up a queued skill once the bricks are gone. Returns false if the lix has run out (BRK3). */
export function restock(lix: Lix): boolean {
  if (lix.bricks > 0) return true;
  if (lix.queued === 0) return false;
  lix.queued--;
  lix.bricks = BRICKS_PER_SKILL;
  return true;
}
