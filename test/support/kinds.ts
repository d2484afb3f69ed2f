import { pino } from "pino";
import { formatOfKind } from "../../server/maps/formats.js";
import { MapLibrary } from "../../server/maps/library.js";
import type { LoadedMap } from "../../server/maps/loaded-map.js";
import { type Action, type Course, InputSchedule, type Recording, type SeededRandom } from "../../shared/race/index.js";

/** A bundled map of each kind of course, so that one test runs over both. */
export const KINDS = [
  {
    kind: "lix",
    map: "lixrace/first-steps",
    randomAction: (random: SeededRandom): Action =>
      ({
        type: "assign",
        lix: random.below(3),
        skill: random.pick(["digger", "climber", "walker", "builder", "floater"]),
      }) as Action,
  },
  {
    kind: "party",
    map: "lixrace/overland-sprint",
    randomAction: (random: SeededRandom): Action =>
      ({ type: "command", verb: "step", direction: random.pick(["north", "east", "south", "west"]) }) as Action,
  },
];

export async function loadBundled(...ids: string[]): Promise<LoadedMap[]> {
  const archive = {
    keep: async () => {},
    keepUpload: async () => false,
    isRemoved: async () => false,
    find: async () => undefined,
  };
  const library = MapLibrary.open({ archive, logger: pino({ level: "silent" }) });
  return Promise.all(ids.map((id) => library.load(id))).finally(() => library.close());
}

/** Writes the replay file, reads it again, and plays it to the end. */
export function playThroughReplayFile(map: LoadedMap, recording: Recording): Course {
  const format = formatOfKind(map.ref.kind);
  const { lineup, inputs } = format.readReplay(format.writeReplay(map.source, recording)).recording!;
  const schedule = new InputSchedule(inputs);
  const course = map.course.start(lineup);
  while (!course.isOver && course.race.tick < 50_000) course.step(schedule.at(course.race.tick + 1));
  return course;
}
