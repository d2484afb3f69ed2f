import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe } from "vitest";

const root = resolve(process.env.LIXRACE_REFERENCE ?? join(import.meta.dirname, "../../../shared"));

/** Lix's `levels` and `images`. */
export const LIX_DIR = join(root, "lix");
export const CONFORMANCE_DIR = join(root, "conformance");
export const hasReference = existsSync(LIX_DIR) && existsSync(CONFORMANCE_DIR);

/** A suite that runs if `available`, and otherwise says what it lacks and skips. */
export function describeNeeding(available: boolean, what: string, name: string, suite: () => void) {
  if (available) return describe(name, suite);
  console.warn(`Skipping "${name}": it needs ${what}.`);
  describe(name, (test) => test.skip(`needs ${what}`, () => {}));
}

export function describeWithReference(name: string, suite: () => void) {
  describeNeeding(hasReference, `Lix's maps and recordings in ${root}`, name, suite);
}

/** The rows of a conformance table, by column name. */
export function readTable(name: string): Record<string, string>[] {
  const [header, ...rows] = readFileSync(join(CONFORMANCE_DIR, name), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  return rows.map((cells) => Object.fromEntries(header.map((column, index) => [column, cells[index]])));
}
