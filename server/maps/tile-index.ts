import { LRUCache } from "lru-cache";
import { readBytes, UnreadableFile, walkFolder } from "./disk.js";
import type { TileFiles } from "./format.js";

const CACHED_TILE_BYTES_MAX = 16 * 2 ** 20;

/** The files below these folders as they are now. Where two hold the same path, the earlier folder's counts. */
export function indexTiles(imagesDirs: readonly string[]): TileFiles {
  const found = new Map<string, { readonly folder: string; readonly location: string }>();
  for (const folder of imagesDirs) {
    for (const { path, location } of walkFolder(folder).files)
      if (!found.has(path)) found.set(path, { folder, location });
  }
  const cache = new LRUCache<string, Uint8Array>({
    maxSize: CACHED_TILE_BYTES_MAX,
    sizeCalculation: (bytes) => bytes.length + 1,
  });
  return {
    paths: [...found.keys()],
    folderOf: (path) => found.get(path)?.folder,
    read(path: string): Uint8Array {
      const bytes = cache.get(path) ?? readTile(path, found.get(path)?.location);
      cache.set(path, bytes);
      return bytes;
    },
  };
}

/** An upload's own tiles, in front of those that the server has. */
export function withOwnTiles(own: Readonly<Record<string, Uint8Array>>, others: TileFiles): TileFiles {
  if (Object.keys(own).length === 0) return others;
  return {
    paths: [...new Set([...Object.keys(own), ...others.paths])],
    read: (path) => (Object.hasOwn(own, path) ? own[path] : others.read(path)),
  };
}

function readTile(path: string, location: string | undefined): Uint8Array {
  try {
    if (location === undefined) throw new UnreadableFile("it does not exist");
    return readBytes(location);
  } catch (error) {
    throw new UnreadableFile(`its tile "${path}": ${(error as UnreadableFile).message}`);
  }
}
