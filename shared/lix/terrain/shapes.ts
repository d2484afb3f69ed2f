import { CHUNK_SIZE } from "./grid.js";

/** Some rows of one column, placed from the foot. */
interface Strip {
  readonly dx: number;
  readonly dy: number;
  readonly rows: number;
  /** Those of them that count in the steel test (TS1). */
  readonly testedRows: number;
}

export type Shape = readonly Strip[];

/** A shape that the facing mirrors. */
export interface FacingShape {
  readonly right: Shape;
  readonly left: Shape;
}

/** A first and a last column or row, counted from the foot. */
type Span = readonly [first: number, last: number];
type PixelTest = (dx: number, dy: number) => boolean;

const everywhere: PixelTest = () => true;

function shape([left, right]: Span, [top, bottom]: Span, covers = everywhere, isTested = everywhere): Shape {
  const strips: Strip[] = [];
  for (let dx = left; dx <= right; dx++) {
    for (let dy = top; dy <= bottom; dy += CHUNK_SIZE) {
      let rows = 0;
      let testedRows = 0;
      for (let row = 0; row < CHUNK_SIZE && dy + row <= bottom; row++) {
        if (covers(dx, dy + row)) rows |= 1 << row;
        if (isTested(dx, dy + row)) testedRows |= 1 << row;
      }
      if (rows !== 0) strips.push({ dx, dy, rows, testedRows: rows & testedRows });
    }
  }
  return strips;
}

/** The foot is two pixels wide, so column d mirrors to 1 - d (TR3). */
function bothWays(right: Shape): FacingShape {
  return { right, left: right.map((strip) => ({ ...strip, dx: 1 - strip.dx })) };
}

/** How far a column or row is from the nearer of 0 and 1. */
function fromMiddle(offset: number): number {
  return offset > 0 ? offset - 1 : -offset;
}

const belowBashRim: PixelTest = (_, dy) => dy > -15;
/** The pixels that the round swing lacks at the front of its outermost rows (TR4). */
const BASH_CORNER = [4, 2, 1];
const insideBashCorners: PixelTest = (dx, dy) => dx < 16 - (BASH_CORNER[Math.min(dy + 16, 1 - dy)] ?? 0);

export const SQUARE_BASH = bothWays(shape([0, 15], [-16, 1], everywhere, belowBashRim));
export const ROUND_BASH = bothWays(shape([0, 15], [-16, 1], insideBashCorners, belowBashRim));

// The miner's swing has no formula (TR5). These are its columns, from the foot forward.
const MINE_TOP = [-18, -19, -19, -20, -20, -20, -20, -20, -19, -19, -18, -18, -17, -17, -16, -15, -14, -12];
const MINE_TESTED_TOP = [0, 0, -18, -18, -18, -18, -18, -18, -17, -17, -17, -17, -16, -16, -15, -15, -14, -12];
const MINE_BOTTOM = [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 5, 4, 4, 3, 2, 1, -1];

export const MINE = bothWays(
  shape(
    [0, 17],
    [-20, 5],
    (dx, dy) => dy >= MINE_TOP[dx] && dy <= MINE_BOTTOM[dx],
    (dx, dy) => dy >= MINE_TESTED_TOP[dx],
  ),
);

// Nor has the imploder's egg (TR6). These are its columns, from the middle outward.
const EGG_TOP = [-26, -26, -26, -25, -25, -25, -24, -24, -23, -22, -21, -20, -18, -16, -14, -11, -6];
const EGG_BOTTOM = [17, 17, 17, 17, 17, 16, 16, 16, 15, 15, 14, 13, 12, 11, 10, 8, 5];

export const IMPLOSION = shape(
  [-16, 17],
  [-26, 17],
  (dx, dy) => dy >= EGG_TOP[fromMiddle(dx)] && dy <= EGG_BOTTOM[fromMiddle(dx)],
);

export const EXPLOSION = shape([-22, 23], [-28, 17], (dx, dy) => fromMiddle(dx) ** 2 + fromMiddle(dy + 6) ** 2 <= 506);

export const BRICK = bothWays(shape([0, 11], [2, 3]));
export const LONG_PLANK = bothWays(shape([0, 7], [0, 1]));
export const SHORT_PLANK = bothWays(shape([4, 9], [2, 3]));

/** A cube as it grows, in frames 2 to 5 (TA3). */
export const CUBE_STAGES = [0, -2, -4, -14].map((top) => shape([-8, 7], [top, 1]));
