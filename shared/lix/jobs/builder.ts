import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { BRICK } from "../terrain/shapes.js";
import { BRICKS_PER_SKILL, layBrick, restock } from "./bricks.js";
import { becomeWalker } from "./walker.js";

/** A builder begins in frame 6, with a full sack (BUI1). */
export function becomeBuilder(lix: Lix): void {
  lix.become(Activity.builder, 6);
  lix.bricks = BRICKS_PER_SKILL;
}

/** BRK2 and BUI2. Its flag says that it was enclosed in terrain when it laid its last brick. */
export function build(lix: Lix): void {
  if (lix.has(Flag.turnedByBlocker)) lix.emitAddition(BRICK);
  lix.advance(15, 0);
  switch (lix.frame) {
    case 8:
      lix.jobFlag = lix.allSolid(0, -9, 3);
      lix.up(2);
      layBrick(lix, BRICK);
      break;
    case 12:
      if (isStopped(lix)) turnBack(lix);
      break;
    case 13:
    case 14:
      lix.ahead(2);
      break;
    case 0:
      if (!restock(lix)) lix.become(Activity.shrugger);
      break;
  }
}

/** A wall ahead or a ceiling at its head ends the stairs (BUI3). */
function isStopped(lix: Lix): boolean {
  return (
    (lix.solid(2, 1) && lix.solid(2, -2)) ||
    (lix.solid(4, 1) && lix.solid(4, -2)) ||
    (lix.solid(0, 1) && lix.solid(2, 1) && lix.solid(4, 1)) ||
    lix.solid(4, -16)
  );
}

function turnBack(lix: Lix): void {
  const wasEnclosed = lix.jobFlag;
  lix.turn();
  if (wasEnclosed) lix.down(2);
  becomeWalker(lix);
}
