import type { Problem } from "../../race/problem.js";
import { enforce, LIMITS, LimitPassed } from "./limits.js";

const PROBLEMS_PER_CODE_MAX = 100;
const QUOTE_LENGTH_MAX = 80;
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** A function, where the words are dear to work out and may never be shown. */
type Message = string | (() => string);

/** Collects the problems of one file, and keeps their number small whatever the file holds. */
export class Report {
  private readonly found: Problem[] = [];
  private count = 0;
  private readonly tallies = new Map<string, { severity: Problem["severity"]; count: number }>();
  private readonly differences = new Map<string, { line?: number; count: number }>();

  constructor(private readonly subject: "level" | "tile" | "replay") {}

  error(code: string, line: number | undefined, message: Message): void {
    this.add("error", `${this.subject}/${code}`, line, message);
  }

  warn(code: string, line: number | undefined, message: Message): void {
    this.add("warning", `${this.subject}/${code}`, line, message);
  }

  /** We read something as it was meant, and Lix would not. Each cause is told once, at its first line. */
  lixDiffers(line: number | undefined, cause: string): void {
    const difference = this.differences.get(cause);
    if (!difference) this.differences.set(cause, { line, count: 1 });
    else difference.count++;
  }

  /** Takes over a problem of another file, such as a tile's definition. */
  adopt(file: string, { severity, code, line, message }: Problem, usedInLine: number): void {
    this.add(severity, code, usedInLine, `${quote(file)}${line === undefined ? "" : `, line ${line}`}: ${message}`);
  }

  /** The work's result, or undefined if it passed a limit, which is then an error. `file` names a tile's file. */
  attempt<T>(work: () => T, file?: string): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LimitPassed)) throw error;
      const message = file === undefined ? error.message : `${quote(file)}: ${error.message}`;
      this.found.push(problem("error", `limit/${error.limit.name}`, error.line, message));
      return undefined;
    }
  }

  /** By line, with those of the whole file first. */
  problems(): Problem[] {
    const differences = [...this.differences].map(([cause, { line, count }]) => {
      const message = `Lix itself would read this file otherwise: ${cause}${count > 1 ? ` (${count} places)` : ""}`;
      return problem("warning", `${this.subject}/lix-differs`, line, message);
    });
    const overflows = [...this.tallies]
      .filter(([, { count }]) => count > PROBLEMS_PER_CODE_MAX)
      .map(([code, { severity, count }]) =>
        problem(severity, code, undefined, `${count - PROBLEMS_PER_CODE_MAX} more of the kind ${code} are not shown`),
      );
    return [...[...this.found, ...differences].sort((a, b) => (a.line ?? 0) - (b.line ?? 0)), ...overflows];
  }

  private add(severity: Problem["severity"], code: string, line: number | undefined, message: Message): void {
    enforce(LIMITS.problems, ++this.count, line);
    const tally = this.tallies.get(code) ?? { severity, count: 0 };
    this.tallies.set(code, tally);
    if (severity === "error") tally.severity = severity;
    if (++tally.count > PROBLEMS_PER_CODE_MAX) return;
    this.found.push(problem(severity, code, line, typeof message === "string" ? message : message()));
  }
}

function problem(severity: Problem["severity"], code: string, line: number | undefined, message: string): Problem {
  return line === undefined ? { severity, code, message } : { severity, code, message, line };
}

/** Text from a file, fit to stand in a message: short, and with nothing that a terminal would act on. */
export function quote(text: string): string {
  const short = text.length > QUOTE_LENGTH_MAX ? `${text.slice(0, QUOTE_LENGTH_MAX)}...` : text;
  return `"${short.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)}"`;
}
