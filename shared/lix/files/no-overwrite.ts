import type { Rectangle } from "../level.js";
import { boundingBox, overlap, type Space, wrapPoint } from "./geometry.js";
import { buildGroup } from "./groups.js";
import { type Budget, LIMITS } from "./limits.js";
import { fullBox, type Placement, tightBox } from "./tiles.js";

interface Entry {
  readonly placement: Placement;
  readonly tight: Rectangle;
}

const entryOf = (placement: Placement): Entry => ({ placement, tight: tightBox(placement) });

/** The terrain list as Lix paints it: each no-overwrite tile moved to the front, out of the erasers' reach (TL22). */
export function resolveNoOverwrite(terrain: readonly Placement[], space: Space, budget: Budget): readonly Placement[] {
  if (!terrain.some(({ noOverwrite }) => noOverwrite)) return terrain;
  let list: Entry[] = [];
  for (const entry of terrain.map(entryOf)) {
    if (!entry.placement.noOverwrite) {
      list.push(entry);
      continue;
    }
    budget.charge(LIMITS.noOverwrite, 1, entry.placement.line);
    const selected = selectForMerge(list, entry, space, budget);
    if (selected.length > 0) list = merge(list, selected, space, budget, entry.placement.line);
    list.unshift(entry);
  }
  return list.map(({ placement }) => placement);
}

/** TL23, steps 1 and 2. Selection only spreads toward the front, so one pass from the back finds all. */
function selectForMerge(list: readonly Entry[], mover: Entry, space: Space, budget: Budget): Entry[] {
  const selected: Entry[] = [];
  const { line } = mover.placement;
  budget.charge(LIMITS.overlapTests, list.length, line);
  for (let index = list.length - 1; index >= 0; index--) {
    const { placement, tight } = list[index];
    if (selected.length > 0) budget.charge(LIMITS.overlapTests, selected.length, line);
    const erasesMover = placement.dark && overlap(tight, mover.tight, space);
    if (erasesMover || selected.some((later) => overlap(tight, later.tight, space))) selected.push(list[index]);
  }
  return selected.reverse();
}

/** TL23, steps 3 to 5. */
function merge(
  list: readonly Entry[],
  selected: readonly Entry[],
  space: Space,
  budget: Budget,
  line: number,
): Entry[] {
  const members = selected.map(({ placement }) => placement);
  const merged = new Set(selected);
  const remaining = list.filter((entry) => !merged.has(entry));
  const built = buildGroup(members, budget, line);
  if (!built) return remaining;
  // Where the two corners differ, Lix shifts the terrain, and levels are made to fit that.
  const tight = boundingBox(selected.map((entry) => entry.tight));
  const full = boundingBox(members.map(fullBox));
  const position = wrapPoint({ x: built.corner.x + tight.x - full.x, y: built.corner.y + tight.y - full.y }, space);
  const placement = { tile: built.group, ...position, flipped: false, turns: 0, dark: false, noOverwrite: false, line };
  return remaining.toSpliced(list.indexOf(selected[0]), 0, entryOf(placement));
}
