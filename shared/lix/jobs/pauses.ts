import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { becomeWalker } from "./walker.js";

// The activities that only play an animation to its end.

/** Walks on after frame 1 (LAN2). */
export function land(lix: Lix): void {
  if (lix.frame === 1) becomeWalker(lix);
  else lix.frame++;
}

/** Walks on after frame 11 (SHR1). */
export function shrug(lix: Lix): void {
  if (lix.frame === 11) becomeWalker(lix);
  else lix.frame++;
}

/** END1. A splatter and a drowner have two animations, one after the other in their frames. */
export function leaveAfter(...lastFrames: readonly number[]): (lix: Lix) => void {
  return (lix) => {
    if (lastFrames.includes(lix.frame)) lix.become(Activity.nothing);
    else lix.frame++;
  };
}
