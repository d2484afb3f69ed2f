import type { MapRef } from "../../shared/protocol/http.js";
import type { CourseMap } from "../../shared/race/index.js";
import type { MapSource } from "./format.js";

/** One version of a map, ready to play. Rooms on the same version share one of these. */
export interface LoadedMap {
  readonly ref: MapRef;
  readonly source: MapSource;
  readonly course: CourseMap;
  /** The text of its stored routes for bots. */
  readonly routes?: string;
}

/** Keeps maps by hash, so that they outlast their files and every process of a cluster finds them. */
export interface MapArchive {
  /** Does nothing if the hash is kept already. */
  keep(ref: MapRef, source: MapSource): Promise<void>;
  /** Keeps it as an upload. False, with nothing kept, if all uploads together would pass `totalBytesMax`. */
  keepUpload(ref: MapRef, source: MapSource, totalBytesMax: number): Promise<boolean>;
  find(hash: string): Promise<{ ref: MapRef; source: MapSource } | undefined>;
}
