import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gatherTiles, loadSource } from "../../server/maps/lix/load.js";
import { indexTiles } from "../../server/maps/tile-index.js";
import { packagePath } from "../../server/paths.js";
import type { LixAction } from "../../shared/lix/actions.js";
import { type LixEvent, LixMap, type LixWorld } from "../../shared/lix/index.js";
import type { Bot, Input, Lineup } from "../../shared/race/index.js";

export const MAPS_DIR = packagePath("maps");

const tiles = indexTiles([join(MAPS_DIR, "images")]);

/** Loads a level that is made of the bundled tiles. Even a warning is an error here. */
export function loadLevel(text: string): LixMap {
  const { level, problems } = loadSource(gatherTiles(new TextEncoder().encode(text), tiles));
  if (!level || problems.length > 0) throw new Error(problems.map(({ message }) => message).join("; "));
  return new LixMap(level);
}

export function loadBundledMap(name: string): LixMap {
  return loadLevel(readFileSync(join(MAPS_DIR, `${name}.txt`), "utf8"));
}

/** Lets bots play, one for each player of the lineup that has one, until the match is over or `stops` says so. */
export function play(
  map: LixMap,
  lineup: Lineup,
  bots: readonly (Bot<LixAction, LixEvent> | undefined)[],
  stops: (world: LixWorld) => boolean,
): { world: LixWorld; inputs: Input<LixAction>[] } {
  const world = map.start(lineup);
  const inputs: Input<LixAction>[] = [];
  while (!world.isOver && !stops(world)) {
    const tick = world.race.tick + 1;
    const fresh = lineup.players.flatMap(
      ({ number }, index) => bots[index]?.decide(world).map((action) => ({ tick, player: number, action })) ?? [],
    );
    world.step(fresh);
    inputs.push(...fresh);
  }
  return { world, inputs };
}
