import { NO_HANDICAP } from "../../race/handicap.js";
import { seat } from "../../race/seating.js";
import { type Work, within } from "../../race/solver.js";
import { type Move, situationAt } from "../bot/moves.js";
import { explore, findRoute, hasPlainRoute } from "../bot/search.js";
import { NONE } from "../grid.js";
import { newCommons, newParty, type Situation, travelMask, vehicleOn } from "../state.js";
import { type Portal, type Spot, World } from "../world.js";
import { nameSpot, type Report } from "./report.js";

/** A few seconds' worth. */
const WORK_MAX = 3_000_000;

/** L8, for a world without errors. Routes are found as the bots find them, by playing the rules. */
export function warnAboutRoutes(world: World, report: Report): void {
  warnAboutRoomPortals(world, report);
  const work = within(WORK_MAX, searchRoutes(world, report));
  let progress = work.next();
  while (!progress.done) progress = work.next();
  if (!progress.value)
    report.warn("routes-unchecked", ["starts"], "the world is too intricate to check all of its routes");
}

function* searchRoutes(world: World, report: Report): Work<true> {
  const { starts, exits } = world.data;
  const soundStarts = new Set<Spot>();
  for (const [index, start] of starts.entries()) {
    if (soundStarts.has(start) || (yield* findRoute(setOut(world, start), { wanted: exits, exits })))
      soundStarts.add(start);
    else
      report.warn(
        "no-way-to-exit",
        ["starts", index],
        `no way was found from the start at ${nameSpot(world, start)} to an exit`,
      );
  }
  yield* warnAboutSeats(world, soundStarts, report);
  yield* warnAboutStranding(withoutEnemies(world), soundStarts, report);
  return true;
}

function setOut(world: World, start: Spot): Situation {
  return { world, commons: newCommons(world), party: newParty(world, start, NO_HANDICAP) };
}

/** The world as it is once every enemy is beaten. */
function withoutEnemies({ data, tiles }: World): World {
  const vehicles = data.vehicles.map((vehicle, index) => ({
    ...vehicle,
    spot: data.npcs.find((npc) => npc.hostile && npc.vehicle === index)?.spot ?? vehicle.spot,
  }));
  return new World({ ...data, vehicles, npcs: data.npcs.filter(({ hostile }) => !hostile) }, tiles);
}

function warnAboutRoomPortals(world: World, report: Report): void {
  const { vehicles } = withoutEnemies(world).data;
  for (const [index, { from, to }] of world.data.portals.entries()) {
    const hasVehicle = vehicles.some(({ spot }) => spot === to);
    if (!world.isInRoom(from) || hasVehicle || world.isPassable(to, world.data.partyMask)) continue;
    const message = `the portal at ${nameSpot(world, from)} leads to ${nameSpot(world, to)}, which the party cannot pass`;
    report.warn("impassable-destination", ["portals", index], message);
  }
}

/** With the intended number of colors, each needs a way to an exit of its own, and perhaps a vehicle. */
function* warnAboutSeats(world: World, soundStarts: ReadonlySet<Spot>, report: Report): Work<void> {
  const { starts, players } = world.data;
  const { positions, exitsKept } = seat(starts.length, world.data.exits.length, players);
  const exits = world.data.exits.slice(0, exitsKept);
  const peaceful = withoutEnemies(world);
  const vehicleCount = peaceful.data.vehicles.filter(({ spot }) => spot !== NONE).length;
  const onFoot = new World({ ...peaceful.data, vehicles: [] }, world.tiles);
  const inNeed: Spot[] = [];
  for (const position of positions) {
    const start = starts[position.hatches[0]];
    const goal = { exits, wanted: position.exits.map((exit) => exits[exit]) };
    if (!soundStarts.has(start)) continue;
    if (!(yield* findRoute(setOut(world, start), goal))) {
      const way = `from the start at ${nameSpot(world, start)} to its own exit at ${nameSpot(world, goal.wanted[0])}`;
      report.warn(
        "no-way-to-own-exit",
        ["starts", position.hatches[0]],
        `with ${players} colors, no way was found ${way}`,
      );
    } else if (vehicleCount > 0 && vehicleCount < players && !(yield* hasPlainRoute(setOut(onFoot, start), goal))) {
      inNeed.push(start);
    }
  }
  if (inNeed.length <= vehicleCount) return;
  const need = `every route from ${nameSpot(world, inNeed[0])} needs a vehicle`;
  report.warn("too-few-vehicles", ["players"], `${need}, and there are ${vehicleCount} for ${inNeed.length} colors`);
}

/** A portal strands a party if it sets it on terrain that it cannot pass, or where it can reach no exit. */
function* warnAboutStranding(world: World, soundStarts: ReadonlySet<Spot>, report: Report): Work<void> {
  const { starts, exits, portals, vehicles } = world.data;
  const arrivals = new Map<Portal, Map<number, Move>>(portals.map((portal) => [portal, new Map()]));
  const canFinish = new Set<Move>();
  // The sound starts come last, so that their arrivals are the ones kept.
  for (const start of new Set([...starts.filter((start) => !soundStarts.has(start)), ...soundStarts])) {
    yield* explore(setOut(world, start), exits, (move, from) => {
      // A party that leaves its ship at sea to jump into a whirlpool has only itself to blame.
      const isOverboard =
        vehicleOn(from.situation, from.spot) !== NONE && !world.isPassable(from.spot, travelMask(from.situation));
      if (!move.portal || isOverboard) return;
      arrivals.get(move.portal)?.set(travelMask(move.situation), move);
      if (soundStarts.has(start)) canFinish.add(move);
    });
  }
  for (const [index, portal] of portals.entries()) {
    for (const [mask, move] of arrivals.get(portal) ?? []) {
      const isAground = !world.isPassable(move.spot, mask) && !world.townAt.has(move.spot);
      if (!isAground && (!canFinish.has(move) || (yield* findRoute(situationAt(move), { wanted: exits, exits }))))
        continue;
      const { vehicle } = move.situation.party;
      const who = vehicle === NONE ? "a party" : `a party aboard the ${vehicles[vehicle].name}`;
      const why = isAground ? "on terrain that it cannot pass" : "with no way to an exit";
      const message = `the portal at ${nameSpot(world, portal.from)} can strand ${who} at ${nameSpot(world, move.spot)}, ${why}`;
      report.warn("portal-strands", ["portals", index], message);
    }
  }
}
