import type { Color, Input, Lineup, Standing } from "../race/index.js";
import type { MapRef } from "./maps.js";
import type { Ending, RatingChange } from "./messages.js";

export interface MatchPlayer {
  /** Empty once the player has deleted their identity. */
  readonly name: string;
  readonly color: Color;
  readonly bot: boolean;
  /** If the player had an identity. */
  readonly id?: string;
  readonly tag?: string;
  /** Left the match or cut it short, and so has lost it. */
  readonly forfeited?: true;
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
  readonly players: readonly MatchPlayer[];
  readonly standings: readonly Standing[];
  /** Absent, as `rulesVersion` is, in a match that version 0.1.0 stored. */
  readonly ending?: Ending;
  readonly rulesVersion?: number;
  /** If the match counted. */
  readonly ratings?: readonly RatingChange[];
  /** Not listed, but for its own players. */
  readonly private?: true;
  /** A practice run, which is private and no record. */
  readonly practice?: true;
}

/** A match as the server's operator sees it, in `onResult` and the admin API. */
export interface StoredMatch extends MatchSummary {
  /** The code of the group that played it. */
  readonly code?: string;
}

/** `GET /api/matches?player=ID&limit=N&before=NEXT`, newest first. A player's own token shows their private ones. */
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
  readonly tag: string;
  /** The tick in which the map was solved. */
  readonly ticks: number;
  readonly matchId: string;
  readonly finishedAt: string;
  /** The replay's route, without a leading slash. */
  readonly replay: string;
}

/** The body of `POST /api/practice?map=ID`, which answers with the `MatchSummary` of the run. */
export interface PracticeRun {
  /** Of player 0, who plays garden with no handicap. */
  readonly inputs: readonly Input[];
}

/** `GET /api/identity/solved` gives a list of these: the best time trial and the best practice run on each map. */
export interface SolvedMap {
  readonly map: MapRef;
  readonly practice: boolean;
  /** The tick in which the map was solved. */
  readonly ticks: number;
  readonly matchId: string;
}
