import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { LONG_PLANK, SHORT_PLANK } from "../terrain/shapes.js";
import { BRICKS_PER_SKILL, layBrick, restock } from "./bricks.js";
import { becomeWalker } from "./walker.js";

/** The frame of a platformer's shrug in which it begins to stand up. */
const STANDING_UP_FRAME = 9;

/** A lix that still kneels in its shrug carries on at the same height (PLA1). */
export function becomePlatformer(lix: Lix): void {
  const kneels = lix.activity === Activity.shrugger2 && lix.frame < STANDING_UP_FRAME;
  lix.become(Activity.platformer, kneels ? 16 : 0);
  lix.bricks = BRICKS_PER_SKILL;
}

export function standUp(lix: Lix): void {
  lix.become(Activity.shrugger2, STANDING_UP_FRAME);
}

/** Lays a long plank and then short ones, until it has none left or the way is closed (BRK2 and PLA4). */
export function platform(lix: Lix): void {
  if (lix.has(Flag.turnedByBlocker)) lix.emitAddition(lix.frame === 2 ? LONG_PLANK : SHORT_PLANK);
  const finishesPlank = lix.frame === 25;
  lix.advance(25, 10);
  switch (lix.frame) {
    case 2:
      layBrick(lix, LONG_PLANK);
      break;
    case 5:
      if (isClosedFrom(lix, 6, -1)) becomeWalker(lix);
      break;
    case 7:
      if (lix.solid(0, -1)) standUp(lix);
      else lix.up(2);
      // As in Lix, also if it has just stood up.
      shuffle(lix);
      break;
    case 10:
      if (finishesPlank) planNextPlank(lix);
      break;
    case 18:
      layBrick(lix, SHORT_PLANK);
      break;
    case 8:
    case 22:
    case 23:
    case 24:
      shuffle(lix);
      break;
  }
}

/** Restocking comes first, so a queued skill is spent even if the lix stands up at once. */
function planNextPlank(lix: Lix): void {
  if (!restock(lix)) lix.become(Activity.shrugger2);
  else if (isClosedFrom(lix, 2, 1)) standUp(lix);
}

/** Moves one cell ahead, or stands up if that is closed (PLA3). */
function shuffle(lix: Lix): void {
  if (isClosed(lix, 2, 1)) standUp(lix);
  else lix.ahead(2);
}

/** Three closed cells in a row. */
function isClosedFrom(lix: Lix, dx: number, dy: number): boolean {
  return isClosed(lix, dx, dy) && isClosed(lix, dx + 2, dy) && isClosed(lix, dx + 4, dy);
}

/** A thin, low bump does not stop a platformer (PLA2). */
function isClosed(lix: Lix, dx: number, dy: number): boolean {
  if (lix.air(dx, dy)) return false;
  if (lix.solid(dx + 2, dy) && lix.solid(dx + 4, dy)) return true;
  return lix.solid(dx - 2, dy - 2) || lix.solid(dx, dy - 2) || lix.solid(dx + 2, dy - 2);
}
