import type { Input } from "../../race/course.js";
import { Solver, type SolverOptions } from "../../race/solver.js";
import type { PartyAction } from "../commands.js";
import type { PartyCourse } from "../course.js";
import { isInRace } from "../state.js";
import { goalOf, Plan } from "./plan.js";

const WORK_PER_TICK = 5;

/** The route that a hard bot would take. The search is exhaustive, so it needs no seed and ends with its first run. */
export function createPartySolver(present: PartyCourse, { color, firstTick = 0 }: SolverOptions): Solver<PartyAction> {
  const course = present.clone();
  const { race } = course;
  const team = race.teamOfColor(color);
  if (team < 0) throw new RangeError(`${color} does not play in this match`);
  const player = race.setup.lineup.players.filter((player) => player.color === color)[0].number;
  const party = course.parties[team];
  return new Solver(function* (report) {
    const inputs: Input<PartyAction>[] = [];
    let plan: Plan | undefined;
    let pointTick: number | undefined;
    while (isInRace(party) && !course.isOver) {
      const tick = race.tick + 1;
      const due: Input<PartyAction>[] = [];
      if (!party.queued && tick >= firstTick) {
        if (!plan?.peek(course.situation(team))) plan = yield* Plan.make(course.situation(team), goalOf(course, team));
        const command = plan?.peek(course.situation(team));
        if (!plan || !command) return;
        if (command.verb === "mode" || tick >= party.readyTick) {
          due.push({ tick, player, action: { type: "command", ...command } });
          plan.advance();
        }
      }
      course.step(due);
      inputs.push(...due);
      if (race.points(team) > 0) pointTick ??= tick;
      yield WORK_PER_TICK;
    }
    const tick = course.parties.length === 1 ? race.solvedTick : pointTick;
    if (pointTick !== undefined)
      report({ inputs, points: race.points(team), solved: tick !== undefined, tick, lastPointTick: race.tick });
  });
}
