import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { lixFormat } from "../../server/maps/lix/format.js";
import { jsonLines, runCli } from "../support/cli.js";
import { describeWithReference, LIX_DIR, readTable } from "../support/reference.js";

describeWithReference("every level of Lix", () => {
  let rows: Record<string, string>[];
  let status: number | null;
  let checked;

  beforeAll(async () => {
    rows = readTable("levels.tsv");
    const run = await runCli(["check", join(LIX_DIR, "levels"), "--lix", LIX_DIR, "--json"]);
    const results = jsonLines(run.stdout);
    status = run.status;
    checked = new Map(results.map((result) => [result.level, result]));
  }, 300_000);

  test("loads as it does in Lix, in every column", () => {
    expect(rows).toHaveLength(1864);
    expect(checked.size).toBe(rows.length);
    for (const row of rows) {
      const result = checked.get(row.level) ?? {};
      expect(Object.fromEntries(Object.keys(row).map((column) => [column, `${result[column]}` || "-"]))).toEqual(row);
    }
  });

  test("passes the checker, which warns only of what the levels really hold", () => {
    const levelsByCode = {};
    for (const { problems } of checked.values()) {
      for (const code of new Set<string>(problems.map(({ severity, code }) => `${severity} ${code}`))) {
        levelsByCode[code] = (levelsByCode[code] ?? 0) + 1;
      }
    }
    expect(levelsByCode).toEqual({
      "warning level/bad-number": 2,
      "warning level/clamped": 3,
      "warning level/goal-buried": 44,
      "warning level/goal-off-map": 1,
      "warning level/hatch-buried": 56,
      "warning level/too-large": 7,
      "warning level/two-ploders": 14,
    });
    expect(status).toBe(0);
  });

  test("is listed with the figures that loading it gives", () => {
    for (const { level, players, hatches, goals, overtime_seconds, required } of rows) {
      expect(lixFormat.describe(readFileSync(join(LIX_DIR, "levels", level))), level).toMatchObject({
        players: Number(players),
        hatchCount: Number(hatches),
        exitCount: Number(goals),
        overtimeTicks: Number(overtime_seconds) * 15,
        requiredPoints: Number(required),
      });
    }
  });
});
