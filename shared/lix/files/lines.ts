import { decodeText } from "../../text/decode.js";
import { enforce, type Limit } from "./limits.js";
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

  /** LF6. */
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
export function* readLines(file: Uint8Array, report: Report, lineLimit?: Limit): Generator<Line> {
  const text = readText(file, report);
  let filledLines = 0;
  for (let start = 0, number = 1; start < text.length; number++) {
    const lineFeed = text.indexOf("\n", start);
    const end = lineFeed < 0 ? text.length : lineFeed;
    const trimmed = end === start ? "" : text.slice(start, end).trim();
    if (trimmed !== "") {
      if (lineLimit) enforce(lineLimit, ++filledLines, number);
      if (LINE_TYPES.includes(trimmed[0])) yield new Line(trimmed, number, text[start] !== trimmed[0], report);
    }
    start = end + 1;
  }
}

/** Levels and replays mean their indented lines. Tile definitions may not. */
export function noteIndent(line: Line, report: Report): void {
  if (line.indented) report.lixDiffers(line.number, "it skips indented lines");
}

function readText(file: Uint8Array, report: Report): string {
  const { text, encoding, hasByteOrderMark } = decodeText(file);
  if (encoding !== "UTF-8") report.lixDiffers(undefined, `it reads only UTF-8, and this is ${encoding}`);
  else if (hasByteOrderMark) report.lixDiffers(1, "it skips a first line that starts with a byte order mark");
  if (!/\r[^\r\n]/.test(text)) return text;
  report.lixDiffers(undefined, "it does not end a line at a carriage return without a line feed");
  return text.split("\r\n").join("\n").split("\r").join("\n");
}

/** A user's text on one line, with nothing that could end the line or steer a terminal. */
export function plainText(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim();
}

/** The start of a text, cut between characters so that its UTF-8 fits. */
export function cutToBytes(text: string, bytesMax: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytesMax)).read).trimEnd();
}
