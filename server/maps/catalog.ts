import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Logger } from "pino";
import type { MapEntry, MapReport } from "../../shared/protocol/http.js";
import { Refusal } from "../refusal.js";
import type { MapAssets } from "./assets.js";
import { type Broken, fileError, unreadable } from "./checking.js";
import type { MapFolder } from "./folders.js";
import type { MapSource } from "./format.js";
import type { Build, FolderListing, Scanned, TileSet } from "./jobs.js";
import { idOf, indexPointers, type MapFile } from "./map-files.js";
import { subjectOf, unlessBroken } from "./refusals.js";
import type { MapWorkers } from "./workers.js";

/** Polled, because file events are lost on network drives and in containers' mounts. */
const POLL_MS = 300;
const RETRY_MS = 10_000;
/** Checking a large `--maps` takes minutes. After this long, its maps are listed as far as they have come. */
const FIRST_CHECK_WAIT_MS = 10_000;
const UNCHECKED_BATCH_SIZE = 32;
const LIST_ORDER: readonly MapFolder["name"][] = ["bundled", "local", "lix"];

interface FolderState {
  readonly folder: MapFolder;
  /** By id. A stamp is of the file and the tiles that the result was made from. */
  readonly scans: Map<string, { readonly stamp: string; readonly result: Scanned | Broken }>;
  listing?: FolderListing;
  files: Map<string, MapFile>;
  /** The files whose scan is out of date. The last is next. */
  backlog: MapFile[];
  scanning?: Promise<void>;
}

/** Knows the files of all map folders and their list entries, and follows the changes under `--maps`. */
export class Catalog {
  /** Settles once the folders are listed; until then no id is known. */
  readonly listed: Promise<void>;
  /** Settles once the list is worth giving out. */
  readonly indexed: Promise<void>;
  private readonly states: readonly FolderState[];
  private closed = false;
  private offer?: { readonly entries: readonly MapEntry[]; readonly byHash: ReadonlyMap<string, Scanned> };
  private pointers?: (pointer: string) => MapFile | undefined;

  constructor(
    folders: readonly MapFolder[],
    private readonly workers: MapWorkers,
    private readonly assets: MapAssets,
    private readonly logger: Logger,
  ) {
    this.states = folders.map((folder) => ({ folder, scans: new Map(), files: new Map(), backlog: [] }));
    this.listed = this.listAll();
    const scanned = this.listed.then(() => this.scanAll());
    this.indexed = this.listed.then(() => this.firstScans());
    void scanned.then(() => this.logIndexed());
    for (const state of this.states) void this.listed.then(() => this.watch(state));
  }

  get tiles(): TileSet {
    return {
      imagesDirs: this.states.map(({ folder }) => folder.imagesDir),
      lixImagesDir: this.states.find(({ folder }) => folder.name === "lix")?.folder.imagesDir,
      stamp: this.states.map(({ listing }) => listing?.tilesStamp).join(" "),
    };
  }

  /** The same array until something changes. */
  get entries(): readonly MapEntry[] {
    return this.currentOffer().entries;
  }

  get reports(): MapReport[] {
    return this.states.flatMap(({ folder, listing, scans }) => [
      ...[...scans].flatMap(([id, { result }]) => ("problems" in result ? [{ id, problems: result.problems }] : [])),
      ...skippedReports(folder, listing),
    ]);
  }

  fileOf(id: string): MapFile | undefined {
    return this.stateOf(id)?.files.get(id);
  }

  /** What a scan of the files as they are now has found, if one has. Refuses if that is a broken map. */
  scanOf(id: string): Scanned | undefined {
    const [file, scan] = [this.fileOf(id), this.stateOf(id)?.scans.get(id)];
    return file && scan?.stamp === stampOf(file, this.tiles) ? unlessBroken(scan.result, subjectOf(id)) : undefined;
  }

  withHash(hash: string): Scanned | undefined {
    return this.currentOffer().byHash.get(hash);
  }

  pointedTo(pointer: string): MapFile | undefined {
    this.pointers ??= indexPointers(this.states.flatMap(({ files }) => [...files.values()]));
    return this.pointers(pointer);
  }

  /** Reads a file as it is now. */
  async read(file: MapFile): Promise<{ scanned: Scanned; source: MapSource }> {
    return unlessBroken(await this.workers.run("read", { file, tiles: this.tiles }), subjectOf(file.id));
  }

  /** Reads and builds a file as it is now. The list follows what that shows. */
  async build(file: MapFile): Promise<{ scanned: Scanned; build: Build }> {
    const { tiles } = this;
    try {
      const { scanned, source } = await this.read(file);
      const build = await this.assets.build(scanned.entry.hash, source, tiles, subjectOf(file.id));
      this.record(file, tiles, scanned);
      return { scanned, build };
    } catch (error) {
      if (error instanceof Refusal && error.problems) this.record(file, tiles, { problems: error.problems });
      throw error;
    }
  }

  close(): void {
    this.closed = true;
  }

  private stateOf(id: string): FolderState | undefined {
    return this.states.find(({ files }) => files.has(id));
  }

  private currentOffer(): NonNullable<Catalog["offer"]> {
    if (this.offer) return this.offer;
    const playable = LIST_ORDER.flatMap((name) => this.states.filter(({ folder }) => folder.name === name))
      .flatMap(({ files, scans }) => [...files.keys()].map((id) => scans.get(id)?.result))
      .filter((result) => result !== undefined && "entry" in result);
    // Of two equal maps the first listed counts, so that a copy does not hide a bundled map's routes.
    const byHash = new Map(playable.toReversed().map((scanned) => [scanned.entry.hash, scanned]));
    this.offer = { entries: playable.map(({ entry }) => entry), byHash };
    return this.offer;
  }

  /** One after the other, so that a server with few maps starts one thread. */
  private async listAll(): Promise<void> {
    for (const state of this.states) await this.relist(state);
  }

  private async firstScans(): Promise<void> {
    for (const { folder, scanning } of this.states.toReversed()) {
      const patience = folder.name === "local" ? [sleep(FIRST_CHECK_WAIT_MS, undefined, { ref: false })] : [];
      await Promise.race([scanning, ...patience]);
    }
  }

  /** Follows `--maps`, and tries again with a folder that could not be listed. */
  private async watch(state: FolderState): Promise<void> {
    while (!this.closed && (state.folder.name === "local" || !state.listing)) {
      await sleep(state.listing ? POLL_MS : RETRY_MS, undefined, { ref: false });
      if (await this.relist(state)) void this.scanAll();
    }
  }

  /** True if anything has changed. */
  private async relist(state: FolderState): Promise<boolean> {
    const { folder, scans } = state;
    const listing = await this.workers.run("list", { folder, knownStamp: state.listing?.stamp }).catch((error) => {
      if (!this.closed) this.logger.error({ err: error, folder: folder.mapsDir }, "cannot list maps");
    });
    if (!listing) return false;
    const reportedBefore = new Set(state.listing?.skipped.map(({ path }) => idOf(folder, path)));
    for (const report of skippedReports(folder, listing)) {
      if (!reportedBefore.has(report.id)) this.logReport(report);
    }
    state.listing = listing;
    state.files = new Map(listing.maps.map((file) => [file.id, file]));
    for (const id of scans.keys()) {
      if (!state.files.has(id)) scans.delete(id);
    }
    this.offer = undefined;
    this.pointers = undefined;
    return true;
  }

  /** A tile may be used by any map, so every folder is looked at. */
  private async scanAll(): Promise<void> {
    const { tiles } = this;
    for (const state of this.states) {
      const stale = [...state.files.values()].filter(
        (file) => state.scans.get(file.id)?.stamp !== stampOf(file, tiles),
      );
      // An author waits for the file that was saved last.
      state.backlog = stale.sort((a, b) => a.changedMs - b.changedMs);
      state.scanning ??= this.workOffBacklog(state).finally(() => {
        state.scanning = undefined;
      });
    }
    await Promise.all(this.states.map(({ scanning }) => scanning));
  }

  private async workOffBacklog(state: FolderState): Promise<void> {
    while (state.backlog.length > 0 && !this.closed) {
      const files = state.backlog.splice(state.folder.name === "local" ? -1 : -UNCHECKED_BATCH_SIZE);
      await this.scan(state, files).catch((error) => {
        if (error instanceof Refusal && error.code === "maps/busy") state.backlog.unshift(...files);
        else if (!this.closed) this.recordFailure(files, error);
      });
    }
  }

  /** A map under `--maps` must pass the checker to be listed. Checking all others would slow each start. */
  private async scan({ folder, scans }: FolderState, files: readonly MapFile[]): Promise<void> {
    const { tiles } = this;
    for (const [index, result] of (await this.workers.run("scan", { files, tiles })).entries()) {
      const file = files[index];
      const before = scans.get(file.id)?.result;
      const isNew = "entry" in result && !(before && "entry" in before && before.entry.hash === result.entry.hash);
      if (!isNew || !(result.doubtful || folder.name === "local")) this.record(file, tiles, result);
      else await this.build(file).catch((error) => (error.problems ? undefined : Promise.reject(error)));
    }
  }

  private recordFailure(files: readonly MapFile[], error: unknown): void {
    this.logger.error({ err: error }, "a map thread failed");
    const problems = [fileError("file/failed", "lixrace failed on this file; the server's log says why")];
    for (const file of files) this.record(file, this.tiles, { problems });
  }

  /** Does nothing if the file or the tiles have changed meanwhile, as another scan is then due. */
  private record(file: MapFile, tiles: TileSet, result: Scanned | Broken): void {
    const { id } = file;
    const state = this.stateOf(id);
    if (state?.files.get(id)?.stamp !== file.stamp || tiles.stamp !== this.tiles.stamp) return;
    const before = state.scans.get(id)?.result;
    state.scans.set(id, { stamp: stampOf(file, tiles), result });
    if (isDeepStrictEqual(before, result)) return;
    this.offer = undefined;
    if ("problems" in result) this.logReport({ id, problems: result.problems });
    else if (before) this.logger.info({ map: id, hash: result.entry.hash }, "a map has changed");
  }

  private logReport({ id, problems }: MapReport): void {
    this.logger.warn({ map: id, problems }, "a map cannot be played");
  }

  private logIndexed(): void {
    if (!this.closed) this.logger.info({ maps: this.entries.length }, "maps are indexed");
  }
}

function stampOf(file: MapFile, tiles: TileSet): string {
  return `${file.stamp} ${tiles.stamp}`;
}

function skippedReports(folder: MapFolder, listing: FolderListing | undefined): MapReport[] {
  return (listing?.skipped ?? []).map(({ path, cause }) => ({ id: idOf(folder, path), problems: [unreadable(cause)] }));
}
