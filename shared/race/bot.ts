import type { Color } from "./colors.js";
import type { Action, Course, CourseEvent } from "./course.js";

export const BOT_LEVELS = ["easy", "normal", "hard"] as const;
export type BotLevel = (typeof BOT_LEVELS)[number];

export interface BotOptions {
  readonly color: Color;
  readonly level: BotLevel;
  readonly seed: number;
  /** The colors that people play. A bot does not keep them waiting once they are all done. */
  readonly people: readonly Color[];
  /** The text of the map's stored routes, if it has any. */
  readonly routes?: string;
}

/** A policy: the same options and the same courses give the same actions. */
export interface Bot<A extends Action = Action, E extends CourseEvent = CourseEvent> {
  /**
   * The actions for the tick after the course's. It never changes the course. It may be asked first in the middle
   * of a match, and over a network ticks may be skipped and its actions may land late.
   */
  decide(course: Course<A, E>): readonly A[];
}
