import type { Skill } from "../../shared/lix/skills.js";
import type { Leg, Move, Route } from "../../shared/lix/solver/routes.js";
import { CELL, type Theme } from "../art/theme.js";

/** All that a bundled map's level file and routes file are made from. */
export interface Plan {
  readonly name: string;
  readonly title: string;
  readonly theme: Theme;
  readonly players: number;
  readonly lix: number;
  readonly required: number;
  readonly spawnInterval: number;
  readonly overtimeSeconds: number;
  /** -1 is infinite. The imploder is not offered on any bundled map. */
  readonly skills: Partial<Record<Exclude<Skill, "imploder">, number>>;
  readonly torusX?: boolean;
  readonly torusY?: boolean;
  /** One character for each cell; docs/bundled-maps.md has the legend. */
  readonly rows: readonly string[];
  readonly hatchesFacingLeft?: readonly number[];
  /** By tile name, the cell in which each board's middle stands. */
  readonly signs?: Readonly<Record<string, Cell>>;
  readonly routes: readonly Route[];
}

export type Cell = readonly [column: number, row: number];

/** Reads a drawing of a map, in which a backslash is a slope and no escape. */
export function drawing(text: TemplateStringsArray): string[] {
  return text.raw[0].trim().split(/\s+/);
}

/** A leg that covers the cells from one corner to the other. */
export function leg([left, top]: Cell, [right, bottom]: Cell, heading: Leg["heading"], ...moves: Move[]): Leg {
  return { area: [left * CELL, top * CELL, (right + 1 - left) * CELL, (bottom + 1 - top) * CELL], heading, moves };
}

/** Jumping is faster than walking. */
export const HOP: Move = { skill: "jumper", at: "flat", shortcut: true };

/** The x of a column's middle. */
export const column = (index: number): number => index * CELL + CELL / 2;

const MIRROR_IMAGES: Record<string, string> = { "/": "\\", "\\": "/", "0": "1", a: "b" };

/** Completes a left half with its mirror image, in which hatch 0 is hatch 1, and exit a is exit b. */
export function mirrorRows(half: readonly string[]): string[] {
  const mirror = (row: string): string[] => [...row].reverse().map((cell) => MIRROR_IMAGES[cell] ?? cell);
  return half.map((row) => row + mirror(row).join(""));
}

/** The same legs on the other side of a map that is `columns` wide. */
export function mirrorLegs(legs: readonly Leg[], columns: number): Leg[] {
  const mapWidth = columns * CELL;
  return legs.map(({ area: [x, y, width, height], heading, moves }) => ({
    area: [mapWidth - x - width, y, width, height],
    heading: heading && (heading === "left" ? "right" : "left"),
    // A foot is named by the left one of its two pixels.
    moves: moves.map((move) => (typeof move.at === "number" ? { ...move, at: mapWidth - 2 - move.at } : move)),
  }));
}
