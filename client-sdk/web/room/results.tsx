import "./results.css";
import { Download, Film, Map as MapIcon, RotateCcw, SkipForward } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { EveningRow, Match, MatchResult } from "../../sdk/index.js";
import { Standings } from "../hud/standings.js";
import { type Entrant, endingNote, verdictOf } from "../hud/verdict.js";
import { distinctName } from "../players/player-name.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { Dialog } from "../ui/dialog.js";
import { focusOnMount, useLasting, useLoaded } from "../ui/hooks.js";
import { Mark } from "../ui/mark.js";
import { scoreText } from "../words.js";
import { leaveRoom, restartTimeTrial } from "./current-room.js";
import { HostMapPicker } from "./host-map-picker.js";
import { ownColor, teamsOf } from "./members.js";

/** A player may still be pressing Space or clicking when the match ends, and must not call a rematch by that. */
const SETTLE_MS = 900;

interface ResultsProps {
  readonly match: Match;
  readonly result: MatchResult;
  /** What a time trial has to say of its time. */
  readonly children?: ComponentChildren;
}

/** The standings, over the field of a match that has ended. */
export function Results({ match, result, children }: ResultsProps): JSX.Element {
  return (
    <section class="results panel" aria-label="Standings" data-overlay>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keys */}
      <div class="result-story" tabIndex={0}>
        <Story match={match} result={result} />
        {match.state.solo && children}
      </div>
      <div class="result-choices">
        <NextRound match={match} result={result} />
        <ReplayLinks matchId={result.matchId} />
      </div>
    </section>
  );
}

/** Any player can call the rematch, so the others may not have had time to read the standings. */
export function LastResult({ match, result }: Omit<ResultsProps, "children">): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <section class="last-round" aria-label="Last round">
      <p class="grow">
        <span class="dim">Last round</span>
        {result.standings.map(({ color, score }) => (
          <span key={color}>
            <Mark color={color} /> {scoreText(score)}
          </span>
        ))}
      </p>
      <button type="button" class="button small" onClick={() => setOpen(true)}>
        {result.evening ? "Table of the evening" : "Standings"}
      </button>
      {isOpen && (
        <Dialog title={result.evening ? "How it went" : "Last round"} onClose={() => setOpen(false)}>
          <div class="result-story">
            <Story match={match} result={result} />
          </div>
          <ReplayLinks matchId={result.matchId} />
        </Dialog>
      )}
    </section>
  );
}

function Story({ match, result }: Omit<ResultsProps, "children">): JSX.Element {
  const { solo } = match.state;
  const players = useEntrants(match, result);
  const note = solo ? undefined : endingNote(result.ending);
  return (
    <>
      <h2 aria-live="polite">{players && verdictOf(result, players, solo)}</h2>
      {note && <p class="ending">{note}</p>}
      {!solo && (
        <Standings
          standings={result.standings}
          players={players ?? []}
          ratings={result.ratings}
          own={ownColor(match)}
        />
      )}
      {result.evening && <EveningTable rows={result.evening} />}
    </>
  );
}

/** The stored match knows who played it. The room's roster loses those who leave, and changes with the next lobby. */
function useEntrants(match: Match, { matchId }: MatchResult): Entrant[] | undefined {
  const { value: stored } = useLoaded(matchId, () => api.match(matchId));
  const seated = teamsOf(match).flatMap(({ color, members }) =>
    members.map(({ player: { name, tag, playerId, wins, bot } }) => ({ name, tag, id: playerId, wins, bot, color })),
  );
  if (!stored) return match.phase === "finished" ? seated : undefined;
  return stored.players.map((player) => {
    const still = seated.find(({ id, name }) => (player.id ? id === player.id : !id && name === player.name));
    return { ...player, wins: still?.wins };
  });
}

function EveningTable({ rows }: { rows: readonly EveningRow[] }): JSX.Element {
  return (
    <table class="figures">
      <caption>The evening</caption>
      <thead>
        <tr>
          <th scope="col">#</th>
          <th scope="col">Player</th>
          <th scope="col">Wins</th>
          <th scope="col">Points</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            <td>{row.rank}</td>
            <td>
              <span class="marked">
                <Mark color={row.color} /> <bdi>{distinctName(row, rows)}</bdi>
              </span>
            </td>
            <td>{row.wins}</td>
            <td>{scoreText(row.points)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function ReplayLinks({ matchId }: { matchId: string }): JSX.Element {
  return (
    <div class="row replay-links">
      <a class="button small quiet" href={hashOf("replay", matchId)}>
        <Film /> Watch the replay
      </a>
      <a class="button small quiet" href={api.replayUrl(matchId)} download>
        <Download /> Download it
      </a>
    </div>
  );
}

function NextRound({ match, result }: Omit<ResultsProps, "children">): JSX.Element {
  const [isPicking, setPicking] = useState(false);
  const isSettled = useLasting(true, SETTLE_MS);
  const { me, state } = match;
  const mayCall = me !== undefined && (me.host || !me.spectator);
  const hasNextMap = state.playlist.length > 0 && !result.evening;
  // Spectators follow a rematch, but would be left behind by a new room.
  const isAloneInTrial = state.solo && !me?.spectator && state.players.size === 1;
  const again = (): void => (isAloneInTrial ? void restartTimeTrial(match) : match.rematch());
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
          {hasNextMap ? <SkipForward /> : <RotateCcw />}{" "}
          {hasNextMap ? "Next map" : state.solo ? "Try again" : "Rematch"}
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
      {isPicking && <HostMapPicker match={match} onClose={() => setPicking(false)} />}
    </div>
  );
}
