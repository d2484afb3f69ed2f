import type { Problem } from "../race/index.js";
import type { MapRef } from "./maps.js";
import type { Phase } from "./messages.js";
import type { RefusalCode } from "./refusals.js";

export type * from "./history.js";
export type * from "./maps.js";
export type * from "./players.js";

/** The body of every HTTP refusal. */
export interface HttpRefusal {
  readonly code: RefusalCode;
  readonly message: string;
  /** The checker's report, when a file was refused. */
  readonly problems?: readonly Problem[];
}

/** `GET /api/rooms` gives a list of these. */
export interface RoomEntry {
  readonly roomId: string;
  readonly code: string;
  readonly phase: Phase;
  readonly map: MapRef;
  readonly host: string;
  readonly solo: boolean;
  readonly players: number;
  readonly spectators: number;
  readonly locked?: boolean;
  /** An organizer keeps its seats for certain players. */
  readonly reserved?: boolean;
  /** Only by its code: the tags of the members who have an identity, here or away. */
  readonly tags?: readonly string[];
}

/** `GET /api/info`. */
export interface ServerInfo {
  readonly version: string;
  readonly protocol: number;
  /** Where players reach the server, if the operator said so. */
  readonly publicUrl?: string;
  /** True if only this machine can reach the server. */
  readonly loopback: boolean;
  readonly hasLixMaps: boolean;
  readonly defaultMap: string;
  /** The UDP port at which Lix's own client can connect, if it can. */
  readonly lixPort?: number;
}
