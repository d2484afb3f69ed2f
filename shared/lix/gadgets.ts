import { Activity, isIn, setOf } from "./activities.js";
import type { FiringGadget } from "./events.js";
import { addFling, applyFling } from "./fling.js";
import { tumblesHeadFirst } from "./jobs/tumbler.js";
import { isOnItsFeet } from "./jobs/walker.js";
import type { Gadget, Steam } from "./level.js";
import type { Lix } from "./lix.js";
import { NEVER, type WorldState } from "./state.js";
import { FIRE_MARK, FLINGER_MARK, TRAP_MARK, WATER_MARK } from "./terrain/marks.js";

const WORKERS = setOf("builder", "platformer", "shrugger", "shrugger2", "basher", "miner", "digger", "batter");

/** Steps 4 to 7 of LG2. */
export function meetGadgets(lix: Lix): void {
  if (meets(lix, FIRE_MARK)) lix.die("fire", Activity.burner);
  if (meets(lix, WATER_MARK)) lix.die("water", Activity.drowner, tumblesHeadFirst(lix) ? 6 : 0);
  if (meets(lix, TRAP_MARK)) meetTraps(lix);
  if (meets(lix, FLINGER_MARK)) meetFlingers(lix);
  if (meets(lix, lix.world.goalMark)) meetGoals(lix);
}

export function lastFiring(world: WorldState, gadget: FiringGadget, index: number): number {
  return world.counts.firedTick[firingSlot(world, gadget, index)];
}

export function aTrapIsBusy(world: WorldState): boolean {
  return world.compiled.level.traps.some(({ busyTicks }, index) => {
    const firedTick = lastFiring(world, "trap", index);
    return firedTick !== NEVER && world.race.tick < firedTick + busyTicks;
  });
}

function meets(lix: Lix, mark: number): boolean {
  return (lix.encounters & mark) !== 0 && lix.healthy;
}

function isInside(lix: Lix, { trigger }: Gadget): boolean {
  return lix.grid.contains(trigger, lix.x, lix.y);
}

/** LG5. */
function meetTraps(lix: Lix): void {
  const { traps } = lix.world.compiled.level;
  for (let index = 0; index < traps.length; index++) {
    if (!isInside(lix, traps[index]) || !tryToFire(lix, "trap", index, traps[index].busyTicks)) continue;
    lix.die("trap", Activity.nothing);
    return;
  }
}

/** LG6. */
function meetFlingers(lix: Lix): void {
  const { catapults, steam } = lix.world.compiled.level;
  for (let index = 0; index < catapults.length; index++) {
    const catapult = catapults[index];
    if (isInside(lix, catapult) && tryToFire(lix, "catapult", index, catapult.busyTicks)) addFlingOf(catapult, lix);
  }
  for (const jet of steam) {
    if (isInside(lix, jet)) addFlingOf(jet, lix);
  }
  applyFling(lix);
}

function addFlingOf({ flingX, flingY, fixedDirection }: Steam, lix: Lix): void {
  addFling(lix, fixedDirection ? flingX : flingX * lix.dir, flingY, false);
}

/** In the tick in which it fires, a gadget takes one lix of each color. Then it rests (LG7). */
function tryToFire(lix: Lix, gadget: FiringGadget, index: number, busyTicks: number): boolean {
  const { firedTick, firedTeams } = lix.world.counts;
  const { tick } = lix.world.race;
  const slot = firingSlot(lix.world, gadget, index);
  if (firedTick[slot] !== tick) {
    if (firedTick[slot] !== NEVER && tick < firedTick[slot] + busyTicks) return false;
    firedTick[slot] = tick;
    firedTeams[slot] = 0;
  }
  if (firedTeams[slot] & (1 << lix.team)) return false;
  firedTeams[slot] |= 1 << lix.team;
  lix.report({ type: "fired", gadget, index });
  return true;
}

function firingSlot(world: WorldState, gadget: FiringGadget, index: number): number {
  return gadget === "trap" ? index : world.compiled.level.traps.length + index;
}

/** Nothing drops, flies or climbs straight into a goal, and a blocker stays outside (LG8). */
function meetGoals(lix: Lix): void {
  const { race, compiled } = lix.world;
  if (!(isOnItsFeet(lix) || isIn(WORKERS, lix.activity)) || !race.exitsAreOpen) return;
  const entered = race.setup.exitOwners.flatMap((_, goal) => (isInside(lix, compiled.level.goals[goal]) ? [goal] : []));
  if (entered.length === 0) return;
  lix.become(Activity.exiter);
  const scorers = race.enterExits(lix.team, entered).map((team) => race.setup.teams[team].color);
  lix.report({ type: "scored", scorers });
}
