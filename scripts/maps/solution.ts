import { LixBot } from "../../shared/lix/bot/bot.js";
import type { Temper } from "../../shared/lix/bot/temper.js";
import { writeReplay } from "../../shared/lix/files/replay-writer.js";
import { TileIndex } from "../../shared/lix/files/tile-index.js";
import { type Lineup, NO_HANDICAP } from "../../shared/race/index.js";
import { series } from "../art/picture.js";
import { BUILT } from "./level-file.js";
import { loadBundledMap, play } from "./play.js";

const TRIES = 50;

/** It never waits and never slips. Its aim still varies, as the last moment is not always the fastest. */
export const FLAWLESS: Temper = {
  clickTicks: 1,
  thinkTicks: [0, 0],
  earlyPixelsMax: 6,
  slipChance: 0,
  shortcutChance: 1,
};

const ALONE: Lineup = {
  players: [{ number: 0, name: "lixrace", color: "garden", handicap: NO_HANDICAP }],
  permutation: [0],
};

/** The fastest time trial found along a map's routes, as a replay that points to the map. */
export function makeSolution(name: string, routes: string): { text: string; solvedTick: number } {
  const map = loadBundledMap(name);
  const runs = series(TRIES, (seed) => {
    const bot = new LixBot({ color: "garden", seed, people: [], routes }, FLAWLESS);
    const { world, inputs } = play(map, ALONE, [bot], ({ race }) => race.solvedTick !== undefined);
    return { inputs, solvedTick: world.race.solvedTick ?? Infinity };
  });
  const { inputs, solvedTick } = runs.reduce((best, run) => (run.solvedTick < best.solvedTick ? run : best));
  if (solvedTick === Infinity) throw new Error(`${name}: its routes do not solve it`);
  const replay = new TextDecoder().decode(writeReplay(new Uint8Array(), new TileIndex([]), { lineup: ALONE, inputs }));
  return { text: `$FILENAME lixrace/${name}.txt\n$LEVEL_BUILT_REQUIRED ${BUILT}\n${replay}`, solvedTick };
}
