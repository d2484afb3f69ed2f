import { z } from "zod";
import { courseKind } from "../../shared/courses.js";
import {
  type CourseKind,
  type Input,
  InputSchedule,
  type Lineup,
  NUKE,
  type Standing,
  standings,
} from "../../shared/race/index.js";

const TICKS_MAX = 100_000;
const INPUTS_MAX = 10_000;
/** Runners in play, summed over the ticks: a few seconds of work at the worst. */
const RUNNER_TICKS_MAX = 5_000_000;
/** Once solved, a run goes on so long for the runners that are still on their way. */
const TICKS_AFTER_THE_LAST_POINT = 900;

export interface SolvedRun {
  readonly finalTick: number;
  readonly solvedTick: number;
  readonly standings: readonly Standing[];
  /** The inputs that were played. */
  readonly inputsJson: string;
}

interface RefusedRun {
  readonly code: "http/bad-json" | "http/bad-request" | "practice/unsolved";
  readonly message: string;
}

const runSchema = z.object({
  inputs: z
    .array(
      z.object({
        tick: z.int().min(1).max(TICKS_MAX),
        player: z.literal(0),
        action: z.looseObject({ type: z.string() }),
      }),
    )
    .max(INPUTS_MAX),
});

export function playPractice(run: {
  kind: string;
  packed: Uint8Array;
  lineup: Lineup;
  body: Uint8Array;
}): SolvedRun | RefusedRun {
  const kind = courseKind(run.kind);
  const inputs = readInputs(kind, run.body);
  if ("code" in inputs) return inputs;
  const schedule = new InputSchedule(inputs);
  const course = kind.unpack(run.packed).start(run.lineup);
  const { race } = course;
  let [runnerTicks, lastPointTick] = [0, 0];
  while (!course.isOver && race.tick < TICKS_MAX && runnerTicks < RUNNER_TICKS_MAX) {
    if (race.solvedTick !== undefined && race.tick - lastPointTick >= TICKS_AFTER_THE_LAST_POINT) break;
    const points = race.points(0);
    course.step(schedule.at(race.tick + 1));
    if (race.points(0) !== points) lastPointTick = race.tick;
    runnerTicks += course.out(0);
  }
  const { tick: finalTick, solvedTick } = race;
  if (solvedTick === undefined) {
    const score = `${race.points(0)} of the ${race.setup.requiredPoints} required`;
    return { code: "practice/unsolved", message: `by tick ${finalTick} the run has saved ${score}` };
  }
  const played = schedule.all().filter(({ tick }) => tick <= finalTick);
  return { finalTick, solvedTick, standings: standings(race), inputsJson: JSON.stringify(played) };
}

function readInputs(kind: CourseKind, body: Uint8Array): Input[] | RefusedRun {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(body));
  } catch {
    return { code: "http/bad-json", message: "the body is not valid JSON" };
  }
  const { data, error } = runSchema.safeParse(json);
  if (!data) return badRun(error.issues[0].path.join(".") || "the body", error.issues[0].message);
  const inputs: Input[] = [];
  for (const [index, { tick, player, action }] of data.inputs.entries()) {
    const { type, ...payload } = action;
    const place = `inputs.${index}`;
    if (type !== "nuke" && type !== kind.actionType) return badRun(place, `expected nuke or ${kind.actionType}`);
    if (type === "nuke" && tick < kind.firstSoloNukeTick) {
      return badRun(place, `a time trial takes no nuke before tick ${kind.firstSoloNukeTick}`);
    }
    const parsed = type === "nuke" ? { action: NUKE } : kind.parseAction(payload);
    if ("error" in parsed) return badRun(place, parsed.error);
    inputs.push({ tick, player, action: parsed.action });
  }
  return inputs;
}

function badRun(place: string, cause: string): RefusedRun {
  return { code: "http/bad-request", message: `${place}: ${cause}` };
}
