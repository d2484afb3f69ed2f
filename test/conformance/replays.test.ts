import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { jsonLines, runCli } from "../support/cli.js";
import { describeWithReference, LIX_DIR, PROOFS_DIR, RECORDINGS_DIR, readTable } from "../support/reference.js";

const VERIFY_TIMEOUT_MS = 900_000;

/** A JSON value as the tables write it. */
const asCell = (value: unknown) => (value === null ? "-" : String(value));

// The real command plays them, on both cores: the test runner's module loader would slow the physics several times.
describeWithReference("Lix's recorded games", () => {
  describe.each(["proofs", "matches"])("%s.tsv", (table) => {
    const folder = table === "proofs" ? PROOFS_DIR : join(RECORDINGS_DIR, table);
    const rows = readTable(`${table}.tsv`);
    const results = new Map();

    beforeAll(async () => {
      const { stdout, stderr } = await runCli(["verify", folder, "--lix", LIX_DIR, "--json"]);
      expect(stderr).toBe("");
      for (const result of jsonLines(stdout)) results.set(result.file, result);
    }, VERIFY_TIMEOUT_MS);

    test.each(rows)("$replay", ({ replay, checkpoints, ...columns }) => {
      const result = results.get(join(folder, replay));
      expect(result.checkpoints, JSON.stringify(result.problems)).toEqual(checkpoints.split(","));
      expect(Object.fromEntries(Object.keys(columns).map((name) => [name, asCell(result[name])]))).toEqual(columns);
      expect(result.ok).toBe(table === "matches" || columns.verdict === "solved");
    });
  });
});
