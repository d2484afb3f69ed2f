import { isDeepStrictEqual } from "node:util";
import type { MapEntry, MapRef } from "../../shared/protocol/http.js";
import type { MapAssets } from "./assets.js";
import type { Catalog } from "./catalog.js";
import { entryOf } from "./entries.js";
import { UPLOAD_PREFIX } from "./folders.js";
import type { MapSource } from "./format.js";
import { isHash } from "./hash.js";
import type { Build } from "./jobs.js";
import type { MapArchive } from "./loaded-map.js";
import { subjectOf, unknownMap } from "./refusals.js";

/** Lix has a few titles several times, each for another number of colors. */
const NAMESAKES_COMPARED_MAX = 4;

/** One version of a map, built. */
export interface FoundMap {
  readonly entry: MapEntry;
  readonly routes?: string;
  readonly build: Build;
}

/** Finds maps, always in the same order: in the cache, in a map folder, in the archive. */
export class MapFinder {
  constructor(
    private readonly assets: MapAssets,
    private readonly catalog: Catalog,
    private readonly archive: MapArchive,
  ) {}

  /** A listed map's present version, if that takes no thread. Refuses one that is known to be broken. */
  cached(id: string): FoundMap | undefined {
    const scanned = this.catalog.scanOf(id);
    const build = scanned && this.assets.cachedBuild(scanned.entry.hash);
    return build && { entry: scanned.entry, routes: scanned.routes, build };
  }

  /** The present version. Refuses with `map/unknown` or `map/broken`. */
  async byId(id: string): Promise<FoundMap> {
    const cached = this.cached(id);
    if (cached) return cached;
    const file = this.catalog.fileOf(id);
    if (file) {
      const { scanned, build } = await this.catalog.build(file);
      return { entry: scanned.entry, routes: scanned.routes, build };
    }
    const hash = uploadHashOf(id);
    // Not from the cache: a replay's level that is only there has counted against no limit, and so opens no room.
    const source = hash && (await this.archive.find(hash))?.source;
    if (!hash || !source) throw unknownMap(id);
    return this.bySource({ id, hash }, source);
  }

  /** A version whose files are at hand. */
  async bySource({ id, hash }: Pick<MapRef, "id" | "hash">, source: MapSource): Promise<FoundMap> {
    const build = await this.assets.build(hash, source, this.catalog.tiles, subjectOf(id));
    return { entry: entryOf({ id, kind: source.kind, hash }, build.info), build };
  }

  /** Any version that is cached, listed, uploaded or stored with a match. */
  async sourceOf(hash: string): Promise<MapSource | undefined> {
    const cached = this.assets.cachedBuild(hash);
    if (cached) return cached.source;
    const listed = this.catalog.withHash(hash);
    const file = listed && this.catalog.fileOf(listed.entry.id);
    // The file may have changed or gone since its scan.
    const read = file && (await this.catalog.read(file).catch(() => undefined));
    return read?.scanned.entry.hash === hash ? read.source : (await this.archive.find(hash))?.source;
  }

  /** The listed map that has the same tiles and plays the same, however its file is spelled. */
  async listedAlike({ hash, info, tileMarks, packed }: Build): Promise<FoundMap | undefined> {
    const same = this.catalog.withHash(hash)?.entry;
    const namesakes = this.catalog.entries.filter(
      ({ title, author, players }) => title === info.title && author === info.author && players === info.players,
    );
    for (const { id } of same ? [same] : namesakes.slice(0, NAMESAKES_COMPARED_MAX)) {
      const found = await this.byId(id).catch(() => undefined);
      const playsAlike = found && Buffer.compare(found.build.packed, packed) === 0;
      if (playsAlike && isDeepStrictEqual(found.build.tileMarks, tileMarks)) return found;
    }
    return undefined;
  }
}

export function uploadHashOf(id: string): string | undefined {
  const hash = id.slice(UPLOAD_PREFIX.length);
  return id.startsWith(UPLOAD_PREFIX) && isHash(hash) ? hash : undefined;
}

export function asUpload(build: Build): FoundMap {
  const { hash, source, info } = build;
  return { entry: entryOf({ id: UPLOAD_PREFIX + hash, kind: source.kind, hash }, info), build };
}
