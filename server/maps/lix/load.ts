import { LRUCache } from "lru-cache";
import { type BuiltLevel, buildLevel } from "../../../shared/lix/files/build-level.js";
import { area } from "../../../shared/lix/files/geometry.js";
import { type LevelSummary, summarizeLevel } from "../../../shared/lix/files/level-text.js";
import { Budget, enforce, LIMITS } from "../../../shared/lix/files/limits.js";
import { plainText } from "../../../shared/lix/files/lines.js";
import { Report } from "../../../shared/lix/files/report.js";
import { TileIndex } from "../../../shared/lix/files/tile-index.js";
import { type MadeTile, makeTile, type TileSuffix } from "../../../shared/lix/files/tiles.js";
import type { Problem } from "../../../shared/race/index.js";
import type { MapSource, TileFiles } from "../format.js";
import { tileDigest } from "../hash.js";
import { decodePng, readPngHeader } from "./png.js";

/** Room for all of Lix's own tiles. */
const CACHE_BYTES_MAX = 32 * 1024 * 1024;
const CACHE_BYTES_PER_PIXEL = 5;
const CACHE_BYTES_PER_TILE = 1024;

const indexes = new WeakMap<readonly string[], TileIndex>();
const summaries = new WeakMap<Uint8Array, LevelSummary | undefined>();
const decodedTiles = new LRUCache<string, MadeTile>({
  maxSize: CACHE_BYTES_MAX,
  sizeCalculation: ({ tile, problems }) =>
    (tile ? area(tile.picture) * CACHE_BYTES_PER_PIXEL : 0) + (1 + problems.length) * CACHE_BYTES_PER_TILE,
});

/** Only the problems are there if the level is past a limit. */
export type LoadedLevel = { readonly problems: readonly Problem[] } & (BuiltLevel | { readonly level?: undefined });

function indexOf({ paths }: TileFiles): TileIndex {
  const index = indexes.get(paths) ?? new TileIndex(paths);
  indexes.set(paths, index);
  return index;
}

export function summaryOf(file: Uint8Array): LevelSummary | undefined {
  if (!summaries.has(file)) summaries.set(file, summarizeLevel(file));
  return summaries.get(file);
}

function tileNames(file: Uint8Array): string[] {
  return [...(summaryOf(file)?.tileCounts.keys() ?? [])];
}

export function lacksTiles({ file, tiles }: MapSource): boolean {
  const index = new TileIndex(Object.keys(tiles));
  return tileNames(file).some((name) => !name.startsWith("Group-") && index.find(name).length !== 1);
}

export function gatherTiles(file: Uint8Array, available: TileFiles): MapSource {
  const index = indexOf(available);
  const found = new Set(tileNames(file).flatMap((name) => index.find(name)));
  const paths = [...found].flatMap(({ image, definition }) => (definition ? [image, definition] : [image]));
  const tiles: Record<string, Uint8Array> = {};
  let bytes = 0;
  for (const path of paths) {
    tiles[path] = available.read(path);
    bytes += tiles[path].length;
    // This much is enough for loading to refuse the level.
    if (bytes > LIMITS.tileBytes.max) break;
  }
  return { kind: "lix", file, tiles };
}

export function loadSource({ file, tiles }: MapSource, available?: TileFiles): LoadedLevel {
  const report = new Report("level");
  const catalog = available && ((): TileIndex => indexOf(available));
  const built = filesFitLimits(tiles, report)
    ? report.attempt(() => buildLevel(file, { files: tiles, decode: decodeTile, catalog }, report))
    : undefined;
  const problems = report.problems();
  return built ? { ...built, problems } : { problems };
}

/** Goes by the images' headers, before any is inflated. */
function filesFitLimits(tiles: MapSource["tiles"], report: Report): boolean {
  const budget = new Budget();
  return Object.entries(tiles).every(([path, bytes]) =>
    report.attempt(() => {
      const { width = 0, height = 0, depth = 0, channels = 0 } = readPngHeader(bytes) ?? {};
      budget.charge(LIMITS.tileBytes, bytes.length);
      enforce(LIMITS.imageSide, Math.max(width, height));
      // Color with 16 bits a channel takes twice the time and memory.
      budget.charge(LIMITS.imagePixels, width * height * (depth * channels > 32 ? 2 : 1));
      return true;
    }, path),
  );
}

/** Cached by content, as the same tiles come in again with each map. */
function decodeTile(suffix: TileSuffix, image: Uint8Array, definition?: Uint8Array): MadeTile | string {
  const key = `${suffix} ${tileDigest(image)} ${definition && tileDigest(definition)}`;
  const cached = decodedTiles.get(key);
  if (cached) return cached;
  try {
    const made = makeTile(suffix, decodePng(image), definition);
    decodedTiles.set(key, made);
    return made;
  } catch (error) {
    return plainText(error instanceof Error ? error.message : String(error));
  }
}
