import { AIR } from "../level.js";
import { firstRow, topRows } from "./bitmap.js";
import { CHUNK_SIZE } from "./grid.js";
import type { Terrain } from "./terrain.js";

/**
 * The rectangles that turn one terrain into a later one, as five numbers each: x, y, width, height, and what fills
 * it: 0 for air, or else the team that built it plus 1. They do not overlap.
 */
export function patchesBetween(before: Terrain, after: Terrain): number[] {
  const patches: number[] = [];
  for (const index of after.differingChunks(before)) {
    const { x, y } = after.solid.grid.chunkArea(index);
    for (const [fill, columns] of changesByFill(before, after, index)) {
      for (let column = 0; column < CHUNK_SIZE; column++) {
        while (columns[column] !== 0) {
          const top = firstRow(columns[column]);
          const beyond = ~(columns[column] >>> top);
          const height = beyond === 0 ? CHUNK_SIZE : firstRow(beyond);
          const width = takeRun(columns, column, topRows(height) << top);
          patches.push(x + column, y + top, width, height, fill);
        }
      }
    }
  }
  return patches;
}

/** For each fill, the rows of each column of a chunk that have changed to it. */
function changesByFill(before: Terrain, after: Terrain, index: number): Map<number, number[]> {
  const { x, y } = after.solid.grid.chunkArea(index);
  const changes = new Map<number, number[]>();
  const note = (fill: number, column: number, rows: number): void => {
    const columns = changes.get(fill) ?? new Array<number>(CHUNK_SIZE).fill(0);
    columns[column] |= rows;
    changes.set(fill, columns);
  };
  for (let column = 0; column < CHUNK_SIZE; column++) {
    const changed = after.differingRows(before, index, column);
    const solid = after.solid.chunks[index][column];
    if (changed & ~solid) note(AIR, column, changed & ~solid);
    for (let built = changed & solid; built !== 0; built &= built - 1) {
      note(after.builderAt(x + column, y + firstRow(built)) + 1, column, built & -built);
    }
  }
  return changes;
}

/** Clears these rows in as many columns in a row as have them all, and returns that number. */
function takeRun(columns: number[], first: number, rows: number): number {
  let column = first;
  while (column < CHUNK_SIZE && (columns[column] & rows) === rows) columns[column++] &= ~rows;
  return column - first;
}
