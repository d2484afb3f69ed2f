import { COLORS } from "../../race/colors.js";
import { keptCount } from "../../race/seating.js";
import type { Gadgets, Rectangle } from "../level.js";
import { CHUNK_SIZE, type Grid } from "./grid.js";

export const FIRE_MARK = 1;
export const WATER_MARK = 2;
export const TRAP_MARK = 4;
/** Catapults and steam share one, since either will do for both (LG6). */
export const FLINGER_MARK = 8;

/** A dropped goal leaves no marks (SE5). With a mark for each number of colors, one set serves every match. */
export function goalMark(colorCount: number): number {
  return FLINGER_MARK << colorCount;
}

/** Some columns or rows within one chunk. */
interface Piece {
  readonly start: number;
  readonly length: number;
}

const PAGE_PIXELS = CHUNK_SIZE * CHUNK_SIZE;

/** The marks that the gadgets' trigger areas leave on each pixel (LG1). They never change. */
export class Marks {
  declare private readonly grid: Grid;
  /** For each chunk, its page counted from 1, or 0 if it has no mark. */
  declare readonly pageOfChunk: Uint16Array;
  /** Each page has a chunk's pixels, row by row. */
  declare readonly pages: Uint16Array;

  constructor(grid: Grid, pageOfChunk: Uint16Array, pages: Uint16Array) {
    this.grid = grid;
    this.pageOfChunk = pageOfChunk;
    this.pages = pages;
  }

  /** For a foot, which is off the map only where the map does not wrap. */
  at(x: number, y: number): number {
    if (!this.grid.holds(x, y)) return this.offTheMap(x, y);
    const page = this.pageOfChunk[this.grid.chunkAt(x, y)];
    return page === 0 ? 0 : this.pages[(page - 1) * PAGE_PIXELS + pixelInPage(x, y)];
  }

  /** True only if the rectangle between two pixels is small, lies on the map and has no mark near it. */
  noneBetween(fromX: number, fromY: number, toX: number, toY: number): boolean {
    const { grid, pageOfChunk } = this;
    if (Math.abs(toX - fromX) > CHUNK_SIZE || Math.abs(toY - fromY) > CHUNK_SIZE) return false;
    if (!grid.holds(fromX, fromY) || !grid.holds(toX, toY)) return false;
    const above = pageOfChunk[grid.chunkAt(fromX, fromY)] | pageOfChunk[grid.chunkAt(toX, fromY)];
    return (above | pageOfChunk[grid.chunkAt(fromX, toY)] | pageOfChunk[grid.chunkAt(toX, toY)]) === 0;
  }

  private offTheMap(x: number, y: number): number {
    return y < 0 || y >= this.grid.height ? 0 : this.at(this.grid.columnRead(x), y);
  }
}

function pixelInPage(x: number, y: number): number {
  return (y & 31) * CHUNK_SIZE + (x & 31);
}

export function paintMarks(grid: Grid, gadgets: Gadgets): Marks {
  const pageOfChunk = new Uint16Array(grid.chunkCount);
  const pages: Uint16Array[] = [];
  for (const [area, mark] of markedAreas(gadgets)) {
    const columns = covered(area.x, area.width, grid.width, grid.torusX);
    for (const rows of covered(area.y, area.height, grid.height, grid.torusY)) {
      for (const piece of columns) {
        const chunk = grid.chunkAt(piece.start, rows.start);
        pageOfChunk[chunk] ||= pages.push(new Uint16Array(PAGE_PIXELS));
        markPage(pages[pageOfChunk[chunk] - 1], piece, rows, mark);
      }
    }
  }
  const joined = new Uint16Array(pages.length * PAGE_PIXELS);
  for (const [index, page] of pages.entries()) joined.set(page, index * PAGE_PIXELS);
  return new Marks(grid, pageOfChunk, joined);
}

function markPage(page: Uint16Array, columns: Piece, rows: Piece, mark: number): void {
  for (let row = 0; row < rows.length; row++) {
    const first = pixelInPage(columns.start, rows.start + row);
    for (let pixel = first; pixel < first + columns.length; pixel++) page[pixel] |= mark;
  }
}

function markedAreas({ goals, fire, water, traps, steam, catapults }: Gadgets): (readonly [Rectangle, number])[] {
  const goalsKept = COLORS.map((_, index) => keptCount(goals.length, index + 1));
  const marksOfGoal = (goal: number): number =>
    goalsKept.reduce((marks, kept, index) => (goal < kept ? marks | goalMark(index + 1) : marks), 0);
  return [
    ...goals.map(({ trigger }, goal) => [trigger, marksOfGoal(goal)] as const),
    ...fire.map(({ trigger }) => [trigger, FIRE_MARK] as const),
    ...water.map(({ trigger }) => [trigger, WATER_MARK] as const),
    ...traps.map(({ trigger }) => [trigger, TRAP_MARK] as const),
    ...[...steam, ...catapults].map(({ trigger }) => [trigger, FLINGER_MARK] as const),
  ];
}

/** The columns or rows of the map that a span covers (TM6). */
function covered(start: number, length: number, mapLength: number, wraps: boolean): Piece[] {
  const first = wraps ? (start % mapLength) + mapLength : Math.max(start, 0);
  const count = wraps ? Math.min(length, mapLength) : Math.min(start + length, mapLength) - first;
  const pieces: Piece[] = [];
  for (let offset = 0; offset < count; offset += pieces[pieces.length - 1].length) {
    const from = (first + offset) % mapLength;
    pieces.push({ start: from, length: Math.min(count - offset, mapLength - from, CHUNK_SIZE - (from % CHUNK_SIZE)) });
  }
  return pieces;
}
