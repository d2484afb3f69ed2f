/** Something wrong with a map, world, tile or replay file. An error stops play; a warning does not. */
export interface Problem {
  readonly severity: "error" | "warning";
  /** Stable, for programs: `level/missing-tile`. */
  readonly code: string;
  /** The cause and, where there is one, the cure. */
  readonly message: string;
  /** From 1. Absent if the problem is with the whole file. */
  readonly line?: number;
}

export function hasErrors(problems: readonly Problem[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}

export function explainProblem(file: string, { severity, message, line }: Problem): string {
  return `${line === undefined ? file : `${file}:${line}`}: ${severity}: ${message}`;
}
