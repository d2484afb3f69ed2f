import { distance } from "fastest-levenshtein";
import type { Line } from "./lines.js";
import { quote, type Report } from "./report.js";

const PLAIN_NUMBER = /^-?\d+$/;
/** Forms such as `+5` and `5.0` can mean only one thing. `1.000` can mean two. */
const CLEAR_NUMBER = /^([+\-−]?)(\d+)(?:[.,]00?)?$/;
const TYPO_DISTANCE_MAX = 3;

/** What Lix makes of any field (LF8). */
function lixNumber(field: string): number {
  let value = 0;
  for (const byte of new TextEncoder().encode(field.replaceAll("-", ""))) value = (value * 10 + byte - 48) | 0;
  return field.includes("-") ? -value | 0 : value;
}

/**
 * Takes a line's next field as a number. One that is not clearly a whole number is an error, or a warning if
 * it has no bearing on play, and gives what Lix makes of it.
 */
export function readNumber(line: Line, what: string, report: Report, affectsPlay = true): number {
  const field = line.word();
  if (field.length < 10 && PLAIN_NUMBER.test(field)) return Number(field) | 0;
  if (field === "") {
    report.warn("missing-number", line.number, `${what} has no number, which counts as 0`);
    return 0;
  }
  const [, sign, digits] = CLEAR_NUMBER.exec(field) ?? [];
  const value = sign === "" || sign === "+" ? Number(digits) : -Number(digits);
  if (value === (value | 0)) {
    if (!PLAIN_NUMBER.test(field)) report.lixDiffers(line.number, 'a number may hold only digits and "-"');
    return value | 0;
  }
  const misread = lixNumber(field);
  const cause = digits
    ? `${quote(field)} is too large for ${what}`
    : `${what} needs a whole number, not ${quote(field)}`;
  report[affectsPlay ? "error" : "warn"]("bad-number", line.number, `${cause}; Lix reads it as ${misread}`);
  return misread;
}

/** Takes the one number of a `#` line. */
export function readValue(line: Line, key: string, report: Report, affectsPlay = true): number {
  const value = readNumber(line, key, report, affectsPlay);
  if (/^\d/.test(line.rest())) {
    const message = `${key} takes one number, so ${quote(line.rest())} after ${value} is ignored`;
    report.warn("extra-text", line.number, message);
  }
  return value;
}

/** A key in capitals, which is the only way that Lix knows it. */
export function noteKeyCase(written: string, known: string, line: Line, report: Report): void {
  if (written !== known) report.lixDiffers(line.number, "it knows keys only in their exact letter case");
}

/** The end of a message about an unknown word: the known one that was likely meant, if there is one. */
export function didYouMean(word: string, known: Iterable<string>): string {
  const start = word.slice(0, 64).toUpperCase();
  const [nearest] = [...known]
    .map((candidate) => ({ candidate, edits: distance(start, candidate.toUpperCase()) }))
    .sort((a, b) => a.edits - b.edits);
  return nearest.edits <= TYPO_DISTANCE_MAX ? `; did you mean ${nearest.candidate}?` : "";
}

export function warnOfUnknownKey(key: string, known: Iterable<string>, line: Line, report: Report): void {
  report.warn("unknown-key", line.number, () => `unknown key ${quote(key)} is ignored${didYouMean(key, known)}`);
}
