import type { BotLevel } from "../../race/index.js";

/** How well a bot plays. */
export interface Temper {
  /** The least time from one click to the next. */
  readonly clickTicks: number;
  /** The least and the most time that it takes to get its bearings when a lix comes somewhere new. */
  readonly thinkTicks: readonly [least: number, most: number];
  /** It gives a skill up to this far before the best place. */
  readonly earlyPixelsMax: number;
  /** The chance to miss a move altogether. Each slip halves it, so every bot gets through in the end. */
  readonly slipChance: number;
  readonly shortcutChance: number;
}

export const TEMPERS: Readonly<Record<BotLevel, Temper>> = {
  easy: { clickTicks: 12, thinkTicks: [50, 110], earlyPixelsMax: 10, slipChance: 0.3, shortcutChance: 0 },
  normal: { clickTicks: 6, thinkTicks: [8, 36], earlyPixelsMax: 8, slipChance: 0.1, shortcutChance: 0.6 },
  hard: { clickTicks: 3, thinkTicks: [0, 6], earlyPixelsMax: 6, slipChance: 0.02, shortcutChance: 1 },
};
