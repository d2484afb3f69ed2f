import type { Input } from "../../race/course.js";
import { compareFractions, ONE } from "../../race/fraction.js";
import type { LineupPlayer } from "../../race/lineup.js";
import { byOrderOfPlay, type Recording } from "../../race/recording.js";
import type { LixAction } from "../actions.js";
import { groupNameIn } from "./groups.js";
import { skillFileName } from "./keys.js";
import { parseLevel, type Statement, type TileLine } from "./level-text.js";
import { plainText } from "./lines.js";
import { HANDICAP_KEYS, replayName } from "./replay-players.js";
import { Report } from "./report.js";
import { type TileIndex, withoutExtraSlashes } from "./tile-index.js";

const LIX_VERSION = "0.10.33";

/** A replay in the order and form that Lix writes, with the level inside and no pointer (RP25 to RP27). */
export function writeReplay(levelFile: Uint8Array, tiles: TileIndex, recording: Recording<LixAction>): Uint8Array {
  const { statements } = parseLevel(levelFile, new Report("level"));
  const { players, permutation } = recording.lineup;
  const built = statements.findLast((statement) => statement.type === "text" && statement.key === "$BUILT");
  const header = [
    ...(built?.type === "text" ? [`$LEVEL_BUILT_REQUIRED ${plainText(built.text)}`] : []),
    `$GAME_VERSION_REQUIRED ${LIX_VERSION}`,
  ];
  const lineup = [
    ...players.toSorted((a, b) => a.number - b.number).flatMap(playerLines),
    ...(players.length > 1 ? [`$PERMUTATION ${permutation.join(" ")}`] : []),
  ];
  const inputs = recording.inputs.toSorted(byOrderOfPlay).map(inputLine);
  const sections = [header, lineup, inputs, levelLines(statements, tiles)].filter((lines) => lines.length > 0);
  const text = sections.map((lines) => lines.map((line) => `${line.trimEnd()}\n`).join("")).join("\n");
  return new TextEncoder().encode(text);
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

/** The level as we read it, in the one spelling that Lix reads the same way. */
function levelLines(statements: readonly Statement[], tiles: TileIndex): string[] {
  const groupNames = new Set<string | undefined>();
  let openGroup = "";
  return statements.map((statement) => {
    if (statement.type === "tile") {
      return `:${exactName(statement, tiles, groupNames)}: ${statement.x} ${statement.y} ${statement.modifiers}`;
    }
    if (statement.type === "number") return `${statement.key} ${statement.value}`;
    if (statement.key === "$BEGIN_TILE_GROUP") {
      openGroup = statement.text;
      return `${statement.key} ${openGroup}`;
    }
    if (statement.key === "$END_TILE_GROUP") {
      groupNames.add(openGroup);
      openGroup = "";
    }
    return `${statement.key} ${plainText(statement.text)}`;
  });
}

function exactName({ name }: TileLine, tiles: TileIndex, groupNames: ReadonlySet<string | undefined>): string {
  const meansGroup = (text: string): boolean => text.startsWith("Group-") || groupNames.has(groupNameIn(text));
  let exact = meansGroup(name) ? undefined : tiles.find(name)[0]?.name;
  if (exact === undefined || exact === withoutExtraSlashes(name)) return name;
  // The new spelling could happen to mean a group (LF27). A leading slash changes nothing else.
  while (meansGroup(exact)) exact = `/${exact}`;
  return exact;
}
