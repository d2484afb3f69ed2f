import { type Input, NUKE } from "../../race/course.js";
import { hasErrors, type Problem } from "../../race/problem.js";
import { byOrderOfPlay, type Recording } from "../../race/recording.js";
import type { Facing, LixAction } from "../actions.js";
import type { Skill } from "../skills.js";
import { didYouMean, noteKeyCase, readNumber, warnOfUnknownKey } from "./fields.js";
import { LEVEL_KEYS, REPLAY_KEYS, RETIRED_KEYS, SKILL_BY_FILE_NAME } from "./keys.js";
import { enforce, LIMITS } from "./limits.js";
import { type Line, noteIndent, plainText, readLines } from "./lines.js";
import { LineupReader, readPlayerNumber } from "./replay-players.js";
import { quote, Report } from "./report.js";

const FACING_BY_VERB = new Map<string, Facing | undefined>([
  ["ASSIGN", undefined],
  ["ASSIGN_LEFT", "left"],
  ["ASSIGN_RIGHT", "right"],
]);

/** A long replay repeats these few fields, so each is split only once. */
const USUAL_ACTIONS = new Map(
  [...FACING_BY_VERB.keys()]
    .flatMap((verb) => [...SKILL_BY_FILE_NAME.keys()].map((skillName) => `${verb}=${skillName}`))
    .concat("NUKE")
    .map((field) => [field, splitAction(field)]),
);

export interface LixReplay {
  readonly problems: readonly Problem[];
  /** Absent if a problem is an error. */
  readonly recording?: Recording<LixAction>;
  readonly mapPath?: string;
  /** The replay's level lines, each at the line number that it has in the replay. */
  readonly embeddedMap?: Uint8Array;
}

export function readReplay(file: Uint8Array): LixReplay {
  const report = new Report("replay");
  const { recording, ...level } = report.attempt(() => readParts(file, report)) ?? {};
  const problems = report.problems();
  return hasErrors(problems) ? { problems, ...level } : { problems, recording, ...level };
}

function readParts(file: Uint8Array, report: Report): Omit<LixReplay, "problems"> {
  enforce(LIMITS.replayBytes, file.length);
  const players = new LineupReader(report);
  const inputs: Input<LixAction>[] = [];
  const level = new EmbeddedLevel();
  let mapPath: string | undefined;
  let hasHeader = false;
  for (const line of readLines(file, report)) {
    noteIndent(line, report);
    if (line.type === "+") players.takePlayerLine(line);
    else if (line.type === "!") {
      const input = readInput(line, report);
      if (input) inputs.push(input);
    } else {
      const key = readHeaderKey(line, report);
      hasHeader ||= key !== undefined;
      if (key === "$PERMUTATION") players.takePermutation(line);
      else if (key === "$FILENAME") mapPath = readMapPath(line, report);
      else if (!key) level.add(line);
    }
  }
  if (!hasHeader && !players.hasPlayers && inputs.length === 0) {
    report.error("not-a-replay", undefined, "this is no replay: it has no header, no +PLAYER line and no input");
  }
  inputs.sort(byOrderOfPlay);
  return { recording: { lineup: players.finish(), inputs }, mapPath, embeddedMap: level.toFile() };
}

/** Undefined if the line belongs to the level. */
function readHeaderKey(line: Line, report: Report): string | undefined {
  if (line.type !== "$") return undefined;
  const written = `$${line.word()}`;
  const key = written.toUpperCase();
  if (REPLAY_KEYS.has(key)) {
    noteKeyCase(written, key, line, report);
    return key;
  }
  if (!LEVEL_KEYS.has(key) && !RETIRED_KEYS.has(key)) warnOfUnknownKey(written, REPLAY_KEYS, line, report);
  return undefined;
}

function readMapPath(line: Line, report: Report): string | undefined {
  const path = plainText(line.rest());
  if (path.includes("\\")) report.lixDiffers(line.number, "it needs forward slashes in a path");
  return path.replaceAll("\\", "/") || undefined;
}

/** A `!` line: tick, player, action and lix. One that names no skill is dropped (RP11 to RP13). */
function readInput(line: Line, report: Report): Input<LixAction> | undefined {
  line.skipSeparators();
  const tick = readNumber(line, "the tick", report);
  const player = readPlayerNumber(line, report);
  const action = readAction(line, report);
  if (!action) return undefined;
  enforce(LIMITS.ticks, Math.abs(tick), line.number);
  return { tick, player, action };
}

/** The verb stands before the first `=`, and the skill after it (RP12). */
function splitAction(field: string): { written: string; verb: string; skillName: string; skill?: Skill } {
  const [written, skillName = ""] = field.split("=", 2);
  return { written, verb: written.toUpperCase(), skillName, skill: SKILL_BY_FILE_NAME.get(skillName.toUpperCase()) };
}

function readAction(line: Line, report: Report): LixAction | undefined {
  const field = line.word();
  const { written, verb, skillName, skill } = USUAL_ACTIONS.get(field) ?? splitAction(field);
  if (verb === "NUKE" || FACING_BY_VERB.has(verb)) noteKeyCase(written, verb, line, report);
  if (verb === "NUKE") return NUKE;

  if (!skill) {
    // Old replays changed the spawn interval, and Lix has since dropped those lines without a word.
    if (verb === "SPAWNINT") return undefined;
    const hint = (): string => (skillName === "" ? "" : didYouMean(skillName, SKILL_BY_FILE_NAME.keys()));
    report.warn(
      "unknown-action",
      line.number,
      () => `${quote(field)} names no skill, so the input is dropped${hint()}`,
    );
    return undefined;
  }
  if (!FACING_BY_VERB.has(verb)) report.warn("unknown-action", line.number, () => `${quote(written)} counts as ASSIGN`);
  const lix = readNumber(line, "the lix", report);
  const facing = FACING_BY_VERB.get(verb);
  return facing ? { type: "assign", lix, skill, facing } : { type: "assign", lix, skill };
}

/** Blank lines stand in for the replay's own, so that a problem of the level names the right line. */
class EmbeddedLevel {
  private readonly parts: string[] = [];
  private lineNumber = 1;
  private length = 0;
  private hasTiles = false;

  add({ type, text, number }: Line): void {
    this.length += number - this.lineNumber + text.length;
    enforce(LIMITS.levelBytes, this.length, number);
    this.parts.push("\n".repeat(number - this.lineNumber), text);
    this.lineNumber = number;
    this.hasTiles ||= type === ":";
  }

  /** Without a tile it is no level, and the replay's pointer decides (RP22). */
  toFile(): Uint8Array | undefined {
    return this.hasTiles ? new TextEncoder().encode(`${this.parts.join("")}\n`) : undefined;
  }
}
