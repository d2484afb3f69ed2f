import type { BotLevel, Course, Input, Lineup } from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";

/** The bots of a process. No call may cost the tick's thread more than a moment. */
export interface BotService {
  /** A lobby has bots. `onProgress` is called whenever the search's `progress` has changed. */
  prepare(map: LoadedMap, colorCount: number, onProgress: () => void): BotSearch;
  /** `levels` is by player number, and undefined for a person. After a recovery, the course is in mid-play. */
  start(map: LoadedMap, lineup: Lineup, levels: readonly (BotLevel | undefined)[], seed: number): MatchBots;
}

export interface BotSearch {
  /** From 0 to 1. A start waits a few seconds for 1. */
  readonly progress: number;
  cancel(): void;
}

/** The bots of one match. */
export interface MatchBots {
  /**
   * Called after each confirmed tick, with the inputs that it played. Each input returned lands on its tick, or on
   * the next open one if that has passed.
   */
  decide(course: Course, played: readonly Input[]): readonly Input[];
  stop(): void;
}
