import { closest, distance } from "fastest-levenshtein";
import type { z } from "zod";
import type { Problem } from "../../race/problem.js";
import type { Spot, World } from "../world.js";

/** The keys and indexes that lead to a value in a file. */
export type Path = readonly PropertyKey[];

const MESSAGE_LENGTH_MAX = 400;

/** Text from a file gets into messages, and those into terminals. */
export function problem(severity: Problem["severity"], code: string, text: string, line?: number): Problem {
  const message = text.replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd").slice(0, MESSAGE_LENGTH_MAX);
  return { severity, code, message, ...(line !== undefined && { line }) };
}

/** Gathers the problems of one world file. */
export class Report {
  readonly problems: Problem[] = [];

  constructor(readonly lineOf: (path: Path) => number | undefined) {}

  /** `where` is a path or a line. */
  error(code: string, where: Path | number, message: string): void {
    this.problems.push(
      problem("error", `world/${code}`, message, typeof where === "number" ? where : this.lineOf(where)),
    );
  }

  warn(code: string, where: Path, message: string): void {
    this.problems.push(problem("warning", `world/${code}`, message, this.lineOf(where)));
  }
}

export function didYouMean(name: string, known: readonly string[]): string {
  const nearest = known.length > 0 ? closest(name, known) : undefined;
  return nearest !== undefined && distance(name, nearest) <= 2 ? `; did you mean "${nearest}"?` : "";
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  int: "a whole number",
  number: "a number",
  string: "text; put it in quotes",
  boolean: "true or false",
  array: "a list, such as [a, b]",
};

function complaint(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== "invalid_key") return "is missing";
  if (issue.input === null && issue.code === "invalid_union") return "has no value";
  const found = typeof issue.input === "string" ? `, not the text "${issue.input.slice(0, 40)}"` : "";
  switch (issue.code) {
    case "invalid_type":
      return issue.message.startsWith("must")
        ? issue.message
        : `must be ${TYPE_NAMES[issue.expected] ?? "keys with values"}${found}`;
    case "invalid_value":
      return `must be ${issue.values.join(" or ")}${found}`;
    case "too_big":
      return `is past the limit of ${issue.maximum}`;
    case "too_small":
      return typeof issue.input === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "invalid_key":
      return complaint(issue.issues[0]);
    default:
      return issue.message;
  }
}

/** What is wrong with a file's shape, in an author's words. The issues must have been made with `reportInput`. */
export function explainIssues(issues: readonly z.core.$ZodIssue[]): { path: Path; message: string }[] {
  const name = (path: Path): string =>
    path.map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`)).join("");
  return issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => ({
          path: [...issue.path, key],
          message: `${name([...issue.path, key])} is not a known key`,
        }))
      : [{ path: issue.path, message: `${name(issue.path) || "the file"} ${complaint(issue)}` }],
  );
}

/** Such as `overland 3,4`. */
export function nameSpot(world: World, spot: Spot): string {
  const { place, x, y } = world.positionOf(spot);
  return `${place} ${x},${y}`;
}
