import { Activity } from "../activities.js";
import { addFling } from "../fling.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { affectOthers } from "../passes.js";
import { becomeFaller } from "./faller.js";
import { becomeWalker } from "./walker.js";

const REACH_PIXELS = 27;

/** Such a batter acts in the first pass, with the other flingers (TK2). */
export function isAboutToStrike(lix: Lix): boolean {
  return lix.activity === Activity.batter && lix.frame === 2;
}

/** Strikes once, and walks on (BAT1). */
export function bat(lix: Lix): void {
  if (!lix.grounded) {
    becomeFaller(lix);
  } else if (lix.frame === 9) {
    becomeWalker(lix);
  } else {
    if (isAboutToStrike(lix)) lix.report({ type: "batted", hits: affectOthers(lix, REACH_PIXELS, hit) });
    lix.frame++;
  }
}

/** Flings a healthy lix within reach. Batters of one color do not fling one another in turn (BAT2 and BAT3). */
function hit(lix: Lix, other: Lix): boolean {
  if (!other.healthy || !reaches(lix, other)) return false;
  const isOwn = other.team === lix.team;
  if (isOwn && lix.has(Flag.flung) && isAboutToStrike(other)) return false;
  addFling(other, 10 * lix.dir, -12, isOwn);
  return true;
}

/** It reaches further for a blocker, whose field keeps it at a distance. */
function reaches({ x, y, dir, grid }: Lix, other: Lix): boolean {
  const isBlocker = other.activity === Activity.blocker;
  const behind = isBlocker ? 12 : 6;
  const ahead = isBlocker ? 26 : 18;
  const left = x - (dir > 0 ? behind : ahead);
  return grid.spansX(left, behind + ahead + 2, other.x) && grid.spansY(y - 16, 25, other.y);
}
