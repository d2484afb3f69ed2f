import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { LixraceError, type MatchSummary, type StoredUpload, type TimeRecord } from "../../sdk/index.js";
import { PlayerName } from "../players/player-name.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { dateText, exactTime, titleOf } from "../words.js";
import { PersonActions } from "./dialogs.js";
import { Action, Entry, List, PAGE_LENGTH, Search } from "./parts.js";

const LATEST_MATCHES = 20;

/** The match of an id or of a replay's link, which may be a private one, or else the latest public ones. */
async function findMatches(wanted: string): Promise<readonly MatchSummary[]> {
  if (wanted === "") return (await api.matches({ limit: LATEST_MATCHES })).matches;
  try {
    return [await api.match(wanted.replace(/.*\/replay\//, ""))];
  } catch (error) {
    if (error instanceof LixraceError && error.code === "match/unknown") return [];
    throw error;
  }
}

export function Matches(): JSX.Element {
  const [wanted, setWanted] = useState("");
  return (
    <>
      <Search label="A match's id or replay link" onSearch={setWanted} />
      <List<MatchSummary> title="Matches" filter={wanted} empty="No match was found." load={() => findMatches(wanted)}>
        {({ matchId, map, finishedAt, players }) => (
          <li key={matchId}>
            <Entry
              title={<a href={hashOf("replay", matchId)}>{titleOf(map)}</a>}
              facts={[dateText(finishedAt), ...players.map(({ name }) => name)]}
            >
              <Action
                label="Remove"
                done="The match is removed."
                warning={["Remove this match?", "Its replay goes for good, and so does a record that it set."]}
                call={(admin) => admin.removeMatch(matchId)}
              />
            </Entry>
          </li>
        )}
      </List>
    </>
  );
}

export function Records(): JSX.Element {
  const [map, setMap] = useState("");
  return (
    <>
      <Search label="A map's id" onSearch={setMap} />
      <List<TimeRecord>
        title="Records"
        filter={map}
        empty="No record was found."
        load={(_, after) => api.records({ map: map || undefined, limit: PAGE_LENGTH, after })}
        cursorOf={({ matchId }) => matchId}
      >
        {({ matchId, name, tag, player, ticks, map: { id } }) => (
          <li key={matchId}>
            <Entry title={<PlayerName name={name} tag={tag} />} facts={[exactTime(ticks), id]}>
              <PersonActions person={{ name, playerId: player }} />
              <Action
                label="Remove"
                done="The record is removed."
                warning={["Remove this record?", "The match that set it stays."]}
                call={(admin) => admin.removeRecord(matchId)}
              />
            </Entry>
          </li>
        )}
      </List>
    </>
  );
}

export function Uploads(): JSX.Element {
  return (
    <List<StoredUpload> title="Uploads" empty="Nobody has uploaded a map." load={(admin) => admin.uploads()}>
      {({ map, bytes, at, address, playerId }) => (
        <li key={map.hash}>
          <Entry
            title={<a href={api.contentUrl(map.hash, "preview.png")}>{titleOf(map)}</a>}
            facts={[dateText(at), `${Math.ceil(bytes / 1024)} KB`, address, playerId]}
          >
            <Action
              label="Remove"
              done="The upload is removed."
              warning={[
                "Remove this upload?",
                "Nobody can play or upload it again. Its records go, and its matches become private.",
              ]}
              call={(admin) => admin.removeUpload(map.hash)}
            />
          </Entry>
        </li>
      )}
    </List>
  );
}
