import { describe, expect, test } from "vitest";
import { partyKind } from "../../../shared/party/kind.js";
import { BOT_LEVELS, SeededRandom } from "../../../shared/race/index.js";
import {
  action,
  BUNDLED_WORLDS,
  bundledWorld,
  enemy,
  Game,
  lineupOf,
  mapOf,
  member,
  monk,
  partyOf,
  portal,
  raceBots,
  room,
  ship,
  town,
  w,
  wilderness,
} from "./support.js";

const line = (rows, rest = {}, places = {}) => ({
  places: { w: wilderness(rows), ...places },
  exits: [w(rows.split(" ")[0].length - 1)],
  overtimeSeconds: 60,
  ...rest,
});
const dungeon = (rows, out, rest = {}) =>
  line(
    "..#..",
    { portals: [portal(w(1), ["cave", 0, 0]), portal(["cave", ...out], w(3), false)], ...rest },
    { cave: room(rows) },
  );
const floater = member("Ann", { mask: ["land", "water"] });

describe("a bot finds its way", () => {
  test.each([
    ["by ship", line(".~~~..", { vehicles: [ship(...w(1))] })],
    ["by a ship that it starts on", line("~~~..", { vehicles: [ship(...w(0))] })],
    [
      "by a ship that it takes from pirates",
      line(".~~..", { npcs: [enemy(w(1), {}, { vehicle: { name: "brig", mask: ["water"] } })] }),
    ],
    [
      "by changing vehicles",
      line(".~~##..", { vehicles: [ship(...w(1)), { name: "drill", mask: ["rock"], at: w(3) }] }),
    ],
    ["through a town", line(".#..", {}, { port: town("..", w(1)) })],
    ["by a town's other side", line(".#", { exits: [["port", 2, 0]] }, { port: town(".#.", w(1)) })],
    ["through an ambush", line("..#..", { portals: [portal(w(1), w(3))], npcs: [enemy(w(3), { hp: 3 })] })],
    ["by teleport", line(".#..", { teleports: [{ name: "hop", to: w(2) }] })],
    ["through a guarded room", dungeon("......", [5, 0], { npcs: [enemy(["cave", 3, 0], { hp: 2, count: 2 })] })],
    ["by a blink", dungeon("..#..", [4, 0], { party: partyOf(member("Ann", { blinks: 1 })) })],
    ["by a blink for the walker", dungeon("..~..", [4, 0], { party: partyOf(floater, member("Bob", { blinks: 1 })) })],
    [
      "by gathering stragglers",
      dungeon("..~... ..~... ......", [4, 0], {
        gatherSteps: 1,
        party: partyOf(floater, member("Bob"), member("Cat")),
      }),
    ],
    [
      "by sparing itself for a fight to come",
      line("...... .#.### .#.### .#.### .#.### .#.### .#.### .#.### .#.### ...###", {
        npcs: [enemy(w(1), { hp: 3 }), enemy(w(4), { hp: 10 })],
      }),
    ],
    [
      "by moving a ship out of the way",
      line(".~~~~.. ##.~###", { starts: [w(2, 1)], exits: [w(4)], vehicles: [ship(...w(2)), ship(...w(3))] }),
    ],
  ])("%s", (_how, world) => {
    expect(raceBots(mapOf(world), lineupOf(1)).statuses).toEqual(["finished"]);
  });

  test("around a stranger's exit", () => {
    const { course } = raceBots(mapOf(line(".... ....", { exits: [w(3), w(1)] })), lineupOf(2));
    expect([course.race.points(0), course.race.points(1)]).toEqual([1, 1]);
  });

  test("to another ship when a rival takes its own", () => {
    const world = line(".~~~. .~~~. .~~~. .~~~.", { vehicles: [ship(...w(1)), ship(...w(1, 3))] });
    expect(raceBots(mapOf(world), lineupOf(2)).statuses).toEqual(["finished", "finished"]);
  });

  test("past an enemy that a rival is fighting", () => {
    const { statuses, events } = raceBots(mapOf(line("....", { npcs: [enemy(w(1), { hp: 5 })] })), lineupOf(2));
    expect(statuses).toEqual(["finished", "finished"]);
    expect(events.filter(({ code }) => code === "blocked-by-npc").length).toBeLessThanOrEqual(1);
  });

  test.each(["port-run", "dungeon-crawl"])("through %s with actions that land up to 7 ticks late", (name) => {
    const random = new SeededRandom(1);
    const { statuses, events } = raceBots(bundledWorld(name), lineupOf(1), {
      level: "normal",
      lag: () => random.below(8),
    });
    expect(statuses).toEqual(["finished"]);
    const codes = new Set(events.flatMap(({ code }) => code ?? []));
    expect([...codes].filter((code) => !["success", "entered-dungeon", "fought-combat"].includes(code))).toEqual([]);
  });
});

/** Lets a bot take over a color. Returns the ticks until its party is out of the race. */
function takeOver(game, team, { people = [], loses = () => false } = {}) {
  const { course } = game;
  const from = course.race.tick;
  const bot = partyKind.createBot(course.map, {
    color: course.race.setup.teams[team].color,
    level: "hard",
    seed: 1,
    people,
  });
  while (course.out(team) > 0 && course.race.tick < 2000) {
    const before = course.checksum();
    const actions = bot.decide(course).filter(() => !loses());
    expect(course.checksum()).toBe(before);
    course.step(actions.map((action) => ({ tick: course.race.tick + 1, player: team, action })));
  }
  return course.race.tick - from;
}

test.each([
  ["in a combat", line("....", { npcs: [enemy(w(1), { hp: 3 })] }), "attack e, wait"],
  ["in a combat that it cannot win", line(".... ....", { npcs: [enemy(w(1), { hp: 99 })] }), "attack e, wait"],
  ["in a room", dungeon("......", [5, 0]), "e, mode round-robin, e"],
])("a bot takes over %s", (_where, world, commands) => {
  const game = new Game(world);
  game.do(commands);
  takeOver(game, 0);
  expect(game.sight().status).toBe("finished");
});

test("a bot goes on when an action is lost", () => {
  const game = new Game(line("....."));
  let count = 0;
  takeOver(game, 0, { loses: () => ++count === 2 });
  expect(game.sight().status).toBe("finished");
});

describe("a bot resigns", () => {
  test.each([
    ["before a wall", line(".#.")],
    ["before a monk", line("...", { npcs: [monk(...w(1))] })],
    ["before an enemy that it cannot beat", line("...", { npcs: [enemy(w(1), { hp: 99, damage: 5 })] })],
    ["without an exit", line("..", { exits: [] })],
  ])("%s", (_why, world) => {
    expect(raceBots(mapOf(world), lineupOf(1)).statuses).toEqual(["resigned"]);
  });

  test("in the middle of a long search, once the people are done", () => {
    const plain = Array(128)
      .fill(`${".".repeat(126)}#.`)
      .join(" ");
    const game = new Game(line(plain, { vehicles: [{ name: "cart", mask: ["land"], at: w(1) }] }), lineupOf(2));
    game.do("nuke");
    expect([takeOver(game, 1, { people: ["red"] }), game.sight(1).status]).toEqual([151, "resigned"]);
  });

  test("when a rival has sailed off with the only ship", () => {
    expect(raceBots(mapOf(line(".~~..", { vehicles: [ship(...w(1))] })), lineupOf(2)).statuses).toEqual([
      "finished",
      "resigned",
    ]);
  });

  test.each([
    { tiles: 20, status: "finished" },
    { tiles: 60, status: "resigned" },
  ])("once the people are done, unless it is nearly there: $tiles tiles", ({ tiles, status }) => {
    const game = new Game(line(".".repeat(tiles), { ticksPerAction: 10 }), lineupOf(2));
    game.course.step([{ tick: 16, player: 0, action: action("nuke") }]);
    expect(takeOver(game, 1, { people: ["red"] })).toBeLessThan(300);
    expect(game.sight(1).status).toBe(status);
  });
});

test("harder bots are faster, and the same seed gives the same race", () => {
  const race = (level) => raceBots(bundledWorld("overland-sprint"), lineupOf(1), { level });
  const [easy, normal, hard] = BOT_LEVELS.map((level) => race(level).course.race.solvedTick);
  expect(easy).toBeGreaterThan(normal);
  expect(normal).toBeGreaterThan(hard);
  expect(race("easy").inputs).toEqual(race("easy").inputs);
});

describe.each(BUNDLED_WORLDS)("%s is a fair race", (name) => {
  const map = bundledWorld(name);
  const { players } = map.info;

  test("every starting position has as short a way", () => {
    const course = map.start(lineupOf(players));
    const ticks = course.race.setup.teams.map(({ color }) => {
      const solver = partyKind.createSolver(course, { color });
      solver.advance(Infinity);
      return solver.best.tick;
    });
    expect(new Set(ticks).size).toBe(1);
  });

  test("a party that sets out two seconds before the others wins alone, from the last position too", () => {
    const handicaps = Array.from({ length: players - 1 }, () => ({ delay: 30 }));
    const { race } = raceBots(map, lineupOf(players, { handicaps })).course;
    expect(race.setup.teams.map((_, team) => race.points(team) > 0)).toEqual([...handicaps.map(() => false), true]);
  });
});
