import { Timer } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TimeRecord } from "../../sdk/index.js";
import { MapPicker } from "../maps/map-picker.js";
import { Thumbnail } from "../maps/thumbnail.js";
import { startTimeTrial } from "../room/current-room.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { Failure, Waiting } from "../ui/notices.js";
import { Page } from "../ui/page.js";
import { titleOf } from "../words.js";
import { usePages } from "./pages.js";
import { RecordList } from "./record-list.js";

const RECORDS_PER_PAGE = 200;
const TIMES_ON_A_CARD = 5;

/** The best times on every map, or with `mapId`, all times on one. */
export function Records({ mapId }: { mapId: string }): JSX.Element {
  const [isPicking, setPicking] = useState(false);
  const { items, error, more } = usePages(mapId, async (after) => {
    const page = await api.records({ map: mapId || undefined, limit: RECORDS_PER_PAGE, after });
    return { items: page, next: page.length === RECORDS_PER_PAGE ? page.at(-1)?.matchId : undefined };
  });
  const hashes = [...new Set(items?.map(({ map }) => map.hash))];
  const boards = hashes.map((hash) => (items ?? []).filter(({ map }) => map.hash === hash));
  return (
    <Page title="Records">
      <header class="row heading">
        <h1>Records</h1>
        <p class="dim grow">Each player's fastest time trial on each map.</p>
        <button type="button" class="button small" onClick={() => setPicking(true)}>
          <Timer /> Set a time
        </button>
      </header>
      {error !== undefined && <Failure error={error} />}
      {!items && error === undefined && <Waiting>Fetching the records</Waiting>}
      {items?.length === 0 && <p class="empty">No records yet. Whoever solves a time trial first holds one.</p>}
      <div class="record-grid">
        {boards.map((records) => (
          <Board key={records[0].map.hash} records={records} showsAll={mapId !== ""} />
        ))}
      </div>
      {more && (
        <button type="button" class="button more" onClick={more}>
          Show more
        </button>
      )}
      {isPicking && <MapPicker title="Time trial" onPick={startTimeTrial} onClose={() => setPicking(false)} />}
    </Page>
  );
}

function Board({ records, showsAll }: { records: readonly TimeRecord[]; showsAll: boolean }): JSX.Element {
  const [{ map }] = records;
  const shown = showsAll ? records : records.slice(0, TIMES_ON_A_CARD);
  return (
    <section class="panel stack">
      <Thumbnail hash={map.hash} />
      <header class="row">
        <h2 class="grow">{titleOf(map)}</h2>
        <button type="button" class="button small" onClick={() => startTimeTrial(map.id)}>
          Beat it
        </button>
      </header>
      <RecordList records={shown} />
      {shown.length < records.length && <a href={hashOf("records", map.id)}>All times</a>}
    </section>
  );
}
