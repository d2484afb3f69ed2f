import type { Logger } from "pino";
import { courseKind } from "../../shared/courses.js";
import type { BotService } from "../match/bots.js";

export interface BotServiceOptions {
  readonly threads: number;
  readonly logger: Logger;
}

export function openBotService(_options: BotServiceOptions): BotService & { close(): Promise<void> } {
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
    close: async () => {},
  };
}
