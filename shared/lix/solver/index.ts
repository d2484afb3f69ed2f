import { SeededRandom } from "../../race/random.js";
import { type Run, Solver, type SolverOptions } from "../../race/solver.js";
import type { LixAction } from "../actions.js";
import type { LixWorld } from "../world.js";
import { actionOf, playerOf } from "./click.js";
import { Guide } from "./guide.js";
import { PlanSearch } from "./plan-search.js";
import type { Rehearsal } from "./rehearsal.js";
import { legsOf } from "./routes.js";

export function createLixSolver({ state, race }: LixWorld, options: SolverOptions): Solver<LixAction> {
  const { color, seed = 0, routes, clickTicks = 1, firstTick = 0 } = options;
  const team = race.teamOfColor(color);
  if (team < 0) throw new RangeError(`${color} does not play in this match`);
  const legs = legsOf(routes, race.setup.teams[team]);
  // The slower a hand is, the more a click must gain.
  const pace = { clickTicks, easyClickTicks: 0, marginTicks: 0, clickPrice: clickTicks - 1 };
  const guide = new Guide(team, pace, new SeededRandom(seed), legs);
  const pastTick = Math.max(race.tick, firstTick - 1);
  const search = new PlanSearch({ world: state.clone(), guide, present: { tick: () => pastTick, ticksFor: () => 0 } });
  const takesInput = race.takesInput(team);
  return new Solver(function* (report) {
    let reported: Rehearsal | undefined;
    for (let task = search.begin([]); ; task = search.improve()) {
      for (let progress = task.next(); ; progress = task.next()) {
        if (search.best !== reported && search.best.pointTicks.length > 0) report(runOf(search.best));
        reported = search.best;
        if (progress.done) break;
        yield progress.value;
      }
      if (search.isFinished || !takesInput) return;
    }
  });
}

function runOf({ world, team, clicks, points, pointTicks }: Rehearsal): Run<LixAction> {
  const player = playerOf(world, team);
  const tick = world.teamCount === 1 ? world.race.solvedTick : pointTicks[0];
  const inputs = clicks.map((click) => ({ tick: click.tick, player, action: actionOf(click) }));
  return { inputs, points, solved: tick !== undefined, tick, lastPointTick: pointTicks[pointTicks.length - 1] };
}
