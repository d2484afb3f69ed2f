import type { Color, Input, Lineup, Problem, Recording, Standing } from "../race/index.js";

/** The body of every HTTP refusal. */
export interface HttpRefusal {
  readonly code: string;
  readonly message: string;
  /** The checker's report, when a file was refused. */
  readonly problems?: readonly Problem[];
}

export interface MapRef {
  readonly id: string;
  readonly title: string;
  readonly author: string;
  readonly kind: string;
  /** Covers the map's file and its tiles. Its content is below `/api/content/HASH/`. */
  readonly hash: string;
}

/** `GET /api/maps` gives a list of these. */
export interface MapEntry extends MapRef {
  /** The number of colors that it was made for. */
  readonly players: number;
  readonly hatches: number;
  readonly exits: number;
  readonly overtimeSeconds: number;
  readonly botsKnowRoute: boolean;
}

export interface MapFilter {
  readonly kind?: string;
  readonly players?: number;
  /** Words that the id, title or author must hold, in any letter case. */
  readonly q?: string;
}

/** `GET /api/maps/ID`, and the answer to `POST /api/maps`. */
export interface MapDetails extends MapEntry {
  /** Warnings only. */
  readonly problems: readonly Problem[];
}

/** `GET /api/map-reports` gives a list of these: the files under `--maps` that cannot be played. */
export interface MapReport {
  readonly id: string;
  readonly problems: readonly Problem[];
}

/** `POST /api/maps` as JSON. A map with no tiles of its own may also be the plain body. */
export interface MapUpload {
  /** The file's name, whose extension tells its kind. */
  readonly name: string;
  /** Base64. */
  readonly file: string;
  /** Base64, by path below `images`. */
  readonly tiles?: Readonly<Record<string, string>>;
}

/** The answer to `POST /api/replays`, whose body is a replay file. */
export interface OpenedReplay extends Recording {
  readonly map: MapRef;
}

export interface MatchSummary {
  readonly matchId: string;
  readonly map: MapRef;
  readonly solo: boolean;
  /** ISO 8601. */
  readonly finishedAt: string;
  readonly finalTick: number;
  /** In a time trial that was solved, the tick in which it was. */
  readonly solvedTick?: number;
  readonly players: readonly { readonly name: string; readonly color: Color; readonly bot: boolean }[];
  readonly standings: readonly Standing[];
}

/** `GET /api/matches?limit=N&before=NEXT`, newest first. */
export interface MatchPage {
  readonly matches: readonly MatchSummary[];
  /** Absent on the last page. */
  readonly next?: string;
}

/** `GET /api/matches/:id`. */
export interface MatchDetails extends MatchSummary {
  readonly lineup: Lineup;
  readonly inputs: readonly Input[];
}

/** `GET /api/records?map=HASH&player=ID&limit=N` gives a list of these, each map's fastest first. */
export interface TimeRecord {
  readonly map: MapRef;
  /** The public id of a guest. */
  readonly player: string;
  readonly name: string;
  /** The tick in which the map was solved. */
  readonly ticks: number;
  readonly matchId: string;
  readonly finishedAt: string;
  /** The replay's route, without a leading slash. */
  readonly replay: string;
}

/** The answer to `POST /api/identity`. The token is the `identity` option on joining. */
export interface GuestIdentity {
  readonly id: string;
  readonly token: string;
}

/** `GET /api/rooms` gives a list of these. */
export interface RoomEntry {
  readonly roomId: string;
  readonly code: string;
  readonly phase: string;
  readonly map: MapRef;
  readonly host: string;
  readonly solo: boolean;
  readonly players: number;
  readonly spectators: number;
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
}
