import { randomUUID } from "node:crypto";
import type { MapRef } from "../../shared/protocol/http.js";
import { type Ending, PROTOCOL_VERSION } from "../../shared/protocol/messages.js";
import type { Lineup, Standing } from "../../shared/race/index.js";
import type { SolvedRun } from "../maps/practice.js";
import { lineupOf, type MatchHeader, playersOf } from "../match/header.js";
import type { MatchOutcome } from "../match/journal.js";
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
  const { matchId, map, options, rulesVersion, group } = header;
  const { forfeits, ...rest } = outcome;
  return {
    ...rest,
    matchId,
    map,
    visibility: options.loadTest ? "load-test" : options.private ? "private" : "listed",
    code: group.code,
    solo: options.solo,
    rulesVersion,
    lineup: lineupOf(header),
    seats: playersOf(header).map(({ playerId, bot }, player) => ({
      playerId,
      bot: bot !== undefined,
      forfeited: forfeits.includes(player),
    })),
    deliver,
  };
}

export interface PracticeResult extends SolvedRun {
  readonly playerId: string;
  readonly lineup: Lineup;
}

export function resultOfPractice(run: PracticeResult, map: MapRef, deliver: boolean): NewResult {
  const { playerId, lineup, finalTick, solvedTick, standings } = run;
  return {
    matchId: randomUUID(),
    map,
    visibility: "private",
    solo: true,
    practice: true,
    rulesVersion: PROTOCOL_VERSION,
    lineup,
    seats: [{ playerId, bot: false, forfeited: false }],
    finalTick,
    solvedTick,
    standings,
    ending: "played",
    rated: false,
    deliver,
  };
}
