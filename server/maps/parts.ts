import type { Catalog } from "./catalog.js";
import type { Lane } from "./lane.js";
import type { MapArchive } from "./loaded-map.js";
import type { LoadedMaps } from "./loaded-maps.js";

/** The three places where a map can be, and the two threads that work on maps. */
export interface MapParts {
  readonly loaded: LoadedMaps;
  readonly catalog: Catalog;
  readonly archive: MapArchive;
  /** For what rooms and authors wait for. */
  readonly play: Lane;
  /** For pictures, and what anybody can ask for in bulk: uploads, replays, checks. */
  readonly chores: Lane;
}
