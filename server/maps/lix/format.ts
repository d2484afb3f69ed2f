import type { LixAction } from "../../../shared/lix/actions.js";
import type { BuiltLevel } from "../../../shared/lix/files/build-level.js";
import { levelColumns } from "../../../shared/lix/files/columns.js";
import type { GadgetKind } from "../../../shared/lix/files/definition.js";
import { ofKind } from "../../../shared/lix/files/gadgets.js";
import { summarizeLevel } from "../../../shared/lix/files/level-text.js";
import { readReplay } from "../../../shared/lix/files/replay-reader.js";
import { writeReplay } from "../../../shared/lix/files/replay-writer.js";
import { TileIndex } from "../../../shared/lix/files/tile-index.js";
import { LixMap } from "../../../shared/lix/map.js";
import { verifyLix } from "../../../shared/lix/verifier.js";
import { hasErrors, type MapInfo, type Recording, TICKS_PER_SECOND } from "../../../shared/race/index.js";
import { decodeText } from "../../../shared/text/decode.js";
import type { MapCheck, MapFormat, MapSource, TileFiles } from "../format.js";
import { renderContent } from "./content.js";
import { gatherTiles, loadSource } from "./load.js";
import { encodePng } from "./png.js";
import { drawScene, shrink } from "./scene.js";
import { drawSeating } from "./seating-picture.js";

const PREVIEW_SIDE_PIXELS = 320;
const RESEMBLANCE_SAMPLE_BYTES = 65_536;
/** A tile, an input, a player, or one of the keys that levels and replays begin with. */
const LIX_LINE =
  /^[ \t]*(:[^:\r\n]+:|![ \t]*\d|\+PLAYER|#SIZE_|#INITIAL|\$(BUILT|AUTHOR|ENGLISH|FILENAME|GAME_VERSION))/im;

/** Lix's levels, tiles and replays. */
export const lixFormat: MapFormat = {
  kind: "lix",
  mapExtensions: [".txt"],
  ignoredEndings: [".X.txt"],
  replayExtension: ".txt",
  resembles: (file) => LIX_LINE.test(decodeText(file.subarray(0, RESEMBLANCE_SAMPLE_BYTES)).text),
  describe,
  gather: gatherTiles,
  check,
  render: (source) => renderContent(loadDrawable(source)),
  preview: (source) => encodePng(shrink(drawScene(loadDrawable(source)), PREVIEW_SIDE_PIXELS)),
  drawSeating: (source, colorCount) => encodePng(drawSeating(loadDrawable(source), colorCount)),
  readReplay,
  writeReplay: ({ file, tiles }, recording) =>
    writeReplay(file, new TileIndex(Object.keys(tiles)), recording as Recording<LixAction>),
  verify: (map, recording) => verifyLix(map as LixMap, recording as Recording<LixAction>),
};

/** Counts hatches and goals by their names. A definition could change a tile's kind, but none of Lix's does so. */
function describe(file: Uint8Array): MapInfo | undefined {
  const summary = summarizeLevel(file);
  if (!summary) return undefined;
  const { settings, tileCounts } = summary;
  const countOf = (suffix: RegExp): number =>
    [...tileCounts].reduce((sum, [name, count]) => (suffix.test(name.trimEnd()) ? sum + count : sum), 0);
  return {
    title: settings.title,
    author: settings.author,
    players: settings.intendedPlayers,
    hatchCount: countOf(/\.H$/i),
    exitCount: countOf(/\.G$/i),
    overtimeTicks: settings.overtimeSeconds * TICKS_PER_SECOND,
    requiredPoints: settings.required,
  };
}

function check(source: MapSource, available?: TileFiles): MapCheck {
  const loaded = loadSource(source, available);
  const { problems } = loaded;
  const built = loaded.level && loaded;
  const columns = (): Record<string, unknown> => levelColumns(built, hasErrors(problems));
  if (!built || hasErrors(problems)) return { problems, columns };
  const places = (kind: GadgetKind): string[] =>
    ofKind(kind, built.gadgets).map(({ x, y, line }) => `${x},${y} (line ${line})`);
  const landmarks = { hatches: places("hatch"), exits: places("goal") };
  return { problems, map: new LixMap(built.level), landmarks, columns };
}

function loadDrawable(source: MapSource): BuiltLevel {
  const loaded = loadSource(source);
  if (!loaded.level) throw new Error(`the level cannot be drawn: ${loaded.problems.at(-1)?.message}`);
  return loaded;
}
