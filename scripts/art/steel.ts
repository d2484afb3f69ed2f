import { speckle } from "./noise.js";
import { STEEL } from "./palette.js";
import { Picture } from "./picture.js";
import { CELL } from "./theme.js";
import type { Tiles } from "./tile.js";

/** In cells, largest first. */
export const PLATE_SIZES = [
  [2, 2],
  [2, 1],
  [1, 2],
  [1, 1],
] as const;

function plate(width: number, height: number): Picture {
  const picture = new Picture(width, height).slab(0, 0, width, height, STEEL, (x, y) => {
    const diagonal = (x + y) / (width + height);
    const glint = Math.abs(diagonal - 0.38) < 0.05 || Math.abs(diagonal - 0.5) < 0.015 ? 0.2 : 0;
    return 0.68 - diagonal * 0.36 + glint + speckle(51, x >> 3, y) * 0.06;
  });
  for (const x of [3, width - 6]) {
    for (const y of [3, height - 6]) picture.box(x + 1, y + 1, 2, 2, STEEL[0]).box(x, y, 2, 2, STEEL[5]);
  }
  return picture;
}

/** Riveted plates. They look the same in every theme, and nothing else is gray and shiny. */
export function steelTiles(): Tiles {
  return Object.fromEntries(
    PLATE_SIZES.map(([columns, rows]) => [`${columns}x${rows}.S`, { picture: plate(columns * CELL, rows * CELL) }]),
  );
}
