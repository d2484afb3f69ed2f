// What the map threads do. Arguments and results are copied between threads, so they are plain data.
import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import { courseKind } from "../../shared/courses.js";
import type { MapEntry } from "../../shared/protocol/http.js";
import { type MapInfo, type Problem, type Recording, TICKS_PER_SECOND } from "../../shared/race/index.js";
import { decodeText } from "../../shared/text/decode.js";
import { checkMap, fileError, problemOf } from "./checking.js";
import { readBytes, walkFolder } from "./disk.js";
import { type Shelf, UPLOAD_PREFIX } from "./folders.js";
import type { MapSource, ReplayFile, TileFiles } from "./format.js";
import { formatOfContent, formatOfKind, KIND_NAMES } from "./formats.js";
import { digest, hashSource } from "./hash.js";
import { listShelf, type MapFile, type ShelfFiles } from "./shelf-files.js";
import { indexTiles, withOwnTiles } from "./tile-index.js";
import { type Malformed, parseUpload } from "./upload-body.js";

/** Each thread lists the tiles itself, and again whenever the stamp is another. */
export interface TileSet {
  readonly imagesDirs: readonly string[];
  readonly stamp: string;
}

export interface ShelvedMap {
  readonly file: MapFile;
  readonly tiles: TileSet;
}

export interface ShelfScan extends ShelfFiles {
  readonly stamp: string;
  readonly tilesStamp: string;
}

export interface Surveyed {
  readonly entry: MapEntry;
  readonly routes?: string;
}

export interface Passed extends Surveyed {
  readonly source: MapSource;
  readonly warnings: readonly Problem[];
  readonly packed: Uint8Array;
}

export interface Broken {
  readonly problems: readonly Problem[];
}

export interface ContentFile {
  readonly bytes: Uint8Array;
  readonly gzipped: boolean;
}

/** By name. */
export type Content = ReadonlyMap<string, ContentFile>;

export type ContentPart = "pack" | "preview" | "render";

let indexed: { readonly stamp: string; readonly files: TileFiles } | undefined;

function tileFiles({ imagesDirs, stamp }: TileSet): TileFiles {
  if (indexed?.stamp !== stamp) indexed = { stamp, files: indexTiles(imagesDirs) };
  return indexed.files;
}

/** Undefined if nothing has changed since the scan that gave `knownStamp`. */
export function scan({ shelf, knownStamp }: { shelf: Shelf; knownStamp?: string }): ShelfScan | undefined {
  const { maps, skipped } = listShelf(shelf);
  const tilesStamp = digest(JSON.stringify(walkFolder(shelf.imagesDir).files));
  const stamp = digest(JSON.stringify([maps, skipped, tilesStamp]));
  return stamp === knownStamp ? undefined : { maps, skipped, stamp, tilesStamp };
}

/** The list entries of some files. One with `checkUnless` is also loaded and checked, unless that is its hash. */
export function survey(maps: readonly (ShelvedMap & { checkUnless?: string })[]): (Surveyed | Broken)[] {
  return maps.map(({ checkUnless, ...map }) =>
    orBroken(() => {
      const source = readSource(map);
      const info = formatOfKind(source.kind).describe(source.file);
      const routes = readRoutes(map.file);
      const entry = info && entryOf(map.file.id, source, info, routes);
      if (entry && (checkUnless === undefined || checkUnless === entry.hash)) return { entry, routes };
      const loaded = loadFile(map);
      return "problems" in loaded ? loaded : { entry: loaded.entry, routes: loaded.routes };
    }),
  );
}

export function loadFile({ file, tiles }: ShelvedMap): Passed | Broken {
  return orBroken(() => build(file.id, file.kind, readBytes(file.location), tileFiles(tiles), readRoutes(file)));
}

export function loadSource({ id, source }: { id: string; source: MapSource }): Passed | Broken {
  return orBroken(() => {
    const { map, problems } = formatOfKind(source.kind).check(source);
    return map
      ? { entry: entryOf(id, source, map.info), source, warnings: problems, packed: map.pack() }
      : { problems };
  });
}

export function loadUpload({ body, tiles }: { body: Uint8Array; tiles: TileSet }): Passed | Broken | Malformed {
  return orBroken(() => {
    const upload = parseUpload(body);
    if ("malformed" in upload) return upload;
    if (!upload.format) return unknownKind("map");
    return build(undefined, upload.format.kind, upload.file, withOwnTiles(upload.tiles, tileFiles(tiles)));
  });
}

export function loadEmbedded({
  kind,
  file,
  tiles,
}: {
  kind: string;
  file: Uint8Array;
  tiles: TileSet;
}): Passed | Broken {
  return orBroken(() => build(undefined, kind, file, tileFiles(tiles)));
}

/** The recording comes as JSON, since a long one would hold up the main thread as objects. */
export function readReplay(
  file: Uint8Array,
): (Pick<ReplayFile, "mapPath" | "embeddedMap"> & { kind: string; recordingJson: string }) | Broken {
  const format = formatOfContent(file);
  if (!format) return unknownKind("replay");
  const { problems, recording, mapPath, embeddedMap } = format.readReplay(file);
  if (!recording) return { problems };
  const { lineup, inputs } = recording;
  return { kind: format.kind, mapPath, embeddedMap, recordingJson: JSON.stringify({ lineup, inputs }) };
}

export function writeReplay({ source, recording }: { source: MapSource; recording: Recording }): {
  bytes: Uint8Array;
  extension: string;
} {
  const format = formatOfKind(source.kind);
  return { bytes: format.writeReplay(source, recording), extension: format.replayExtension };
}

/** Undefined if the file no longer has that hash. */
export function shelvedContent(
  request: ShelvedMap & { hash: string; part: ContentPart },
): Content | Broken | undefined {
  const source = orBroken(() => readSource(request));
  if ("problems" in source || hashSource(source) !== request.hash) return undefined;
  return content({ source, part: request.part });
}

export function content({ source, part }: { source: MapSource; part: ContentPart }): Content | Broken {
  const format = formatOfKind(source.kind);
  return orBroken(() => {
    if (part === "preview") return forTransit({ "preview.png": format.preview(source) });
    if (part === "render") return forTransit(format.render(source));
    const { map, problems } = format.check(source);
    return map ? forTransit({ pack: map.pack() }) : { problems };
  });
}

function forTransit(files: Record<string, Uint8Array>): Content {
  return new Map(
    Object.entries(files).map(([name, bytes]) => {
      const gzipped = !name.toLowerCase().endsWith(".png");
      // The copy leaves behind the larger buffer that a small result may lie in.
      return [name, { bytes: new Uint8Array(gzipped ? gzipSync(bytes) : bytes), gzipped }];
    }),
  );
}

/** Without an id, the map is an upload. */
function build(
  id: string | undefined,
  kind: string,
  file: Uint8Array,
  tiles: TileFiles,
  routes?: string,
): Passed | Broken {
  const { source, map, problems } = checkMap(formatOfKind(kind), file, tiles);
  if (!map) return { problems };
  return { entry: entryOf(id, source, map.info, routes), routes, source, warnings: problems, packed: map.pack() };
}

function entryOf(id: string | undefined, source: MapSource, info: MapInfo, routes?: string): MapEntry {
  const hash = hashSource(source);
  return {
    id: id ?? UPLOAD_PREFIX + hash,
    title: info.title || (id && !id.startsWith(UPLOAD_PREFIX) ? posix.basename(id) : "Untitled"),
    author: info.author,
    kind: source.kind,
    hash,
    players: info.players,
    hatches: info.hatchCount,
    exits: info.exitCount,
    overtimeSeconds: info.overtimeTicks / TICKS_PER_SECOND,
    botsKnowRoute: courseKind(source.kind).botsKnowRoute(routes),
  };
}

function readSource({ file, tiles }: ShelvedMap): MapSource {
  return formatOfKind(file.kind).gather(readBytes(file.location), tileFiles(tiles));
}

function readRoutes({ routesLocation }: MapFile): string | undefined {
  return routesLocation === undefined ? undefined : decodeText(readBytes(routesLocation)).text;
}

function unknownKind(what: string): Broken {
  const message = `this is no ${what} of a known kind (${KIND_NAMES.join(", ")})`;
  return { problems: [fileError(`${what}/unknown-kind`, message)] };
}

function orBroken<T>(work: () => T): T | Broken {
  try {
    return work();
  } catch (error) {
    return { problems: [problemOf(error)] };
  }
}
