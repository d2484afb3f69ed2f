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

/** Who sends an upload, and the space for all uploads together. */
export interface Uploader {
  readonly totalBytesMax: number;
  /** Absent for a sender who is exempt from the share of one address. */
  readonly address?: string;
  readonly playerId?: string;
  /** For the log, also of a sender who is exempt. */
  readonly network: string;
}

/** Keeps maps by hash, so that they outlast their files and every process of a cluster finds them. */
export interface MapArchive {
  /** Does nothing if the hash is kept already. */
  keep(ref: MapRef, source: MapSource): Promise<void>;
  /** Keeps it as an upload. False, with nothing kept, if the space or the address's share of it is used up. */
  keepUpload(
    ref: MapRef,
    source: MapSource,
    totalBytesMax: number,
    sender?: Pick<Uploader, "address" | "playerId">,
  ): Promise<boolean>;
  /** Whether an operator has removed this upload. A stored match may hold its map all the same. */
  isRemoved(hash: string): Promise<boolean>;
  find(hash: string): Promise<{ ref: MapRef; source: MapSource } | undefined>;
}
