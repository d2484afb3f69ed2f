import { BOT_CLICK_TICKS, type BotLevel } from "../../race/bot.js";
import type { Pace } from "../solver/style.js";

/** How well a bot plays. */
export interface Difficulty {
  readonly pace: Pace;
  /** The units of search that it may do for each tick of a match. */
  readonly workPerTick: number;
  /** Whether it looks for a faster way once it has one, and for ways to take points from a rival. */
  readonly hurries: boolean;
  readonly spoils: boolean;
  /** The mean time from one slip to the next, and the longest that it then overlooks a lix. */
  readonly slipEveryTicks: number;
  readonly overlookTicksMax: number;
  /** The share of its time that slips may cost. It is below 1, so that every bot gets through in the end. */
  readonly slipShare: number;
}

const pace = (easyClickTicks: number, marginTicks: number, clickPrice: number): Pace => ({
  clickTicks: BOT_CLICK_TICKS,
  easyClickTicks,
  marginTicks,
  clickPrice,
});

export const DIFFICULTIES: Readonly<Record<BotLevel, Difficulty>> = {
  easy: {
    pace: pace(25, 4, 40),
    workPerTick: 120,
    hurries: false,
    spoils: false,
    slipEveryTicks: 40,
    overlookTicksMax: 150,
    slipShare: 0.45,
  },
  normal: {
    pace: pace(12, 3, 15),
    workPerTick: 250,
    hurries: true,
    spoils: true,
    slipEveryTicks: 150,
    overlookTicksMax: 40,
    slipShare: 0.12,
  },
  hard: {
    pace: pace(6, 1, 3),
    workPerTick: 700,
    hurries: true,
    spoils: true,
    slipEveryTicks: 600,
    overlookTicksMax: 8,
    slipShare: 0.01,
  },
};
