import type { Logger } from "pino";
import type { MapDetails, MapEntry, MapFilter, MapRef, MapReport } from "../../shared/protocol/http.js";
import { packagePath } from "../paths.js";
import { Refusal } from "../refusal.js";
import { MapAssets, sizeOfSource } from "./assets.js";
import { Catalog } from "./catalog.js";
import { filterEntries, refOf } from "./entries.js";
import { asUpload, type FoundMap, MapFinder, uploadHashOf } from "./finder.js";
import { findMapFolders, IMAGES_FOLDER, type MapFolder } from "./folders.js";
import type { MapSource } from "./format.js";
import { DRAWING_NAME, PREVIEW_NAME, partOf } from "./formats.js";
import { isHash } from "./hash.js";
import type { ContentFile } from "./jobs.js";
import type { LoadedMap, MapArchive, Uploader } from "./loaded-map.js";
import { LoadedMaps, type MemoryLimits } from "./loaded-maps.js";
import { quoted, unknownHash, unknownMap, unlessBroken, unlessMalformed } from "./refusals.js";
import { Replays } from "./replays.js";
import type { UploadBody } from "./upload-body.js";
import { BULK_QUEUE, MapWorkers } from "./workers.js";

export const ROUTES_NAME = "routes.json";
/** A page asks for dozens of previews at once, so an upload goes before them. */
const PREVIEW_PRIORITY = -1;

export interface MapLibraryOptions {
  /** Holds Lix's `levels` and `images`. */
  readonly lixDir?: string;
  /** The operator's own maps. Changes in it are followed. */
  readonly mapsDir?: string;
  readonly archive: MapArchive;
  readonly logger: Logger;
  /** The maps that rooms hold just now, whose memory has a total. */
  readonly mapsInUse?: () => Iterable<LoadedMap>;
  readonly memoryLimits?: MemoryLimits;
}

/** Every map that a server can play. An `address` is that of whoever asks, whose requests take turns. */
export class MapLibrary {
  readonly replays: Replays;
  private readonly workers = new MapWorkers();
  private readonly assets = new MapAssets(this.workers);
  private readonly catalog: Catalog;
  private readonly finder: MapFinder;
  private readonly loaded: LoadedMaps;
  private readonly archive: MapArchive;
  private readonly logger: Logger;
  private zippedTiles?: Promise<Uint8Array>;

  /** Returns at once, and indexes in the background. Throws a `FolderError` for a wrong folder. */
  static open(options: MapLibraryOptions): MapLibrary {
    return new MapLibrary(findMapFolders(options), options);
  }

  private constructor(
    folders: readonly MapFolder[],
    { archive, logger, mapsInUse = () => [], memoryLimits }: MapLibraryOptions,
  ) {
    const { workers, assets } = this;
    this.archive = archive;
    this.logger = logger;
    this.catalog = new Catalog(folders, workers, assets, logger);
    this.finder = new MapFinder(assets, this.catalog, archive);
    this.loaded = new LoadedMaps(mapsInUse, memoryLimits);
    this.replays = new Replays(workers, assets, this.catalog, this.finder, (found, sender) =>
      this.keepUpload(found, sender),
    );
  }

  /** The bundled maps, then those under `--maps`, then Lix's. Uploads are not listed. */
  async list(filter: MapFilter = {}): Promise<readonly MapEntry[]> {
    await this.catalog.indexed;
    return filterEntries(this.catalog.entries, filter);
  }

  async reports(): Promise<MapReport[]> {
    await this.catalog.indexed;
    return this.catalog.reports;
  }

  async details(anyId: string, address?: string): Promise<MapDetails> {
    return detailsOf(await this.find(await this.offeredId(anyId), address));
  }

  /** The map's present version, for a room. Refuses with `map/unknown`, `map/broken` or `maps/busy`. */
  async load(anyId: string, address?: string): Promise<LoadedMap> {
    const id = await this.offeredId(anyId);
    const scanned = this.catalog.scanOf(id);
    const hash = scanned?.entry.hash ?? uploadHashOf(id);
    const inMemory = hash === undefined ? undefined : this.loaded.find({ id, hash });
    if (inMemory && inMemory.routes === scanned?.routes) return inMemory;
    const found = await this.find(id, address);
    this.loaded.admit(found, address);
    const map = this.loaded.add(refOf(found.entry), found, address);
    // The lobby's page asks for the pictures next, so they are drawn while the room opens.
    this.findContent(map.ref.hash, DRAWING_NAME, address).catch(() => {});
    // For the other processes of a cluster, and for when the file has changed. A room need not wait for it.
    this.archive.keep(map.ref, map.source).catch((error) => {
      this.logger.warn({ err: error, map: id }, "cannot keep a map in the archive");
    });
    return map;
  }

  /** A stored version, to rebuild a match. It has its routes for bots if it is still the map's present version. */
  async loadSource(ref: MapRef, source: MapSource): Promise<LoadedMap> {
    await this.catalog.listed;
    return (
      this.loaded.find(ref) ??
      this.workers.inTurn(undefined, async () => {
        // If the file has broken since, that is no reason to lose the match.
        const present = this.catalog.fileOf(ref.id) && (await this.finder.byId(ref.id).catch(() => undefined));
        return this.loaded.add(
          ref,
          present?.entry.hash === ref.hash ? present : await this.finder.bySource(ref, source),
        );
      })
    );
  }

  /** One of the files that clients fetch by a map's hash. */
  async content(hash: string, name: string, address?: string): Promise<ContentFile> {
    if (!isHash(hash) || (await this.isGone(hash))) throw unknownHash(hash);
    const file = await this.findContent(hash, name, address);
    if (!file) throw new Refusal("content/unknown", `the map ${hash} has no file ${quoted(name)}`);
    return file;
  }

  async upload(body: UploadBody, sender: Uploader): Promise<MapDetails> {
    await this.catalog.indexed;
    const { found, isListed } = await this.workers.inTurn(BULK_QUEUE, async () => {
      const result = await this.workers.run("buildUpload", { body, tiles: this.catalog.tiles });
      const { known, ...build } = unlessBroken(unlessMalformed(result), "the map");
      const listed = known ? await this.finder.listedAlike(build) : undefined;
      return { found: listed ?? asUpload(build), isListed: listed !== undefined };
    });
    if (!isListed && !(await this.keepUpload(found, sender))) {
      const space = `this server keeps at most ${sender.totalBytesMax} bytes of uploads`;
      throw new Refusal("upload/no-room", `${space}, and that or the share of your address is used up`);
    }
    this.assets.add(found.build);
    return detailsOf(found);
  }

  /** The bundled tiles, for a player of Lix to unpack in its folder. */
  tilesZip(): Promise<Uint8Array> {
    this.zippedTiles ??= this.workers.run("zipTiles", packagePath(`maps/${IMAGES_FOLDER}`)).catch((error) => {
      this.zippedTiles = undefined;
      throw error;
    });
    return this.zippedTiles;
  }

  async close(): Promise<void> {
    this.catalog.close();
    await this.workers.close();
  }

  /** An id as the catalog spells it. The database is asked about an upload, which any process may have removed. */
  private async offeredId(anyId: string): Promise<string> {
    await this.catalog.listed;
    const id = anyId.normalize("NFC");
    const hash = uploadHashOf(id);
    if (hash ? await this.archive.isRemoved(hash) : !this.catalog.fileOf(id)) throw unknownMap(id);
    return id;
  }

  /** A removed upload that no match holds, which the cache may still have. While storage fails, the cache counts. */
  private async isGone(hash: string): Promise<boolean> {
    if (this.catalog.withHash(hash)) return false;
    return (await this.archive.isRemoved(hash).catch(() => false)) && !(await this.archive.find(hash));
  }

  private async keepUpload(
    { entry, build }: FoundMap,
    { network, totalBytesMax, ...sender }: Uploader,
  ): Promise<boolean> {
    const isKept = await this.archive.keepUpload(refOf(entry), build.source, totalBytesMax, sender);
    const fields = { map: entry.id, title: entry.title, bytes: sizeOfSource(build.source) };
    if (isKept) this.logger.info({ ...fields, player: sender.playerId, address: network }, "a map was uploaded");
    return isKept;
  }

  private async find(id: string, address: string | undefined): Promise<FoundMap> {
    return this.finder.cached(id) ?? this.workers.inTurn(address, () => this.finder.byId(id));
  }

  private async findContent(hash: string, name: string, address: string | undefined): Promise<ContentFile | undefined> {
    const { assets, catalog, finder, workers } = this;
    const cachedBuild = assets.cachedBuild(hash);
    const part = partOf(name);
    const cached = name === "pack" ? cachedBuild?.packFile : assets.cachedContent(hash, part)?.get(name);
    if (cached) return cached;
    if (!catalog.withHash(hash) && (!cachedBuild || name === ROUTES_NAME)) await catalog.indexed;
    if (name === ROUTES_NAME) {
      const routes = catalog.withHash(hash)?.routes;
      return routes === undefined ? undefined : { bytes: Buffer.from(routes), gzipped: false };
    }
    const make = async (): Promise<ContentFile | undefined> => {
      const source = await finder.sourceOf(hash);
      if (!source) throw unknownHash(hash);
      if (name !== "pack") return (await assets.content(hash, source, part)).get(name);
      return (await assets.build(hash, source, catalog.tiles, `the map ${hash}`)).packFile;
    };
    return part === PREVIEW_NAME ? workers.inTurn(BULK_QUEUE, make, PREVIEW_PRIORITY) : workers.inTurn(address, make);
  }
}

function detailsOf({ entry, build }: FoundMap): MapDetails {
  return { ...entry, problems: build.warnings, lixTilesOnly: build.lixTilesOnly };
}
