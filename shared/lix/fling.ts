import { Activity } from "./activities.js";
import { becomeTumbler, chooseTumblerFrame } from "./jobs/tumbler.js";
import type { Lix } from "./lix.js";
import { Flag } from "./lix-record.js";

/** Flings add up, but of those from a lix's own color only the first counts (LX1). */
export function addFling(lix: Lix, x: number, y: number, isOwn: boolean): void {
  if (isOwn && lix.has(Flag.flungByOwn)) return;
  lix.switchOn(isOwn ? Flag.flung | Flag.flungByOwn : Flag.flung);
  lix.flingX = signedByte(lix.flingX + x);
  lix.flingY = signedByte(lix.flingY + y);
}

/** A healthy lix with a pending fling faces its way and tumbles off at its speed (LX2). */
export function applyFling(lix: Lix): void {
  if (!lix.has(Flag.flung) || !lix.healthy) return;
  const { flingX, flingY } = lix;
  lix.switchOff(Flag.flung | Flag.flungByOwn);
  lix.flingX = 0;
  lix.flingY = 0;
  if (flingX !== 0) lix.dir = Math.sign(flingX);
  becomeTumbler(lix);
  if (lix.activity !== Activity.tumbler) return;
  lix.speedX = Math.abs(flingX);
  lix.speedY = flingY;
  lix.fallen = fallToReach(flingY);
  chooseTumblerFrame(lix);
}

/** A lix flung downward counts as having fallen as far as it takes to get that fast (LX3). */
function fallToReach(speedY: number): number {
  let fallen = 0;
  const first = speedY <= 13 ? speedY & 1 : 0;
  for (let speed = first; speed < Math.min(speedY, 32); speed += speed <= 12 ? 2 : 1) fallen += speed;
  return fallen;
}

function signedByte(value: number): number {
  return (value << 24) >> 24;
}
