import type { Course } from "../race/course.js";
import type { PartyCourse } from "./course.js";

export { pathTo, possibleCommands } from "./advice.js";
export { CONTROL_MODES, type Command, type CommandAction, type ControlMode, type PartyAction } from "./commands.js";
export type { PartyMapContent } from "./content.js";
export { DIRECTIONS, type Direction } from "./grid.js";
export type { OutcomeCode, OutcomeEvent, PartyEvent } from "./outcomes.js";
export { type PartySight, sightOf } from "./sight.js";
export type { PartyViewMessage } from "./view.js";
export type { PartyCourse };

export function isPartyCourse(course: Course): course is PartyCourse {
  return course.map.kind === "party";
}
