// A process that searches and plays for the solver's benchmarks. It does one thing at a time, so its CPU time is that thing's.
import { answerParent } from "../client-sdk/load/child.js";
import { inlineBotService } from "../server/bots/inline.js";
import { recordRun, type SearchTerms, searchRun } from "../server/cli/solving.js";
import { Workspace } from "../server/cli/workspace.js";
import { formatOfKind } from "../server/maps/formats.js";
import { hashSource } from "../server/maps/hash.js";
import type { LoadedMap } from "../server/maps/loaded-map.js";
import { type BotLevel, type Input, plainLineup, standings } from "../shared/race/index.js";

const IDLE_TICKS = 3000;

const workspaces = new Map<string | undefined, Workspace>();

function load(file: string, lix: string | undefined): LoadedMap {
  const workspace = workspaces.get(lix) ?? new Workspace({ lix });
  workspaces.set(lix, workspace);
  const checked = workspace.checkFile(file);
  if (!("source" in checked) || !checked.map) throw new Error(`${file} cannot be played`);
  const { source, map } = checked;
  const { title, author } = map.info;
  return { ref: { id: file, title, author, kind: source.kind, hash: hashSource(source) }, source, course: map };
}

const operations = {
  /** Undefined unless a run was found in time that `verify` confirms. */
  search(
    file: string,
    lix: string | undefined,
    terms: SearchTerms,
  ): { tick: number; firstSeconds: number } | undefined {
    const { course: map, source } = load(file, lix);
    const { run, firstSeconds = Infinity } = searchRun(map, terms);
    if (run?.tick === undefined || firstSeconds > terms.seconds) return undefined;
    const { recording, points } = recordRun(map, terms, run);
    const { ok, summary } = formatOfKind(source.kind).verify(map, recording, { hashes: false });
    if (!ok || points === 0) throw new Error(`the run on ${file} is not confirmed: ${summary}`);
    return { tick: run.tick, firstSeconds };
  },

  /** A match of two, until time is up. Tells how the first player has done: 1, 0 or -1, and when it first scored. */
  play(
    file: string,
    lix: string | undefined,
    levels: (BotLevel | undefined)[],
    seed: number,
  ): { outcome: number; tick?: number } {
    const map = load(file, lix);
    const lineup = { ...plainLineup(2), permutation: seed % 2 === 0 ? [0, 1] : [1, 0] };
    const course = map.course.start(lineup);
    const { race } = course;
    const bots = inlineBotService(1).start(map, lineup, levels, seed);
    // A bot that has nuked with no point calls no overtime, so an idle player's lix may pace for ever.
    let lastTick = Infinity;
    let tick: number | undefined;
    for (let inputs: readonly Input[] = []; !race.timeIsUp && (race.overtimeHasBegun || race.tick < lastTick); ) {
      course.step(inputs);
      if (race.points(0) > 0) tick ??= race.tick;
      if (levels.every((level, team) => !level || race.isDone(team)))
        lastTick = Math.min(lastTick, race.tick + IDLE_TICKS);
      inputs = bots.decide(course, inputs);
    }
    const [own, other] = lineup.players.map(
      ({ color }) => standings(race).filter((standing) => standing.color === color)[0],
    );
    return { outcome: Math.sign(other.rank - own.rank), tick };
  },
};

export type SolverOperations = typeof operations;

answerParent(operations);
