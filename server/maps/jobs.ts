// What the map threads do. Arguments and results are copied between threads, so they are plain data.
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import type { KindName } from "../../shared/courses.js";
import type { MapEntry, MatchDetails } from "../../shared/protocol/http.js";
import type { MapInfo, Problem, Recording } from "../../shared/race/index.js";
import { decodeText } from "../../shared/text/decode.js";
import { type Broken, fileError, orBroken } from "./checking.js";
import { readBytes, walkFolder } from "./disk.js";
import { entryOf } from "./entries.js";
import { IMAGES_FOLDER, type MapFolder } from "./folders.js";
import type { MapSource, ReplayFile, TileFiles } from "./format.js";
import { DRAWING_NAME, formatOfKind, KIND_NAMES, PREVIEW_NAME } from "./formats.js";
import { digest, hashSource, markTiles } from "./hash.js";
import { type FolderFiles, listFolder, type MapFile } from "./map-files.js";
import { indexTiles, withOwnTiles } from "./tile-index.js";
import { type Malformed, parseUpload, type UploadBody } from "./upload-body.js";

export { playPractice } from "./practice.js";

/** Each thread lists the tiles itself, and again whenever the stamp is another. */
export interface TileSet {
  readonly imagesDirs: readonly string[];
  /** Which of those is Lix's. */
  readonly lixImagesDir?: string;
  readonly stamp: string;
}

export interface FolderListing extends FolderFiles {
  readonly stamp: string;
  readonly tilesStamp: string;
}

/** What a quick reading of a map's file finds. */
export interface Scanned {
  readonly entry: MapEntry;
  readonly routes?: string;
  /** It lacks a hatch or a tile, so it is not listed before it has been checked. */
  readonly doubtful: boolean;
}

export interface ContentFile {
  readonly bytes: Uint8Array;
  readonly gzipped: boolean;
}

/** By name. */
export type Content = ReadonlyMap<string, ContentFile>;

/** A map that has passed the checker. */
export interface Build {
  readonly hash: string;
  readonly tileMarks: ReadonlyMap<string, string>;
  readonly source: MapSource;
  readonly info: MapInfo;
  readonly warnings: readonly Problem[];
  readonly packed: Uint8Array;
  readonly packFile: ContentFile;
  readonly lixTilesOnly: boolean;
}

/** A map that a client has sent, with the tiles that came along. */
export interface SentMap {
  readonly kind: KindName;
  readonly file: Uint8Array;
  readonly ownTiles: Readonly<Record<string, Uint8Array>>;
}

export interface SentReplay extends Pick<ReplayFile, "mapPath" | "playedOn"> {
  readonly kind: KindName;
  readonly inside?: SentMap;
  /** As bytes, since a long one would hold up the main thread as objects. */
  readonly recordingJson: Uint8Array;
}

export interface WrittenReplay {
  readonly bytes: Uint8Array;
  /** With its dot. */
  readonly extension: string;
}

let indexed: { readonly stamp: string; readonly files: TileFiles } | undefined;

function tileFiles({ imagesDirs, stamp }: TileSet): TileFiles {
  if (indexed?.stamp !== stamp) indexed = { stamp, files: indexTiles(imagesDirs) };
  return indexed.files;
}

/** Undefined if nothing has changed since the listing that gave `knownStamp`. */
export function list({ folder, knownStamp }: { folder: MapFolder; knownStamp?: string }): FolderListing | undefined {
  const { maps, skipped } = listFolder(folder);
  const tilesStamp = digest(JSON.stringify(walkFolder(folder.imagesDir).files));
  const stamp = digest(JSON.stringify([maps, skipped, tilesStamp]));
  return stamp === knownStamp ? undefined : { maps, skipped, stamp, tilesStamp };
}

export function scan({ files, tiles }: { files: readonly MapFile[]; tiles: TileSet }): (Scanned | Broken)[] {
  return files.map((file) => {
    const result = read({ file, tiles });
    return "problems" in result ? result : result.scanned;
  });
}

export function read({
  file,
  tiles,
}: {
  file: MapFile;
  tiles: TileSet;
}): { scanned: Scanned; source: MapSource } | Broken {
  return orBroken(() => {
    const format = formatOfKind(file.kind);
    const source = format.gather(readBytes(file.location), tileFiles(tiles));
    const info = format.describe(source.file);
    const routes = file.routesLocation && decodeText(readBytes(file.routesLocation)).text;
    const entry = entryOf({ id: file.id, kind: source.kind, hash: hashSource(source) }, info, routes);
    return { scanned: { entry, routes, doubtful: entry.hatches === 0 || format.lacksTiles(source) }, source };
  });
}

export function build({ source, tiles }: { source: MapSource; tiles: TileSet }): Build | Broken {
  return orBroken(() => {
    const { map, problems } = formatOfKind(source.kind).check(source, tileFiles(tiles));
    if (!map) return { problems };
    const packed = map.pack();
    return {
      hash: hashSource(source),
      tileMarks: markTiles(source),
      source,
      info: map.info,
      warnings: problems,
      packed,
      packFile: contentFile("pack", packed),
      lixTilesOnly: hasOnlyLixTiles(source, tiles),
    };
  });
}

/** `part` is what `partOf` gives. */
export function content({ source, part }: { source: MapSource; part: string }): Content | Broken {
  const format = formatOfKind(source.kind);
  const make = (): Record<string, Uint8Array> => {
    if (part === DRAWING_NAME) return format.render(source);
    const makeFile = part === PREVIEW_NAME ? format.preview : format.loneFiles[part];
    return makeFile ? { [part]: makeFile(source) } : {};
  };
  return orBroken(() => new Map(Object.entries(make()).map(([name, bytes]) => [name, contentFile(name, bytes)])));
}

export function buildUpload({
  body,
  tiles,
}: {
  body: UploadBody;
  tiles: TileSet;
}): (Build & { readonly known: boolean }) | Broken | Malformed {
  const upload = parseUpload(body, "map");
  if ("malformed" in upload) return upload;
  const { format, file, ownTiles, known } = upload;
  if (!format) return unknownKind("map");
  const result = orBroken(() => build({ source: gather({ kind: format.kind, file, ownTiles }, tiles), tiles }));
  return "problems" in result ? result : { ...result, known };
}

/** The map is written afresh, so that all replays of it give one hash. A broken one keeps the replay's line numbers. */
export function buildInside({ map, tiles }: { map: SentMap; tiles: TileSet }): Build | Broken {
  return orBroken(() => {
    const result = build({ source: gather(map, tiles), tiles });
    if ("problems" in result) return result;
    const source = { ...result.source, file: formatOfKind(map.kind).writeMap(result.source) };
    return { ...result, source, hash: hashSource(source), warnings: [] };
  });
}

/** Whether a file says the same as a map's own. */
export function isCopy({ file, source }: { file: Uint8Array; source: MapSource }): boolean {
  const { writeMap } = formatOfKind(source.kind);
  return orBroken(() => Buffer.compare(writeMap({ ...source, file }), writeMap(source)) === 0) === true;
}

export function readReplay(body: UploadBody): SentReplay | Broken | Malformed {
  const upload = parseUpload(body, "replay");
  if ("malformed" in upload) return upload;
  const { format, file, ownTiles } = upload;
  if (!format) return unknownKind("replay");
  const { kind } = format;
  const { problems, recording, mapPath, playedOn, embeddedMap } = format.readReplay(file);
  if (!recording) return { problems };
  const recordingJson = new TextEncoder().encode(JSON.stringify(recording));
  return { kind, mapPath, playedOn, inside: embeddedMap && { kind, file: embeddedMap, ownTiles }, recordingJson };
}

export function writeReplay({
  source,
  matchJson,
  mapPath,
}: {
  source: MapSource;
  matchJson: Uint8Array;
  mapPath?: string;
}): WrittenReplay {
  const { lineup, inputs, finalTick }: Recording & Pick<MatchDetails, "finalTick"> = JSON.parse(
    new TextDecoder().decode(matchJson),
  );
  const format = formatOfKind(source.kind);
  const bytes = format.writeReplay(source, { lineup, inputs }, { finalTick, mapPath });
  return { bytes, extension: format.replayExtension };
}

/** Unpacked in Lix's folder, it puts each tile where Lix looks for it. */
export function zipTiles(imagesDir: string): Uint8Array {
  const entries = walkFolder(imagesDir).files.map(({ path, location }) => [
    `${IMAGES_FOLDER}/${path}`,
    readBytes(location),
  ]);
  return zipSync(Object.fromEntries(entries));
}

function gather({ kind, file, ownTiles }: SentMap, tiles: TileSet): MapSource {
  return formatOfKind(kind).gather(file, withOwnTiles(ownTiles, tileFiles(tiles)));
}

function hasOnlyLixTiles(source: MapSource, tiles: TileSet): boolean {
  if (source.kind !== "lix" || tiles.lixImagesDir === undefined) return false;
  const { folderOf, read } = tileFiles(tiles);
  return Object.entries(source.tiles).every(
    ([path, bytes]) => folderOf?.(path) === tiles.lixImagesDir && Buffer.compare(read(path), bytes) === 0,
  );
}

function contentFile(name: string, bytes: Uint8Array): ContentFile {
  const gzipped = !name.endsWith(".png");
  // The copy leaves behind the larger buffer that a small result may lie in.
  return { bytes: new Uint8Array(gzipped ? gzipSync(bytes, { level: 3 }) : bytes), gzipped };
}

function unknownKind(what: string): Broken {
  const message = `this is no ${what} of a known kind (${KIND_NAMES.join(", ")})`;
  return { problems: [fileError(`${what}/unknown-kind`, message)] };
}
