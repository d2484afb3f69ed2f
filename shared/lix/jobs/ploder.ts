import { Activity } from "../activities.js";
import { addFling } from "../fling.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { affectOthers } from "../passes.js";
import { EXPLOSION, IMPLOSION } from "../terrain/shapes.js";

/** With several colors, a fuse goes off in the tick after it has reached this. With one, it goes off at once. */
export const FUSE_TICKS = 75;

const BLAST_RADIUS_PIXELS = 58;
const BLAST_BELOW_FOOT_PIXELS = 4;

/** The lix goes on with what it does while the fuse burns (LA6). */
export function lightFuse(lix: Lix, ploder: "imploder" | "exploder"): void {
  lix.fuse = 1;
  if (ploder === "exploder") lix.switchOn(Flag.explodes);
}

/** LP1. The fuse of a lix that is leaving burns out faster, and never goes off. */
export function burnFuse(lix: Lix): void {
  if (!lix.healthy) {
    lix.fuse += lix.frame + 2;
    if (lix.fuse > FUSE_TICKS) lix.fuse = 0;
  } else if (lix.world.teamCount === 1 || lix.fuse === FUSE_TICKS) {
    const ploder = lix.has(Flag.explodes) ? "exploder" : "imploder";
    lix.die(ploder, Activity[ploder]);
  } else {
    lix.fuse++;
  }
}

/** Leaves an egg-shaped hole (EXP1). */
export function implode(lix: Lix): void {
  lix.world.queue.remove(IMPLOSION, lix.x, lix.y);
  lix.become(Activity.nothing);
}

/** Leaves a round hole, and flings the lix nearby (EXP1). */
export function explode(lix: Lix): void {
  lix.world.queue.remove(EXPLOSION, lix.x, lix.y);
  affectOthers(lix, BLAST_RADIUS_PIXELS + BLAST_BELOW_FOOT_PIXELS, blast);
  lix.become(Activity.nothing);
}

/** EXP2 and EXP3. No fling is so near a rounding step that square roots could differ between machines. */
function blast({ x, y, team, grid }: Lix, other: Lix): boolean {
  const u = grid.distanceX(x, other.x);
  const v = grid.distanceY(y + BLAST_BELOW_FOOT_PIXELS, other.y);
  if (u * u + v * v > BLAST_RADIUS_PIXELS ** 2 || !other.healthy) return false;
  const distance = Math.sqrt(u * u + v * v);
  const falloff = distance * (distance + 20);
  const sideways = distance === 0 ? 0 : (350 * u) / falloff;
  const downward = distance === 0 ? 0 : (330 * v) / falloff;
  addFling(other, Math.floor(sideways + 0.5), Math.floor(downward + lift(downward) + 0.5), other.team === team);
  return true;
}

function lift(downward: number): number {
  if (downward > -10) return -5;
  return downward > -20 ? (-20 - downward) / 2 : 0;
}
