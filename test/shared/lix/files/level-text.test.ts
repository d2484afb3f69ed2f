import { describe, expect, test } from "vitest";
import { BASE, load, summarize } from "../../../server/maps/lix/kit.js";

describe("settings", () => {
  test.each([
    { rule: "defaults (LF10)", lines: "", level: { initial: 20, required: 20, spawnInterval: 32, ploder: "exploder" } },
    { rule: "the later line wins (LF9)", lines: "#INITIAL 5\n#INITIAL 7", level: { initial: 7, required: 7 } },
    { rule: "clamps", lines: "#SIZE_X 9999\n#SIZE_Y 1\n#INITIAL 0", level: { width: 3200, height: 160, initial: 1 } },
    { rule: "wrapping is on above 0", lines: "#TORUS_X 2\n#TORUS_Y -1", level: { torusX: true, torusY: false } },
    { rule: "RATE (LF12)", lines: "#SPAWN_INTERVAL 9\n#RATE 50", level: { spawnInterval: 28 } },
    { rule: "RATE rounds toward zero", lines: "#RATE 102", level: { spawnInterval: 3 } },
    { rule: "the German title stands in", lines: "$GERMAN Zwei  Wege\n$ENGLISH", level: { title: "Zwei  Wege" } },
    { rule: "a key of the wrong type does nothing", lines: "$INITIAL 5", level: { initial: 20 } },
    { rule: "text after a number is ignored (LF5)", lines: "#INITIAL 007 lix", level: { initial: 7 } },
    { rule: "replay lines are ignored (LF39)", lines: "+PLAYER 0 Red A\n! 9 0 NUKE 0", level: { initial: 20 } },
    { rule: "control characters leave a title", lines: "$ENGLISH a\x1b[2J\u2028b", level: { title: "a [2J b" } },
    { rule: "accents are composed", lines: "$ENGLISH e\u0301", level: { title: "\u00e9" } },
    { rule: "a long title is cut", lines: `$ENGLISH ${"é".repeat(999)}`, level: { title: "é".repeat(100) } },
    {
      rule: "only the last ploder counts (LF16, LF17)",
      lines: "#EXPLODER2 4\n#EXPLODER 0\n#builder -1",
      level: { ploder: "imploder", skills: { exploder: 0, imploder: 0, builder: -1 } },
    },
  ])("$rule", ({ lines, level }) => {
    expect(load(BASE + lines).level).toMatchObject(level);
  });
});

describe("numbers", () => {
  test.each([
    ["1.5", 85],
    ["2x", 92],
    ["12-", -12],
    ["4294967297", 1],
    ["1,000", 6000],
  ])("%s is an error that says that Lix reads %i (LF8)", (field, value) => {
    const [problem] = load(`${BASE}#MINER ${field}`).problems;
    expect(problem).toMatchObject({ severity: "error", code: "level/bad-number", line: 5 });
    expect(problem.message).toContain(`"${field}"`);
    expect(problem.message).toMatch(new RegExp(`Lix reads it as ${value}$`));
  });

  test.each([
    ["+5", 5],
    ["5.0", 5],
    ["−1", -1],
  ])("%s can only mean %i, which Lix would not see", (field, value) => {
    const { level, problems } = load(`${BASE}#MINER ${field}`);
    expect(level!.skills.miner).toBe(value);
    expect(summarize(problems)).toEqual(["5 warning level/lix-differs"]);
  });
});

describe("the checker", () => {
  const goalAt = (x: number, y: number) => `:t/Goal.G: ${x} ${y}`;
  const wall = (tile: string) => [0, 4, 8].flatMap((x) => [0, 4, 8].map((y) => `:t/${tile}: ${110 + x} ${124 + y}\n`));

  test.each([
    [":t/blok: 0 0\n:t/blok: 9 9", "5 error level/missing-tile", 'the nearest name is "t/block"'],
    [":../t/block: 0 0", "5 error level/missing-tile", 'no tile is named "../t/block"'],
    [":\x1b[31m: 0 0", "5 error level/missing-tile", String.raw`"\u{1b}[31m"`],
    [":__proto__: 0 0", "5 error level/missing-tile", "__proto__"],
    [":t/block: 1.5 0", "5 error level/bad-number", "the tile's x"],
    ["#SECONDS -1", "5 error level/negative-overtime", "0 or more"],
    ["#BACKGROUND_RED 2x", "5 warning level/bad-number", "92"],
    ["#BULDER 5", "5 warning level/unknown-key", "did you mean #BUILDER?"],
    ["$INITIAL 5", "5 warning level/unknown-key", "did you mean #INITIAL?"],
    ["# INITIAL 5", "5 warning level/unknown-key", "without a space"],
    ["#INITIAL 1000", "5 warning level/clamped", "outside 1 to 999, and counts as 999"],
    ["#REQUIRED 21", "5 warning level/clamped", "counts as 20"],
    ["#MINER 1 000", "5 warning level/extra-text", '"000"'],
    ["#MINER", "5 warning level/missing-number", "counts as 0"],
    ["#MINER -2", "5 warning level/negative-skill", "-1 is unlimited"],
    ["#EXPLODER 3\n#EXPLODER2 1", "5 warning level/two-ploders", "#EXPLODER is ignored"],
    [":t/dot: 0 0 // floor", "5 warning level/unknown-modifier", 'counts as "fr"'],
    [":Group-7: 0 0", "5 warning level/bad-group", "not defined"],
    ["$BEGIN_TILE_GROUP 0\n:t/dot: 0 0", "5 warning level/bad-group", "no $END_TILE_GROUP"],
    ["#SIZE_X 161", "- warning level/odd-width", "161"],
    ["#SIZE_X 3200\n#SIZE_Y 918", "- warning level/too-large", "3200 by 918"],
    [":t/dot: 117 70", "3 warning level/hatch-buried", "116,70, which is buried in earth"],
    [":t/Hatch.H: 0 -21", "5 warning level/hatch-off-map", "hatch 1"],
    [goalAt(150, 0), "5 warning level/goal-off-map", "goal 1"],
    [wall("block").join(""), "4 warning level/goal-buried", "in earth"],
    [wall("plate.S").join(""), "4 warning level/goal-buried", "in steel"],
  ])("%j gives %s", (lines, summary, words) => {
    const { problems } = load(BASE + lines);
    expect(summarize(problems)).toEqual([summary]);
    expect(problems[0].message).toContain(words);
  });

  test.each([
    "// a comment\n# another\n  # and one more\n####",
    "#NOTHING 0\n#START_X 4\n#STUNNER 10\n$HINT_ENGLISH Dig.\n$FILENAME a.txt",
    "#INITIAL 5",
    ":/t//block: 0 0",
    `#TORUS_X 1\n${goalAt(150, 0)}`,
    wall("block").slice(1).join(""),
  ])("has nothing to say of %j", (lines) => {
    expect(load(BASE + lines).problems).toEqual([]);
  });

  test("a level needs a hatch, and should have a goal", () => {
    expect(summarize(load(":t/dot: 0 0").problems)).toEqual(["- error level/no-hatch", "- warning level/no-goal"]);
  });

  test("an empty file is called empty", () => {
    expect(load("").problems[0].message).toContain("the level is empty");
    expect(load(":t/gone: 0 0").problems[0].message).toContain("there is no hatch");
  });

  test.each([
    { name: "t/old.D", own: { "t/old.D.png": "" }, words: "has the type .D" },
    { name: "t/text", own: { "t/text.png": "hello" }, words: "not a PNG file" },
    { name: "t/old", own: { "t/old.bmp": "" }, words: 'save "t/old.bmp" as a PNG file' },
    { name: "t/DOT", own: { "t/Dot.png": "" }, words: 'could mean "t/dot" or "t/Dot"' },
  ])("says why $name cannot be used", ({ name, own, words }) => {
    const { problems } = load(`${BASE}:${name}: 0 0`, own);
    expect(problems).toMatchObject([{ severity: "error", line: 5, message: expect.stringContaining(words) }]);
  });

  test("shows a hundred problems of one kind and counts the rest", () => {
    const { problems } = load(BASE + "#WHAT 1\n".repeat(130));
    expect(problems).toHaveLength(101);
    expect(problems[100].message).toContain("30 more");
  });
});
