/** Who starts where and who owns which exit, by starting position (SE3 to SE7). */
export interface Seating {
  readonly hatchesKept: number;
  readonly exitsKept: number;
  /** For each starting position, the indexes of its hatches and exits in the map's lists, rising. */
  readonly positions: readonly { readonly hatches: readonly number[]; readonly exits: readonly number[] }[];
}

/** How many of the listed hatches or exits stay: the last goes until the two numbers divide one another. */
export function keptCount(listed: number, colorCount: number): number {
  let kept = listed;
  while (kept % colorCount !== 0 && colorCount % kept !== 0) kept--;
  return kept;
}

/** One position's share: colors share where there are too few, and get several each where there are more. */
function dealtTo(position: number, kept: number, colorCount: number): number[] {
  if (kept === 0) return [];
  if (kept < colorCount) return [position % kept];
  return Array.from({ length: kept / colorCount }, (_, round) => position + round * colorCount);
}

export function seat(hatchCount: number, exitCount: number, colorCount: number): Seating {
  const hatchesKept = keptCount(hatchCount, colorCount);
  const exitsKept = keptCount(exitCount, colorCount);
  const positions = Array.from({ length: colorCount }, (_, position) => ({
    hatches: dealtTo(position, hatchesKept, colorCount),
    exits: dealtTo(position, exitsKept, colorCount),
  }));
  return { hatchesKept, exitsKept, positions };
}

/** The starting positions that own an exit. */
export function exitPositions(seating: Seating, exit: number): number[] {
  return seating.positions.flatMap(({ exits }, position) => (exits.includes(exit) ? [position] : []));
}

/** A uniform permutation of 0 to `count` - 1 (SE1), as long as `randomBelow(n)` is uniform on 0 to n - 1. */
export function drawPermutation(count: number, randomBelow: (limit: number) => number): number[] {
  const left = Array.from({ length: count }, (_, position) => position);
  return Array.from({ length: count }, () => left.splice(randomBelow(left.length), 1)[0]);
}

export function isPermutation(list: readonly number[], count: number): boolean {
  return list.length === count && [...list].sort((a, b) => a - b).every((entry, index) => entry === index);
}
