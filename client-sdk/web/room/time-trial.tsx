import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Match, type MatchResult, TICKS_PER_SECOND, type TimeRecord } from "../../sdk/index.js";
import { kindOf } from "../kinds.js";
import { api } from "../server.js";
import { useScreenKeys } from "../stage/screen-keys.js";
import { UNTIL_IT_WORKS, useLoaded } from "../ui/hooks.js";
import { Timeline } from "../watch/timeline.js";
import { exactTime } from "../words.js";
import { restartTimeTrial } from "./current-room.js";

export interface RecordRun {
  readonly ticks: number;
  readonly timeline: Timeline;
}

/** In a time trial, the fastest run on its map before this one. */
export function useRecordRun({ state: { solo, map, matchId } }: Match): RecordRun | undefined {
  const load = async (): Promise<RecordRun | undefined> => {
    const [record] = solo ? await api.records({ map: map.hash, limit: 1 }) : [];
    if (!record || record.matchId === matchId) return undefined;
    const [course, run] = await Promise.all([api.loadMap(map), api.match(record.matchId)]);
    return { ticks: record.ticks, timeline: new Timeline(course, run) };
  };
  return useLoaded(matchId, load, UNTIL_IT_WORKS).value;
}

/** A time is stored only when its trial ends, so a solved one is finished first: the next needs its ghost. */
export function useRestart(match: Match): () => void {
  const [isWanted, setWanted] = useState(false);
  const race = match.confirmed?.race;
  const isUnsaved = race?.solvedTick !== undefined && !match.result;
  useEffect(() => {
    if (!isWanted) return;
    if (!isUnsaved) void restartTimeTrial(match).finally(() => setWanted(false));
    else if (race.takesInput(0)) void match.nuke();
  }, [isWanted, isUnsaved]);
  return () => setWanted(true);
}

/** A solved trial goes on while any runner is out. */
export function Solved({ match }: { match: Match }): JSX.Element | null {
  const race = match.confirmed?.race;
  const solvedTick = match.state.solo ? race?.solvedTick : undefined;
  const finish = solvedTick !== undefined && race?.takesInput(0) ? () => void match.nuke() : undefined;
  const cap = useScreenKeys(kindOf(match.state.map), { finish })("finish");
  if (solvedTick === undefined) return null;
  return (
    <div class="solved" role="status">
      <h2>Solved in {exactTime(solvedTick)}</h2>
      <button type="button" class="button primary" disabled={!finish} onClick={finish}>
        {finish ? "Finish and save the time" : "Saving the time"} {finish && cap && <kbd>{cap}</kbd>}
      </button>
    </div>
  );
}

interface TrialNoteProps {
  readonly match: Match;
  readonly result: MatchResult;
  /** The record when the trial began, if the page knew of one. */
  readonly ticksToBeat: number | undefined;
}

/** Compares a time with the record as it stands now: another may have been set while this trial ran. */
export function TrialNote({ match, result, ticksToBeat }: TrialNoteProps): JSX.Element {
  const { matchId, solvedTick, standings } = result;
  const load = (): Promise<readonly TimeRecord[]> => api.records({ map: match.state.map.hash, limit: 1 });
  const { value: records, error } = useLoaded(matchId, load, UNTIL_IT_WORKS);
  const note = (): string => {
    if (solvedTick === undefined) {
      const required = match.confirmed?.race.setup.requiredPoints;
      return `Saved ${standings[0].points}${required === undefined ? "" : ` of the ${required} needed`}.`;
    }
    if (!records) return error === undefined ? "Looking at the records…" : "The records cannot be fetched just now.";
    const [record] = records;
    if (record?.matchId === matchId) {
      return ticksToBeat === undefined
        ? "That is the time to beat on this map."
        : `A new record, by ${seconds(ticksToBeat - solvedTick)}!`;
    }
    if (!record || solvedTick < record.ticks) return "This run does not count as a record.";
    if (solvedTick === record.ticks) return "Level with the record, to the tick.";
    return `${seconds(solvedTick - record.ticks)} behind the record.`;
  };
  return <p class="dim">{note()}</p>;
}

function seconds(ticks: number): string {
  return `${(ticks / TICKS_PER_SECOND).toFixed(2)} seconds`;
}
