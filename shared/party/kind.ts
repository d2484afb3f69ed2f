import type { CourseKind } from "../race/course.js";
import { PartyBot } from "./bot/bot.js";
import { createPartySolver } from "./bot/solver.js";
import { type PartyAction, parseCommand } from "./commands.js";
import { PartyCourse } from "./course.js";
import { PartyMap } from "./map.js";
import type { PartyEvent } from "./outcomes.js";

export const partyKind: CourseKind<PartyAction, PartyEvent> = {
  name: "party",
  actionType: "command",
  firstSoloNukeTick: 0,
  parseAction: parseCommand,
  unpack: PartyMap.unpack,
  createBot: (_map, options) => new PartyBot(options),
  createSolver(course, options) {
    if (!(course instanceof PartyCourse)) throw new TypeError(`a party solver cannot play a ${course.map.kind} map`);
    return createPartySolver(course, options);
  },
  // They search for it as they play.
  botsKnowRoute: () => true,
};
