import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { becomeFloater } from "./floater.js";
import { becomeWalker } from "./walker.js";

/** The longest fall that a lix survives without floating. */
export const SAFE_FALL_PIXELS = 126;

const FLOAT_AFTER_PIXELS = 60;

/** A fall begins at 4 pixels a tick (LC4). */
export function becomeFaller(lix: Lix, fallen = 0): void {
  lix.become(Activity.faller);
  lix.speedY = 4;
  lix.fallen = fallen;
}

export function wouldSplat(lix: Lix): boolean {
  return lix.fallen > SAFE_FALL_PIXELS && !lix.has(Flag.canFloat);
}

/** Speeds up to 8 pixels a tick, until it lands or opens its umbrella (FAL1, FAL2 and FAL4). */
export function fall(lix: Lix): void {
  const speed = lix.speedY;
  const gap = lix.gap(speed + 1);
  const drop = Math.min(gap, speed);
  lix.down(drop);
  if (lix.fallen <= SAFE_FALL_PIXELS) lix.fallen += drop;
  if (gap <= speed) {
    touchDown(lix);
    return;
  }
  if (speed < 8) lix.speedY++;
  lix.advance(5, 4);
  if (lix.has(Flag.canFloat) && lix.fallen >= FLOAT_AFTER_PIXELS) becomeFloater(lix);
}

/** A long fall kills, a short one walks on, and any other takes a moment to land (FAL3 and LAN1). */
function touchDown(lix: Lix): void {
  if (wouldSplat(lix)) lix.die("splat", Activity.splatter);
  else if (lix.fallen === 0 || lix.frame < 2) becomeWalker(lix);
  else lix.become(Activity.lander, lix.frame < 3 ? 1 : 0);
}
