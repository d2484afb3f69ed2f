import { describe, expect, test } from "vitest";
import { EARTH, LixMap, lixKind } from "../../../../shared/lix/index.js";
import { BOT_CLICK_TICKS, BOT_LEVELS, NO_HANDICAP, NUKE, plainLineup } from "../../../../shared/race/index.js";
import { FLOOR_Y, gadgetAt, hatchAt, makeLevel } from "../../../support/lix-levels.js";
import { BUNDLED, botMatch, bundled, firstSave, type LixBot, play } from "./matches.js";

const brookHop = bundled("brook-hop");
const { map, routes } = brookHop;
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

const redBot = (options = {}, on = map) =>
  lixKind.createBot(on, { color: "red", level: "normal", seed: 1, people: [], ...options });

describe("the levels", () => {
  test("all score without routes, and hard is faster than normal, and normal than easy", () => {
    const maps = ["first-steps", "round-and-round", "brook-hop"].map((name) => bundled(name).map);
    const [easy, normal, hard] = BOT_LEVELS.map((level) => mean(maps.map((map) => firstSave({ map }, level))));
    expect(hard).toBeLessThan(normal);
    expect(normal).toBeLessThan(easy);
    expect(easy).toBeLessThan(3000);
  });

  test("never click faster than a person can", () => {
    const ticks = botMatch(brookHop, ["hard"])
      .inputs.filter(({ action }) => action.type === "assign")
      .map(({ tick }) => tick);
    expect(ticks.length).toBeGreaterThan(3);
    expect(Math.min(...ticks.slice(1).map((tick, index) => tick - ticks[index]))).toBeGreaterThanOrEqual(
      BOT_CLICK_TICKS,
    );
  });
});

describe("a bot", () => {
  test("plays the same match again with the same seed, and leaves the world as it is", () => {
    const match = (seed: number) => botMatch(brookHop, ["easy", "idle"], { seed });
    const { world, inputs } = match(1);
    expect(match(1).inputs).toEqual(inputs);
    expect(match(2).inputs).not.toEqual(inputs);
    const again = map.start(plainLineup(2));
    while (!again.isOver) again.step(inputs.filter(({ tick }) => tick === again.race.tick + 1));
    expect(again.checksum()).toBe(world.checksum());
  });

  test("takes over in the middle of a match", () => {
    const [first, second] = [redBot(), redBot({ seed: 2 })];
    const relay: LixBot = { decide: (world) => (world.race.tick < 230 ? first : second).decide(world) };
    expect(play(map, plainLineup(2), [relay], ({ race }) => race.tick > 1500).world.race.points(0)).toBe(1);
  });

  test.each(BUNDLED)("scores on $name though it misses ticks and its clicks land late", (subject) => {
    expect(firstSave(subject, "normal", { late: true })).toBeLessThan(4000);
  });

  test("plans again when its first clicks are lost", () => {
    const bot = redBot();
    let clicks = 0;
    const lossy: LixBot = { decide: (world) => bot.decide(world).filter(() => ++clicks > 2) };
    expect(play(map, plainLineup(2), [lossy], ({ race }) => race.tick > 4000).world.race.points(0)).toBe(1);
    expect(clicks).toBeGreaterThan(3);
  });

  test("fits an opening to its handicap", () => {
    const solver = lixKind.createSolver(map.start(plainLineup(2)), { color: "red", clickTicks: BOT_CLICK_TICKS });
    solver.advance(100_000);
    const { players, permutation } = plainLineup(2);
    const handicap = { ...NO_HANDICAP, delay: 150, lix: [1, 2], skills: [1, 2] } as const;
    const lineup = { players: [{ ...players[0], handicap }, players[1]], permutation };
    const { race } = play(
      map,
      lineup,
      [redBot({ opening: solver.best?.inputs })],
      ({ race }) => race.tick > 2000,
    ).world;
    expect(race.points(0)).toBe(1);
  });

  test("does no search of its own accord if it is to think apart", () => {
    const bot = redBot({ thinksApart: true });
    expect(play(map, plainLineup(2), [bot], ({ race }) => race.tick > 200).inputs).toEqual([]);
    expect(bot.think(1000)).toBeGreaterThan(0);
  });

  test("spoils the way of a rival whose crowd would walk home, unless it is easy", () => {
    const hatches = [hatchAt(300, FLOOR_Y), hatchAt(280, FLOOR_Y, true)];
    const goals = [gadgetAt(340, FLOOR_Y - 8, 12, 12), gadgetAt(20, FLOOR_Y - 8, 12, 12)];
    const level = { width: 400, initial: 10, overtimeSeconds: 60, hatches, goals };
    const open = new LixMap(makeLevel(level, [[0, FLOOR_Y + 2, 400, 10, EARTH]]));
    const lead = (level) => {
      const { race } = botMatch({ map: open }, [level, "idle"], { stops: ({ race }) => race.tick > 600 }).world;
      return race.points(0) - race.points(1);
    };
    expect(lead("easy")).toBeLessThanOrEqual(0);
    expect(lead("hard")).toBeGreaterThan(3);
  });

  test("nukes when the last person has, and only once while that is on its way", () => {
    const bot = redBot({ people: ["orange", "yellow"] });
    const world = map.start(plainLineup(3));
    world.step([{ tick: 1, player: 1, action: NUKE }]);
    expect(bot.decide(world)).toEqual([]);
    world.step([{ tick: 2, player: 2, action: NUKE }]);
    expect(bot.decide(world)).toEqual([NUKE]);
    world.step([]);
    expect(bot.decide(world)).toEqual([]);
  });

  test("plays overtime out when a person scores and nukes", () => {
    const battle = bundled("tug-of-war").map;
    const bot = redBot({ people: ["orange"] }, battle);
    const { world } = play(battle, plainLineup(2), [bot], ({ race }) => race.tick > 100);
    world.race.enterExits(1, world.race.setup.teams[1].exits);
    world.race.pressNuke(1);
    expect(world.race.overtimeState).toBe("running");
    expect(bot.decide(world)).not.toContain(NUKE);
  });

  test("gives up when it finds no way, but never for a team that has a person in it", () => {
    const nukes = (people: string[]) => {
      const bot = redBot({ people, routes, thinksApart: true });
      return play(map, plainLineup(2), [bot], ({ race }) => race.tick > 1000).inputs.length > 0;
    };
    expect(nukes(["orange"])).toBe(true);
    expect(nukes(["red", "orange"])).toBe(false);
  });

  test("does nothing in a match that lacks its color", () => {
    expect(play(map, plainLineup(2), [redBot({ color: "black" })], ({ race }) => race.tick > 200).inputs).toEqual([]);
  });
});
