import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { ROUND_BASH, SQUARE_BASH } from "../terrain/shapes.js";
import { becomeFaller } from "./faller.js";
import { becomeWalker } from "./walker.js";

/** A basher begins in frame 2 (BAS1). */
export function becomeBasher(lix: Lix): void {
  lix.become(Activity.basher, 2);
}

/** BAS3. Its flag says that a swing has hit steel. */
export function bash(lix: Lix): void {
  lix.advance(15, 0);
  const { frame, jobFlag: hitSteel } = lix;
  if (frame === 10 && (hitSteel || isThrough(lix))) {
    if (hitSteel) lix.turn();
    becomeWalker(lix);
    return;
  }
  if (frame === 7) swing(lix);
  else if (frame >= 11) lix.ahead(2);
  keepToGround(lix);
}

/** Too little is left beyond this swing to be worth another (BAS2). */
function isThrough(lix: Lix): boolean {
  let solidCells = 0;
  for (let dx = 16; dx <= 22; dx += 2) {
    if (lix.solid(dx, -12)) return false;
    const cells = lix.cells(dx, -14);
    for (let row = 0; row < 12; row++) solidCells += (cells >> row) & 1;
  }
  return solidCells < 15;
}

/** The last swing of a tunnel is square and the others are round (BAS4). */
function swing(lix: Lix): void {
  const shape = isThrough(lix) && !lix.anySolid(16, -16, 1) ? SQUARE_BASH : ROUND_BASH;
  lix.emitRemoval(shape);
  if (!lix.hitsSteel(shape)) return;
  lix.jobFlag = true;
  lix.report({ type: "hitSteel" });
}

/** It follows a gentle slope. `sunk` counts half pixels, and recovers by one in each tick (BAS5). */
function keepToGround(lix: Lix): void {
  const gap = lix.gap(5);
  const sunk = lix.sunk + 2 * gap;
  if (sunk < 9) {
    lix.down(gap);
    lix.sunk = Math.max(0, sunk - 1);
  } else if (gap <= 2) {
    lix.down(gap);
    becomeWalker(lix);
  } else {
    lix.down(2);
    becomeFaller(lix, 2);
  }
}
