// Rules that no recording of Lix reaches, or that are for clients alone.
import { describe, expect, test } from "vitest";
import { EARTH, LixMap, lixKind, verifyLix } from "../../../shared/lix/index.js";
import { NO_HANDICAP, NUKE } from "../../../shared/race/index.js";
import { everySkill, FLOOR_Y, gadgetAt, hatchAt, lineupOf, makeLevel } from "../../support/lix-levels.js";

function runTo(world, tick: number) {
  const events = [];
  while (world.race.tick < tick && !world.isOver) events.push(...world.step([]));
  return events;
}

/** Runs one tick in which player 0 gives these skills. */
function give(world, ...assignments: [number, string][]) {
  const tick = world.race.tick + 1;
  return world.step(assignments.map(([lix, skill]) => ({ tick, player: 0, action: { type: "assign", lix, skill } })));
}

function startAt(tick: number, level, ...colors) {
  const world = new LixMap(level).start(lineupOf("red", ...colors));
  runTo(world, tick);
  return world;
}

describe("one lix", () => {
  test("a jumper that meets a ceiling with its foot in terrain is stunned, and takes the step back (FLY7)", () => {
    const world = startAt(61, makeLevel());
    give(world, [0, "jumper"]);
    const { x, y } = world.lix(0, 0);
    for (let column = x - 8; column < x + 8; column++) world.terrain.add(column, y - 24, -1, 0);
    world.step([]);
    expect(world.lix(0, 0)).toMatchObject({ activity: "stunner", frame: 0, x, y, facing: "right" });
  });

  test("a lix that has tumbled through a torus for minutes still splats (FLY5)", () => {
    const level = makeLevel({ torusX: true, torusY: true }, [[30, FLOOR_Y + 2, 14, 2, EARTH]]);
    const jumper = startAt(60, level);
    give(jumper, [0, "jumper"]);
    for (let column = 30; column < 44; column++) jumper.terrain.remove(column, FLOOR_Y + 2, 3);
    // Far beyond the 16 bits that count its fall.
    runTo(jumper, 1500);
    expect(jumper.lix(0, 0).activity).toBe("tumbler");
    const { y } = jumper.lix(0, 0);
    for (let column = 0; column < 320; column++) jumper.terrain.add(column, y + 10, 0xff, 0);
    expect(runTo(jumper, 1502)).toMatchObject([{ type: "died", cause: "splat" }]);
  });

  test("a hatch far off the map loses its lix at once (LG3)", () => {
    const world = startAt(59, makeLevel({ hatches: [hatchAt(65536 + 40, FLOOR_Y)] }));
    expect(world.step([])).toMatchObject([{ type: "spawned" }, { type: "died", cause: "edge" }]);
  });

  test("a builder warns of its last three bricks, and only with no skill queued", () => {
    const world = startAt(61, makeLevel({ skills: everySkill(5) }));
    give(world, [0, "builder"], [0, "builder"]);
    expect(world.lix(0, 0)).toMatchObject({ activity: "builder", bricksLeft: 12, queued: 1 });
    expect(runTo(world, 62 + 24 * 16).map(({ type, tick, bricksLeft }) => [type, tick, bricksLeft])).toEqual([
      ["lastBricks", 64 + 21 * 16, 2],
      ["lastBricks", 64 + 22 * 16, 1],
      ["lastBricks", 64 + 23 * 16, 0],
    ]);
  });

  test("a lix in a foreign exit is reported with its own color and the scorers (SC2)", () => {
    const goals = [gadgetAt(300, FLOOR_Y, 4, 4), gadgetAt(60, FLOOR_Y, 4, 4)];
    const world = startAt(69, makeLevel({ goals, overtimeSeconds: 10 }), "blue");
    const entering = { type: "scored", tick: 70, lix: 0, x: 60, y: FLOOR_Y, scorers: ["blue"] };
    expect(world.step([])).toEqual([
      { ...entering, color: "red" },
      { ...entering, color: "blue" },
    ]);
  });
});

describe("the lix under a cursor", () => {
  // After the tick of the assignments, a walker 0 is at x = 106 facing right, and a walker 1 at x = 106 facing left.
  const hatches = [hatchAt(100, FLOOR_Y), hatchAt(110, FLOOR_Y, true)].flatMap((hatch) => [hatch, hatch]);
  const level = makeLevel({ initial: 2, spawnInterval: 1, torusX: true, hatches });

  test.each([
    { rule: "the lower number wins a tie (LA12.5)", picked: 0 },
    { rule: "the nearer one wins (LA12.4)", given: [[0, "walker"]], x: 108, picked: 1 },
    { rule: "a forced facing comes first (LA12.1)", given: [[1, "climber"]], facing: "right", picked: 0 },
    { rule: "even before legality (LA12.1)", given: [[1, "digger"]], facing: "left", picked: 1 },
    {
      rule: "a legal one comes next, also when inverted (LA12.2)",
      given: [[0, "digger"]],
      invertPriority: true,
      picked: 1,
    },
    { rule: "a worker outranks a walker (LA3)", given: [[1, "builder"]], picked: 1 },
    { rule: "inverting prefers the walker (LA12.3)", given: [[0, "builder"]], invertPriority: true, picked: 1 },
    {
      rule: "a climber outranks a floater (LA10)",
      given: [
        [0, "floater"],
        [1, "climber"],
      ],
      picked: 1,
    },
    { rule: "a new builder comes before queuing (LA10)", given: [[0, "builder"]], skill: "builder", picked: 1 },
    {
      rule: "unless queuing is preferred (LA10)",
      given: [[1, "builder"]],
      skill: "builder",
      preferQueuing: true,
      picked: 1,
    },
    { rule: "a lit fuse adds to the priority (LA10)", given: [[1, "exploder"]], skill: "batter", picked: 1 },
    { rule: "or takes from it (LA10)", given: [[0, "exploder"]], skill: "batter", avoidBattingFuses: true, picked: 1 },
    { rule: "a cuber is no candidate (LA11)", given: [[0, "cuber"]], facing: "right", picked: 1 },
    { rule: "it reaches 14 pixels sideways (LA11)", x: 120, picked: 0 },
    { rule: "and no further (LA11)", x: 120.5, picked: undefined },
    { rule: "it reaches 27 pixels above the foot (LA11)", y: FLOOR_Y - 27, picked: 0 },
    { rule: "and only 12 below (LA11)", y: FLOOR_Y + 13, picked: undefined },
    { rule: "zooming in shortens its reach (LA11)", x: 115, zoom: 2, picked: undefined },
    { rule: "it wraps with the map (LM7)", x: 106 - 640, picked: 0 },
  ])("$rule", ({ rule, given = [], picked, ...cursor }) => {
    const world = startAt(62, level, "blue");
    give(world, ...given);
    expect(world.lixUnderCursor(0, { x: 106, y: FLOOR_Y - 7, skill: "digger", ...cursor })?.number).toBe(picked);
  });
});

describe("an assign message", () => {
  test.each([
    [
      { lix: 0, skill: "miner" },
      { lix: 0, skill: "miner" },
    ],
    [
      { lix: 7, skill: "cuber", facing: "left" },
      { lix: 7, skill: "cuber", facing: "left" },
    ],
    [
      { lix: 7, skill: "cuber", facing: null },
      { lix: 7, skill: "cuber" },
    ],
  ])("%j is taken", (payload, fields) => {
    expect(lixKind.parseAction(payload)).toStrictEqual({ action: { type: "assign", ...fields } });
  });

  test.each([
    [{ skill: "miner" }, '"lix" must be a whole number'],
    [{ lix: "0", skill: "miner" }, '"lix" must be a whole number'],
    [{ lix: -1, skill: "miner" }, '"lix" must be a whole number'],
    [{ lix: 0.5, skill: "miner" }, '"lix" must be a whole number'],
    [{ lix: 2 ** 31, skill: "miner" }, '"lix" must be a whole number'],
    [{ lix: 0, skill: "stunner" }, '"skill" must be one of walker, runner'],
    [{ lix: 0, skill: "miner", facing: 1 }, '"facing" must be'],
    [{ lix: 0, skill: "miner", color: "blue" }, "takes only"],
  ])("%j is refused", (payload, message) => {
    expect(lixKind.parseAction(payload)).toEqual({ error: expect.stringContaining(message) });
  });
});

describe("the verifier", () => {
  const pacing = new LixMap(makeLevel({ torusX: true }));
  const solvable = new LixMap(makeLevel({ goals: [gadgetAt(60, FLOOR_Y, 4, 4)] }));
  const nukeAt = (tick) => [{ tick, player: 0, action: NUKE }];

  test.each([
    { rule: "a lone player's nuke at tick 60 is dropped (SG3)", colors: ["red"], tick: 60, verdict: "solved", end: 70 },
    { rule: "one at tick 61 counts (SG3)", colors: ["red"], tick: 61, verdict: "failed", end: 61 },
    { rule: "a team keeps its early nuke (SG3)", colors: ["red", "red"], tick: 50, verdict: "failed", end: 50 },
  ])("$rule", ({ colors, tick, verdict, end }) => {
    const { ok, columns } = verifyLix(solvable, { lineup: lineupOf(...colors), inputs: nukeAt(tick) });
    expect({ ok, ...columns }).toMatchObject({ ok: verdict === "solved", verdict, final_tick: end });
  });

  test("a match that would never end stops half an hour after its last input", () => {
    expect(verifyLix(pacing, { lineup: lineupOf("red", "blue"), inputs: nukeAt(100) })).toMatchObject({
      ok: false,
      summary: "unfinished at tick 27100, 27000 ticks after the last input: red 0, blue 0",
      columns: { overtime_tick: null, overtime_end_tick: null, all_out_tick: null, final_tick: 27100 },
    });
  });

  test("a whole score is a number, and any other an exact fraction", () => {
    const lineup = lineupOf("red", "blue");
    lineup.players[0].handicap = { ...NO_HANDICAP, score: [2, 3] };
    expect(verifyLix(solvable, { lineup, inputs: [] })).toMatchObject({
      ok: true,
      summary: "finished at tick 81: blue 1, red 2/3",
      columns: { colors: ["red", "blue"], saved: [1, 1], scores: ["2/3", 1], checkpoints: [] },
    });
  });
});
