import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readReplay } from "../../shared/lix/files/replay-reader.js";
import { LixMap } from "../../shared/lix/index.js";
import { traceLix } from "../../shared/lix/trace.js";
import { loadReferenceLevel } from "../server/maps/lix/support.js";
import { runCli } from "../support/cli.js";
import { describeWithReference, LIX_DIR, RECORDINGS_DIR, readTable } from "../support/reference.js";

const starterFile = (name: string) => join(RECORDINGS_DIR, "starter", name);
const recordedTrace = (row) => gunzipSync(readFileSync(starterFile(row.trace))).toString();

describeWithReference("the starter traces", () => {
  const cases = readTable("starter/cases.tsv");

  test.each(cases)("$case: $shows", (row) => {
    const map = new LixMap(loadReferenceLevel(starterFile(row.level)));
    const blocks = [...traceLix(map, readReplay(readFileSync(starterFile(row.replay))).recording)];
    const recorded = recordedTrace(row).split(/^(?=tick )/m);
    // Block by block, so that a failure shows only the first tick that differs.
    for (const [index, block] of recorded.entries()) expect(blocks[index]).toBe(block);
    expect(blocks).toHaveLength(recorded.length);
  });

  test("lixrace trace prints one byte for byte", async () => {
    const row = cases.find((candidate) => candidate.case === "38-battle");
    const result = await runCli([
      "trace",
      starterFile(row.replay),
      "--level",
      starterFile(row.level),
      "--lix",
      LIX_DIR,
    ]);
    expect(result).toMatchObject({ status: 0, stdout: recordedTrace(row) });
  });
});
