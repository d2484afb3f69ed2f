import "./history.css";
import type { JSX } from "preact";
import type { TimeRecord } from "../../sdk/index.js";
import { hashOf } from "../route.js";
import { dateText, exactTime } from "../words.js";

interface RecordListProps {
  /** Of one map, fastest first. */
  readonly records: readonly TimeRecord[];
  /** For a lobby, which a link in the same tab would leave. */
  readonly inNewTab?: boolean;
}

export function RecordList({ records, inNewTab }: RecordListProps): JSX.Element {
  return (
    <ol class="record-list" aria-label="Best times">
      {records.map(({ matchId, name, ticks, finishedAt }) => (
        <li key={matchId} title={dateText(finishedAt)}>
          <span class="rank">{1 + records.findIndex((record) => record.ticks === ticks)}</span>
          <bdi class="grow">{name}</bdi>
          <b>{exactTime(ticks)}</b>
          <a href={hashOf("replay", matchId)} target={inNewTab ? "_blank" : undefined} rel="noopener">
            Watch
          </a>
        </li>
      ))}
    </ol>
  );
}
