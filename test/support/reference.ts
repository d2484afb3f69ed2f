import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";

/** The project's own recordings of Lix. */
export const RECORDINGS_DIR = join(import.meta.dirname, "../recordings");

/** A folder beside the clone, in which several clones can share one copy of what is not in the repository. */
const beside = (folder: string) => join(import.meta.dirname, "../../../shared", folder);
const firstThere = (...folders: string[]) => folders.find(existsSync) ?? folders[0];

/** Lix's `levels` and `images`. */
export const LIX_DIR = firstThere(join(import.meta.dirname, "../../reference/lix"), beside("lix"));
export const PROOFS_DIR = firstThere(join(RECORDINGS_DIR, "proofs"), beside("conformance/proofs"));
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
