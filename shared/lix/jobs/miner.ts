import type { Lix } from "../lix.js";
import { MINE } from "../terrain/shapes.js";
import { becomeFaller } from "./faller.js";
import { becomeWalker } from "./walker.js";

const FIRST_MOVING_FRAME = 7;
/** The flag of `path` that each moving frame goes by (MIN5). */
const PATH_FLAG_OF_FRAME = [0, 1, 1, 2, 3];

/** Notes its path, swings, and steps down the tunnel, in 24 ticks (MIN3). */
export function mine(lix: Lix): void {
  lix.advance(23, 0);
  const { frame } = lix;
  if (frame === 1) notePath(lix);
  if (frame === 2) swing(lix);
  if (frame >= FIRST_MOVING_FRAME && frame <= 11) move(lix);
  else holdOn(lix, frame >= 2 && frame < FIRST_MOVING_FRAME ? 4 : 3);
}

/** Where there is ground for the coming steps. It will take them even if others remove that ground. */
function notePath(lix: Lix): void {
  lix.path = 0;
  for (let step = 0; step < 4; step++) {
    if (lix.solid(2 + 2 * step, 3 + Math.max(step, lix.sunk))) lix.path |= 1 << step;
  }
}

/** MIN4. As in Lix, the holding on that follows also moves a lix that steel has just made a walker. */
function swing(lix: Lix): void {
  lix.emitRemoval(MINE);
  if (lix.hitsSteel(MINE)) {
    lix.report({ type: "hitSteel" });
    lix.turn();
    becomeWalker(lix);
  }
  lix.sunk = 0;
}

/** One step ahead and down. Without support there, it falls (MIN5). */
function move(lix: Lix): void {
  const { frame } = lix;
  const hasPath = ((lix.path >> PATH_FLAG_OF_FRAME[frame - FIRST_MOVING_FRAME]) & 1) !== 0;
  let drop = 0;
  if (frame !== 9) {
    lix.ahead(2);
    if (lix.sunk === 0) drop = 1;
    else lix.sunk--;
    lix.down(drop);
  }
  if (hasPath) drop += settle(lix, 3);
  const isSupported = hasPath || lix.grounded || ((frame === 7 || frame === 10) && lix.solid(0, 3));
  if (lix.sunk > 3 || !isSupported) becomeFaller(lix, drop);
}

/** Between steps it sinks with the ground, and falls if that is too far (MIN2). */
function holdOn(lix: Lix, within: number): void {
  const drop = settle(lix, within);
  if (!lix.grounded || lix.sunk > within) becomeFaller(lix, drop);
}

/** MIN1. Returns the pixels that it went down. */
function settle(lix: Lix, within: number): number {
  const gap = lix.gap(within);
  lix.sunk += gap;
  if (lix.air(0, 2 + gap)) return 0;
  lix.down(gap);
  return gap;
}
