import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import type { Match } from "../../sdk/index.js";
import { RecordList } from "../history/record-list.js";
import { showsGhost } from "../preferences.js";
import { api } from "../server.js";
import { Checkbox } from "../ui/fields.js";
import { UNTIL_IT_WORKS, useLoaded } from "../ui/hooks.js";

const TIMES_SHOWN = 5;

/** The times to beat, in a time trial's lobby. */
export function TrialBoard({ match }: { match: Match }): JSX.Element {
  const { hash } = match.state.map;
  const { value: records } = useLoaded(hash, () => api.records({ map: hash, limit: TIMES_SHOWN }), UNTIL_IT_WORKS);
  const hasGhost = useStore(showsGhost);
  return (
    <section class="panel stack" aria-label="Best times">
      <h2>Best times</h2>
      {records?.length === 0 && <p class="dim">Nobody has solved this map yet. The record is yours to take.</p>}
      {records && records.length > 0 && (
        <>
          <RecordList records={records} />
          <Checkbox checked={hasGhost} onChange={(shows) => showsGhost.set(shows)}>
            Race the record's ghost
          </Checkbox>
        </>
      )}
    </section>
  );
}
