import type { Logger } from "pino";
import type { MapDetails, MapEntry, MapFilter, MapRef, MapReport } from "../../shared/protocol/http.js";
import type { Recording } from "../../shared/race/index.js";
import { Catalog } from "./catalog.js";
import { MapContent } from "./content.js";
import { filterEntries } from "./filter.js";
import { findShelves, UPLOAD_PREFIX } from "./folders.js";
import type { MapSource } from "./format.js";
import { isHash } from "./hash.js";
import { InFlight } from "./in-flight.js";
import type { Passed } from "./jobs.js";
import { Lane, type Priority } from "./lane.js";
import type { LoadedMap, MapArchive } from "./loaded-map.js";
import { LoadedMaps } from "./loaded-maps.js";
import type { MapParts } from "./parts.js";
import { quoted, unknownMap, unlessBroken } from "./refusals.js";
import { Uploads } from "./uploads.js";

export interface MapLibraryOptions {
  /** Holds Lix's `levels` and `images`. */
  readonly lixDir?: string;
  /** The operator's own maps. Changes in it are followed. */
  readonly mapsDir?: string;
  readonly archive: MapArchive;
  readonly logger: Logger;
}

/** Every map that a server can play. Files are read and checked in worker threads only. */
export class MapLibrary {
  readonly content: MapContent;
  readonly uploads: Uploads;
  private readonly loading = new InFlight<LoadedMap>();
  private readonly inspecting = new InFlight<MapDetails>();

  private constructor(
    private readonly parts: MapParts,
    private readonly logger: Logger,
  ) {
    this.content = new MapContent(parts);
    this.uploads = new Uploads(parts);
  }

  /** Returns at once, and indexes in the background. Throws a `FolderError` for a wrong folder. */
  static open({ archive, logger, ...folders }: MapLibraryOptions): MapLibrary {
    const shelves = findShelves(folders);
    const lanes = { play: new Lane(), chores: new Lane() };
    const catalog = new Catalog(shelves, lanes, logger);
    return new MapLibrary({ ...lanes, catalog, archive, loaded: new LoadedMaps() }, logger);
  }

  /** The bundled maps, then those under `--maps`, then Lix's. Uploads are not listed. */
  async list(filter: MapFilter = {}): Promise<readonly MapEntry[]> {
    await this.parts.catalog.indexed;
    return filterEntries(this.parts.catalog.entries, filter);
  }

  async reports(): Promise<MapReport[]> {
    await this.parts.catalog.indexed;
    return this.parts.catalog.reports;
  }

  details(id: string): Promise<MapDetails> {
    return this.inspecting.share(id, async () => {
      const { entry, warnings } = await this.build(id.normalize("NFC"), this.parts.chores, "normal");
      return { ...entry, problems: warnings };
    });
  }

  /** The map's present version. Refuses with `map/unknown` or `map/broken`. */
  async load(anyId: string): Promise<LoadedMap> {
    const { catalog, loaded, play } = this.parts;
    const id = anyId.normalize("NFC");
    await catalog.listed;
    const shelved = catalog.find(id);
    const known = shelved?.known && "entry" in shelved.known ? shelved.known : undefined;
    const inMemory = id.startsWith(UPLOAD_PREFIX)
      ? loaded.find(({ ref }) => ref.id === id)
      : known && loaded.findVersion(known.entry, known.routes);
    return (
      inMemory ??
      this.loading.share(`${id} ${shelved?.file.stamp} ${shelved?.tiles.stamp}`, async () => {
        const map = loaded.add(await this.build(id, play, "high"));
        if (shelved) this.keepInArchive(map);
        return map;
      })
    );
  }

  /** A stored version, to rebuild a match. It has its routes for bots if it is still the map's present version. */
  async loadSource(ref: MapRef, source: MapSource): Promise<LoadedMap> {
    const { catalog, loaded, play } = this.parts;
    await catalog.listed;
    const inMemory = loaded.find((map) => map.ref.id === ref.id && map.ref.hash === ref.hash);
    if (inMemory) return inMemory;
    // If the file has broken since, that is no reason to lose the match.
    const present = catalog.find(ref.id) && (await this.load(ref.id).catch(() => undefined));
    if (present?.ref.hash === ref.hash) return present;
    return this.loading.share(`${ref.id} ${ref.hash}`, async () => {
      const result = await play.run("high", "loadSource", { id: ref.id, source });
      return loaded.add(unlessBroken(result, `the map ${quoted(ref.id)}`), ref);
    });
  }

  /** A replay file that carries its map. The extension has its dot. */
  writeReplay(source: MapSource, recording: Recording): Promise<{ bytes: Uint8Array; extension: string }> {
    return this.parts.chores.run("normal", "writeReplay", { source, recording });
  }

  async close(): Promise<void> {
    this.parts.catalog.close();
    await Promise.all([this.parts.play.close(), this.parts.chores.close()]);
  }

  private async build(id: string, lane: Lane, priority: Priority): Promise<Passed> {
    const { catalog, archive } = this.parts;
    const subject = `the map ${quoted(id)}`;
    await catalog.listed;
    const shelved = catalog.find(id);
    if (shelved) {
      const { known } = shelved;
      return unlessBroken(known && "problems" in known ? known : await catalog.load(shelved, lane, priority), subject);
    }
    const hash = id.slice(UPLOAD_PREFIX.length);
    const kept = id.startsWith(UPLOAD_PREFIX) && isHash(hash) ? await archive.find(hash) : undefined;
    if (!kept) throw unknownMap(id);
    return unlessBroken(await lane.run(priority, "loadSource", { id, source: kept.source }), subject);
  }

  /** For the other processes of a cluster, once the file has changed. A room need not wait for it. */
  private keepInArchive({ ref, source }: LoadedMap): void {
    this.parts.archive.keep(ref, source).catch((error) => {
      this.logger.warn({ err: error, map: ref.id }, "cannot keep a map in the archive");
    });
  }
}
