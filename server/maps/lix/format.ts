import type { LixAction } from "../../../shared/lix/actions.js";
import { packPainted } from "../../../shared/lix/compiled-level.js";
import type { BuiltLevel } from "../../../shared/lix/files/build-level.js";
import { levelColumns } from "../../../shared/lix/files/columns.js";
import type { GadgetKind } from "../../../shared/lix/files/definition.js";
import { ofKind } from "../../../shared/lix/files/gadgets.js";
import { parseLevel } from "../../../shared/lix/files/level-text.js";
import { fileText, levelLines } from "../../../shared/lix/files/level-writer.js";
import { LIMITS } from "../../../shared/lix/files/limits.js";
import { readReplay } from "../../../shared/lix/files/replay-reader.js";
import { writeReplay } from "../../../shared/lix/files/replay-writer.js";
import { Report } from "../../../shared/lix/files/report.js";
import { TileIndex } from "../../../shared/lix/files/tile-index.js";
import { LixMap } from "../../../shared/lix/map.js";
import { verifyLix } from "../../../shared/lix/verifier.js";
import { hasErrors, type MapInfo, type Recording, TICKS_PER_SECOND } from "../../../shared/race/index.js";
import { decodeText } from "../../../shared/text/decode.js";
import type { MapCheck, MapFormat, MapSource, ReplayFile, ReplayOptions, TileFiles } from "../format.js";
import { hashSource, markTiles } from "../hash.js";
import { drawSteel, renderContent, STEEL_NAME } from "./content.js";
import { gatherTiles, lacksTiles, loadSource, summaryOf } from "./load.js";
import { encodePng } from "./png.js";
import { drawScene, shrink } from "./scene.js";
import { drawSeating } from "./seating-picture.js";

const PREVIEW_SIDE_PIXELS = 320;
const RESEMBLANCE_SAMPLE_BYTES = 65_536;
/** A tile, an input, a player, or one of the keys that levels and replays begin with. */
const LIX_LINE =
  /^[ \t]*(:[^:\r\n]+:|![ \t]*\d|\+PLAYER|#SIZE_|#INITIAL|\$(BUILT|AUTHOR|ENGLISH|FILENAME|GAME_VERSION))/im;

/** A replay's comment on the version of the map that was played. */
const PLAYED_ON = /^[ \t]*\/\/ lixrace map ([0-9a-f]{32}) tiles((?: [0-9a-f]{8}){0,2000})/m;

/** A map's pictures are mostly asked for just after its check, and need not build it again. */
let lastChecked: { readonly source: MapSource; readonly built: BuiltLevel } | undefined;

/** Lix's levels, tiles and replays. */
export const lixFormat: MapFormat = {
  kind: "lix",
  mapExtensions: [".txt"],
  ignoredEndings: [".X.txt"],
  replayExtension: ".txt",
  replayBytesMax: LIMITS.replayBytes.max,
  loneFiles: { "level.txt": writeMap, [STEEL_NAME]: (source) => encodePng(drawSteel(build(source))) },
  resembles: (file) => LIX_LINE.test(decodeText(file.subarray(0, RESEMBLANCE_SAMPLE_BYTES)).text),
  describe,
  gather: gatherTiles,
  lacksTiles,
  check,
  render: (source) => renderContent(build(source)),
  preview: (source) => encodePng(shrink(drawScene(build(source)), PREVIEW_SIDE_PIXELS)),
  drawSeating: (source, colorCount) => encodePng(drawSeating(build(source), colorCount)),
  writeMap,
  readReplay: readNotedReplay,
  writeReplay: writeNotedReplay,
  verify: (map, recording, options) => verifyLix(map as LixMap, recording as Recording<LixAction>, options),
};

function writeMap({ file, tiles }: MapSource): Uint8Array {
  const { statements } = parseLevel(file, new Report("level"));
  return new TextEncoder().encode(fileText([levelLines(statements, new TileIndex(Object.keys(tiles)))]));
}

function readNotedReplay(file: Uint8Array): ReplayFile {
  const replay = readReplay(file);
  const [, hash, marks] = (replay.recording && PLAYED_ON.exec(decodeText(file).text)) ?? [];
  return hash ? { ...replay, playedOn: { hash, tileMarks: marks.split(" ").slice(1) } } : replay;
}

function writeNotedReplay(source: MapSource, recording: Recording, options?: ReplayOptions): Uint8Array {
  const comments = options && [`lixrace map ${hashSource(source)} tiles ${[...markTiles(source).keys()].join(" ")}`];
  const tiles = new TileIndex(Object.keys(source.tiles));
  return writeReplay(source.file, tiles, recording as Recording<LixAction>, { ...options, comments });
}

/** Counts hatches and goals by their names. A definition could change a tile's kind, but none of Lix's does so. */
function describe(file: Uint8Array): MapInfo | undefined {
  const summary = summaryOf(file);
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
  lastChecked = { source, built };
  const places = (kind: GadgetKind): string[] =>
    ofKind(kind, built.gadgets).map(({ x, y, line }) => `${x},${y} (line ${line})`);
  const landmarks = { hatches: places("hatch"), exits: places("goal") };
  return { problems, map: new LixMap(packPainted(built.level, built.planes)), landmarks, columns };
}

function build(source: MapSource): BuiltLevel {
  if (lastChecked && hashSource(lastChecked.source) === hashSource(source)) return lastChecked.built;
  const loaded = loadSource(source);
  if (!loaded.level) throw new Error(`the level cannot be drawn: ${loaded.problems.at(-1)?.message}`);
  return loaded;
}
