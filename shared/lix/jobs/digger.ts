import type { Lix } from "../lix.js";
import { becomeFaller } from "./faller.js";
import { becomeWalker } from "./walker.js";

const SWING_PIXELS = 4;

/** Swings once in 16 ticks, and falls as soon as its ground is gone (DIG2). */
export function dig(lix: Lix): void {
  lix.advance(19, 4);
  if (lix.frame === 16) swing(lix);
  else if (isOverHole(lix)) becomeFaller(lix);
}

/** DIG3. Its flag says that it has swung before. The first swing, and one that ends on steel, also clear rows above. */
function swing(lix: Lix): void {
  let rows = 0;
  let hitSteel = false;
  let brokeThrough = false;
  while (rows < SWING_PIXELS && !brokeThrough) {
    hitSteel = isOnSteel(lix);
    if (hitSteel) break;
    lix.down(1);
    rows++;
    brokeThrough = isOverHole(lix);
  }
  const height = lix.jobFlag && !hitSteel ? rows : rows + 4;
  if (rows > 0) lix.world.queue.dig(lix.x, lix.y + 2 - height, height);
  lix.jobFlag = true;
  if (hitSteel) {
    lix.report({ type: "hitSteel" });
    becomeWalker(lix);
  } else if (brokeThrough) {
    becomeFaller(lix);
  }
}

/** None of the three cells under it is solid (DIG1). */
function isOverHole(lix: Lix): boolean {
  return lix.air(-2, 2) && lix.air(0, 2) && lix.air(2, 2);
}

function isOnSteel(lix: Lix): boolean {
  for (let dx = -4; dx <= 4; dx += 2) {
    if (lix.steel(dx, 2)) return true;
  }
  return false;
}
