import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PLANS } from "../../../../scripts/maps/plans/index.js";
import { loadBundledMap, MAPS_DIR, play } from "../../../../scripts/maps/play.js";
import { createLixBot } from "../../../../shared/lix/bot/index.js";
import type { LixMap, LixWorld } from "../../../../shared/lix/index.js";
import { type BotLevel, NO_HANDICAP, PLAYER_COLORS, SeededRandom } from "../../../../shared/race/index.js";

type LixBot = ReturnType<typeof createLixBot>;

/** Far past the longest that a bot plays. */
const TICKS_MAX = 6000;

export const BUNDLED = PLANS.map(({ name }) => ({
  name,
  map: loadBundledMap(name),
  routes: readFileSync(join(MAPS_DIR, "routes", `${name}.json`), "utf8"),
}));

export const bundled = (wanted: string) => BUNDLED.filter(({ name }) => name === wanted)[0];

/** Shows the bot only every first to third tick, and lands its actions 1 to 3 ticks late. */
export function overNetwork(bot: LixBot, seed: number): LixBot {
  const random = new SeededRandom(seed);
  const queue: { due: number; action: ReturnType<LixBot["decide"]>[number] }[] = [];
  let nextLook = 0;
  return {
    decide(world) {
      const { tick } = world.race;
      if (tick >= nextLook) {
        nextLook = tick + 1 + random.below(3);
        queue.push(...bot.decide(world).map((action) => ({ due: tick + 1 + random.below(3), action })));
      }
      const landed = [];
      while (queue.length > 0 && queue[0].due <= tick) landed.push(queue.splice(0, 1)[0].action);
      return landed;
    },
  };
}

export function lineupOf(colorCount: number) {
  const colors = PLAYER_COLORS.slice(0, colorCount);
  return {
    players: colors.map((color, number) => ({ number, name: color, color, handicap: NO_HANDICAP })),
    permutation: colors.map((_, position) => position),
  };
}

/** One seat for each starting position: a bot's level, or a person who does nothing. */
export function botMatch(
  { map, routes }: { map: LixMap; routes?: string },
  seats: (BotLevel | "idle")[],
  { seed = 1, late = false, stops = (_: LixWorld): boolean => false } = {},
) {
  const people = PLAYER_COLORS.filter((_, index) => seats[index] === "idle");
  const bots = seats.map((level, index) => {
    if (level === "idle") return undefined;
    const own = seed * 8 + index;
    const bot = createLixBot(map, { color: PLAYER_COLORS[index], level, seed: own, people, routes });
    return late ? overNetwork(bot, own + 1000) : bot;
  });
  return play(map, lineupOf(seats.length), bots, (world) => world.race.tick >= TICKS_MAX || stops(world));
}

/** The tick in which a bot among idle people saves its first lix, or Infinity. */
export function firstSave(
  map: Parameters<typeof botMatch>[0],
  level: BotLevel,
  { colors = 2, position = 0, seed = 1, late = false } = {},
) {
  const seats = Array.from({ length: colors }, (_, index) => (index === position ? level : "idle"));
  // Points would not do: a stranger's lix in the bot's exit gives it one too.
  const hasSaved = (world: LixWorld) =>
    world.race.points(position) > 0 && world.lixOf(position).some(({ activity }) => activity === "exiter");
  const { world } = botMatch(map, seats, { seed, late, stops: hasSaved });
  return hasSaved(world) ? world.race.tick : Infinity;
}
