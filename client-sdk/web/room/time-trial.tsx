import type { JSX } from "preact";
import type { Match } from "../../sdk/index.js";
import { api } from "../server.js";
import { useHotkeys, useLoaded } from "../ui/hooks.js";
import { Timeline } from "../watch/timeline.js";
import { exactTime } from "../words.js";

export interface RecordRun {
  readonly ticks: number;
  readonly timeline: Timeline;
}

/** In a time trial, the fastest run on its map before this one. */
export function useRecordRun({ state: { solo, map, matchId } }: Match): RecordRun | undefined {
  return useLoaded(matchId, async () => {
    const [record] = solo ? await api.records({ map: map.hash, limit: 1 }) : [];
    if (!record || record.matchId === matchId) return undefined;
    const [course, run] = await Promise.all([api.loadMap(map), api.match(record.matchId)]);
    return { ticks: record.ticks, timeline: new Timeline(course, run) };
  }).value;
}

/** A solved trial goes on while any runner is out, and its time is stored only when it ends. */
export function Solved({ match }: { match: Match }): JSX.Element | null {
  const race = match.confirmed?.race;
  const solvedTick = match.state.solo ? race?.solvedTick : undefined;
  const finish = solvedTick !== undefined && race?.takesInput(0) ? () => void match.nuke() : undefined;
  useHotkeys({ End: finish });
  if (solvedTick === undefined) return null;
  return (
    <div class="solved" role="status">
      <h2>Solved in {exactTime(solvedTick)}</h2>
      <button type="button" class="button primary" disabled={!finish} onClick={finish}>
        {finish ? "Finish and save the time" : "Finishing"} {finish && <kbd>End</kbd>}
      </button>
    </div>
  );
}
