import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { isFolder, isInside } from "../maps/disk.js";
import { FolderError, findShelves, IMAGES_FOLDER, type Shelf } from "../maps/folders.js";
import type { TileFiles } from "../maps/format.js";
import { findPointedMap, listShelf, type MapFile } from "../maps/shelf-files.js";
import { indexTiles } from "../maps/tile-index.js";
import { CommandFailure, EXIT_WRONG_CALL } from "./exit.js";

/** The options that every command has. */
export interface FolderOptions {
  readonly lix?: string;
  readonly maps?: string;
}

/** The maps and tiles that a command can draw on. Folders are only listed when they are first needed. */
export class Workspace {
  private readonly shelves: readonly Shelf[];
  private readonly tilesByOwnFolder = new Map<string | undefined, TileFiles>();
  private mapFiles?: readonly MapFile[];

  constructor({ lix, maps }: FolderOptions) {
    try {
      this.shelves = findShelves({ lixDir: lix, mapsDir: maps });
    } catch (error) {
      throw error instanceof FolderError ? new CommandFailure(error.message, EXIT_WRONG_CALL) : error;
    }
  }

  /** A map on a shelf gets just the tiles that a server would give it. Any other gets those near it first. */
  tilesFor(file: string): TileFiles {
    const location = realpathSync(file);
    const own = this.shelfOf(location) ? undefined : nearestImages(dirname(location));
    const shared = this.shelves.map(({ imagesDir }) => imagesDir);
    const tiles = this.tilesByOwnFolder.get(own) ?? indexTiles(own ? [own, ...shared] : shared);
    this.tilesByOwnFolder.set(own, tiles);
    return tiles;
  }

  /** The path that a replay would name this map by, or the file as given if it is on no shelf. */
  levelPath(file: string): string {
    const location = realpathSync(file);
    const shelf = this.shelfOf(location);
    return shelf ? relative(shelf.mapsDir, location).replaceAll(sep, "/") : file;
  }

  pointedMap(pointer: string): MapFile | undefined {
    this.mapFiles ??= this.shelves.flatMap((shelf) => listShelf(shelf).maps);
    return findPointedMap(this.mapFiles, pointer);
  }

  private shelfOf(location: string): Shelf | undefined {
    return this.shelves.find(({ mapsDir }) => isInside(mapsDir, location));
  }
}

/** The search ends below the home folder and the root, whose `images` are unlikely to be tiles. */
function nearestImages(folder: string): string | undefined {
  const images = join(folder, IMAGES_FOLDER);
  if (isFolder(images)) return images;
  const parent = dirname(folder);
  return parent === homedir() || parent === dirname(parent) ? undefined : nearestImages(parent);
}
