import { Activity, isIn, setOf } from "./activities.js";
import type { FiringGadget } from "./events.js";
import { addFling, applyFling } from "./fling.js";
import type { Overlap } from "./gadget-index.js";
import { tumblesHeadFirst } from "./jobs/tumbler.js";
import { isOnItsFeet } from "./jobs/walker.js";
import type { Lix } from "./lix.js";
import { usedUp } from "./passes.js";
import { NEVER, type WorldState } from "./state.js";
import { FIRE_MARK, FLINGER_MARK, TRAP_MARK, WATER_MARK } from "./terrain/marks.js";

const WORKERS = setOf("builder", "platformer", "shrugger", "shrugger2", "basher", "miner", "digger", "batter");
/** For one lix in one tick. A map may stack thousands of catapults, and `lastFiring` still knows of them all. */
const FIRINGS_REPORTED_MAX = 16;

/** Fire, water, traps, flingers and goals act in this order, each only on a lix that is still healthy (LG2). */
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

function overlapAt({ world, x, y }: Lix): Overlap {
  return world.compiled.gadgets.at(x, y);
}

/** The first trap that is open for its color takes the lix (LG5). */
function meetTraps(lix: Lix): void {
  const { traps } = overlapAt(lix);
  if (isUsedUp(traps, lix)) return;
  for (const index of traps) {
    if (!tryToFire(lix, "trap", index, lix.world.compiled.level.traps[index].busyTicks)) continue;
    lix.report({ type: "fired", gadget: "trap", index });
    lix.die("trap", Activity.nothing);
    return;
  }
  noteUsedUp(traps, lix);
}

/** Every open catapult and every steam jet adds its fling (LG6). */
function meetFlingers(lix: Lix): void {
  const { catapults, steam } = overlapAt(lix);
  if (!isUsedUp(catapults, lix)) fireCatapults(lix, catapults);
  if (steam) addFling(lix, steam.rightward + steam.forward * lix.dir, steam.downward, false);
  applyFling(lix);
}

function fireCatapults(lix: Lix, indexes: Uint16Array): void {
  let firings = 0;
  for (const index of indexes) {
    const { flingX, flingY, fixedDirection, busyTicks } = lix.world.compiled.level.catapults[index];
    if (!tryToFire(lix, "catapult", index, busyTicks)) continue;
    if (++firings <= FIRINGS_REPORTED_MAX) lix.report({ type: "fired", gadget: "catapult", index });
    addFling(lix, fixedDirection ? flingX : flingX * lix.dir, flingY, false);
  }
  noteUsedUp(indexes, lix);
}

/** Once none of some gadgets is open for a color, its other lix need not try them again in that tick. */
function isUsedUp(gadgets: Uint16Array, { team }: Lix): boolean {
  return gadgets.length === 0 || ((usedUp.get(gadgets) ?? 0) & (1 << team)) !== 0;
}

function noteUsedUp(gadgets: Uint16Array, { team }: Lix): void {
  usedUp.set(gadgets, (usedUp.get(gadgets) ?? 0) | (1 << team));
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
  return true;
}

function firingSlot(world: WorldState, gadget: FiringGadget, index: number): number {
  return gadget === "trap" ? index : world.compiled.level.traps.length + index;
}

/** Nothing drops, flies or climbs straight into a goal, and a blocker stays outside (LG8). */
function meetGoals(lix: Lix): void {
  const { race } = lix.world;
  if (!(isOnItsFeet(lix) || isIn(WORKERS, lix.activity)) || !race.exitsAreOpen) return;
  const entered = Array.from(overlapAt(lix).goals).filter((goal) => goal < race.setup.exitOwners.length);
  if (entered.length === 0) return;
  lix.become(Activity.exiter);
  const scorers = race.enterExits(lix.team, entered).map((team) => race.setup.teams[team].color);
  lix.report({ type: "scored", scorers });
}
