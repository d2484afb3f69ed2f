import "./players.css";
import { useStore } from "@nanostores/preact";
import { Settings } from "lucide-preact";
import type { JSX } from "preact";
import type { PlayerProfile } from "../../sdk/index.js";
import { MatchList } from "../history/match-list.js";
import { ListEnd } from "../history/paged-list.js";
import { useRecords } from "../history/records.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { useLoaded } from "../ui/hooks.js";
import { Failure, Waiting } from "../ui/notices.js";
import { Page } from "../ui/page.js";
import { exactTime, titleOf } from "../words.js";
import { ownProfile } from "./own-profile.js";
import { PlayerName } from "./player-name.js";
import { Rating } from "./rating.js";
import { RatingChart } from "./rating-chart.js";

export function PlayerPage({ id }: { id: string }): JSX.Element {
  const isOwn = useStore(ownProfile)?.id === id;
  const { value: player, error } = useLoaded(id, () => api.player(id));
  return (
    <Page title={player?.name ?? "Player"}>
      <header class="row heading">
        <h1 class="grow">{player ? <PlayerName name={player.name} tag={player.tag} /> : "Player"}</h1>
        {isOwn && (
          <a class="button small" href={hashOf("account")}>
            <Settings /> Name and devices
          </a>
        )}
      </header>
      {error !== undefined ? (
        <Failure error={error} />
      ) : (
        <>
          <div class="halves">
            {player ? <RatingPanel player={player} /> : <Waiting>Loading</Waiting>}
            <BestTimes id={id} />
          </div>
          <h2>Matches</h2>
          <MatchList player={id} />
        </>
      )}
    </Page>
  );
}

function RatingPanel({ player }: { player: PlayerProfile }): JSX.Element {
  const { value: points } = useLoaded(player.id, () => api.ratingHistory(player.id));
  return (
    <section class="panel stack" aria-label="Rating">
      <dl class="totals">
        <div>
          <dt>{player.ratedMatches > 0 && player.provisional ? "Provisional rating" : "Rating"}</dt>
          <dd>{player.ratedMatches > 0 ? <Rating {...player} /> : "None"}</dd>
        </div>
        <div>
          <dt>Played</dt>
          <dd>{player.matches}</dd>
        </div>
        <div>
          <dt>Won</dt>
          <dd>{player.wins}</dd>
        </div>
      </dl>
      {points && points.length > 1 && <RatingChart points={points} />}
      {points && points.length < 2 && <p class="empty">The rating's course shows after two matches that count.</p>}
    </section>
  );
}

function BestTimes({ id }: { id: string }): JSX.Element {
  const list = useRecords({ player: id });
  return (
    <section class="panel stack own-times" aria-label="Best times">
      <h2>Best times</h2>
      <ul class="record-list">
        {list.items?.map(({ matchId, map, ticks }) => (
          <li key={matchId}>
            <span class="grow">
              <a href={hashOf("records", map.hash)}>{titleOf(map)}</a>
            </span>
            <b>{exactTime(ticks)}</b>
            <a class="button small quiet" href={hashOf("replay", matchId)}>
              Watch
            </a>
          </li>
        ))}
      </ul>
      <ListEnd list={list} empty="No time trial solved yet." more="Show more times" />
    </section>
  );
}
