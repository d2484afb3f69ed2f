import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines } from "../../support/cli.js";

export const RECORDINGS_DIR = join(import.meta.dirname, "../../recordings/network");

/** The lines of a recording that hold bytes. */
export function recorded(name: string, what: "packets" | "datagrams") {
  return jsonLines(readFileSync(join(RECORDINGS_DIR, `${name}.${what}.jsonl`), "utf8"))
    .filter(({ hex }) => hex !== undefined)
    .map((line) => ({ ...line, bytes: Buffer.from(line.hex, "hex") }));
}
