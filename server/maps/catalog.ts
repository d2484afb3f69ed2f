import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { MapEntry, MapReport } from "../../shared/protocol/http.js";
import { Refusal } from "../refusal.js";
import { fileError, unreadable } from "./checking.js";
import type { Shelf } from "./folders.js";
import type { Broken, Passed, ShelfScan, ShelvedMap, Surveyed, TileSet } from "./jobs.js";
import type { Lane, Priority } from "./lane.js";
import { findPointedMap, idOf, type MapFile } from "./shelf-files.js";

/** Polled, because file events are lost on network drives and in containers' mounts. */
const POLL_MS = 300;
const RETRY_MS = 10_000;
/** Checking a large `--maps` takes minutes. After this long, its maps are listed as far as they have come. */
const FIRST_CHECK_WAIT_MS = 10_000;
const UNCHECKED_BATCH_SIZE = 64;
const LIST_ORDER: readonly Shelf["name"][] = ["bundled", "local", "lix"];

interface Survey {
  /** Of the file and the tiles that it was made from. */
  readonly stamp: string;
  readonly result: Surveyed | Broken;
}

/** What is known of one shelf. */
interface Section {
  readonly shelf: Shelf;
  readonly lane: Lane;
  readonly surveys: Map<string, Survey>;
  scan?: ShelfScan;
  files: Map<string, MapFile>;
  /** The files whose survey is out of date. The last is next. */
  backlog: MapFile[];
  surveying?: Promise<void>;
}

/** Knows the map files of all shelves and their list entries, and follows the changes under `--maps`. */
export class Catalog {
  /** Settles once the folders are listed; until then no id is known. */
  readonly listed: Promise<void>;
  /** Settles once the list is worth giving out. */
  readonly indexed: Promise<void>;
  private readonly sections: readonly Section[];
  private closed = false;
  private offer?: { readonly entries: readonly MapEntry[]; readonly byHash: ReadonlyMap<string, Surveyed> };

  constructor(
    shelves: readonly Shelf[],
    lanes: { readonly play: Lane; readonly chores: Lane },
    private readonly logger: Logger,
  ) {
    this.sections = shelves.map((shelf) => {
      const lane = shelf.name === "lix" ? lanes.chores : lanes.play;
      return { shelf, lane, surveys: new Map(), files: new Map(), backlog: [] };
    });
    this.listed = Promise.all(this.sections.map((section) => this.rescan(section))).then(() => {});
    const surveyed = this.listed.then(() => this.surveyAll());
    this.indexed = this.listed.then(() => this.firstSurveys());
    void surveyed.then(() => this.logIndexed());
    for (const section of this.sections) void this.listed.then(() => this.watch(section));
  }

  get tiles(): TileSet {
    return {
      imagesDirs: this.sections.map(({ shelf }) => shelf.imagesDir),
      stamp: this.sections.map(({ scan }) => scan?.tilesStamp).join(" "),
    };
  }

  /** The same array until something changes. */
  get entries(): readonly MapEntry[] {
    return this.currentOffer().entries;
  }

  get reports(): MapReport[] {
    return this.sections.flatMap(({ shelf, scan, surveys }) => [
      ...[...surveys].flatMap(([id, { result }]) => ("problems" in result ? [{ id, problems: result.problems }] : [])),
      ...skippedReports(shelf, scan),
    ]);
  }

  /** `known` is what a survey of the files as they are now has found, if one has. */
  find(id: string): (ShelvedMap & { readonly known?: Surveyed | Broken }) | undefined {
    const section = this.sections.find(({ files }) => files.has(id));
    const file = section?.files.get(id);
    if (!section || !file) return undefined;
    const { tiles } = this;
    const survey = section.surveys.get(id);
    return { file, tiles, known: survey?.stamp === stampOf(file, tiles) ? survey.result : undefined };
  }

  /** Loads a file as it is now. If that is news, it is noted, so that the hash which comes back can be found. */
  async load({ file, tiles }: ShelvedMap, lane: Lane, priority: Priority): Promise<Passed | Broken> {
    const result = await lane.run(priority, "loadFile", { file, tiles });
    const section = this.sections.find(({ files }) => files.get(file.id)?.stamp === file.stamp);
    if (section && "entry" in result && tiles.stamp === this.tiles.stamp) {
      this.record(section, file.id, stampOf(file, tiles), { entry: result.entry, routes: result.routes });
    }
    return result;
  }

  findByHash(hash: string): Surveyed | undefined {
    return this.currentOffer().byHash.get(hash);
  }

  findPointed(pointer: string): MapFile | undefined {
    return findPointedMap(
      this.sections.flatMap(({ files }) => [...files.values()]),
      pointer,
    );
  }

  close(): void {
    this.closed = true;
  }

  private currentOffer(): NonNullable<Catalog["offer"]> {
    if (this.offer) return this.offer;
    const playable = LIST_ORDER.flatMap((name) => this.sections.filter(({ shelf }) => shelf.name === name))
      .flatMap(({ files, surveys }) => [...files.keys()].map((id) => surveys.get(id)?.result))
      .filter((result) => result !== undefined && "entry" in result);
    // Of two equal maps the first listed counts, so that a copy does not hide a bundled map's routes.
    const byHash = new Map(playable.toReversed().map((surveyed) => [surveyed.entry.hash, surveyed]));
    this.offer = { entries: playable.map(({ entry }) => entry), byHash };
    return this.offer;
  }

  private async firstSurveys(): Promise<void> {
    for (const { shelf, surveying } of this.sections.toReversed()) {
      const patience = shelf.name === "local" ? [sleep(FIRST_CHECK_WAIT_MS, undefined, { ref: false })] : [];
      await Promise.race([surveying, ...patience]);
    }
  }

  /** Follows `--maps`, and tries again with a shelf that could not be listed. */
  private async watch(section: Section): Promise<void> {
    while (!this.closed && (section.shelf.name === "local" || !section.scan)) {
      await sleep(section.scan ? POLL_MS : RETRY_MS, undefined, { ref: false });
      if (await this.rescan(section)) void this.surveyAll();
    }
  }

  /** True if anything has changed. */
  private async rescan(section: Section): Promise<boolean> {
    const { shelf, lane, surveys } = section;
    const scan = await lane.run("normal", "scan", { shelf, knownStamp: section.scan?.stamp }).catch((error) => {
      if (!this.closed) this.logger.error({ err: error, folder: shelf.mapsDir }, "cannot list maps");
    });
    if (!scan) return false;
    const reportedBefore = new Set(section.scan?.skipped.map(({ path }) => idOf(shelf, path)));
    for (const report of skippedReports(shelf, scan)) {
      if (!reportedBefore.has(report.id)) this.logReport(report);
    }
    section.scan = scan;
    section.files = new Map(scan.maps.map((file) => [file.id, file]));
    for (const id of surveys.keys()) {
      if (!section.files.has(id)) surveys.delete(id);
    }
    this.offer = undefined;
    return true;
  }

  /** A tile may be used by any map, so every shelf is looked at. */
  private async surveyAll(): Promise<void> {
    const { tiles } = this;
    for (const section of this.sections) {
      const stale = [...section.files.values()].filter(
        (file) => section.surveys.get(file.id)?.stamp !== stampOf(file, tiles),
      );
      // An author waits for the file that was saved last.
      section.backlog = stale.sort((a, b) => a.changedMs - b.changedMs);
      section.surveying ??= this.workOffBacklog(section).finally(() => {
        section.surveying = undefined;
      });
    }
    await Promise.all(this.sections.map(({ surveying }) => surveying));
  }

  /** A map under `--maps` must pass the checker to be offered. The others are known to, and would slow each start. */
  private async workOffBacklog(section: Section): Promise<void> {
    const checked = section.shelf.name === "local";
    while (section.backlog.length > 0) {
      const { tiles } = this;
      const files = section.backlog.splice(checked ? -1 : -UNCHECKED_BATCH_SIZE);
      const maps = files.map((file) => ({
        file,
        tiles,
        checkUnless: checked ? passedHash(section, file.id) : undefined,
      }));
      const results = await section.lane
        .run("normal", "survey", maps)
        .catch((error) => files.map(() => this.failed(error)));
      if (this.closed) return;
      for (const [index, file] of files.entries()) this.record(section, file.id, stampOf(file, tiles), results[index]);
    }
  }

  private failed(error: unknown): Broken {
    if (error instanceof Refusal) return { problems: error.problems ?? [fileError(error.code, error.message)] };
    this.logger.error({ err: error }, "a map thread failed");
    return { problems: [fileError("file/failed", "lixrace failed on this file; the server's log says why")] };
  }

  private record({ files, surveys }: Section, id: string, stamp: string, result: Surveyed | Broken): void {
    if (!files.has(id)) return;
    const before = surveys.get(id)?.result;
    surveys.set(id, { stamp, result });
    if (JSON.stringify(before) === JSON.stringify(result)) return;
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

/** Empty if the map has not passed before. */
function passedHash({ surveys }: Section, id: string): string {
  const result = surveys.get(id)?.result;
  return result && "entry" in result ? result.entry.hash : "";
}

function skippedReports(shelf: Shelf, scan: ShelfScan | undefined): MapReport[] {
  return (scan?.skipped ?? []).map(({ path, cause }) => ({ id: idOf(shelf, path), problems: [unreadable(cause)] }));
}
