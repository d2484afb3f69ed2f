import { speckle } from "../art/noise.js";
import { PLATE_SIZES } from "../art/steel.js";
import { CELL, GROUND_SIZE, VARIANTS } from "../art/theme.js";
import { cover, type Grid, place } from "./grid.js";
import type { Cell } from "./plan.js";

const GROUND = "#/\\";
const SOLID = `${GROUND}S`;
const MIRRORED = "frr";

export const variantAt = (column: number, row: number): number => Math.floor(speckle(1, column, row) * VARIANTS);

/** Sheets of ground, with all that is not ground cut out of them. */
function carve(grid: Grid, theme: string): string[] {
  const span = GROUND_SIZE / CELL;
  const sheetOf = ([column, row]: Cell): Cell => [column - (column % span), row - (row % span)];
  const sheets = new Map(grid.find(GROUND).map((cell) => [String(sheetOf(cell)), sheetOf(cell)]));
  const holes = grid
    .where((character) => !SOLID.includes(character))
    .filter((cell) => sheets.has(String(sheetOf(cell))));
  const squares = [4, 2, 1].map((side): Cell => [side, side]);
  return [
    ...[...sheets.values()].map((cell) => place(`${theme}/ground`, cell)),
    ...cover(holes, squares).map(({ cell, size }) => place(`cutter/square-${size[0]}`, cell, "d")),
  ];
}

/** Two slope cells side by side make one gentle slope. */
function slopes(grid: Grid, theme: string): string[] {
  const lengths = [2, 1].map((length): Cell => [length, 1]);
  return Object.entries({ "/": "", "\\": MIRRORED }).flatMap(([character, turn]) =>
    cover(grid.find(character), lengths).flatMap(({ cell, size: [length] }) => [
      place(`cutter/slope-${length}`, cell, `${turn}d`),
      place(`${theme}/slope-${length}`, cell, turn),
    ]),
  );
}

/** The trim of one cell of ground, on each side that is open. A bottom corner is rounded. */
function trim(grid: Grid, theme: string, cell: Cell): string[] {
  const [column, row] = cell;
  const isOpen = (right: number, down: number): boolean => !grid.is(column + right, row + down, SOLID);
  const edge = (name: string, turn = ""): string => place(`${theme}/${name}-${variantAt(column, row)}`, cell, turn);
  const openSides = [...(isOpen(-1, 0) ? [""] : []), ...(isOpen(1, 0) ? [MIRRORED] : [])];
  const top = isOpen(0, -1) && !grid.is(column, row - 1, "~^") ? [edge("top")] : [];
  if (isOpen(0, 1) && openSides.length === 1) {
    const [turn] = openSides;
    return [place(`${theme}/corner`, cell, turn), ...top, place("cutter/corner", cell, `${turn}d`)];
  }
  return [...openSides.map((turn) => edge("side", turn)), ...(isOpen(0, 1) ? [edge("underside")] : []), ...top];
}

/** A level's terrain lines. Steel comes last, since earth that is drawn over steel is earth (TL25). */
export function landLines(grid: Grid, theme: string): string[] {
  return [
    ...carve(grid, theme),
    ...grid.find("#").flatMap((cell) => trim(grid, theme, cell)),
    ...slopes(grid, theme),
    ...grid.find("B").map((cell) => place(`${theme}/block`, cell)),
    ...grid.find("=").map((cell) => place(`${theme}/beam`, cell)),
    ...cover(grid.find("S"), PLATE_SIZES).map(({ cell, size }) => place(`steel/${size.join("x")}.S`, cell)),
  ];
}
