import { describe, expect, test } from "vitest";
import { BOT_LEVELS, type BotLevel, seat } from "../../../../shared/race/index.js";
import { BUNDLED, botMatch, firstSave } from "./matches.js";

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const SEEDS = upTo(5);

describe.each(BUNDLED)("bots on $name", (bundled) => {
  const { hatchCount, exitCount, overtimeTicks } = bundled.map.info;
  // Among rivals that do nothing, two seats with the same hatches and exits play alike, so one stands for both.
  const seats = new Map(
    upTo(8)
      .flatMap((index) => {
        const { positions, ...kept } = seat(hatchCount, exitCount, index + 1);
        const key = (own: object) => JSON.stringify([index === 0, kept, own]);
        return positions.map((own, position) => [key(own), { colors: index + 1, position }] as const);
      })
      .reverse(),
  );

  test.each(BOT_LEVELS)("reach the exit from every starting position, for 1 to 8 colors: %s", (level) => {
    const trials = [...seats.values()].flatMap((place, seed) =>
      [false, true].map((late) => ({ ...place, seed, late })),
    );
    expect(trials.filter((trial) => firstSave(bundled, level, trial) === Infinity)).toEqual([]);
  });

  test.each(["normal", "hard"] as const)("solve the time trial: %s", (level) => {
    const { world } = botMatch(bundled, [level]);
    expect(world.race.solvedTick).toBeDefined();
    expect(world.isOver).toBe(true);
  });

  test("play whole matches of 2 to 8 colors to a result, every other one with late actions", () => {
    for (const colors of upTo(7).map((index) => index + 2)) {
      const levels = upTo(colors).map((index): BotLevel => BOT_LEVELS[(index + colors) % 3]);
      const { world } = botMatch(bundled, levels, { seed: colors, late: colors % 2 === 0 });
      const scorers = upTo(colors).filter((team) => world.race.points(team) > 0);
      expect(world.isOver, `${colors} colors`).toBe(true);
      expect(world.race.tick, `${colors} colors`).toBeLessThan(3000);
      expect(scorers.length, `${colors} colors`).toBeGreaterThan(overtimeTicks > 0 ? 1 : 0);
    }
  });

  test("rank hard, normal, easy in the mean", () => {
    const [easy, normal, hard] = BOT_LEVELS.map((level) =>
      mean(SEEDS.map((seed) => firstSave(bundled, level, { seed }))),
    );
    expect(hard).toBeLessThan(normal);
    expect(normal).toBeLessThan(easy);
  });

  test.each(BOT_LEVELS)("differ by their seed: %s", (level) => {
    const hasWinner = (seed: number) => {
      const { race } = botMatch(bundled, [level, level], { seed }).world;
      return race.points(0) !== race.points(1);
    };
    expect(upTo(12).some(hasWinner)).toBe(true);
  });
});
