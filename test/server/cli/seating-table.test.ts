import { expect, test } from "vitest";
import { overviewLines, positionLines } from "../../../server/cli/seating-table.js";

const map = (hatchCount: number, exitCount: number, overtimeTicks = 0) => ({
  title: "",
  author: "",
  players: 2,
  requiredPoints: 1,
  hatchCount,
  exitCount,
  overtimeTicks,
});
const cells = (line: string) => line.trim().split(/ {2,}/);

test.each([
  { info: map(3, 2), row: ["6", "race", "none", "AD:h0 BE:h1 CF:h2", "ACE:e0 BDF:e1"] },
  { info: map(3, 2), row: ["5", "race", "h1,h2 e1", "ABCDE:h0", "ABCDE:e0"] },
  { info: map(3, 2), row: ["1", "time trial", "none", "A:h0,h1,h2", "A:e0,e1"] },
  { info: map(5, 2, 900), row: ["2", "battle", "h4", "A:h0,h2 B:h1,h3", "A:e0 B:e1"] },
  { info: map(100, 0), row: ["2", "race", "none", "A:h0,h2,...,h98 B:h1,h3,...,h99", "none"] },
  { info: map(100, 1), row: ["4", "race", "none", "A:h0,h4,...,h96 ... D:h3,h7,...,h99", "ABCD:e0"] },
])("$info.hatchCount hatches and $info.exitCount exits give $row", ({ info, row }) => {
  expect(cells(overviewLines(info, [Number(row[0])])[1])).toEqual(row);
});

test("each of six positions is told who shares its exit", () => {
  expect(positionLines(map(3, 2), 6).slice(2).map(cells)).toEqual([
    ["A", "h0", "e0", "C E"],
    ["B", "h1", "e1", "D F"],
    ["C", "h2", "e0", "A E"],
    ["D", "h0", "e1", "B F"],
    ["E", "h1", "e0", "A C"],
    ["F", "h2", "e1", "B D"],
  ]);
});
