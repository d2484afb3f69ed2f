import type { LevelSettings } from "../level.js";
import { noteKeyCase, readNumber, readValue, warnOfUnknownKey } from "./fields.js";
import type { Space } from "./geometry.js";
import { DISPLAY_KEYS, LEVEL_KEYS, REPLAY_KEYS, RETIRED_KEYS, SKILL_BY_FILE_NAME } from "./keys.js";
import { Budget, enforce, LIMITS } from "./limits.js";
import { type Line, noteIndent, readLines } from "./lines.js";
import { quote, Report } from "./report.js";
import { type NumberSetting, SettingsReader, type TextSetting } from "./settings.js";

export interface TileLine {
  readonly type: "tile";
  readonly line: number;
  readonly name: string;
  readonly x: number;
  readonly y: number;
  /** Only the letters `frdn`. */
  readonly modifiers: string;
  /** The size and wrapping in force at this line (LF24). */
  readonly space: Space;
}

export type Statement = TextSetting | NumberSetting | TileLine;

export interface LevelText {
  readonly settings: LevelSettings;
  /** The lines that Lix gives a meaning, in file order. */
  readonly statements: readonly Statement[];
}

export interface LevelSummary {
  readonly settings: LevelSettings;
  /** How often each tile name is placed. */
  readonly tileCounts: ReadonlyMap<string, number>;
}

export function parseLevel(file: Uint8Array, report: Report): LevelText {
  enforce(LIMITS.levelBytes, file.length);
  const settings = new SettingsReader();
  const statements: Statement[] = [];
  let space = settings.space();
  const budget = new Budget();
  for (const line of readLines(file, report)) {
    chargeLine(line, budget);
    const statement = line.type === ":" ? readTileLine(line, space, report) : readSetting(line, report);
    if (!statement) continue;
    noteIndent(line, report);
    statements.push(statement);
    if (statement.type === "tile") continue;
    settings.take(statement);
    space = settings.space();
  }
  return { settings: settings.finish(report), statements };
}

/** A quick reading that skips positions and problems. Undefined if nothing in the file belongs to a level. */
export function summarizeLevel(file: Uint8Array): LevelSummary | undefined {
  const unheard = new Report("level");
  const settings = new SettingsReader();
  const tileCounts = new Map<string, number>();
  const isLevel = unheard.attempt(() => {
    enforce(LIMITS.levelBytes, file.length);
    const budget = new Budget();
    let hasSetting = false;
    for (const line of readLines(file, unheard)) {
      chargeLine(line, budget);
      if (line.type === ":") {
        const name = line.tileName();
        tileCounts.set(name, (tileCounts.get(name) ?? 0) + 1);
        continue;
      }
      const setting = readSetting(line, unheard);
      if (setting) settings.take(setting);
      hasSetting ||= setting !== undefined;
    }
    return hasSetting || tileCounts.size > 0;
  });
  // A file past a limit counts as a level, so that its author gets to see the refusal.
  return isLevel === false ? undefined : { settings: settings.finish(new Report("level")), tileCounts };
}

function chargeLine({ type, number }: Line, budget: Budget): void {
  if (type === ":") budget.charge(LIMITS.placements, 1, number);
  else if (type === "$" || type === "#") budget.charge(LIMITS.settings, 1, number);
}

function readSetting(line: Line, report: Report): TextSetting | NumberSetting | undefined {
  if (line.type !== "$" && line.type !== "#") return undefined;
  const written = line.type + line.word();
  const key = written.toUpperCase();
  if (!LEVEL_KEYS.has(key)) {
    explainIgnoredKey(written, line, report);
    return undefined;
  }
  if (!SKILL_BY_FILE_NAME.has(key.slice(1))) noteKeyCase(written, key, line, report);
  if (line.type === "$") return { type: "text", line: line.number, key, text: line.rest() };
  return { type: "number", line: line.number, key, value: readValue(line, key, report, !DISPLAY_KEYS.has(key)) };
}

function explainIgnoredKey(written: string, line: Line, report: Report): void {
  const key = written.toUpperCase();
  if (RETIRED_KEYS.has(key) || REPLAY_KEYS.has(key)) return;
  if (!/^(#+|\$)$/.test(key)) {
    warnOfUnknownKey(written, LEVEL_KEYS, line, report);
    return;
  }
  // `# text` is a comment, unless the text looks like a setting.
  const meant = line.type + line.word();
  if (LEVEL_KEYS.has(meant)) {
    report.warn("unknown-key", line.number, `this line is ignored; to set ${meant}, write it without a space`);
  }
}

function readTileLine(line: Line, space: Space, report: Report): TileLine {
  const name = line.tileName();
  const x = readNumber(line, "the tile's x", report);
  const y = readNumber(line, "the tile's y", report);
  return { type: "tile", line: line.number, name, x, y, modifiers: readModifiers(line, report), space };
}

/** The letters after a position: flip, rotate, dark and no-overwrite (LF20). */
function readModifiers(line: Line, report: Report): string {
  const written = line.rest();
  if (/^[frdn]*$/.test(written)) return written;
  if (/^[frdn\s]*$/i.test(written)) {
    if (/[FRDN]/.test(written)) report.lixDiffers(line.number, "it knows the letters f, r, d and n only in lower case");
    return written.toLowerCase().replace(/\s+/g, "");
  }
  const letters = written.replace(/[^frdn]+/g, "");
  const effect = letters === "" ? "has no effect" : `counts as ${quote(letters)}`;
  report.warn("unknown-modifier", line.number, `${quote(written)} ${effect}: only f, r, d and n may follow a position`);
  return letters;
}
