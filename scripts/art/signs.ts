import { speckle } from "./noise.js";
import { BRASS, CREAM, INK, WOOD } from "./palette.js";
import { Picture } from "./picture.js";
import { scenery, type Tiles } from "./tile.js";

/** Five rows of five pixels. */
const LETTERS: Record<string, string> = {
  A: ".###. #...# ##### #...# #...#",
  B: "####. #...# ####. #...# ####.",
  C: ".#### #.... #.... #.... .####",
  D: "####. #...# #...# #...# ####.",
  E: "##### #.... ####. #.... #####",
  F: "##### #.... ####. #.... #....",
  G: ".#### #.... #..## #...# .###.",
  I: ".###. ..#.. ..#.. ..#.. .###.",
  K: "#...# #..#. ###.. #..#. #...#",
  L: "#.... #.... #.... #.... #####",
  M: "#...# ##.## #.#.# #...# #...#",
  N: "#...# ##..# #.#.# #..## #...#",
  P: "####. #...# ####. #.... #....",
  R: "####. #...# ####. #..#. #...#",
  S: ".#### #.... .###. ....# ####.",
  T: "##### ..#.. ..#.. ..#.. ..#..",
  U: "#...# #...# #...# #...# .###.",
  X: "#...# .#.#. ..#.. .#.#. #...#",
};

export const SIGN_WIDTH = 96;
export const SIGN_HEIGHT = 56;

function write(picture: Picture, text: string, top: number, color: number): void {
  const left = (SIGN_WIDTH - text.length * 6) / 2;
  for (const [place, letter] of [...text].entries()) {
    if (letter === " ") continue;
    const rows = LETTERS[letter].split(" ");
    const start = left + place * 6;
    picture.box(start, top, 5, 5, (x, y) => (rows[y - top][x - start] === "#" ? color : undefined));
  }
}

function sign(headline: string, detail: string): Picture {
  const picture = new Picture(SIGN_WIDTH, SIGN_HEIGHT).slab(16, 24, 5, 33, WOOD).slab(75, 24, 5, 33, WOOD);
  picture.slab(1, 1, SIGN_WIDTH - 2, 27, WOOD, () => 0.7);
  picture.box(4, 4, SIGN_WIDTH - 8, 21, (x, y) => (speckle(71, x >> 3, y) > 0.8 ? 0x4a2a12 : WOOD[0]));
  write(picture, headline, 7, BRASS[3]);
  write(picture, detail, 16, CREAM[3]);
  return picture.outline(INK);
}

/** The boards that teach the first map. */
export function signTiles(): Tiles {
  return {
    "digger.W": scenery(sign("PICK DIGGER", "CLICK A LIX")),
    "climber.W": scenery(sign("PICK CLIMBER", "CLICK A LIX")),
    "runner.W": scenery(sign("A RUNNER", "IS FASTER")),
  };
}
