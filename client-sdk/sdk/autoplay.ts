import { courseKind } from "../../shared/courses.js";
import type { Action, Bot, BotLevel } from "../../shared/race/index.js";
import type { Match } from "./match.js";

export interface AutoplayOptions {
  readonly level?: BotLevel;
  readonly seed?: number;
  /** The map's stored routes, from `Api.routes`. The bot tries their moves first. */
  readonly routes?: string;
  /** How often it looks at the course. */
  readonly everyMs?: number;
  /** Takes the bot's inputs in place of `match.act`, for a caller that wants their answers. */
  readonly act?: (action: Action) => unknown;
}

/** Lets the built-in bot play this seat, until the match is over or the returned function is called. */
export function autoplay(
  match: Match,
  { level = "normal", seed = 1, routes, everyMs = 33, act = (action) => match.act(action) }: AutoplayOptions = {},
): () => void {
  let bot: Bot | undefined;
  let lastTick = -1;
  const timer = setInterval(() => {
    if (match.result || match.connection === "closed") clearInterval(timer);
    const course = match.phase === "running" && match.connection === "connected" ? match.predict() : undefined;
    const { color } = match;
    if (!course || !color || course.race.tick <= lastTick) return;
    lastTick = course.race.tick;
    bot ??= courseKind(course.map.kind).createBot(course.map, { color, level, seed, routes, people: [] });
    for (const action of bot.decide(course)) act(action);
  }, everyMs);
  return () => clearInterval(timer);
}
