import type { Color } from "../race/colors.js";
import type { Viewer } from "../race/course.js";
import { Activity } from "./activities.js";
import type { FiringGadget } from "./events.js";
import { lastFiring } from "./gadgets.js";
import type { Lix } from "./lix.js";
import { Flag } from "./lix-record.js";
import { NEVER, type WorldState } from "./state.js";
import { patchesBetween } from "./terrain/patches.js";

/** A `view` message, as docs/thin-view.md describes it. */
interface LixView {
  tick: number;
  colors?: Color[];
  lix: Uint8Array[];
  terrain?: number[];
  traps?: number[];
  catapults?: number[];
}

const FULL_RECORD = 0x80;
const FULL_RECORD_BYTES = 8;

/** Tells thin clients what to draw. It keeps a copy of what they know, so the physics need not note their changes. */
export class LixViewer implements Viewer {
  private shown: WorldState;

  constructor(private readonly world: WorldState) {
    this.shown = world.clone();
  }

  whole(): LixView {
    return { ...viewOf(this.shown), colors: this.shown.race.setup.teams.map(({ color }) => color) };
  }

  changes(): LixView {
    const view = viewOf(this.world, this.shown);
    this.shown = this.world.clone();
    return view;
  }
}

function viewOf(world: WorldState, before?: WorldState): LixView {
  const { level, firstTerrain } = world.compiled;
  const view: LixView = { tick: world.race.tick, lix: encodeLix(world, before) };
  const terrain = patchesBetween(before?.terrain ?? firstTerrain, world.terrain);
  const traps = firingsSince(world, before, "trap", level.traps.length);
  const catapults = firingsSince(world, before, "catapult", level.catapults.length);
  if (terrain.length > 0) view.terrain = terrain;
  if (traps.length > 0) view.traps = traps;
  if (catapults.length > 0) view.catapults = catapults;
  return view;
}

function firingsSince(
  world: WorldState,
  before: WorldState | undefined,
  gadget: FiringGadget,
  count: number,
): number[] {
  const firings: number[] = [];
  for (let index = 0; index < count; index++) {
    const tick = lastFiring(world, gadget, index);
    if (tick !== (before ? lastFiring(before, gadget, index) : NEVER)) firings.push(index, tick);
  }
  return firings;
}

/** For each team, a record for each lix that the client does not know to be removed. */
function encodeLix(world: WorldState, before: WorldState | undefined): Uint8Array[] {
  const { spawned } = world.counts;
  const bytes = new Uint8Array(FULL_RECORD_BYTES * spawned.reduce((sum, count) => sum + count));
  let at = 0;
  return spawned.map((count, team) => {
    const start = at;
    for (let number = 0; number < count; number++) {
      const lix = world.actor.select(team, number);
      const known = before?.hasSpawned(team, number) ? before.actor.select(team, number) : undefined;
      if (known?.activity === Activity.nothing) continue;
      at = known && onlyMoved(known, lix) ? writeShortRecord(bytes, at, known, lix) : writeFullRecord(bytes, at, lix);
    }
    return bytes.subarray(start, at);
  });
}

function onlyMoved(known: Lix, lix: Lix): boolean {
  const dx = lix.x - known.x;
  const dy = lix.y - known.y;
  const isNear = dx >= -16 && dx < 16 && dx % 2 === 0 && dy >= -32 && dy < 32;
  const fuseIsAsDue = lix.fuse === (known.fuse === 0 ? 0 : known.fuse + 1);
  return isNear && fuseIsAsDue && lix.activity === known.activity && traits(lix) === traits(known);
}

function traits(lix: Lix): number {
  const abilities =
    (lix.has(Flag.canRun) ? 2 : 0) | (lix.has(Flag.canClimb) ? 4 : 0) | (lix.has(Flag.canFloat) ? 8 : 0);
  return abilities | (lix.dir < 0 ? 1 : 0);
}

function writeShortRecord(bytes: Uint8Array, at: number, known: Lix, lix: Lix): number {
  const bits = (lix.frame << 10) | (((lix.x - known.x + 16) >> 1) << 6) | (lix.y - known.y + 32);
  return writeTwoBytes(bytes, at, bits);
}

function writeFullRecord(bytes: Uint8Array, at: number, lix: Lix): number {
  bytes[at] = FULL_RECORD | lix.activity;
  if (lix.activity === Activity.nothing) return at + 1;
  bytes[at + 1] = lix.frame;
  bytes[at + 2] = traits(lix);
  bytes[at + 3] = lix.fuse;
  writeTwoBytes(bytes, at + 4, lix.x);
  return writeTwoBytes(bytes, at + 6, lix.y);
}

function writeTwoBytes(bytes: Uint8Array, at: number, value: number): number {
  bytes[at] = value >> 8;
  bytes[at + 1] = value;
  return at + 2;
}
