import type { CourseKind } from "../race/course.js";
import { PartyBot } from "./bot/bot.js";
import { type PartyAction, parseCommand } from "./commands.js";
import { PartyMap } from "./map.js";
import type { PartyEvent } from "./outcomes.js";

export const partyKind: CourseKind<PartyAction, PartyEvent> = {
  name: "party",
  actionType: "command",
  firstSoloNukeTick: 0,
  parseAction: parseCommand,
  unpack: PartyMap.unpack,
  createBot: (_map, options) => new PartyBot(options),
  // They search for it as they play.
  botsKnowRoute: () => true,
};
