import type { PlayerColor } from "../race/index.js";
import type { StoredMatch } from "./history.js";
import type { RoomEntry } from "./http.js";

export type * from "./moderation.js";

export const NOTICE_LENGTH_MAX = 300;

export interface AdminPerson {
  readonly sessionId: string;
  readonly name: string;
  readonly tag: string;
  /** Absent without an identity. */
  readonly playerId?: string;
  /** What a ban by address takes. Absent for a bot. */
  readonly address?: string;
  /** Empty for a spectator. */
  readonly color: PlayerColor | "";
  readonly host: boolean;
  readonly bot: boolean;
  readonly connected: boolean;
}

/** `GET /api/admin/rooms` gives a list of these. */
export interface AdminRoom extends RoomEntry {
  readonly private: boolean;
  readonly reserved: boolean;
  /** The `--node-name` of the process that runs it, or else that process's id. */
  readonly process: string;
  /** How late that process's ticks have been just now. */
  readonly latenessMs: number;
  readonly people: readonly AdminPerson[];
}

/** The body of `POST /api/admin/rooms`, which answers with `{code}`. */
export interface ReservedRoom {
  readonly map: string;
  /** Each gets a color of their own. Anyone else can only watch. */
  readonly players: readonly string[];
  /** How long the code holds while nobody uses it. By default a week. */
  readonly hours?: number;
}

/** `GET /api/admin/rooms/:code`. */
export interface GroupDetails {
  readonly code: string;
  /** Absent while nobody is there. */
  readonly room?: AdminRoom;
  /** Newest first. */
  readonly matches: readonly StoredMatch[];
}

/** The body of `PATCH /api/admin/players/:id`. */
export interface Renaming {
  readonly name: string;
  /** False lets the player change it again. */
  readonly fixed?: boolean;
}

/** For the reports and the audit list, newest first. */
export interface AdminPageQuery {
  readonly limit?: number;
  /** The `id` of the last page's last entry. */
  readonly before?: string;
}
