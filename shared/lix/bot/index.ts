import type { Bot, BotOptions, CourseMap } from "../../race/index.js";
import type { LixAction } from "../actions.js";
import type { LixEvent } from "../events.js";
import { parseRoutes } from "../solver/routes.js";
import { LixBot } from "./bot.js";
import { TEMPERS } from "./temper.js";

/** The bot reads all that it needs of the map from the worlds that it is shown. */
export function createLixBot(_map: CourseMap<LixAction, LixEvent>, options: BotOptions): Bot<LixAction, LixEvent> {
  return new LixBot(options, TEMPERS[options.level]);
}

export function lixBotsKnowRoute(routes: string | undefined): boolean {
  return parseRoutes(routes).length > 0;
}
