import fc from "fast-check";
import { expect, test } from "vitest";
import { BASE, load, png, terrainAt } from "../../../server/maps/lix/kit.js";

const corner = (lines: string, width: number, height: number, own = {}) =>
  terrainAt(load(BASE + lines, own).level, 0, 0, width, height);
const group = (name: string, ...members: string[]) =>
  `$BEGIN_TILE_GROUP ${name}\n${members.join("\n")}\n$END_TILE_GROUP\n`;

test.each([
  ["", "#../###/..."],
  ["r", "##./#../#.."],
  ["rr", "###/..#/..."],
  ["rrr", ".#./.#./##."],
  ["f", "###/#../..."],
  ["rf", "##./.#./.#."],
  ["frr", "..#/###/..."],
  ["frrr", "#../#../##."],
  ["ffrrrrddnn", "#../###/..."],
])("the modifiers %j flip first and then turn (LF20, TL24)", (modifiers, expected) => {
  expect(corner(`:t/ell: 0 0 ${modifiers}`, 3, 3)).toBe(expected);
});

test.each([
  { rule: "earth replaces steel (TL25)", lines: ":t/plate.S: 0 0\n:t/dot: 1 0", row: "S#SS.." },
  { rule: "dark steel is an eraser", lines: ":t/block: 0 0\n:t/plate.S: 2 0 d", row: "##...." },
  { rule: "an edge cuts a tile off (TL27)", lines: ":t/block: -3 -3\n:t/block: 158 0", row: "#....." },
  { rule: "a wrapping edge does not", lines: "#TORUS_X 1\n#TORUS_Y 1\n:t/block: 318 -162", row: "##...." },
  { rule: "a line wraps by the size so far (LF24)", lines: "#TORUS_X 1\n:t/dot: 162 0\n#SIZE_X 320", row: "..#..." },
  { rule: "a group is cropped (TL20)", lines: `${group("0", ":t/margin: 50 50")}:Group-0: 1 0`, row: ".##..." },
  {
    rule: "a group's holes erase nothing (TL21)",
    lines: `${group("0", ":t/block: 0 0", ":t/dot: 1 0 d")}:t/plate.S: 0 0\n:Group-0: 0 0`,
    row: "#S##..",
  },
  {
    rule: "groups nest and turn as a whole",
    lines: `${group("a", ":t/dot: 0 0")}${group("b", ":Group-a: 0 3", ":t/plate.S: 2 0")}:Group-b: 0 0 rr`,
    row: "SSSS.#",
  },
  { rule: "any six bytes lead a group's name (LF27)", lines: `${group("k", ":t/dot: 0 0")}:Größk: 1 0`, row: ".#...." },
  { rule: "an unnamed group is none (LF28)", lines: group("", ":t/dot: 2 0"), row: "..#..." },
  { rule: "no-overwrite goes behind (TL22)", lines: ":t/dot: 1 0\n:t/plate.S: 0 0 n", row: "S#SS.." },
  { rule: "no earlier eraser cuts it (TL23)", lines: ":t/block: 0 0\n:t/dot: 1 0 d\n:t/plate.S: 1 0 n", row: "#S##S." },
  { rule: "a later eraser does", lines: ":t/plate.S: 0 0 n\n:t/dot: 1 0 d", row: "S.SS.." },
  {
    rule: "the merge shifts terrain by its margins, as in Lix",
    lines: ":t/margin: -2 -4\n:t/dot: 0 -2 d\n:t/dot: 0 -2 n",
    row: "...#..",
  },
])("$rule", ({ lines, row }) => {
  expect(corner(lines, 6, 1)).toBe(row);
});

test("pink and alpha 0 are air, and partial alpha is solid (TL5)", () => {
  expect(corner(":t/mixed: 0 0", 4, 1, { "t/mixed.png": png("._~#") })).toBe("..##");
});

test("where a tile wraps onto itself, its last pixel wins (TL27)", () => {
  const lines = `#TORUS_X 1\n${group("0", ":t/plate.S: 0 0", ":t/dot: 161 0")}:Group-0: 0 0`;
  expect(corner(lines, 5, 1)).toBe("S#SS.");
});

test("tiles without margins placed no-overwrite fill exactly the air", () => {
  const placement = fc.tuple(
    fc.constantFrom("block", "plate.S", "ell"),
    fc.nat(8),
    fc.nat(8),
    fc.constantFrom("", "r", "d"),
  );
  const line = ([tile, x, y, modifiers]) => `:t/${tile}: ${x} ${y} ${modifiers}\n`;
  const property = fc.property(fc.array(placement, { maxLength: 10 }), fc.nat(8), (before, at) => {
    const lines = before.map(line).join("");
    const [first, tile] = [corner(lines, 12, 12), corner(`:t/plate.S: ${at} ${at}`, 12, 12)];
    const filled = [...first].map((pixel, index) => (pixel === "." ? tile[index] : pixel)).join("");
    expect(corner(`${lines}:t/plate.S: ${at} ${at} n`, 12, 12)).toBe(filled);
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});
