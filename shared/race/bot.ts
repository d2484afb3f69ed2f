import type { Color } from "./colors.js";
import type { Action, Course, CourseEvent, Input } from "./course.js";

export const BOT_LEVELS = ["easy", "normal", "hard"] as const;
export type BotLevel = (typeof BOT_LEVELS)[number];

/** The least time between two clicks of any bot. A run that is to serve as an opening must keep to it. */
export const BOT_CLICK_TICKS = 4;

export interface BotOptions<A extends Action = Action> {
  readonly color: Color;
  readonly level: BotLevel;
  readonly seed: number;
  /** The colors that people play. A bot does not keep them waiting once they are all done. */
  readonly people: readonly Color[];
  /** The text of the map's stored routes, if it has any. */
  readonly routes?: string;
  /** A solver's run for this starting position, from the start of a match without handicaps. */
  readonly opening?: readonly Input<A>[];
  /** Scales the search that a bot spends on a way that it already has. By default 1. */
  readonly effort?: number;
  /** `decide` does no search. The caller gives the bot its time through `think`. */
  readonly thinksApart?: boolean;
}

/** A policy: the same options and the same courses give the same actions. */
export interface Bot<A extends Action = Action, E extends CourseEvent = CourseEvent> {
  /**
   * The actions for the tick after the course's. It never changes the course. It may be asked first in the middle
   * of a match, and over a network ticks may be skipped and its actions may land late.
   */
  decide(course: Course<A, E>): readonly A[];
}

/** A built-in bot. Each tick that it decides earns it some units of search, by its level. */
export interface SearchingBot<A extends Action = Action, E extends CourseEvent = CourseEvent> extends Bot<A, E> {
  /** Does about this much of the search that it has earned. Returns the work done, which is 0 if it has none to do. */
  think(workMax: number): number;
}
