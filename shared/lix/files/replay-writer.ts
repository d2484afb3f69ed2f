import { type Input, NUKE } from "../../race/course.js";
import { compareFractions, ONE } from "../../race/fraction.js";
import type { LineupPlayer } from "../../race/lineup.js";
import { byOrderOfPlay, type Recording } from "../../race/recording.js";
import { joinMany } from "../../text/join.js";
import type { LixAction } from "../actions.js";
import { timeoutTick } from "../playback.js";
import { skillFileName } from "./keys.js";
import { parseLevel } from "./level-text.js";
import { fileText, levelLines } from "./level-writer.js";
import { plainText } from "./lines.js";
import { HANDICAP_KEYS, replayName } from "./replay-players.js";
import { Report } from "./report.js";
import type { TileIndex } from "./tile-index.js";

const LIX_VERSION = "0.10.33";

export interface ReplayExtras {
  /** The tick in which the match ended. */
  readonly finalTick?: number;
  /** The level's path below Lix's `levels`, without which Lix's own verifier plays nothing (RP23). */
  readonly mapPath?: string;
  /** Lines for the end of the file, which Lix skips (RP28). */
  readonly comments?: readonly string[];
}

/** A replay in the order and form that Lix writes, with the level inside (RP25 to RP27). */
export function writeReplay(
  levelFile: Uint8Array,
  tiles: TileIndex,
  recording: Recording<LixAction>,
  { finalTick = 0, mapPath, comments = [] }: ReplayExtras = {},
): Uint8Array {
  const { statements } = parseLevel(levelFile, new Report("level"));
  const { players, permutation } = recording.lineup;
  const built = statements.findLast((statement) => statement.type === "text" && statement.key === "$BUILT");
  const header = [
    ...(mapPath === undefined ? [] : [`$FILENAME ${plainText(mapPath)}`]),
    ...(built?.type === "text" ? [`$LEVEL_BUILT_REQUIRED ${plainText(built.text)}`] : []),
    `$GAME_VERSION_REQUIRED ${LIX_VERSION}`,
  ];
  const lineup = [
    ...players.toSorted((a, b) => a.number - b.number).flatMap(playerLines),
    ...(players.length > 1 ? [`$PERMUTATION ${permutation.join(" ")}`] : []),
  ];
  const inputs = recording.inputs.toSorted(byOrderOfPlay);
  // The format has no final tick. An input after the end changes nothing, and keeps a verifier from giving up early.
  if (finalTick >= timeoutTick(recording))
    inputs.push({ tick: finalTick + 1, player: players[0].number, action: NUKE });
  const notes = comments.map((comment) => `// ${plainText(comment)}`);
  const inputLines = inputs.length > 0 ? [joinMany(inputs, inputLine, "\n")] : [];
  return new TextEncoder().encode(fileText([header, lineup, inputLines, levelLines(statements, tiles), notes]));
}

function playerLines({ number, color, name, handicap }: LineupPlayer): string[] {
  const lines = [`+PLAYER ${number} ${color[0].toUpperCase()}${color.slice(1)} ${replayName(name)}`];
  for (const [key, part] of HANDICAP_KEYS) {
    const value = handicap[part];
    if (typeof value === "number" ? value === 0 : compareFractions(value, ONE) === 0) continue;
    lines.push(`+HANDICAP ${number} ${key} ${typeof value === "number" ? value : value.join("/")}`);
  }
  return lines;
}

function inputLine({ tick, player, action }: Input<LixAction>): string {
  if (action.type === "nuke") return `! ${tick} ${player} NUKE 0`;
  const verb = action.facing ? `ASSIGN_${action.facing.toUpperCase()}` : "ASSIGN";
  return `! ${tick} ${player} ${verb}=${skillFileName(action.skill)} ${action.lix}`;
}
