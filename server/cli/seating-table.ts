import { exitPositions, type MapInfo, type Seating, seat, TICKS_PER_SECOND } from "../../shared/race/index.js";
import type { MapCheck } from "../maps/format.js";
import { count, tableLines } from "./terminal.js";

/** A longer run of numbers is shown by its ends. */
const LISTED_NUMBERS_MAX = 4;
const CELL_LENGTH_MAX = 48;
const LANDMARKS_MAX = 16;

/** One row for each number of colors. */
export function overviewLines(info: MapInfo, colorCounts: readonly number[]): string[] {
  return tableLines([
    ["colors", "plays as", "dropped", "who spawns where", "who owns which exit"],
    ...colorCounts.map((colors) => {
      const seating = seat(info.hatchCount, info.exitCount, colors);
      const [hatches, exits] = [ownership(seating, "hatches"), ownership(seating, "exits")];
      return [String(colors), playsAs(info, colors), dropped(info, seating), hatches, exits];
    }),
  ]);
}

/** One row for each starting position. */
export function positionLines(info: MapInfo, colors: number): string[] {
  const seating = seat(info.hatchCount, info.exitCount, colors);
  const rows = seating.positions.map(({ hatches, exits }, position) => {
    const sharers = exits.length === 0 ? [] : exitPositions(seating, exits[0]).filter((other) => other !== position);
    return [letters([position]), numbered("h", hatches), numbered("e", exits), letters(sharers)];
  });
  return [
    `  With ${count(colors, "color")} it plays as a ${playsAs(info, colors)}. Dropped: ${dropped(info, seating)}.`,
    ...tableLines([["position", "hatches", "exits", "shares its exit with"], ...rows]),
  ];
}

/** Tells which hatch or exit each name in the tables stands for. */
export function landmarkLines({ hatches, exits }: NonNullable<MapCheck["landmarks"]>): string[] {
  const column = (prefix: string, places: readonly string[]): string[] => [
    ...places.slice(0, LANDMARKS_MAX).map((place, index) => `${prefix}${index} at ${place}`),
    ...(places.length > LANDMARKS_MAX ? [`and ${places.length - LANDMARKS_MAX} more`] : []),
  ];
  const [left, right] = [column("h", hatches), column("e", exits)];
  const rowCount = Math.max(left.length, right.length);
  return tableLines(Array.from({ length: rowCount }, (_, row) => [left[row] ?? "", right[row] ?? ""]));
}

export function seatingJson(info: MapInfo, colors: number): Record<string, unknown> {
  const { hatchesKept, exitsKept, positions } = seat(info.hatchCount, info.exitCount, colors);
  return { colors, race: isRace(info, colors), hatches_kept: hatchesKept, exits_kept: exitsKept, positions };
}

export function describeMap({ title, author, players, hatchCount, exitCount, overtimeTicks }: MapInfo): string {
  const name = `${title ? `"${title}"` : "untitled"}${author ? ` by ${author}` : ""}`;
  const gadgets = `${count(hatchCount, "hatch", "hatches")}, ${count(exitCount, "exit")}`;
  return `${name}, made for ${count(players, "color")}: ${gadgets}, overtime ${+(overtimeTicks / TICKS_PER_SECOND).toFixed(1)} s`;
}

/** OT2: how the exits are shared has no bearing on it. */
function isRace({ overtimeTicks }: MapInfo, colors: number): boolean {
  return colors > 1 && overtimeTicks === 0;
}

function playsAs(info: MapInfo, colors: number): string {
  if (colors === 1) return "time trial";
  return isRace(info, colors) ? "race" : "battle";
}

function dropped({ hatchCount, exitCount }: MapInfo, { hatchesKept, exitsKept }: Seating): string {
  const from = (first: number, end: number): number[] => Array.from({ length: end - first }, (_, step) => first + step);
  const lists = [numbered("h", from(hatchesKept, hatchCount)), numbered("e", from(exitsKept, exitCount))];
  return lists.filter((list) => list !== "none").join(" ") || "none";
}

/** Such as `AC:h0 BD:h1`, or `A:h0,h2 B:h1,h3`. */
function ownership({ positions }: Seating, what: "hatches" | "exits"): string {
  const owners = new Map<string, number[]>();
  for (const [position, owned] of positions.entries()) {
    const list = numbered(what[0], owned[what]);
    owners.set(list, [...(owners.get(list) ?? []), position]);
  }
  if (owners.has("none")) return "none";
  const shares = [...owners].map(([list, group]) => `${letters(group, "")}:${list}`);
  return shares.join(" ").length > CELL_LENGTH_MAX ? `${shares[0]} ... ${shares.at(-1)}` : shares.join(" ");
}

/** The numbers rise in even steps. */
function numbered(prefix: string, numbers: readonly number[]): string {
  const names = numbers.map((number) => prefix + number);
  return (names.length > LISTED_NUMBERS_MAX ? [names[0], names[1], "...", names.at(-1)] : names).join(",") || "none";
}

export function letters(positions: readonly number[], separator = " "): string {
  return positions.map((position) => String.fromCharCode("A".charCodeAt(0) + position)).join(separator) || "nobody";
}
