import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { type Broken, type CheckedMap, checkMap, fileError } from "../maps/checking.js";
import { isFolder, isInside, readBytes } from "../maps/disk.js";
import { FolderError, findMapFolders, IMAGES_FOLDER, type MapFolder } from "../maps/folders.js";
import type { MapFormat, TileFiles } from "../maps/format.js";
import { formatOfContent, formatOfMapName, MAP_EXTENSIONS } from "../maps/formats.js";
import { indexPointers, listFolder, type MapFile } from "../maps/map-files.js";
import { indexTiles } from "../maps/tile-index.js";
import { CommandFailure, EXIT_WRONG_CALL } from "./exit.js";

/** The options that every command has. */
export interface FolderOptions {
  readonly lix?: string;
  readonly maps?: string;
}

/** The rest of a check holds on to megabytes. */
type ReplayLevel = Pick<CheckedMap, "source" | "map" | "problems">;

/** The maps and tiles that a command can draw on. Folders are only listed when they are first needed. */
export class Workspace {
  private readonly folders: readonly MapFolder[];
  private readonly tilesByOwnFolder = new Map<string | undefined, TileFiles>();
  private findPointed?: (pointer: string) => MapFile | undefined;
  /** The replays of one map mostly lie side by side. */
  private lastLoaded?: { readonly tiles: TileFiles; readonly level: ReplayLevel };

  constructor({ lix, maps }: FolderOptions) {
    try {
      this.folders = findMapFolders({ lixDir: lix, mapsDir: maps });
    } catch (error) {
      throw error instanceof FolderError ? new CommandFailure(error.message, EXIT_WRONG_CALL) : error;
    }
  }

  /** A map in a map folder gets just the tiles that a server would give it. Any other gets those near it first. */
  tilesFor(file: string): TileFiles {
    const location = realpathSync(file);
    const own = this.folderOf(location) ? undefined : nearestImages(dirname(location));
    const shared = this.folders.map(({ imagesDir }) => imagesDir);
    const tiles = this.tilesByOwnFolder.get(own) ?? indexTiles(own ? [own, ...shared] : shared);
    this.tilesByOwnFolder.set(own, tiles);
    return tiles;
  }

  /** The path that a replay would name this map by, or the file as given if it is in no map folder. */
  levelPath(file: string): string {
    const location = realpathSync(file);
    const folder = this.folderOf(location);
    return folder ? relative(folder.mapsDir, location).replaceAll(sep, "/") : file;
  }

  /** The same, but only for a map of Lix's folder. */
  lixPath(file: string): string | undefined {
    return this.folderOf(realpathSync(file))?.name === "lix" ? this.levelPath(file) : undefined;
  }

  /** Throws if the file cannot be read. */
  checkFile(file: string): CheckedMap | Broken {
    const bytes = readBytes(file);
    const format = formatOfMapName(file) ?? formatOfContent(bytes);
    if (format) return checkMap(format, bytes, this.tilesFor(file));
    const message = `this is no map of a known kind; a map's name ends in ${MAP_EXTENSIONS.join(" or ")}`;
    return { problems: [fileError("map/unknown-kind", message)] };
  }

  /** `file` is where the map's bytes come from. */
  loadForReplay(format: MapFormat, bytes: Uint8Array, file: string): ReplayLevel {
    const [tiles, last] = [this.tilesFor(file), this.lastLoaded];
    const isSameKind = last?.tiles === tiles && last.level.source.kind === format.kind;
    if (isSameKind && Buffer.compare(last.level.source.file, bytes) === 0) return last.level;
    const { source, map, problems } = checkMap(format, bytes, tiles);
    this.lastLoaded = { tiles, level: { source, map, problems } };
    return this.lastLoaded.level;
  }

  pointedMap(pointer: string): MapFile | undefined {
    this.findPointed ??= indexPointers(this.folders.flatMap((folder) => listFolder(folder).maps));
    return this.findPointed(pointer);
  }

  private folderOf(location: string): MapFolder | undefined {
    return this.folders.find(({ mapsDir }) => isInside(mapsDir, location));
  }
}

/** The search ends below the home folder and the root, whose `images` are unlikely to be tiles. */
function nearestImages(folder: string): string | undefined {
  const images = join(folder, IMAGES_FOLDER);
  if (isFolder(images)) return images;
  const parent = dirname(folder);
  return parent === homedir() || parent === dirname(parent) ? undefined : nearestImages(parent);
}
