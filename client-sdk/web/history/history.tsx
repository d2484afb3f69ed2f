import { useStore } from "@nanostores/preact";
import { Download, Film } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { MatchSummary } from "../../sdk/index.js";
import { verdictOf } from "../hud/verdict.js";
import { OpenFile } from "../maps/open-file.js";
import { Thumbnail } from "../maps/thumbnail.js";
import { ownMatches } from "../preferences.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { Segments } from "../ui/fields.js";
import { Mark } from "../ui/mark.js";
import { Failure, Waiting } from "../ui/notices.js";
import { Page } from "../ui/page.js";
import { clockTime, dateText, scoreText, titleOf } from "../words.js";
import { usePages } from "./pages.js";

const SHELVES = [
  ["public", "Public"],
  ["own", "Yours"],
] as const;

export function History(): JSX.Element {
  const own = useStore(ownMatches);
  const [chosen, choose] = useState<"public" | "own">();
  const { items, error, more } = usePages("matches", async (before) => {
    const { matches, next } = await api.matches({ before });
    return { items: matches, next };
  });
  const shelf = chosen ?? (items?.length === 0 && own.length > 0 ? "own" : "public");
  const matches = shelf === "own" ? own : items;
  return (
    <Page title="History">
      <header class="row heading">
        <h1>History</h1>
        <p class="dim grow">
          {shelf === "own"
            ? "Your latest matches in this browser, private ones too."
            : "Time trials, and the matches of open rooms."}
        </p>
        <Segments label="Matches" value={shelf} options={SHELVES} onChange={choose} />
        <OpenFile what="replay" />
      </header>
      {shelf === "public" && error !== undefined && <Failure error={error} />}
      {!matches && error === undefined && <Waiting>Fetching the matches</Waiting>}
      {matches?.length === 0 && <p class="empty">No match has been finished yet.</p>}
      <ul class="match-list" aria-label="Matches">
        {matches?.map((match) => (
          <MatchRow key={match.matchId} match={match} />
        ))}
      </ul>
      {shelf === "public" && more && (
        <button type="button" class="button more" onClick={more}>
          Show older matches
        </button>
      )}
    </Page>
  );
}

function MatchRow({ match }: { match: MatchSummary }): JSX.Element {
  const { matchId, map, players, standings, solo, finishedAt, finalTick } = match;
  return (
    <li class="panel">
      <Thumbnail hash={map.hash} />
      <div class="grow">
        <h2>{verdictOf(match, players, solo)}</h2>
        <p class="dim">
          <bdi>{titleOf(map)}</bdi> · {solo ? "time trial" : clockTime(finalTick)} · {dateText(finishedAt)}
        </p>
        <p class="match-scores">
          {standings.map(({ color, score }) => (
            <span key={color}>
              <Mark color={color} />
              <bdi>{players.flatMap((player) => (player.color === color ? [player.name] : [])).join(", ")}</bdi>
              <b class="tag">{scoreText(score)}</b>
            </span>
          ))}
        </p>
      </div>
      <a class="button small" href={hashOf("replay", matchId)}>
        <Film /> Watch
      </a>
      <a
        class="button small quiet icon"
        href={api.replayUrl(matchId)}
        download
        aria-label="Download the replay"
        title="Download the replay"
      >
        <Download />
      </a>
    </li>
  );
}
