import "./history.css";
import type { JSX } from "preact";
import type { TimeRecord } from "../../sdk/index.js";
import { PlayerName } from "../players/player-name.js";
import { hashOf } from "../route.js";
import { dateText, exactTime } from "../words.js";

/** The records of one map, fastest first. */
export function RecordList({ records }: { records: readonly TimeRecord[] }): JSX.Element {
  return (
    <ol class="record-list" aria-label="Best times">
      {records.map(({ matchId, player, name, tag, ticks, finishedAt }) => (
        <li key={matchId} title={dateText(finishedAt)}>
          <span class="rank">{1 + records.findIndex((record) => record.ticks === ticks)}</span>
          <span class="grow">
            <PlayerName id={player} name={name} tag={tag} />
          </span>
          <b>{exactTime(ticks)}</b>
          <a class="button small quiet" href={hashOf("replay", matchId)}>
            Watch
          </a>
        </li>
      ))}
    </ol>
  );
}
