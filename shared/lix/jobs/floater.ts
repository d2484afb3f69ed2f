import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { applyGravity } from "./flight.js";

/** FLO1. Its flag says that it was thrown: it comes from a jump or a fling, not from a plain fall. */
export function becomeFloater(lix: Lix): void {
  const { speedX, speedY } = lix;
  const thrown = lix.activity !== Activity.faller;
  lix.become(Activity.floater);
  lix.speedX = thrown ? speedX : 0;
  lix.speedY = speedY;
  lix.jobFlag = thrown;
}

/** Sets its speeds by the frame, and then moves (FLO2). */
export function float(lix: Lix): void {
  lix.advance(17, 9);
  setSpeeds(lix);
  glide(lix);
}

/** The opening umbrella stops the lix, which then sinks at 4 pixels a tick (FLO3). */
function setSpeeds(lix: Lix): void {
  const { frame, jobFlag: thrown } = lix;
  if (thrown && frame >= 1 && frame <= 3) applyGravity(lix);
  else if (frame === 1) lix.speedY = 6;
  else if (frame === 3 || frame === 6) lix.speedY = 2;
  else if (frame === 7) lix.speedY = 4;
  else if (frame === 4) {
    lix.speedX = 0;
    lix.speedY = 0;
  }
}

/** FLO4. The ground is tested only before a move. */
function glide(lix: Lix): void {
  const { speedY } = lix;
  let across = 0;
  let down = 0;
  while (across < lix.speedX || down < speedY) {
    if (lix.grounded) {
      lix.become(Activity.lander);
      return;
    }
    if (lix.speedX > 0 && lix.solid(2, 0)) {
      lix.speedX = 0;
      across = 0;
      if (down >= speedY) return;
    }
    if (goesSideways(across, down, lix.speedX, speedY)) {
      lix.ahead(2);
      across += 2;
    } else {
      lix.down(1);
      down++;
    }
  }
}

function goesSideways(across: number, down: number, speedX: number, speedY: number): boolean {
  if (across >= speedX) return false;
  if (down >= speedY) return true;
  if (across === 0 && down === 0) return speedX >= speedY;
  return speedX * down >= across * speedY;
}
