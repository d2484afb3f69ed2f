import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lixFormat } from "../../server/maps/lix/format.js";
import { indexTiles } from "../../server/maps/tile-index.js";
import { packagePath } from "../../server/paths.js";
import type { LixMap } from "../../shared/lix/index.js";

export const MAPS_DIR = packagePath("maps");

const tiles = indexTiles([join(MAPS_DIR, "images")]);

/** Loads a level that is made of the bundled tiles. Even a warning is an error here. */
export function loadLevel(text: string): LixMap {
  const { map, problems } = lixFormat.check(lixFormat.gather(new TextEncoder().encode(text), tiles));
  if (!map || problems.length > 0) throw new Error(problems.map(({ message }) => message).join("; "));
  return map as LixMap;
}

export function loadBundledMap(name: string): LixMap {
  return loadLevel(readFileSync(join(MAPS_DIR, `${name}.txt`), "utf8"));
}
