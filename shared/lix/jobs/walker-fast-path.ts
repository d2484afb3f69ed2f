import { Activity } from "../activities.js";
import { Field, Flag, HAS_ACTED } from "../lix-record.js";
import type { LixList } from "../passes.js";
import type { WorldState } from "../state.js";

// V8 folds a module's own constants into its code, but not imported ones.
const { X, Y, DIR, ACTIVITY, FRAME, FLAGS } = Field;
const WALKER = Activity.walker;
const ACTED = HAS_ACTED;
const HINDRANCES = Flag.fieldLeft | Flag.fieldRight | HAS_ACTED;

/** A plain stride goes up 5 pixels at most, or down 6 (WAL5). So it looks at the rows from dy = -5 to dy = 8. */
const RISE_MAX = 5;
const DROP_MAX = 6;
/** After frame 10 comes frame 3 again (WAL2). */
const LAST_FRAME = 10;
const CYCLE_FRAMES = 8;

/** All ones for 0, and 0 for anything above. A branch that differs from lix to lix would be mispredicted. */
const maskIfZero = (count: number): number => (count - 1) >> 31;

/**
 * A shortcut, and no rule of its own. Two thirds of all actions are a walker's plain stride over gentle ground, away
 * from blockers, gadgets and the map's edges. Such a stride affects no other lix, so all can be taken in one tight loop,
 * right in the records and chunks. Every other lix is put into `rest`, unchanged, to act by the rules in full.
 */
export function walkFastPath(
  { records, terrain, compiled }: WorldState,
  { places, length }: LixList,
  rest: LixList,
): void {
  const { width, height, chunksAcross } = compiled.grid;
  const { chunks } = terrain.solid;
  const { pageOfChunk } = compiled.marks;
  const restPlaces = rest.places;
  let restLength = 0;
  for (let i = 0; i < length; i++) {
    const at = places[i];
    restPlaces[restLength++] = at;
    const flags = records[at + FLAGS];
    const frame = records[at + FRAME];
    if (records[at + ACTIVITY] !== WALKER || (flags & HINDRANCES) !== 0 || frame < 0) continue;
    const x = records[at + X];
    const y = records[at + Y];
    if (x < 2 || x + 3 >= width || x & 1 || y < RISE_MAX || y + 2 + DROP_MAX >= height) continue;

    const nextX = x + (records[at + DIR] << 1);
    const top = y - RISE_MAX;
    const upper = (top >> 5) * chunksAcross + (nextX >> 5);
    const lower = ((y + 2 + DROP_MAX) >> 5) * chunksAcross + (nextX >> 5);
    const here = (y >> 5) * chunksAcross + (x >> 5);
    if ((pageOfChunk[here] | pageOfChunk[upper] | pageOfChunk[lower]) !== 0) continue;

    const left = nextX & 31;
    // If both chunks are the same, the second's bits land below all the rows that count.
    const upperCells = (chunks[upper][left] | chunks[upper][left + 1]) >>> (top & 31);
    const cells = upperCells | (((chunks[lower][left] | chunks[lower][left + 1]) << 1) << (31 - (top & 31)));
    // Bit 6 is dy = 1, where a wall begins, and bit 7 is dy = 2, where a gap does.
    const wall = Math.clz32(~(cells << 25));
    const ground = (cells >> 7) | (2 << DROP_MAX);
    const gap = 31 - Math.clz32(ground & -ground);
    const dy = (gap & maskIfZero(wall)) - wall;
    if (dy < -RISE_MAX || dy > DROP_MAX) continue;

    records[at + X] = nextX;
    records[at + Y] = y + dy;
    records[at + FRAME] = frame + 1 - (CYCLE_FRAMES & maskIfZero(frame ^ LAST_FRAME));
    records[at + FLAGS] = flags | ACTED;
    restLength--;
  }
  rest.length = restLength;
}
