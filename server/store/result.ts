import type { MapRef } from "../../shared/protocol/http.js";
import type { Ending } from "../../shared/protocol/messages.js";
import type { Lineup, Standing } from "../../shared/race/index.js";
import type { MatchHeader, MatchOutcome } from "../match/journal.js";
import type { Visibility } from "./sql/database.js";

/** All that is stored of a finished match but its inputs. Plain JSON. */
export interface NewResult {
  readonly matchId: string;
  readonly map: MapRef;
  readonly visibility: Visibility;
  /** The group's. */
  readonly code?: string;
  readonly solo: boolean;
  readonly practice?: true;
  readonly rulesVersion: number;
  readonly lineup: Lineup;
  /** In the order of the lineup. */
  readonly seats: readonly { readonly playerId?: string; readonly bot: boolean; readonly forfeited: boolean }[];
  readonly finalTick: number;
  readonly solvedTick?: number;
  readonly standings: readonly Standing[];
  readonly ending: Ending;
  readonly rated: boolean;
  /** An `onResult` hook is to hear of it. */
  readonly deliver: boolean;
}

export function resultOf(header: MatchHeader, outcome: MatchOutcome, deliver: boolean): NewResult {
  const { matchId, map, solo, lineup } = header;
  const { finalTick, solvedTick, standings } = outcome;
  const visibility = header.loadTest ? "load-test" : header.private ? "private" : "listed";
  const seats = header.entrants.map(({ guest, bot }) => ({ playerId: guest, bot, forfeited: false }));
  return {
    matchId,
    map,
    visibility,
    solo,
    rulesVersion: 1,
    lineup,
    seats,
    finalTick,
    solvedTick,
    standings,
    ending: "played",
    rated: false,
    deliver,
  };
}
