import { partyFormat } from "../../server/maps/party/format.js";
import { courseKind, type LixAction } from "../../shared/courses.js";
import { writeReplay } from "../../shared/lix/files/replay-writer.js";
import { TileIndex } from "../../shared/lix/files/tile-index.js";
import { type CourseMap, plainLineup, type Recording } from "../../shared/race/index.js";
import { BUILT } from "./level-file.js";
import { loadBundledMap } from "./load.js";

const WORK = 1_000_000;

interface Solution {
  readonly text: string;
  readonly solvedTick: number;
}

/** The fastest time trial that the solver finds. */
function solve(map: CourseMap, routes?: string): { recording: Recording; solvedTick: number } {
  const lineup = plainLineup(1);
  const solver = courseKind(map.kind).createSolver(map.start(lineup), { color: lineup.players[0].color, routes });
  solver.advance(WORK);
  if (solver.best?.tick === undefined) throw new Error(`the solver finds no way on ${map.info.title}`);
  return { recording: { lineup, inputs: solver.best.inputs }, solvedTick: solver.best.tick };
}

/** A replay that points to its map. */
export function makeSolution(name: string, routes: string): Solution {
  const { recording, solvedTick } = solve(loadBundledMap(name), routes);
  const replay = new TextDecoder().decode(
    writeReplay(new Uint8Array(), new TileIndex([]), recording as Recording<LixAction>),
  );
  return { text: `$FILENAME lixrace/${name}.txt\n$LEVEL_BUILT_REQUIRED ${BUILT}\n${replay}`, solvedTick };
}

/** A replay with its world inside. */
export function makeWorldSolution(file: Uint8Array): Solution {
  const source = { kind: "party", file, tiles: {} } as const;
  const { map, problems } = partyFormat.check(source);
  if (!map) throw new Error(problems.map(({ message }) => message).join("; "));
  const { recording, solvedTick } = solve(map);
  return { text: new TextDecoder().decode(partyFormat.writeReplay(source, recording)), solvedTick };
}
