import "./players.css";
import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { ListEnd, usePagedList } from "../history/paged-list.js";
import { api } from "../server.js";
import { Page } from "../ui/page.js";
import { ownProfile } from "./own-profile.js";
import { PlayerName } from "./player-name.js";
import { Rating } from "./rating.js";

const PLAYERS_PER_PAGE = 50;

export function Leaderboard(): JSX.Element {
  const ownId = useStore(ownProfile)?.id;
  const list = usePagedList("ratings", async (after) => {
    const items = await api.leaderboard({ limit: PLAYERS_PER_PAGE, after });
    return { items, next: items[PLAYERS_PER_PAGE - 1]?.id };
  });
  const { items = [] } = list;
  return (
    <Page title="Ratings">
      <header class="row heading">
        <h1>Ratings</h1>
        <p class="dim grow">A match counts if people play each other, with no bot or handicap.</p>
      </header>
      {items.length > 0 && (
        <table class="figures panel" aria-label="Leaderboard">
          <thead>
            <tr>
              <th scope="col">#</th>
              <th scope="col">Player</th>
              <th scope="col">Rating</th>
              <th scope="col">Played</th>
              <th scope="col">Won</th>
            </tr>
          </thead>
          <tbody>
            {items.map((player, index) => (
              <tr key={player.id} class={player.id === ownId ? "own" : undefined}>
                <td>{index + 1}</td>
                <td>
                  <PlayerName {...player} />
                </td>
                <td>
                  <Rating {...player} />
                </td>
                <td>{player.matches}</td>
                <td>{player.wins}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {items.some(({ provisional }) => provisional) && (
        <p class="dim">A rating with a question mark is provisional: it rests on few matches.</p>
      )}
      <ListEnd list={list} empty="No match has counted yet." more="Show more players" />
    </Page>
  );
}
