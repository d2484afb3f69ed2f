import { Activity } from "../activities.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { becomeAscender } from "./ascender.js";
import { becomeClimber } from "./climber.js";
import { wouldSplat } from "./faller.js";
import { becomeFloater } from "./floater.js";
import { chooseJumperFrame } from "./jumper.js";
import { becomeTumbler, chooseTumblerFrame, tumblesHeadFirst } from "./tumbler.js";

/** The collision tests read the cells of one column from this row down, as bits. */
const TOP = -15;

/** The bits of the rows from `top` to `bottom`. */
function rows(top: number, bottom = top): number {
  return ((2 << (bottom - top)) - 1) << (top - TOP);
}

const BODY = rows(-14, 2);
const BURIED = rows(-1, 1);
const FOOT = rows(1);
const GROUND = rows(2);
const LEDGE = rows(-14, -1);
const LOW = rows(-8, -1);
const OBSTACLE = rows(-10, -1);
const OVERHEAD = rows(-12);
const SHINS = rows(-2, 0);

/** A fall through a torus may never end, and `fallen` has only 16 bits. */
const FALLEN_PIXELS_MAX = 10_000;

/**
 * What is noted before each step of a path, in case the step is taken back (FLY3). With plain `x` and `y`, V8 would
 * give it the shape of every other point, and one float among those would turn all positions of lix into floats.
 */
const noted = { footX: 0, footY: 0, fallen: 0, encounters: 0 };

/** A jumper's or tumbler's tick (FLY1). */
export function fly(lix: Lix): void {
  const { activity } = lix;
  lix.speedX += lix.speedX & 1;
  if (lix.fallen > FALLEN_PIXELS_MAX) lix.fallen = FALLEN_PIXELS_MAX;
  if (!crossesOpenAir(lix)) followPath(lix);
  if (lix.activity !== activity) return;
  applyGravity(lix);
  if (activity === Activity.jumper) chooseJumperFrame(lix);
  else chooseTumblerFrame(lix);
  if (lix.speedY < 15) return;
  if (lix.has(Flag.canFloat)) becomeFloater(lix);
  else if (activity === Activity.jumper) becomeTumbler(lix);
}

/** Gravity adds 2 to the speed, then 1, up to 32 (FLY2). */
export function applyGravity(lix: Lix): void {
  if (lix.speedY <= 12) lix.speedY += 2;
  else if (lix.speedY < 32) lix.speedY++;
}

/** A shortcut: with no terrain anywhere near the path, only its end matters. */
function crossesOpenAir(lix: Lix): boolean {
  const { speedX, speedY } = lix;
  const top = Math.min(speedY, 0) - 14;
  const bottom = Math.max(speedY, 0) + 2;
  for (let dx = speedX; dx >= 0; dx -= 2) {
    for (let dy = top; dy <= bottom; dy += 32) {
      if (lix.anySolid(dx, dy, Math.min(dy + 31, bottom))) return false;
    }
  }
  if (lix.pinned || !lix.skipTo(speedX, speedY)) return false;
  lix.fallen = speedY < 0 ? 0 : lix.fallen + speedY;
  return true;
}

/** FLY3. The slower axis moves whenever its share of the steps so far has added up to one more move. */
function followPath(lix: Lix): void {
  const { speedX, speedY } = lix;
  const height = Math.abs(speedY);
  const isSteep = height >= speedX;
  const steps = isSteep ? height : speedX;
  const sharePerStep = isSteep ? speedX >> 1 : height;
  let share = 0;
  for (let step = 1; step <= steps; step++) {
    noted.footX = lix.x;
    noted.footY = lix.y;
    noted.fallen = lix.fallen;
    noted.encounters = lix.encounters;
    share += sharePerStep;
    const slowerAxisMoves = share >= steps;
    if (slowerAxisMoves) share -= steps;
    if (isSteep && slowerAxisMoves) lix.ahead(2);
    if (isSteep || slowerAxisMoves) moveOnePixel(lix, speedY);
    if (!isSteep && step % 2 === 0) lix.ahead(2);
    const cells = lix.cells(0, TOP);
    if ((cells & BODY) !== 0 && collides(lix, cells)) return;
  }
}

function moveOnePixel(lix: Lix, speedY: number): void {
  if (speedY < 0) {
    lix.up(1);
    lix.fallen = 0;
  } else {
    lix.down(1);
    lix.fallen++;
  }
}

/** FLY4. Returns whether the path ends. */
function collides(lix: Lix, cells: number): boolean {
  const isJumper = lix.activity === Activity.jumper;
  const behind = lix.cells(-2, TOP);
  const thick = cells & behind;
  const hasObstacle = (cells & OBSTACLE) !== 0;
  if (meetsFloor(lix, cells)) {
    hitFloor(lix);
  } else if (isJumper && meetsStep(lix, cells, thick)) {
    becomeAscender(lix);
    trimEncounters(lix);
  } else if ((lix.speedY < 2 && thick & LOW) || (lix.speedY < 0 && cells & OVERHEAD && !hasObstacle)) {
    hitCeiling(lix);
  } else if (hasObstacle && isJumper) {
    jumpAgainstWall(lix);
  } else {
    return hasObstacle && tumbleAgainstWall(lix, cells, behind);
  }
  return true;
}

function meetsFloor(lix: Lix, cells: number): boolean {
  if ((cells & BURIED) === BURIED) return false;
  const descends = lix.speedY > 0;
  if (cells & FOOT && (descends || lix.solid(2, 0))) return true;
  return (cells & GROUND) !== 0 && (descends || lix.solid(2, 1));
}

function meetsStep(lix: Lix, cells: number, thick: number): boolean {
  const ledges = cells & ~(cells << 1) & LEDGE;
  if (ledges === 0) return false;
  const lowest = 1 << (31 - Math.clz32(ledges));
  return (lowest & LOW) !== 0 || (lix.has(Flag.canClimb) && (lowest & thick) === 0);
}

/** On the floor a jumper lands and a tumbler is stunned, unless the fall kills (FLY5, JUM3 and TUM3). */
function hitFloor(lix: Lix): void {
  while (lix.solid(0, 1)) lix.up(1);
  if (wouldSplat(lix)) lix.die("splat", Activity.splatter, tumblesHeadFirst(lix) ? 10 : 0);
  else if (lix.activity === Activity.jumper) lix.become(Activity.lander, lix.speedY < 12 ? 1 : 0);
  else lix.become(Activity.stunner);
  trimEncounters(lix);
}

/** FLY7. A jumper with its foot in terrain is stunned. Lix itself crashes there, so that case is this project's rule. */
function hitCeiling(lix: Lix): void {
  if (lix.activity === Activity.jumper) becomeTumbler(lix);
  if (lix.activity === Activity.tumbler) {
    lix.speedY = 4;
    lix.speedX >>= 1;
  }
  if (lix.solid(0, 1)) takeStepBack(lix);
}

/** A climber holds on to the wall, and any other jumper bounces off (JUM4). */
function jumpAgainstWall(lix: Lix): void {
  if (lix.has(Flag.canClimb)) {
    lix.back(2);
    becomeClimber(lix);
  } else {
    lix.turn();
    takeStepBack(lix);
  }
}

/** TUM4. Returns whether the path ends: a tumbler passes through what only its upper body meets. */
function tumbleAgainstWall(lix: Lix, cells: number, behind: number): boolean {
  if ((cells & FOOT) === 0 && (cells & ~behind & SHINS) === 0) return false;
  lix.turn();
  if (lix.x === noted.footX) return false;
  takeStepBack(lix);
  return true;
}

/** The marks that the last step met do not count, except those where the foot ends up (FLY8). */
function trimEncounters(lix: Lix): void {
  lix.encounters = noted.encounters;
  lix.meetMarks();
}

/** FLY9. As in Lix, the foot also meets the marks at the old x and the new y. */
function takeStepBack(lix: Lix): void {
  lix.fallen = noted.fallen;
  lix.x = noted.footX;
  trimEncounters(lix);
  lix.y = noted.footY;
  lix.meetMarks();
  if (lix.solid(0, 1)) lix.become(Activity.stunner);
}
