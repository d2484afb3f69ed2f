import { describe, expect, test } from "vitest";
import { play } from "../../../../scripts/maps/play.js";
import { createLixBot } from "../../../../shared/lix/bot/index.js";
import { type BotOptions, NUKE } from "../../../../shared/race/index.js";
import { botMatch, bundled, lineupOf } from "./matches.js";

const { map, routes } = bundled("brook-hop");

const redBot = (options: Partial<BotOptions> = {}) =>
  createLixBot(map, { color: "red", level: "hard", seed: 1, people: [], routes, ...options });

describe("a bot", () => {
  test("plays the same match again with the same seed", () => {
    const inputs = (seed: number) => botMatch({ map, routes }, ["easy", "normal"], { seed }).inputs;
    expect(inputs(1)).toEqual(inputs(1));
    expect(inputs(1)).not.toEqual(inputs(2));
  });

  test("leaves the world as it is", () => {
    const { world, inputs } = botMatch({ map, routes }, ["easy", "hard"]);
    const again = map.start(lineupOf(2));
    while (!again.isOver) again.step(inputs.filter(({ tick }) => tick === again.race.tick + 1));
    expect(again.checksum()).toBe(world.checksum());
  });

  test("takes over in the middle of a match", () => {
    const [first, second] = [redBot(), redBot({ seed: 2 })];
    const relay: typeof first = { decide: (world) => (world.race.tick < 330 ? first : second).decide(world) };
    expect(play(map, lineupOf(2), [relay], ({ race }) => race.tick > 1500).world.race.points(0)).toBe(1);
  });

  test("nukes when the last person is done, and only once while that is on its way", () => {
    const bot = redBot({ people: ["orange", "yellow"] });
    const world = map.start(lineupOf(3));
    world.step([{ tick: 1, player: 1, action: NUKE }]);
    expect(bot.decide(world)).toEqual([]);
    world.step([{ tick: 2, player: 2, action: NUKE }]);
    expect(bot.decide(world)).toEqual([NUKE]);
    world.step([]);
    expect(bot.decide(world)).toEqual([]);
  });

  test("plays overtime out when a person scores and nukes", () => {
    const battle = bundled("tug-of-war");
    const bot = createLixBot(battle.map, {
      color: "red",
      level: "hard",
      seed: 1,
      people: ["orange"],
      routes: battle.routes,
    });
    const { world } = play(battle.map, lineupOf(2), [bot], ({ race }) => race.tick > 100);
    world.race.enterExits(1, world.race.setup.teams[1].exits);
    world.race.pressNuke(1);
    expect(world.race.overtimeState).toBe("running");
    expect(bot.decide(world)).not.toContain(NUKE);
  });

  test("never gives up for a team that has a person in it", () => {
    const stuck = { color: "red", level: "easy", seed: 1, routes: routes.replaceAll("jumper", "blocker") } as const;
    const nukes = (people: BotOptions["people"]) =>
      play(
        map,
        lineupOf(2),
        [createLixBot(map, { ...stuck, people })],
        ({ race }) => race.tick > 5000,
      ).world.race.hasNuked(0);
    expect(nukes(["orange"])).toBe(true);
    expect(nukes(["red", "orange"])).toBe(false);
  });

  test("does nothing in a match that lacks its color", () => {
    const { inputs } = play(map, lineupOf(2), [redBot({ color: "black" })], ({ race }) => race.tick > 200);
    expect(inputs).toEqual([]);
  });
});
