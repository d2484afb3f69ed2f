import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { LIX_DIR, PROOFS_DIR } from "../../scripts/reference-data.js";

/** The project's own recordings of Lix. */
export const RECORDINGS_DIR = join(import.meta.dirname, "../recordings");

export { LIX_DIR, PROOFS_DIR };
/** Holds both `proofs` and `matches`. */
export const CONFORMANCE_DIR = join(PROOFS_DIR, "..");
export const hasReference = existsSync(LIX_DIR) && existsSync(PROOFS_DIR);

/** A suite that runs if `available`, and otherwise says what it lacks and skips. */
export function describeNeeding(available: boolean, what: string, name: string, suite: () => void) {
  if (available) return describe(name, suite);
  console.warn(`Skipping "${name}": it needs ${what}.`);
  describe(name, (test) => test.skip(`needs ${what}`, () => {}));
}

export function describeWithReference(name: string, suite: () => void) {
  describeNeeding(hasReference, "Lix's maps and proofs, which `npm run get-reference` fetches", name, suite);
}

/** The rows of a table of the recordings, by column name. */
export function readTable(name: string): Record<string, string>[] {
  const [header, ...rows] = readFileSync(join(RECORDINGS_DIR, name), "utf8")
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
  return rows.map((cells) => Object.fromEntries(header.map((column, index) => [column, cells[index]])));
}
