import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { drawTiles } from "../../scripts/art/tiles.js";
import { makeLevelFile } from "../../scripts/maps/level-file.js";
import { MAPS_DIR } from "../../scripts/maps/load.js";
import { PLANS } from "../../scripts/maps/plans/index.js";
import { makeRoutesFile } from "../../scripts/maps/routes-file.js";
import { lixKind } from "../../shared/lix/index.js";
import { NO_HANDICAP, plainLineup, TICKS_PER_SECOND } from "../../shared/race/index.js";
import { BUNDLED, botMatch, bundled, firstSave } from "../shared/lix/bot/matches.js";
import { jsonLines, runCli } from "../support/cli.js";

const read = (...path: string[]) => readFileSync(join(MAPS_DIR, ...path));
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const SEEDS = [1, 2, 3];

async function runJson(command: string, files: string[]) {
  const { status, stdout } = await runCli([command, "--json", ...files]);
  return { status, rows: jsonLines(stdout) };
}

describe("the scripts", () => {
  test("have a plan for every Lix map that is bundled", () => {
    const files = readdirSync(MAPS_DIR).filter((file) => file.endsWith(".txt"));
    expect(files.sort()).toEqual(PLANS.map(({ name }) => `${name}.txt`).sort());
  });

  test.each(PLANS)("make $name and its routes as they are committed", (plan) => {
    expect(read(`${plan.name}.txt`).toString()).toBe(makeLevelFile(plan));
    expect(read("routes", `${plan.name}.json`).toString()).toBe(makeRoutesFile(plan));
  });

  test("draw the tiles as they are committed", () => {
    const stale = Object.entries(drawTiles()).filter(
      ([name, { picture }]) => !PNG.sync.read(read("images", `${name}.png`)).data.equals(picture.data),
    );
    expect(stale.map(([name]) => name)).toEqual([]);
  });
});

describe("the command line", () => {
  test("finds no problem in any map", async () => {
    const { status, rows } = await runJson(
      "check",
      PLANS.map(({ name }) => join(MAPS_DIR, `${name}.txt`)),
    );
    expect(rows.map(({ problems }) => problems)).toEqual(PLANS.map(() => []));
    expect(status).toBe(0);
  });

  test("confirms every solution", async () => {
    const { status, rows } = await runJson(
      "verify",
      PLANS.map(({ name }) => join(MAPS_DIR, "solutions", `${name}.txt`)),
    );
    expect(rows).toMatchObject(PLANS.map(() => ({ ok: true, problems: [] })));
    expect(status).toBe(0);
  });
});

describe.each(BUNDLED)("$name", (subject) => {
  test("cannot be won by doing nothing", () => {
    const { world } = botMatch(subject, ["idle"], { stops: ({ race }) => race.tick > 2000 });
    expect(world.race.points(0)).toBe(0);
  });
});

test.each(BUNDLED.filter(({ map }) => map.info.hatchCount > 1))(
  "$name is fair: along its routes, all starting positions score within half a second",
  ({ map, routes }) => {
    const { players, permutation } = plainLineup(map.info.players);
    const handicap = { ...NO_HANDICAP, lix: [1, 100] } as const;
    const world = map.start({ players: players.map((player) => ({ ...player, handicap })), permutation });
    const ticks = players.map(({ color }) => {
      const solver = lixKind.createSolver(world, { color, routes });
      while (!solver.best && solver.work < 100_000) solver.advance(100);
      return solver.best?.tick ?? Infinity;
    });
    expect(Math.max(...ticks) - Math.min(...ticks)).toBeLessThan(TICKS_PER_SECOND / 2);
  },
);

describe("first-steps", () => {
  const firstSteps = bundled("first-steps");

  test("kills no lix that falls from the hatch through a hole", () => {
    const world = firstSteps.map.start(plainLineup(2));
    const events = [];
    while (world.race.tick < 600) {
      const actions = world.lixOf(0).filter(({ x }) => Math.abs(x - world.map.level.hatches[0].spawnX) < 4);
      const dig = ({ number }: { number: number }) => ({ type: "assign", lix: number, skill: "digger" }) as const;
      events.push(...world.step(actions.map((lix) => ({ tick: world.race.tick + 1, player: 0, action: dig(lix) }))));
    }
    expect(world.lix(1, 9)?.y).toBeGreaterThan(250);
    expect(events.filter(({ type }) => type === "died")).toEqual([]);
  });

  test("gives nothing to a color that only follows its rivals", () => {
    expect(botMatch(firstSteps, ["idle", "easy", "normal"]).world.race.points(0)).toBe(0);
  });

  test("leaves a newcomer half a minute against an easy bot, and is still over within a minute", () => {
    const seconds = mean(SEEDS.map((seed) => firstSave(firstSteps, "easy", { seed }))) / TICKS_PER_SECOND;
    expect(seconds).toBeGreaterThan(30);
    expect(seconds).toBeLessThan(60);
  });
});
