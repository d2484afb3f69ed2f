import { courseKind } from "../../shared/courses.js";
import type { BotService } from "../match/bots.js";

/** Bots that think in the caller's thread, so that the same seed gives the same match. */
export function inlineBotService(): BotService {
  return {
    prepare: () => ({ progress: 1, cancel: () => {} }),
    start(map, { players }, levels, seed) {
      const people = players.filter(({ number }) => !levels[number]).map(({ color }) => color);
      const bots = players.flatMap(({ number, color }) => {
        const level = levels[number];
        if (!level) return [];
        const options = { color, level, seed: seed + number, people, routes: map.routes };
        return [{ player: number, bot: courseKind(map.course.kind).createBot(map.course, options) }];
      });
      return {
        decide: (course) =>
          bots.flatMap(({ player, bot }) =>
            bot.decide(course).map((action) => ({ tick: course.race.tick + 1, player, action })),
          ),
        stop: () => {},
      };
    },
  };
}
