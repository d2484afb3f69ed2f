import { NONE } from "../grid.js";
import { type PlaceKind, type Spot, spotAt } from "../world.js";
import { LIMITS } from "./limits.js";
import { didYouMean, type Path, type Report } from "./report.js";
import type { TileName, WorldFile } from "./schema.js";

/** A place as it is drawn in the file. */
export interface Drawing {
  readonly name: string;
  readonly kind: PlaceKind;
  readonly width: number;
  readonly height: number;
  readonly symbols: readonly string[];
  readonly terrain: readonly number[];
  readonly rowLines: readonly number[];
  /** False if its grid has a fault. Its terrain is then left unchecked, so that one slip gives one message. */
  readonly isSound: boolean;
}

/** Reads the grids, and finds the tiles that the rest of the file names (L6). */
export class Atlas {
  readonly drawings: readonly Drawing[];

  constructor(
    private readonly file: WorldFile,
    private readonly report: Report,
  ) {
    const shared = this.readLegend(file.legend, ["legend"]);
    this.drawings = Object.keys(file.places).map((name) => {
      const own = this.readLegend(file.places[name].legend, ["places", name, "legend"]);
      return this.readGrid(name, new Map([...shared, ...own]));
    });
  }

  /** `NONE`, with an error, if there is no such place. */
  findPlace(name: string, path: Path, what: string): number {
    const names = this.drawings.map((drawing) => drawing.name);
    const place = names.indexOf(name);
    if (place === NONE) {
      this.report.error(
        "no-such-place",
        path,
        `${what} names the place "${name}", which does not exist${didYouMean(name, names)}`,
      );
    }
    return place;
  }

  /** `NONE`, with an error, if there is no such tile in a place of one of these kinds. */
  findSpot(tileName: TileName, path: Path, what: string, kinds: readonly PlaceKind[]): Spot {
    const place = this.findPlace(tileName[0], path, what);
    if (place === NONE) return NONE;
    const { name, kind, width, height, symbols, isSound } = this.drawings[place];
    const fail = (code: string, message: string): Spot => {
      this.report.error(code, path, `${what} at ${name} ${tileName.slice(1).join(",")} ${message}`);
      return NONE;
    };
    if (!kinds.includes(kind))
      return fail("wrong-kind-of-place", `must lie in a ${kinds.join(" or ")}, and this is a ${kind} place`);
    if (tileName.length === 3) {
      const [, x, y] = tileName;
      if (x >= 0 && x < width && y >= 0 && y < height) return spotAt(place, y * width + x);
      return width === 0
        ? NONE
        : fail("no-such-tile", `lies outside the place, whose last tile is ${width - 1},${height - 1}`);
    }
    const tiles = symbols.flatMap((symbol, tile) => (symbol === String(tileName[1]) ? [tile] : []));
    if (tiles.length === 1) return spotAt(place, tiles[0]);
    return isSound
      ? fail("no-such-tile", `needs a symbol that stands once in the grid, not ${tiles.length} times`)
      : NONE;
  }

  private readLegend(legend: Readonly<Record<string, string>> | undefined, path: Path): Map<string, number> {
    const terrains = Object.keys(this.file.terrains);
    const entries = Object.entries(legend ?? {});
    for (const [symbol, name] of entries.filter(([, name]) => !terrains.includes(name))) {
      this.report.error(
        "no-such-terrain",
        [...path, symbol],
        `no terrain is named "${name}"${didYouMean(name, terrains)}`,
      );
    }
    return new Map(entries.map(([symbol, name]) => [symbol, terrains.indexOf(name)]));
  }

  private readGrid(name: string, legend: ReadonlyMap<string, number>): Drawing {
    const { kind, grid } = this.file.places[name];
    const gridLine = this.report.lineOf(["places", name, "grid"]) ?? 1;
    // The rows of a block begin below its key. A grid without a line break stands beside it.
    const firstLine = gridLine + (grid.includes("\n") ? 1 : 0);
    const rows = grid
      .split("\n")
      .map((text, index) => ({ symbols: [...text.trimEnd()], line: firstLine + index }))
      .filter(({ symbols }) => symbols.length > 0);
    const [width, height] = [rows[0]?.symbols.length ?? 0, rows.length];
    const sideMax = kind === "dungeon" || kind === "combat" ? LIMITS.roomSideTiles : LIMITS.placeSideTiles;
    if (height === 0 || width > sideMax || height > sideMax) {
      const message = `${name} is ${width} by ${height} tiles, and a ${kind} place has 1 to ${sideMax} on each side`;
      this.report.error("bad-grid", gridLine, message);
      return { name, kind, width: 0, height: 0, symbols: [], terrain: [], rowLines: [], isSound: false };
    }
    const problemCount = this.report.problems.length;
    const unknown = new Set<string>();
    for (const [y, { symbols, line }] of rows.entries()) {
      if (symbols.length !== width) {
        this.report.error(
          "bad-grid",
          line,
          `row ${y} of ${name} has ${symbols.length} tiles, and its first row has ${width}`,
        );
      }
      for (const [x, symbol] of symbols.slice(0, width).entries()) {
        if (legend.has(symbol) || unknown.has(symbol)) continue;
        unknown.add(symbol);
        const cause = /\s/.test(symbol)
          ? 'a space is no tile; line the rows up below "grid: |"'
          : `"${symbol}" is in no legend`;
        this.report.error("unknown-symbol", line, `at ${name} ${x},${y}, ${cause}`);
      }
    }
    const symbols = rows.flatMap((row) => Array.from({ length: width }, (_, x) => row.symbols[x] ?? ""));
    const terrain = symbols.map((symbol) => legend.get(symbol) ?? NONE);
    const isSound = this.report.problems.length === problemCount && !terrain.includes(NONE);
    return { name, kind, width, height, symbols, terrain, rowLines: rows.map(({ line }) => line), isSound };
  }
}
