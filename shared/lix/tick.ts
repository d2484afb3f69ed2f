import type { Input } from "../race/course.js";
import type { LixAction } from "./actions.js";
import { Activity, type ActivitySet, ADDERS, BLOCKERS, HEALTHY, isIn, PLODERS, REMOVERS } from "./activities.js";
import { applyInput } from "./assignment.js";
import { applyFling } from "./fling.js";
import { aTrapIsBusy, meetGadgets } from "./gadgets.js";
import { isAboutToStrike } from "./jobs/batter.js";
import { becomeFaller } from "./jobs/faller.js";
import { JOBS } from "./jobs/index.js";
import { burnFuse, lightFuse } from "./jobs/ploder.js";
import { walkFastPath } from "./jobs/walker-fast-path.js";
import type { Lix } from "./lix.js";
import { Field, Flag, RECORD_LENGTH } from "./lix-record.js";
import { fillPasses, type LixList, passes } from "./passes.js";
import type { WorldState } from "./state.js";

const { ACTIVITY, FLAGS, FUSE } = Field;
const FLUNG = Flag.flung;

const FIRST_SPAWN_TICK = 60;
/** Keeps a far-off hatch within a record's 16 bits. Its lix are lost in their first tick all the same. */
const SPAWN_COORDINATE_MAX = 30_000;

/** Inputs, the nuke, spawning, and then every lix in the pass of its activity (TK1). */
export function runTick(world: WorldState, inputs: readonly Input<LixAction>[]): void {
  world.race.beginTick();
  for (const input of inputs) applyInput(world, input);
  if (world.race.timeIsUp) runNuke(world);
  spawn(world);
  fillPasses(world);
  if (runFirstPass(world.actor)) applyFlings(world);
  world.queue.apply();
  runPass(world.actor, passes.blockers, BLOCKERS);
  runPass(world.actor, passes.removers, REMOVERS);
  world.queue.apply();
  runPass(world.actor, passes.adders, ADDERS);
  world.queue.apply();
  runPeacefulPass(world);
}

/** No lix is left anywhere, and no trap is still eating (TK8). */
export function matchIsOver(world: WorldState): boolean {
  for (let team = 0; team < world.teamCount; team++) {
    if (!world.isOutOfLix(team)) return false;
  }
  for (let at = 0; at < world.records.length; at += RECORD_LENGTH) {
    if (world.records[at + ACTIVITY] !== Activity.nothing) return false;
  }
  return !aTrapIsBusy(world);
}

/** Empties each hatch, and lights one lix of each color (NK3). */
function runNuke(world: WorldState): void {
  const { records, actor: lix } = world;
  for (let team = 0; team < world.teamCount; team++) {
    world.counts.waiting[team] = 0;
    const end = world.endOfRecords(team);
    let at = world.firstRecords[team];
    while (at < end && (records[at + FUSE] > 0 || !isIn(HEALTHY, records[at + ACTIVITY]))) at += RECORD_LENGTH;
    if (at === end) continue;
    lightFuse(lix.load(at), "exploder");
    lix.store();
  }
}

/** Each color's next lix drops when its time has come, from that color's hatches in turn (SP1 to SP6). */
function spawn(world: WorldState): void {
  const { counts, race } = world;
  const { level } = world.compiled;
  for (let team = 0; team < world.teamCount; team++) {
    if (counts.waiting[team] === 0) continue;
    const { hatches, handicap } = race.setup.teams[team];
    const number = counts.spawned[team];
    if (race.tick !== FIRST_SPAWN_TICK + handicap.delay + number * level.spawnInterval) continue;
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
    lix.store();
    lix.report({ type: "spawned" });
  }
}

function withinRecord(coordinate: number): number {
  return Math.max(-SPAWN_COORDINATE_MAX, Math.min(coordinate, SPAWN_COORDINATE_MAX));
}

/** Fuses burn, and ploders and batters act (TK2). Returns whether any flinger acted. */
function runFirstPass(lix: Lix): boolean {
  const { places, length } = passes.fusesAndBatters;
  let flingerActed = false;
  for (let i = 0; i < length; i++) {
    lix.load(places[i]);
    if (lix.fuse > 0) burnFuse(lix);
    if (isIn(PLODERS, lix.activity) || isAboutToStrike(lix)) {
      act(lix);
      flingerActed = true;
    }
  }
  return flingerActed;
}

function applyFlings({ records, actor: lix }: WorldState): void {
  const { places, length } = passes.everyone;
  for (let i = 0; i < length; i++) {
    if ((records[places[i] + FLAGS] & FLUNG) === 0) continue;
    applyFling(lix.load(places[i]));
    lix.store();
  }
}

/** A lix acts in the pass of the class that it has when that pass reaches it (TK3). */
function runPass(lix: Lix, { places, length }: LixList, activities: ActivitySet): void {
  for (let i = 0; i < length; i++) {
    lix.load(places[i]);
    if (isIn(activities, lix.activity)) act(lix);
  }
}

/** Whoever has not acted by now is peaceful. */
function runPeacefulPass(world: WorldState): void {
  walkFastPath(world, passes.everyone, passes.peaceful);
  const { places, length } = passes.peaceful;
  for (let i = 0; i < length; i++) act(world.actor.load(places[i]));
}

/** One action: the job, then the edges, then the gadgets that the foot has met (LG2). */
function act(lix: Lix): void {
  if (!lix.takeTurn()) return;
  lix.meetMarks();
  JOBS[lix.activity](lix);
  if (isPastAnEdge(lix) && lix.healthy) lix.die("edge", Activity.nothing);
  if (lix.encounters !== 0) meetGadgets(lix);
  lix.store();
}

/** A floater may sink further below the map than others before it is lost (LG3). */
function isPastAnEdge({ x, y, activity, grid }: Lix): boolean {
  if (y >= grid.height + 15) return activity !== Activity.floater || y >= grid.height + 23;
  return y <= -2 || x <= -4 || x >= grid.width + 4;
}
