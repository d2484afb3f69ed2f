import { describe, expect, test } from "vitest";
import { MEADOW } from "../../../../scripts/art/meadow.js";
import { makeLevelFile } from "../../../../scripts/maps/level-file.js";
import { drawing, type Plan } from "../../../../scripts/maps/plan.js";
import { loadLevel } from "../../../../scripts/maps/play.js";
import { BOT_LEVELS } from "../../../../shared/race/index.js";
import { botMatch, firstSave } from "./matches.js";

/** A map with no routes. Empty rows on top bring it to the least height that a level may have. */
function unknownMap(rows: string[], skills: Plan["skills"], more: Partial<Plan> = {}) {
  const sky = Array.from({ length: Math.max(0, 10 - rows.length) }, () => ".".repeat(rows[0].length));
  const settings = { players: 2, lix: 10, required: 1, spawnInterval: 60, overtimeSeconds: 0 };
  const plan = { name: "test", title: "Test", theme: MEADOW, ...settings, skills, routes: [], ...more };
  return { map: loadLevel(makeLevelFile({ ...plan, rows: [...sky, ...rows] })) };
}

const WALL = drawing`
  S.0......##.......
  S........##.......
  S........##....a..
  ##################`;
const STEEL_WALL = WALL.map((row, index) => (index < 3 ? row.replace("##", "SS") : row));
const STEP = drawing`
  S.0...............
  S..............a..
  S........SSSSSSSSS
  ##################`;
const POND = drawing`
  S.0...............
  S..............a..
  #########~~#######
  #########~~#######`;
const FLOOR = drawing`
  S.0..............S
  S................S
  ##################
  S................S
  S................S
  S............a...S
  SSSSSSSSSSSSSSSSSS`;
const CLIFF = [
  "S.0...............",
  "S.................",
  ...Array(10).fill("########.........."),
  "########.......a..",
  "##################",
];
const EXIT_BEHIND = drawing`
  .........0........
  ..a...............
  ################..`;

const ALONE = { colors: 1 };

describe("a bot with no route", () => {
  test.each([
    { does: "bashes through earth", rows: WALL, skills: { basher: 5 } },
    { does: "climbs over steel", rows: STEEL_WALL, skills: { basher: 5, climber: 5 } },
    { does: "jumps up a step", rows: STEP, skills: { jumper: 5 } },
    { does: "builds up a step", rows: STEP, skills: { builder: 5 } },
    { does: "jumps over water", rows: POND, skills: { jumper: 5 } },
    { does: "platforms over water", rows: POND, skills: { platformer: 8 } },
    { does: "builds over water", rows: POND, skills: { builder: 8 } },
    { does: "digs down to its exit", rows: FLOOR, skills: { digger: 5 } },
    { does: "mines down to its exit", rows: FLOOR, skills: { miner: 5 } },
    { does: "floats down a cliff", rows: CLIFF, skills: { floater: 5 } },
    { does: "turns toward its exit", rows: EXIT_BEHIND, skills: { walker: 5 } },
    { does: "blocks at an abyss", rows: EXIT_BEHIND, skills: { blocker: 5 } },
  ])("$does", ({ rows, skills }) => {
    expect(firstSave(unknownMap(rows, {}), "hard", ALONE)).toBe(Infinity);
    const map = unknownMap(rows, skills);
    for (const level of BOT_LEVELS) {
      expect(firstSave(map, level, ALONE), level).toBeLessThan(1200);
      expect(firstSave(map, level, { ...ALONE, late: true }), `${level}, late`).toBeLessThan(1200);
    }
  });

  test("takes the short way round a torus", () => {
    const rows = drawing`
      ..##.0..........SS............
      ..##............SS..........a.
      ##############################`;
    expect(firstSave(unknownMap(rows, { basher: 1 }, { torusX: true }), "hard", ALONE)).toBeLessThan(600);
  });

  test("clicks no faster than a person, however many lix are in danger", () => {
    const map = unknownMap(CLIFF, { floater: -1 }, { lix: 200, required: 200, spawnInterval: 1 });
    const ticks = botMatch(map, ["normal"])
      .inputs.slice(0, -1)
      .map(({ tick }) => tick);
    expect(ticks.length).toBeGreaterThan(5);
    expect(Math.min(...ticks.slice(1).map((tick, index) => tick - ticks[index]))).toBeGreaterThanOrEqual(6);
  });

  test("gives up after a minute with no progress, so that a match of bots ends", () => {
    const { world, inputs } = botMatch(unknownMap(STEEL_WALL, {}), ["hard", "easy"]);
    expect(inputs.map(({ action }) => action.type)).toEqual(["nuke", "nuke"]);
    expect(inputs[0].tick).toBeGreaterThan(900);
    expect(world.race.tick).toBeLessThan(1200);
  });

  test("calls overtime once it has saved what it can", () => {
    const map = unknownMap(STEEL_WALL, { climber: 3 }, { overtimeSeconds: 5 });
    const { world } = botMatch(map, ["hard", "idle"]);
    expect(world.race.points(0)).toBe(3);
    expect(world.isOver).toBe(true);
    expect(world.race.tick).toBeLessThan(1200);
  });
});
