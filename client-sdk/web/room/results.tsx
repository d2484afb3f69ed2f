import { Download, Film, Map as MapIcon, RotateCcw } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { type Match, type MatchResult, TICKS_PER_SECOND } from "../../sdk/index.js";
import { Standings } from "../hud/standings.js";
import { verdictOf } from "../hud/verdict.js";
import { MapPicker } from "../maps/map-picker.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { focusOnMount, useLasting } from "../ui/hooks.js";
import { leaveRoom, restartTimeTrial } from "./current-room.js";
import { ownColor, teamsOf } from "./members.js";

/** A player may still be pressing Space or clicking when the match ends, and must not call a rematch by that. */
const SETTLE_MS = 900;

interface ResultsProps {
  readonly match: Match;
  readonly result: MatchResult;
  /** What a time trial has to say of its time. */
  readonly children?: ComponentChildren;
  /** The time that this trial had to beat. */
  readonly recordTicks?: number;
}

export function Results({ match, result, recordTicks, children }: ResultsProps): JSX.Element {
  const { solo } = match.state;
  const players = teamsOf(match).flatMap(({ color, members }) =>
    members.map(({ player: { name, wins } }) => ({ name, color, wins })),
  );
  const own = ownColor(match);
  return (
    <section class="results panel" aria-label="Standings">
      <h2 aria-live="polite">{verdictOf(result, players, solo)}</h2>
      {solo && (children ?? <p class="dim">{trialNote(match, result, recordTicks)}</p>)}
      {!solo && <Standings standings={result.standings} players={players} own={own} />}
      <NextRound match={match} />
      <div class="row">
        <a class="button small quiet" href={hashOf("replay", result.matchId)}>
          <Film /> Watch the replay
        </a>
        <a class="button small quiet" href={api.replayUrl(result.matchId)} download>
          <Download /> Download it
        </a>
      </div>
    </section>
  );
}

function trialNote(match: Match, { solvedTick, standings }: MatchResult, recordTicks: number | undefined): string {
  if (solvedTick === undefined) {
    const required = match.confirmed?.race.setup.requiredPoints;
    return `Saved ${standings[0].points}${required === undefined ? "" : ` of the ${required} needed`}.`;
  }
  if (recordTicks === undefined) return "That is the time to beat on this map.";
  if (solvedTick === recordTicks) return "Level with the record, to the tick.";
  const gap = `${(Math.abs(solvedTick - recordTicks) / TICKS_PER_SECOND).toFixed(2)} seconds`;
  if (solvedTick < recordTicks) return `A new record, by ${gap}!`;
  return `${gap} behind the record.`;
}

function NextRound({ match }: { match: Match }): JSX.Element {
  const [isPicking, setPicking] = useState(false);
  const isSettled = useLasting(true, SETTLE_MS);
  const { me, state } = match;
  const mayCall = me !== undefined && (me.host || !me.spectator);
  // Spectators follow a rematch, but would be left behind by a new room.
  const isAloneInTrial = state.solo && !me?.spectator && state.players.size === 1;
  const again = (): void => (isAloneInTrial ? void restartTimeTrial(match) : match.rematch());
  const pick = (map: string): void => {
    match.rematch(map);
    setPicking(false);
  };
  return (
    <div class="row">
      {!mayCall && <p class="dim">If they play again, you go along.</p>}
      {mayCall && (
        <button
          type="button"
          class="button primary"
          disabled={!isSettled}
          ref={isSettled ? focusOnMount : undefined}
          onClick={again}
        >
          <RotateCcw /> {state.solo ? "Try again" : "Rematch"}
        </button>
      )}
      {me?.host && (
        <button type="button" class="button" onClick={() => setPicking(true)}>
          <MapIcon /> Another map
        </button>
      )}
      <button type="button" class="button" disabled={!isSettled} onClick={leaveRoom}>
        Leave
      </button>
      {isPicking && <MapPicker title="Choose the next map" onPick={pick} onClose={() => setPicking(false)} />}
    </div>
  );
}
