import type { KindName } from "../courses.js";
import type { Problem, Recording } from "../race/index.js";

export interface MapRef {
  readonly id: string;
  readonly title: string;
  readonly author: string;
  readonly kind: KindName;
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
  /** Whether it is a Lix level whose every tile is Lix's own, so that any Lix client can play it. */
  readonly lixTilesOnly: boolean;
}

/** `GET /api/map-reports` gives a list of these: the files under `--maps` that cannot be played. */
export interface MapReport {
  readonly id: string;
  readonly problems: readonly Problem[];
}

/** `POST /api/maps` or `POST /api/replays` as JSON. A file with no tiles of its own may also be the plain body. */
export interface MapUpload {
  /** The file's name, whose extension tells its kind. */
  readonly name: string;
  /** Base64. */
  readonly file: string;
  /** Base64, by path below `images`. */
  readonly tiles?: Readonly<Record<string, string>>;
  /** If a listed map plays just as this one, answer with that map and keep nothing. */
  readonly known?: boolean;
}

/** The answer to `POST /api/replays`, whose body is a replay file. */
export interface OpenedReplay extends Recording {
  readonly map: MapRef;
  /** Warnings only, such as `replay/other-tiles`. */
  readonly problems?: readonly Problem[];
}
