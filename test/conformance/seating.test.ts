import { describe, expect, test } from "vitest";
import { type Color, NO_HANDICAP, setUpRace } from "../../shared/race/index.js";
import { readTable } from "../support/reference.js";

describe("seating as Lix does it", () => {
  const levels = new Map(readTable("levels.tsv").map((row) => [row.level, row]));

  test.each(readTable("seating.tsv"))("$level with $colors", (row) => {
    const { hatches, goals } = levels.get(row.level)!;
    const players = (row.colors.split(",") as Color[]).map((color, number) => ({
      number,
      name: color,
      color,
      handicap: NO_HANDICAP,
    }));
    const { teams, hatchesKept, exitOwners } = setUpRace(
      { hatchCount: Number(hatches), exitCount: Number(goals), overtimeTicks: 0, requiredPoints: 1 },
      { players, permutation: row.permutation.split(" ").map(Number) },
    );
    expect({
      ...row,
      hatches_kept: `${hatchesKept}`,
      goals_kept: `${exitOwners.length}`,
      spawn_order: teams.map((team) => team.hatches.join()).join(";"),
      goal_owners: exitOwners.map((owners) => owners.map((team) => teams[team].color).join()).join(";"),
    }).toEqual(row);
  });
});
