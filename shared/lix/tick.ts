import type { Input } from "../race/course.js";
import type { LixAction } from "./actions.js";
import { Activity, type ActivitySet, isIn, setOf } from "./activities.js";
import { applyInput } from "./assignment.js";
import { applyFling } from "./fling.js";
import { aTrapIsBusy, meetGadgets } from "./gadgets.js";
import { isAboutToStrike } from "./jobs/batter.js";
import { becomeFaller } from "./jobs/faller.js";
import { JOBS } from "./jobs/index.js";
import { burnFuse, lightFuse } from "./jobs/ploder.js";
import type { Lix } from "./lix.js";
import { Flag } from "./lix-record.js";
import { roster } from "./roster.js";
import type { WorldState } from "./state.js";

const FIRST_SPAWN_TICK = 60;
/** Keeps a far-off hatch within a record's 16 bits. Its lix are lost in their first tick all the same. */
const SPAWN_COORDINATE_MAX = 30_000;

// The classes of TK2.
const PLODERS = setOf("imploder", "exploder");
const BLOCKERS = setOf("blocker");
const REMOVERS = setOf("basher", "miner", "digger");
const ADDERS = setOf("builder", "platformer", "cuber");
const PEACEFUL = ~(BLOCKERS | REMOVERS | ADDERS | setOf("nothing"));

const FLAGS_OF_ONE_TICK = Flag.fieldLeft | Flag.fieldRight | Flag.turnedByBlocker | Flag.hasActed;

/** TK1. */
export function runTick(world: WorldState, inputs: readonly Input<LixAction>[]): void {
  world.race.beginTick();
  for (const input of inputs) applyInput(world, input);
  if (world.race.timeIsUp) runNuke(world);
  spawn(world);
  roster.callRoll(world);
  if (runFirstPass(world.actor)) applyFlings(world.actor);
  world.queue.apply();
  // Only an assignment starts one of these jobs, so a pass that had nobody at the roll call can be left out.
  if (roster.activities & BLOCKERS) runPass(world.actor, BLOCKERS);
  if (roster.activities & REMOVERS) runPass(world.actor, REMOVERS);
  world.queue.apply();
  if (roster.activities & ADDERS) runPass(world.actor, ADDERS);
  world.queue.apply();
  runPass(world.actor, PEACEFUL);
}

/** TK8. */
export function matchIsOver(world: WorldState): boolean {
  for (let team = 0; team < world.teamCount; team++) {
    if (!world.isOutOfLix(team)) return false;
  }
  roster.callRoll(world);
  return roster.length === 0 && !aTrapIsBusy(world);
}

/** Empties each hatch, and lights one lix of each color (NK3). */
function runNuke(world: WorldState): void {
  for (let team = 0; team < world.teamCount; team++) {
    world.counts.waiting[team] = 0;
    for (let number = 0; number < world.counts.spawned[team]; number++) {
      const lix = world.actor.select(team, number);
      if (!lix.healthy || lix.fuse > 0) continue;
      lightFuse(lix, "exploder");
      break;
    }
  }
}

/** SP1 to SP6. */
function spawn(world: WorldState): void {
  const { counts, race } = world;
  const { level } = world.stage;
  for (let team = 0; team < world.teamCount; team++) {
    const { hatches, handicap } = race.setup.teams[team];
    const number = counts.spawned[team];
    const spawnTick = FIRST_SPAWN_TICK + handicap.delay + number * level.spawnInterval;
    if (counts.waiting[team] === 0 || race.tick !== spawnTick) continue;
    counts.waiting[team]--;
    counts.spawned[team]++;
    counts.out[team]++;
    const { spawnX, spawnY, facesLeft } = level.hatches[hatches[number % hatches.length]];
    const lix = world.actor.select(team, number);
    lix.team = team;
    lix.x = withinRecord(spawnX);
    lix.y = withinRecord(spawnY);
    lix.dir = facesLeft ? -1 : 1;
    becomeFaller(lix);
    lix.frame = 4;
    lix.report({ type: "spawned" });
  }
}

function withinRecord(coordinate: number): number {
  return Math.max(-SPAWN_COORDINATE_MAX, Math.min(coordinate, SPAWN_COORDINATE_MAX));
}

/** Step 5. Returns whether any flinger acted. */
function runFirstPass(lix: Lix): boolean {
  const { places, length } = roster;
  let flingerActed = false;
  for (let i = 0; i < length; i++) {
    lix.at = places[i];
    lix.encounters = 0;
    lix.switchOff(FLAGS_OF_ONE_TICK);
    if (lix.fuse > 0) burnFuse(lix);
    if (isIn(PLODERS, lix.activity) || isAboutToStrike(lix)) {
      act(lix);
      flingerActed = true;
    }
  }
  return flingerActed;
}

function applyFlings(lix: Lix): void {
  for (let i = 0; i < roster.length; i++) {
    lix.at = roster.places[i];
    applyFling(lix);
  }
}

/** Every lix acts once in a tick, in the pass of the class that it has when that pass reaches it (TK3). */
function runPass(lix: Lix, activities: ActivitySet): void {
  const { places, length } = roster;
  for (let i = 0; i < length; i++) {
    lix.at = places[i];
    if (isIn(activities, lix.activity) && !lix.has(Flag.hasActed)) act(lix);
  }
}

/** LG2. */
function act(lix: Lix): void {
  lix.switchOn(Flag.hasActed);
  lix.meetMarks();
  JOBS[lix.activity](lix);
  if (lix.healthy && isPastAnEdge(lix)) lix.die("edge", Activity.nothing);
  if (lix.encounters !== 0) meetGadgets(lix);
}

/** LG3. */
function isPastAnEdge({ x, y, activity, grid }: Lix): boolean {
  return y <= -2 || y >= grid.height + (activity === Activity.floater ? 23 : 15) || x <= -4 || x >= grid.width + 4;
}
