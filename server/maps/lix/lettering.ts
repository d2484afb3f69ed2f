import { blankPicture, type Picture } from "../../../shared/lix/files/raster.js";
import type { Rectangle } from "../../../shared/lix/level.js";

const GLYPH_WIDTH = 5;
const GLYPH_HEIGHT = 7;
const PADDING = 1;

/** Only what labels of hatches and exits need. Each glyph is seven rows of five pixels. */
const GLYPHS: Readonly<Record<string, string>> = {
  0: ".###. #...# #...# #...# #...# #...# .###.",
  1: "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.",
  2: ".###. #...# ....# ...#. ..#.. .#... #####",
  3: "####. ....# ....# .###. ....# ....# ####.",
  4: "...#. ..##. .#.#. #..#. ##### ...#. ...#.",
  5: "##### #.... ####. ....# ....# #...# .###.",
  6: ".###. #.... #.... ####. #...# #...# .###.",
  7: "##### ....# ...#. ..#.. ..#.. ..#.. ..#..",
  8: ".###. #...# #...# .###. #...# #...# .###.",
  9: ".###. #...# #...# .#### ....# ....# .###.",
  A: ".###. #...# #...# ##### #...# #...# #...#",
  B: "####. #...# #...# ####. #...# #...# ####.",
  C: ".#### #.... #.... #.... #.... #.... .####",
  D: "####. #...# #...# #...# #...# #...# ####.",
  E: "##### #.... #.... ####. #.... #.... #####",
  F: "##### #.... #.... ####. #.... #.... #....",
  G: ".#### #.... #.... #..## #...# #...# .###.",
  H: "#...# #...# #...# ##### #...# #...# #...#",
  I: ".###. ..#.. ..#.. ..#.. ..#.. ..#.. .###.",
  e: "..... ..... .###. #...# ##### #.... .###.",
  f: "..### .#... ####. .#... .#... .#... .#...",
  h: "#.... #.... ####. #...# #...# #...# #...#",
  o: "..... ..... .###. #...# #...# #...# .###.",
};

export function fill(picture: Picture, { x, y, width, height }: Rectangle, color: number): void {
  const [left, right] = [Math.max(x, 0), Math.min(x + width, picture.width)];
  if (left >= right) return;
  for (let row = Math.max(y, 0); row < Math.min(y + height, picture.height); row++) {
    picture.pixels.fill(color, row * picture.width + left, row * picture.width + right);
  }
}

/** Text on a plate, with each dot `scale` pixels wide. */
export function drawPlate(text: string, ink: number, paper: number, scale: number): Picture {
  const advance = GLYPH_WIDTH + PADDING;
  const plate = blankPicture((PADDING + text.length * advance) * scale, (GLYPH_HEIGHT + 2 * PADDING) * scale);
  plate.pixels.fill(paper);
  for (const [place, character] of [...text].entries()) {
    for (const [row, dots] of GLYPHS[character].split(" ").entries()) {
      for (const [column, dot] of [...dots].entries()) {
        const [x, y] = [(PADDING + place * advance + column) * scale, (PADDING + row) * scale];
        if (dot === "#") fill(plate, { x, y, width: scale, height: scale }, ink);
      }
    }
  }
  return plate;
}
