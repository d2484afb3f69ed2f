import { tileLine } from "../../shared/lix/files/level-writer.js";
import { wrap } from "../art/noise.js";
import { CELL } from "../art/theme.js";
import type { Cell, Plan } from "./plan.js";

/** A plan's drawing, for looking up cells. Past an edge that does not wrap, the last cell goes on. */
export class Grid {
  readonly columns: number;
  readonly rows: number;

  constructor(private readonly plan: Plan) {
    this.columns = plan.rows[0].length;
    this.rows = plan.rows.length;
    const ragged = plan.rows.findIndex((row) => row.length !== this.columns);
    if (ragged >= 0) throw new Error(`${plan.name}: row ${ragged} is not ${this.columns} cells long`);
  }

  at(column: number, row: number): string {
    const fit = (index: number, size: number, wraps?: boolean): number =>
      wraps ? wrap(index, size) : Math.max(0, Math.min(size - 1, index));
    return this.plan.rows[fit(row, this.rows, this.plan.torusY)][fit(column, this.columns, this.plan.torusX)];
  }

  /** Whether the cell holds one of these characters. */
  is(column: number, row: number, characters: string): boolean {
    return characters.includes(this.at(column, row));
  }

  /** The cells that hold one of these characters, in reading order. */
  find(characters: string): Cell[] {
    return this.where((character) => characters.includes(character));
  }

  where(fits: (character: string) => boolean): Cell[] {
    return this.plan.rows.flatMap((line, row) =>
      [...line].flatMap((character, column): Cell[] => (fits(character) ? [[column, row]] : [])),
    );
  }
}

/** Covers cells with rectangles, trying the sizes in their order at each free cell. */
export function cover(cells: readonly Cell[], sizes: readonly Cell[]): { cell: Cell; size: Cell }[] {
  const free = new Set(cells.map(String));
  return cells.flatMap((cell) => {
    const under = ([width, height]: Cell): string[] =>
      Array.from({ length: width * height }, (_, i) =>
        String([cell[0] + (i % width), cell[1] + Math.floor(i / width)]),
      );
    const size = sizes.find((candidate) => under(candidate).every((key) => free.has(key)));
    if (!size) return [];
    for (const key of under(size)) free.delete(key);
    return [{ cell, size }];
  });
}

/** A level's line for one of our tiles, with its corner at an offset from the cell's. */
export function place(tile: string, [column, row]: Cell, modifiers = "", [right, down] = [0, 0]): string {
  return tileLine(`lixrace/${tile}`, column * CELL + right, row * CELL + down, modifiers);
}
