import "./history.css";
import { Download, Film, RotateCcw } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { MapRef, MatchPlayer, MatchSummary } from "../../sdk/index.js";
import { endingNote, verdictOf } from "../hud/verdict.js";
import { MapDialog } from "../maps/map-dialog.js";
import { Thumbnail } from "../maps/thumbnail.js";
import { PlayerName } from "../players/player-name.js";
import { RatingShift } from "../players/rating.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { Mark } from "../ui/mark.js";
import { clockTime, dateText, scoreText, titleOf } from "../words.js";
import { ListEnd, usePagedList } from "./paged-list.js";

/** Everyone's public matches, or those of one player, who alone sees the private ones too. */
export function MatchList({ player }: { player?: string }): JSX.Element {
  const [mapToPlay, setMapToPlay] = useState<MapRef>();
  const list = usePagedList(`matches ${player}`, async (before) => {
    const { matches, next } = await api.matches({ player, before });
    return { items: matches, next };
  });
  return (
    <>
      <ul class="match-list" aria-label="Matches">
        {list.items?.map((match) => (
          <MatchRow key={match.matchId} match={match} onPlay={() => setMapToPlay(match.map)} />
        ))}
      </ul>
      <ListEnd list={list} empty="No match has been finished yet." more="Show older matches" />
      {mapToPlay && <MapDialog map={mapToPlay} onClose={() => setMapToPlay(undefined)} />}
    </>
  );
}

function MatchRow({ match, onPlay }: { match: MatchSummary; onPlay(): void }): JSX.Element {
  const { matchId, map, players, standings, solo, finishedAt, finalTick, ending } = match;
  const manner = match.practice ? "practice" : solo ? "time trial" : clockTime(finalTick);
  const note = solo ? undefined : endingNote(ending);
  return (
    <li class="panel">
      <Thumbnail hash={map.hash} />
      <div class="match-story">
        <h2>
          {verdictOf(match, players, solo)} {match.private && <span class="tag">private</span>}
        </h2>
        <p class="dim">
          <bdi>{titleOf(map)}</bdi> · {manner} · <time dateTime={finishedAt}>{dateText(finishedAt)}</time>
        </p>
        {note && <p class="ending">{note}</p>}
      </div>
      <p class="match-scores">
        {standings.map(({ color, score }) => (
          <span key={color}>
            <Mark color={color} />
            <span class="entrants">
              {players.map(
                (player, number) => player.color === color && <Entrant key={number} {...{ match, player }} />,
              )}
            </span>
            <b class="tag">{scoreText(score)}</b>
          </span>
        ))}
      </p>
      <div class="row">
        <a class="button small" href={hashOf("replay", matchId)}>
          <Film /> Watch
        </a>
        <button type="button" class="button small" onClick={onPlay}>
          <RotateCcw /> Play again
        </button>
        <a
          class="button small quiet icon"
          href={api.replayUrl(matchId)}
          download
          aria-label="Download the replay"
          title="Download the replay"
        >
          <Download />
        </a>
      </div>
    </li>
  );
}

function Entrant({ match, player }: { match: MatchSummary; player: MatchPlayer }): JSX.Element {
  const change = match.ratings?.find(({ playerId }) => playerId === player.id);
  return (
    <span>
      <PlayerName {...player} /> {player.forfeited && !match.solo && <small class="dim">forfeited </small>}
      {change && <RatingShift change={change} />}
    </span>
  );
}
