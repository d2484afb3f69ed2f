import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadBundledMap, MAPS_DIR } from "../../../../scripts/maps/load.js";
import { PLANS } from "../../../../scripts/maps/plans/index.js";
import { type LixMap, type LixWorld, lixKind } from "../../../../shared/lix/index.js";
import { type BotLevel, type Input, type Lineup, plainLineup, SeededRandom } from "../../../../shared/race/index.js";

export type LixBot = Pick<ReturnType<typeof lixKind.createBot>, "decide">;

export const BUNDLED = PLANS.map(({ name }) => ({
  name,
  map: loadBundledMap(name),
  routes: readFileSync(join(MAPS_DIR, "routes", `${name}.json`), "utf8"),
}));

export const bundled = (wanted: string) => BUNDLED.filter(({ name }) => name === wanted)[0];

/** Lets bots play, one for each player that has one, until the match is over or `stops` says so. */
export function play(map: LixMap, lineup: Lineup, bots: (LixBot | undefined)[], stops: (world: LixWorld) => boolean) {
  const world = map.start(lineup);
  const inputs: Input[] = [];
  while (!world.isOver && !stops(world)) {
    const tick = world.race.tick + 1;
    const fresh = bots.flatMap((bot, player) => bot?.decide(world).map((action) => ({ tick, player, action })) ?? []);
    world.step(fresh);
    inputs.push(...fresh);
  }
  return { world, inputs };
}

/** Shows the bot only every first or second tick, and lands its actions 1 or 2 ticks late. */
export function overNetwork(bot: LixBot, seed: number): LixBot {
  const random = new SeededRandom(seed);
  const queue: { due: number; action: ReturnType<LixBot["decide"]>[number] }[] = [];
  let nextLook = 0;
  return {
    decide(world) {
      const { tick } = world.race;
      if (tick >= nextLook) {
        nextLook = tick + 1 + random.below(2);
        queue.push(...bot.decide(world).map((action) => ({ due: tick + 1 + random.below(2), action })));
      }
      const landed = [];
      while (queue.length > 0 && queue[0].due <= tick) landed.push(queue.splice(0, 1)[0].action);
      return landed;
    },
  };
}

/** One seat for each starting position: a bot's level, or a person who does nothing. */
export function botMatch(
  { map, routes }: { map: LixMap; routes?: string },
  seats: (BotLevel | "idle")[],
  { seed = 1, late = false, lineup = plainLineup(seats.length), stops = (_: LixWorld): boolean => false } = {},
) {
  const people = lineup.players.filter((_, index) => seats[index] === "idle").map(({ color }) => color);
  const bots = seats.map((level, index) => {
    if (level === "idle") return undefined;
    const own = seed * 8 + index;
    const bot = lixKind.createBot(map, { color: lineup.players[index].color, level, seed: own, people, routes });
    return late ? overNetwork(bot, own + 1000) : bot;
  });
  return play(map, lineup, bots, (world) => world.race.tick >= 6000 || stops(world));
}

/** The tick in which a bot beside an idle person first scores, or Infinity. */
export function firstSave(
  map: Parameters<typeof botMatch>[0],
  level: BotLevel,
  options: Parameters<typeof botMatch>[2] = {},
) {
  const { race } = botMatch(map, [level, "idle"], { ...options, stops: ({ race }) => race.points(0) > 0 }).world;
  return race.points(0) > 0 ? race.tick : Infinity;
}
