// What `check --solve` adds to the report of a map.
import { type CourseMap, seat } from "../../shared/race/index.js";
import { letters } from "./seating-table.js";
import { describeRun, readRoutes, type SearchResult, searchRunInView } from "./solving.js";
import { count, tableLines } from "./terminal.js";

/** Searches of the same length from equal positions differ by less than this in most cases. */
const UNEVEN_RATIO = 1.25;

/** By starting position. Those with the same hatches and exits share one search. */
export function searchPositions(file: string, map: CourseMap, colors: number, seconds: number): SearchResult[] {
  const routes = readRoutes(file);
  const bySeat = new Map<string, SearchResult>();
  return seat(map.info.hatchCount, map.info.exitCount, colors).positions.map(({ hatches, exits }, position) => {
    const key = `${hatches} ${exits}`;
    const label = `${file}, position ${letters([position])}`;
    const result = bySeat.get(key) ?? searchRunInView(label, map, { colors, position, seconds, routes });
    bySeat.set(key, result);
    return result;
  });
}

export function waysJson(results: readonly SearchResult[]): Record<string, unknown>[] {
  return results.map(({ run }, position) => ({
    position,
    solved: run?.solved ?? false,
    points: run?.points ?? 0,
    tick: run?.tick ?? null,
  }));
}

export function wayLines(map: CourseMap, results: readonly SearchResult[]): string[] {
  const colors = results.length;
  const rows = results.map(({ run }, position) => {
    const found = run && describeRun(map, colors, run);
    return [
      letters([position]),
      run?.solved && found ? found : `none found${found ? `; the best run has ${found}` : ""}`,
    ];
  });
  const ticks = results.flatMap(({ run }) => run?.tick ?? []);
  const [least, most] = [Math.min(...ticks), Math.max(...ticks)];
  const uneven = `  The slowest position takes ${Math.round((100 * most) / least - 100)}% longer than the fastest, so the map may be unfair.`;
  return [
    ...tableLines([["position", `best way found with ${count(colors, "color")}`], ...rows]),
    ...(ticks.length < colors ? ["  A way may exist where none was found. More --seconds may find it."] : []),
    ...(most > least * UNEVEN_RATIO ? [uneven] : []),
  ];
}
