import { Activity, ADDERS, BLOCKERS, isIn, REMOVERS, setOf } from "./activities.js";
import type { Lix } from "./lix.js";
import { Field, FLAGS_OF_ONE_TICK, RECORD_LENGTH } from "./lix-record.js";
import type { WorldState } from "./state.js";

// V8 folds a module's own constants into its code, but not imported ones.
const { X, Y, ACTIVITY, FLAGS, ENCOUNTERS, FUSE } = Field;
const STRIDE = RECORD_LENGTH;
const LASTING_FLAGS = ~FLAGS_OF_ONE_TICK;
const NOTHING = Activity.nothing;
const ACTING_EARLY = BLOCKERS | REMOVERS | ADDERS | setOf("batter");

/** Some lix of a world, in lix order: the first `length` places say where their records are. */
export class LixList {
  places = new Int32Array(0);
  length = 0;

  add(place: number): void {
    this.places[this.length++] = place;
  }
}

/**
 * Who takes part in each pass of the present tick. Only an assignment makes a lix a batter, blocker, remover or adder,
 * so none is missed later in the tick. It holds nothing between ticks, which never overlap, so all worlds share it.
 */
export const passes = {
  everyone: new LixList(),
  fusesAndBatters: new LixList(),
  blockers: new LixList(),
  removers: new LixList(),
  adders: new LixList(),
  peaceful: new LixList(),
} as const;

/** For some traps or catapults that overlap, a bit for each team that has found them all closed in the present tick. */
export const usedUp = new Map<Uint16Array, number>();

/** Fills the passes, and clears what each lix has noted in the last tick (LM6). */
export function fillPasses(world: WorldState): void {
  const { records } = world;
  if (passes.everyone.places.length * STRIDE < records.length) {
    for (const list of Object.values(passes)) list.places = new Int32Array(records.length / STRIDE);
  }
  passes.fusesAndBatters.length = passes.blockers.length = passes.removers.length = passes.adders.length = 0;
  if (usedUp.size > 0) usedUp.clear();
  const { places } = passes.everyone;
  let length = 0;
  for (let team = 0; team < world.teamCount; team++) {
    const end = world.endOfRecords(team);
    for (let at = world.firstRecords[team]; at < end; at += STRIDE) {
      const activity = records[at + ACTIVITY];
      if (activity === NOTHING) continue;
      records[at + ENCOUNTERS] = 0;
      records[at + FLAGS] &= LASTING_FLAGS;
      places[length++] = at;
      const fuse = records[at + FUSE];
      if (((ACTING_EARLY >> activity) & 1) !== 0 || fuse > 0) enlistEarly(at, activity, fuse);
    }
  }
  passes.everyone.length = length;
}

function enlistEarly(at: number, activity: number, fuse: number): void {
  if (fuse > 0 || activity === Activity.batter) passes.fusesAndBatters.add(at);
  if (isIn(BLOCKERS, activity)) passes.blockers.add(at);
  else if (isIn(REMOVERS, activity)) passes.removers.add(at);
  else if (isIn(ADDERS, activity)) passes.adders.add(at);
}

/**
 * Lets a lix act on others. It is shown at least those whose foot is within `reach` pixels of its own on both axes.
 * Returns on how many it had an effect.
 */
export function affectOthers(lix: Lix, reach: number, affect: (lix: Lix, other: Lix) => boolean): number {
  const { places, length } = passes.everyone;
  const { x, y, grid } = lix;
  const { records, target: other } = lix.world;
  const reachAcrossSeamX = grid.width - reach;
  const reachAcrossSeamY = grid.height - reach;
  let count = 0;
  for (let i = 0; i < length; i++) {
    const at = places[i];
    const apartX = Math.abs(records[at + X] - x);
    if (apartX > reach && apartX < reachAcrossSeamX) continue;
    const apartY = Math.abs(records[at + Y] - y);
    if ((apartY > reach && apartY < reachAcrossSeamY) || at === lix.at || !affect(lix, other.load(at))) continue;
    other.store();
    count++;
  }
  return count;
}
