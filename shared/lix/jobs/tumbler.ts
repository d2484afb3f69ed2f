import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";

/** The frame for each slope of the path, in twelfths. A pair flickers between that frame and the next (TUM2). */
const POSES = [
  { slopeMax: -42, frame: 0, isPair: true },
  { slopeMax: -30, frame: 2, isPair: false },
  { slopeMax: -15, frame: 3, isPair: false },
  { slopeMax: -10, frame: 4, isPair: false },
  { slopeMax: -4, frame: 5, isPair: false },
  { slopeMax: -1, frame: 6, isPair: false },
  { slopeMax: 1, frame: 7, isPair: false },
  { slopeMax: 3, frame: 8, isPair: false },
  { slopeMax: 9, frame: 9, isPair: true },
  { slopeMax: 18, frame: 11, isPair: true },
  { slopeMax: Number.POSITIVE_INFINITY, frame: 13, isPair: true },
];

/** TUM1. It may end in a stunner. */
export function becomeTumbler(lix: Lix): void {
  if (lix.activity === Activity.ascender && lix.solid(0, 1)) freeFromStep(lix);
  if (lix.solid(0, 1)) {
    lix.become(Activity.stunner);
  } else if (lix.activity === Activity.jumper) {
    const { speedX, speedY, fallen } = lix;
    lix.become(Activity.tumbler, 3);
    lix.speedX = speedX;
    lix.speedY = speedY;
    lix.fallen = fallen;
  } else {
    lix.become(Activity.tumbler, 7);
  }
}

/** An ascender's foot is inside the step. It takes the nearest way out, upward or backward. */
function freeFromStep(lix: Lix): void {
  for (let pixels = 1; pixels <= 12; pixels++) {
    const evenPixels = pixels & ~1;
    if (lix.air(0, 1 - pixels)) lix.up(pixels);
    else if (lix.air(-evenPixels, 1)) lix.back(evenPixels);
    else continue;
    return;
  }
}

/** The frame follows the slope of the path, a little at a time (TUM2). */
export function chooseTumblerFrame(lix: Lix): void {
  const slope = Math.trunc((12 * lix.speedY) / Math.max(2, lix.speedX));
  let pose = 0;
  while (slope > POSES[pose].slopeMax) pose++;
  const { frame, isPair } = POSES[pose];
  const target = lix.frame === 0 ? frame : Math.min(frame, lix.frame + (isPair ? 2 : 1));
  lix.frame = isPair && target === lix.frame ? target + 1 : target;
}

/** Such a lix splats and drowns with a shorter animation (END2). */
export function tumblesHeadFirst(lix: Lix): boolean {
  return lix.activity === Activity.tumbler && lix.frame >= 9;
}
