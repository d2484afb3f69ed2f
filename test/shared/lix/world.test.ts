import { describe, expect, test } from "vitest";
import { ACTIVITIES, LixMap, lixKind, SKILLS } from "../../../shared/lix/index.js";
import { NUKE, SeededRandom } from "../../../shared/race/index.js";
import { firstDifference, lineupOf, makeLevel, pixelsOf, randomGame } from "../../support/lix-levels.js";

const seeds = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index);
const GAME_TICKS = 400;

function play(game, world, ticks: number) {
  return Array.from({ length: ticks }, () => game.step(world)).flat();
}

/** All that can be read of a world, without relying on `serialize` or `checksum`. */
function look(world) {
  const { traps, catapults } = world.map.level;
  return {
    race: world.race.save(),
    lix: world.allLix(),
    counts: world.race.setup.teams.map((_, team) => [
      world.waiting(team),
      world.out(team),
      ...SKILLS.map((_, skill) => world.skillsLeft(team, skill)),
    ]),
    traps: traps.map((_, index) => world.lastFiring("trap", index)),
    catapults: catapults.map((_, index) => world.lastFiring("catapult", index)),
  };
}

function expectSame(world, other) {
  expect(look(world)).toEqual(look(other));
  expect(world.terrain.changedChunks(other.terrain)).toEqual([]);
  expect(firstDifference(world.serialize(), other.serialize())).toBe(-1);
  expect(world.checksum()).toBe(other.checksum());
}

describe("copies", () => {
  test.each(seeds(1, 25))(
    "a clone and a restored copy go on like the original and leave it alone (seed %i)",
    (seed) => {
      const game = randomGame(seed);
      const { map, lineup, world } = game;
      const random = new SeededRandom(seed);
      const undisturbed = map.start(lineup);
      while (world.race.tick < GAME_TICKS && !world.isOver) {
        const ticks = 1 + random.below(60);
        const copies = [world.clone(), map.restore(lineup, world.serialize())];
        for (const copy of copies) expectSame(copy, world);
        const stray = world.clone();
        play(randomGame(seed + 1000), stray, ticks);
        const events = play(game, undisturbed, ticks);
        for (const each of random.chance(0.5) ? [world, ...copies] : [...copies, world]) {
          expect(play(game, each, ticks)).toEqual(events);
          expectSame(each, undisturbed);
        }
      }
      expect(firstDifference(pixelsOf(map.terrain, "at"), game.level.terrain)).toBe(-1);
    },
  );

  test.each(seeds(30, 5))("an unpacked map plays the same, wherever its bytes begin (seed %i)", (seed) => {
    const game = randomGame(seed);
    const misaligned = (bytes) => Buffer.concat([Uint8Array.of(0), bytes]).subarray(1);
    const map = lixKind.unpack(misaligned(game.map.pack()));
    expect(map.info).toEqual(game.map.info);
    play(game, game.world, 150);
    const copy = map.restore(game.lineup, misaligned(game.world.serialize()));
    expect(play(game, copy, 200)).toEqual(play(game, game.world, 200));
    expect(copy.checksum()).toBe(game.world.checksum());
  });

  test("the checksum tells apart worlds that differ in one pixel, or only in who built it", () => {
    const map = new LixMap(makeLevel());
    const edits = [
      () => {},
      (terrain) => terrain.remove(7, 125, 1),
      (terrain) => terrain.remove(8, 125, 1),
      (terrain) => terrain.add(7, 50, 1, 0),
      (terrain) => terrain.add(7, 50, 1, 1),
    ];
    const checksums = edits.map((edit) => {
      const world = map.start(lineupOf("red", "blue"));
      edit(world.terrain);
      return world.checksum();
    });
    expect(new Set(checksums).size).toBe(edits.length);
  });

  test("a snapshot does not grow with the map", () => {
    const sizeOn = (width, height) =>
      new LixMap(makeLevel({ width, height })).start(lineupOf("red")).serialize().length;
    expect(sizeOn(3200, 2000)).toBe(sizeOn(320, 160));
  });

  test("bytes that do not fit are refused with the cause", () => {
    const map = new LixMap(makeLevel());
    const saved = map.start(lineupOf("red")).serialize();
    expect(() => lixKind.unpack(map.pack().fill(9, 0, 1))).toThrow("the packed Lix map has format 9");
    expect(() => lixKind.unpack(map.pack().subarray(0, 200))).toThrow("cut short");
    expect(() => map.restore(lineupOf("red"), new Uint8Array())).toThrow("cut short");
    expect(() => map.restore(lineupOf("red", "blue"), saved)).toThrow("other teams");
  });
});

describe("random games", () => {
  test("account for every lix and point, end once all have nuked, and reach every activity and event", () => {
    const seen = new Set();
    for (const seed of seeds(100, 120)) {
      const game = randomGame(seed);
      const events = [];
      while (game.world.race.tick < GAME_TICKS && !game.world.isOver) {
        events.push(...game.step(game.world));
        for (const { activity } of game.world.allLix()) seen.add(activity);
      }
      expectAccounts(game.world, events, seed);
      events.push(...nukeAll(game));
      expect(game.world.isOver, `seed ${seed}`).toBe(true);
      expectAccounts(game.world, events, seed);
      expect(JSON.parse(JSON.stringify(events))).toEqual(events);
      for (const event of events) seen.add(event.type).add(event.cause).add(event.gadget);
    }
    const causes = ["splat", "fire", "water", "trap", "edge", "catapult"];
    const types = ["spawned", "assigned", "died", "scored", "lastBricks", "fired", "hitSteel", "batted", "nuked"];
    expect([...ACTIVITIES, ...causes, ...types].filter((name) => !seen.has(name))).toEqual(["nothing"]);
  });

  test("a world that is over stays as it is", () => {
    const game = randomGame(1);
    nukeAll(game);
    const before = game.world.clone();
    expect(game.step(game.world)).toEqual([]);
    expectSame(game.world, before);
  });

  test.each(seeds(300, 10))("canAssign foretells whether an assignment counts (seed %i)", (seed) => {
    const { world, step, lineup } = randomGame(seed);
    const random = new SeededRandom(seed);
    while (world.race.tick < GAME_TICKS && !world.isOver) {
      const { number: player, color } = random.pick(lineup.players);
      const assignment = { lix: random.below(8), skill: random.pick(SKILLS), facing: random.pick([undefined, "left"]) };
      const events = world
        .clone()
        .step([{ tick: world.race.tick + 1, player, action: { type: "assign", ...assignment } }]);
      const counted = events.some(({ type }) => type === "assigned");
      expect(world.canAssign(world.race.teamOfColor(color), assignment)).toBe(counted);
      step(world);
    }
  });
});

/** One lix of each color is lit in a tick. Then come the fuse, the longest way to leave, and the busiest trap. */
function nukeAll({ world, lineup, level }) {
  const events = [
    ...world.step(lineup.players.map(({ number }) => ({ tick: world.race.tick + 1, player: number, action: NUKE }))),
  ];
  for (let ticks = 0; ticks < level.initial + 75 + 20; ticks++) events.push(...world.step([]));
  return events;
}

function expectAccounts(world, events, seed: number) {
  for (const [team, { color }] of world.race.setup.teams.entries()) {
    const numbers = (...types) =>
      events.filter((e) => e.color === color && types.includes(e.type)).map(({ lix }) => lix);
    const healthy = world.lixOf(team).flatMap((lix) => (lix.healthy ? [lix.number] : []));
    const spawned = Array.from({ length: world.spawned(team) }, (_, number) => number);
    expect(
      {
        spawned: numbers("spawned"),
        fates: [...numbers("died", "scored"), ...healthy].sort((a, b) => a - b),
        out: healthy.length,
        points: events.filter(({ scorers }) => scorers?.includes(color)).length,
      },
      `seed ${seed}`,
    ).toEqual({ spawned, fates: spawned, out: world.out(team), points: world.race.points(team) });
  }
}
