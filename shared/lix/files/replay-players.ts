import { COLORS, type Color, inColorOrder } from "../../race/colors.js";
import { type Fraction, ONE } from "../../race/fraction.js";
import { type Handicap, NO_HANDICAP } from "../../race/handicap.js";
import type { Lineup, LineupPlayer } from "../../race/lineup.js";
import { isPermutation } from "../../race/seating.js";
import { didYouMean, noteKeyCase, readNumber, warnOfUnknownKey } from "./fields.js";
import { mod } from "./geometry.js";
import { enforce, LIMITS } from "./limits.js";
import { cutToBytes, type Line, plainText } from "./lines.js";
import { quote, type Report } from "./report.js";

const NAME_BYTES_MAX = 47;
const PLAYER_NUMBERS = 256;
const PERMUTATION_LENGTH = 16;
const KEYS = ["+PLAYER", "+FRIEND", "+HANDICAP"];

/** In the order in which Lix writes them (RP7). */
export const HANDICAP_KEYS: ReadonlyMap<string, keyof Handicap> = new Map([
  ["LixInHatch", "lix"],
  ["SkillsInPanel", "skills"],
  ["SpawnDelayInPhyus", "delay"],
  ["Score", "score"],
]);

/** A name as a replay can hold it (RP4, RP25). */
export function replayName(name: string): string {
  return plainText(cutToBytes(name.trim(), NAME_BYTES_MAX));
}

export function readPlayerNumber(line: Line, report: Report): number {
  return mod(readNumber(line, "the player", report), PLAYER_NUMBERS);
}

/** Gathers who plays from a replay's `+` lines and its permutation (RP4 to RP10). */
export class LineupReader {
  private readonly players = new Map<number, LineupPlayer>();
  private lineCount = 0;
  private permutation?: { readonly text: string; readonly line: number };

  constructor(private readonly report: Report) {}

  takePlayerLine(line: Line): void {
    enforce(LIMITS.playerLines, ++this.lineCount, line.number);
    const written = `+${line.word()}`;
    const key = written.toUpperCase();
    if (!KEYS.includes(key)) {
      warnOfUnknownKey(written, KEYS, line, this.report);
      return;
    }
    noteKeyCase(written, key, line, this.report);
    const number = readPlayerNumber(line, this.report);
    const player = this.players.get(number) ?? { number, name: "", color: "garden", handicap: NO_HANDICAP };
    if (key === "+HANDICAP") {
      this.players.set(number, { ...player, handicap: { ...player.handicap, ...this.readHandicap(line) } });
    } else this.players.set(number, { ...player, color: this.readColor(line), name: line.rest() });
  }

  takePermutation(line: Line): void {
    this.permutation = { text: line.rest(), line: line.number };
  }

  get hasPlayers(): boolean {
    return this.players.size > 0;
  }

  finish(): Lineup {
    const players = [...this.players.values()]
      .map((player) => ({ ...player, name: replayName(player.name) }))
      .sort((a, b) => a.number - b.number);
    if (players.length === 0) players.push({ number: 0, name: "Unknown", color: "garden", handicap: NO_HANDICAP });
    return { players, permutation: this.positions(inColorOrder(players.map(({ color }) => color)).length) };
  }

  private positions(colorCount: number): number[] {
    const { text = "", line } = this.permutation ?? {};
    const runs = text.matchAll(/\d+/g);
    const entries = Array.from({ length: PERMUTATION_LENGTH }, () =>
      // 10^8 is a multiple of 256, so earlier digits cannot count.
      mod(Number(runs.next().value?.[0].slice(-8) ?? 0), PLAYER_NUMBERS),
    );
    const secondZero = entries.indexOf(0, entries.indexOf(0) + 1);
    const listed = secondZero < 0 ? entries : entries.slice(0, secondZero);
    const positions = Array.from({ length: colorCount }, (_, team) => listed[team] ?? team);
    if (!isPermutation(positions, colorCount)) {
      const message = `$PERMUTATION ${quote(text)} must hold each number from 0 to ${colorCount - 1} once, one for each color`;
      this.report.error("bad-permutation", line, message);
    }
    return positions;
  }

  private readColor(line: Line): Color {
    const word = line.word();
    const lowerCase = word.toLowerCase();
    const color = COLORS.find((known) => known === lowerCase);
    if (lowerCase === "highlight" || lowerCase === "neutral") {
      this.report.error("bad-color", line.number, `${quote(word)} is no color for a player`);
    } else if (!color) {
      const message = (): string => `unknown color ${quote(word)} counts as garden${didYouMean(word, COLORS)}`;
      this.report.warn("unknown-color", line.number, message);
    }
    return color ?? "garden";
  }

  private readHandicap(line: Line): Partial<Handicap> {
    const written = line.word();
    const known = [...HANDICAP_KEYS].find(([key]) => key.toUpperCase() === written.toUpperCase());
    if (!known) {
      warnOfUnknownKey(written, HANDICAP_KEYS.keys(), line, this.report);
      return {};
    }
    const [key, part] = known;
    noteKeyCase(written, key, line, this.report);
    return part === "delay" ? this.readDelay(line) : { [part]: this.readFraction(key, line) };
  }

  private readDelay(line: Line): Partial<Handicap> {
    const delay = integerWithin(line.rest(), 2 ** 15);
    if (delay === undefined) {
      const message = `the delay ${quote(line.rest())} is ignored; it must be a whole number up to 32767`;
      this.report.warn("unreadable-handicap", line.number, message);
      return {};
    }
    if (delay < 0) this.report.error("bad-handicap", line.number, `the delay is ${delay}; it must be 0 or more`);
    return { delay };
  }

  /** RP8. Common factors may stay, as they change no result. */
  private readFraction(key: string, line: Line): Fraction {
    const [top, bottom = "1", extra] = line.rest().split("/", 3);
    const [numerator, denominator] = [integerWithin(top, 2 ** 7), integerWithin(bottom, 2 ** 7)];
    const subject = `${key} ${quote(line.rest())}`;
    if (numerator === undefined || denominator === undefined || extra !== undefined) {
      const message = `${subject} counts as 1/1; write a fraction of whole numbers up to 127, such as 2/3`;
      this.report.warn("unreadable-handicap", line.number, message);
      return ONE;
    }
    if (denominator === 0) this.report.warn("unreadable-handicap", line.number, `${subject} counts as ${numerator}/1`);
    if (numerator * (denominator || 1) <= 0)
      this.report.error("bad-handicap", line.number, `${subject} must be above 0`);
    return [Math.abs(numerator), Math.abs(denominator) || 1];
  }
}

function integerWithin(text: string, bound: number): number | undefined {
  const value = /^[+-]?\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
  return value >= -bound && value < bound ? value | 0 : undefined;
}
