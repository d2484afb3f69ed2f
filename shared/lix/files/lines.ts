import { decodeText } from "../../text/decode.js";
import { enforce, LIMITS } from "./limits.js";
import type { Report } from "./report.js";

const LINE_TYPES = "$#:+!";
const SPACE = 0x20;
const TAB = 0x09;
const NO_BREAK_SPACE = 0xa0;

/** One line that means something (LF4). Its methods take its fields from left to right. */
export class Line {
  readonly type: string;
  private cursor = 1;

  constructor(
    /** Without white space at either end. */
    readonly text: string,
    readonly number: number,
    readonly indented: boolean,
    private readonly report: Report,
  ) {
    this.type = text[0];
  }

  /** A key, word or number (LF5). Empty if there is none. */
  word(): string {
    const start = this.cursor;
    while (this.cursor < this.text.length && !isSeparator(this.text.charCodeAt(this.cursor))) this.cursor++;
    const word = this.text.slice(start, this.cursor);
    this.skipSeparators();
    return word;
  }

  /** The text between the colons (LF6). */
  tileName(): string {
    const colon = this.text.indexOf(":", 1);
    this.cursor = colon < 0 ? this.text.length : colon;
    const name = this.text.slice(1, this.cursor);
    while (this.text[this.cursor] === ":") this.cursor++;
    this.skipSeparators();
    return name;
  }

  rest(): string {
    return this.text.slice(this.cursor);
  }

  skipSeparators(): void {
    let plain = true;
    while (this.cursor < this.text.length && isSeparator(this.text.charCodeAt(this.cursor))) {
      if (this.text.charCodeAt(this.cursor++) !== SPACE) plain = false;
    }
    if (!plain) this.report.lixDiffers(this.number, "it separates fields only by spaces, never by tabs");
  }
}

function isSeparator(code: number): boolean {
  return code === SPACE || code === TAB || code === NO_BREAK_SPACE;
}

/** The lines of a level, definition or replay, however it was saved. Blank lines and comments are left out. */
export function* readLines(file: Uint8Array, report: Report): Generator<Line> {
  const lines = splitLines(file, report);
  for (let index = 0; index < lines.length; index++) {
    const text = lines[index].trim();
    if (text === "" || !LINE_TYPES.includes(text[0])) continue;
    enforce(LIMITS.lineLength, text.length, index + 1);
    yield new Line(text, index + 1, lines[index][0] !== text[0], report);
  }
}

/** Levels and replays mean their indented lines. Tile definitions may not. */
export function noteIndent(line: Line, report: Report): void {
  if (line.indented) report.lixDiffers(line.number, "it skips indented lines");
}

function splitLines(file: Uint8Array, report: Report): string[] {
  const { text, encoding, hasByteOrderMark } = decodeText(file);
  if (encoding !== "UTF-8") report.lixDiffers(undefined, `it reads only UTF-8, and this is ${encoding}`);
  else if (hasByteOrderMark) report.lixDiffers(1, "it skips a first line that starts with a byte order mark");
  const hasLoneReturn = /\r[^\r\n]/.test(text);
  if (hasLoneReturn) report.lixDiffers(undefined, "it does not end a line at a carriage return without a line feed");
  const lines = text.split(hasLoneReturn ? /\r\n?|\n/ : "\n", LIMITS.lines.max + 2);
  if (lines.at(-1) === "") lines.pop();
  enforce(LIMITS.lines, lines.length);
  return lines;
}

/** A user's text on one line, with nothing that could end the line or steer a terminal. */
export function plainText(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim();
}

/** The start of a text, cut between characters so that its UTF-8 fits. */
export function cutToBytes(text: string, bytesMax: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytesMax)).read).trimEnd();
}
