import type { Color, Input, Lineup, Standing } from "../race/index.js";
import type { MapRef } from "./maps.js";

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
