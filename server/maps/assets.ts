import { LRUCache } from "lru-cache";
import type { MapSource } from "./format.js";
import type { Build, Content, TileSet } from "./jobs.js";
import { unlessBroken } from "./refusals.js";
import type { MapWorkers } from "./workers.js";

const CACHED_BYTES_MAX = 40 * 2 ** 20;
const BYTES_PER_WARNING = 300;

type Asset = Build | Content;

/** All that is made from a map's source, by its hash. Each is made once, however many ask at the same time. */
export class MapAssets {
  private readonly cache = new LRUCache<string, Asset, () => Promise<Asset>>({
    maxSize: CACHED_BYTES_MAX,
    sizeCalculation: sizeOf,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: make }) => make(),
  });

  constructor(private readonly workers: MapWorkers) {}

  /** Refuses with `map/broken`, in words about `subject`. */
  build(hash: string, source: MapSource, tiles: TileSet, subject: string): Promise<Build> {
    const make = async (): Promise<Build> => unlessBroken(await this.workers.run("build", { source, tiles }), subject);
    return this.cache.forceFetch(hash, { context: make }) as Promise<Build>;
  }

  content(hash: string, source: MapSource, part: string): Promise<Content> {
    const make = async (): Promise<Content> =>
      unlessBroken(await this.workers.run("content", { source, part }), `the map ${hash}`);
    return this.cache.forceFetch(`${hash} ${part}`, { context: make }) as Promise<Content>;
  }

  cachedBuild(hash: string): Build | undefined {
    return this.cache.get(hash) as Build | undefined;
  }

  cachedContent(hash: string, part: string): Content | undefined {
    return this.cache.get(`${hash} ${part}`) as Content | undefined;
  }

  add(build: Build): void {
    this.cache.set(build.hash, build);
  }
}

export function sizeOfSource({ file, tiles }: MapSource): number {
  return Object.values(tiles).reduce((sum, tile) => sum + tile.length, file.length);
}

function sizeOf(asset: Asset): number {
  if (!("source" in asset)) return [...asset.values()].reduce((sum, { bytes }) => sum + bytes.length, 1);
  const { source, packed, packFile, warnings } = asset;
  return sizeOfSource(source) + packed.length + packFile.bytes.length + warnings.length * BYTES_PER_WARNING;
}
