import type { KindName } from "../../shared/courses.js";
import type { CourseMap, MapInfo, Problem, Recording } from "../../shared/race/index.js";

/** All that a map is made from. Its hash covers just this, and it is stored with each match. */
export interface MapSource {
  readonly kind: KindName;
  readonly file: Uint8Array;
  /** The images and definition files that it uses, by path below `images`, with the extension. */
  readonly tiles: Readonly<Record<string, Uint8Array>>;
}

/** The files below one or more `images` folders. A name from a map is only ever looked up here. */
export interface TileFiles {
  /** With forward slashes and extensions. The same array for as long as the files stay the same. */
  readonly paths: readonly string[];
  read(path: string): Uint8Array;
  /** The `images` folder that a file is read from. */
  folderOf?(path: string): string | undefined;
}

export interface MapCheck {
  readonly problems: readonly Problem[];
  /** Absent if a problem is an error. */
  readonly map?: CourseMap;
  /** Where each hatch and exit is, in a few words for an author, such as `96,40 (line 12)`. In the map's order. */
  readonly landmarks?: { readonly hatches: readonly string[]; readonly exits: readonly string[] };
  /** This kind's own fields for `lixrace check --json`. Worked out on request, as some are dear. */
  columns(): Record<string, unknown>;
}

export interface ReplayFile {
  readonly problems: readonly Problem[];
  /** Absent if a problem is an error. */
  readonly recording?: Recording;
  /** The path of the map that it points to. Untrusted. */
  readonly mapPath?: string;
  /** The map file inside it. */
  readonly embeddedMap?: Uint8Array;
  /** The version of the map that lixrace wrote it for. Untrusted. */
  readonly playedOn?: { readonly hash: string; readonly tileMarks: readonly string[] };
}

export interface ReplayOptions {
  /** The tick in which the match ended, which a verifier must reach however long nobody acted. */
  readonly finalTick?: number;
  /** The map's path below Lix's `levels`, if it is one of Lix's. */
  readonly mapPath?: string;
}

export interface Verdict {
  /** False if the replay fails to do what it is for, such as a solution that does not solve its level. */
  readonly ok: boolean;
  /** One line for a person. */
  readonly summary: string;
  /** The fields for `lixrace verify --json`. */
  readonly columns: Record<string, unknown>;
}

/** The files of one kind of course. Every method is synchronous and may be slow: a server calls them in a worker. */
export interface MapFormat {
  readonly kind: KindName;
  /** Lower case, with the dot. */
  readonly mapExtensions: readonly string[];
  /** Endings of names that have one of those extensions and yet are no maps. */
  readonly ignoredEndings?: readonly string[];
  readonly replayExtension: string;
  readonly replayBytesMax: number;
  /** The files that few clients ask for, by name. Each is made by itself, and not by `render`. */
  readonly loneFiles: Readonly<Record<string, (source: MapSource) => Uint8Array>>;
  /** Whether a file that came without a name is meant as a map or replay of this kind, even a broken one. */
  resembles(file: Uint8Array): boolean;
  /** What a list shows, read without loading any tile. Undefined if the file is no map at all. */
  describe(file: Uint8Array): MapInfo | undefined;
  /** The tiles that the file uses, as far as they exist. */
  gather(file: Uint8Array, available: TileFiles): MapSource;
  /** A quick guess, without loading any. */
  lacksTiles(source: MapSource): boolean;
  /** Loads and checks. `available` only serves to suggest names for missing tiles. Never throws on bad input. */
  check(source: MapSource, available?: TileFiles): MapCheck;
  /** The files that clients draw a playable map from, by name: `map.json` and the pictures that it names. */
  render(source: MapSource): Record<string, Uint8Array>;
  /** A small PNG for lists. */
  preview(source: MapSource): Uint8Array;
  /** A PNG of the map with its hatches and exits marked by starting position: A for 0, B for 1. */
  drawSeating(source: MapSource, colorCount: number): Uint8Array;
  /** The map's file in the one spelling that every reader takes alike. */
  writeMap(source: MapSource): Uint8Array;
  /** Never throws on bad input. */
  readReplay(file: Uint8Array): ReplayFile;
  /** A replay that carries its map. With `options`, it also says which version of the map that is. */
  writeReplay(source: MapSource, recording: Recording, options?: ReplayOptions): Uint8Array;
  /** With `hashes: false`, the columns that are dear to work out may be absent. */
  verify(map: CourseMap, recording: Recording, options?: { readonly hashes: boolean }): Verdict;
}
