import type { CourseKind, ParsedAction } from "../race/course.js";
import type { LixAction } from "./actions.js";
import { LixBot } from "./bot/bot.js";
import type { LixEvent } from "./events.js";
import { LixMap } from "./map.js";
import { FIRST_SOLO_NUKE_TICK } from "./playback.js";
import { SKILLS } from "./skills.js";
import { createLixSolver } from "./solver/index.js";
import { parseRoutes } from "./solver/routes.js";
import { LixWorld } from "./world.js";

/** Lix keeps a lix's number in 32 bits, and so do its replays. */
const LIX_NUMBER_MAX = 0x7fffffff;

export const lixKind: CourseKind<LixAction, LixEvent> = {
  name: "lix",
  actionType: "assign",
  firstSoloNukeTick: FIRST_SOLO_NUKE_TICK,
  parseAction,
  unpack: (packed) => new LixMap(packed),
  createBot(map, options) {
    if (!(map instanceof LixMap)) throw new TypeError(`a Lix bot cannot play a ${map.kind} map`);
    return new LixBot(options);
  },
  createSolver(course, options) {
    if (!(course instanceof LixWorld)) throw new TypeError(`a Lix solver cannot play a ${course.map.kind} map`);
    return createLixSolver(course, options);
  },
  botsKnowRoute: (routes) => parseRoutes(routes).length > 0,
};

/** The messages never quote the payload, which could be long or hold anything. */
function parseAction({
  lix,
  skill: name,
  facing,
  ...rest
}: Readonly<Record<string, unknown>>): ParsedAction<LixAction> {
  if (Object.keys(rest).length > 0) return { error: 'assign takes only "lix", "skill", "facing", "tick" and "seq"' };
  if (typeof lix !== "number" || !Number.isInteger(lix) || lix < 0 || lix > LIX_NUMBER_MAX) {
    return { error: `"lix" must be a whole number from 0 to ${LIX_NUMBER_MAX}` };
  }
  const skill = SKILLS.find((known) => known === name);
  if (skill === undefined) return { error: `"skill" must be one of ${SKILLS.join(", ")}` };
  // Many languages can only send an absent field as null.
  if (facing === undefined || facing === null) return { action: { type: "assign", lix, skill } };
  if (facing !== "left" && facing !== "right") return { error: '"facing" must be "left" or "right", or be left out' };
  return { action: { type: "assign", lix, skill, facing } };
}
