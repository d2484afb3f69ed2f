import type { PartyAction } from "../../../shared/party/commands.js";
import type { PartyCourse } from "../../../shared/party/course.js";
import type { PartyMap } from "../../../shared/party/map.js";
import { hexOfHash } from "../../../shared/race/fnv.js";
import { exactValue, InputSchedule, type Recording, standings } from "../../../shared/race/index.js";
import type { Verdict } from "../format.js";

/** To the end of the race, or until nothing more can happen without another input. */
function play(
  map: PartyMap,
  { lineup, inputs }: Recording<PartyAction>,
): { course: PartyCourse; overtimeTick: number | null } {
  const course = map.start(lineup);
  const { race, parties } = course;
  const schedule = new InputSchedule(inputs);
  const lastTick = inputs.reduce((last, { tick }) => Math.max(last, tick), 0);
  let overtimeTick: number | null = null;
  while (!course.isOver && (race.tick < lastTick || race.overtimeHasBegun || parties.some(({ queued }) => queued))) {
    course.step(schedule.at(race.tick + 1));
    if (race.overtimeHasBegun) overtimeTick ??= race.tick;
  }
  return { course, overtimeTick };
}

/** A time trial is good if it solves its world. A race is good as it is, even if it was cut short. */
export function verifyParty(map: PartyMap, recording: Recording<PartyAction>): Verdict {
  const { course, overtimeTick } = play(map, recording);
  const { race } = course;
  const { teams } = race.setup;
  const columns = {
    colors: teams.map(({ color }) => color),
    saved: teams.map((_, team) => race.points(team)),
    scores: teams.map((_, team) => exactValue(race.score(team))),
    overtime_tick: overtimeTick,
    final_tick: race.tick,
    final_hash: hexOfHash(course.checksum()),
    over: course.isOver,
  };
  if (teams.length === 1) {
    const ok = race.solvedTick !== undefined;
    const summary = ok
      ? `solved at tick ${race.solvedTick}, ${race.points(0)} saved`
      : `not solved by tick ${race.tick}`;
    return { ok, summary, columns: { verdict: ok ? "OK" : "FAIL", ...columns } };
  }
  const scores = standings(race).map(({ color }) => `${color} ${columns.scores[race.teamOfColor(color)]}`);
  return {
    ok: true,
    summary: `${scores.join(", ")}; ${course.isOver ? "over" : "unfinished"} at tick ${race.tick}`,
    columns,
  };
}
