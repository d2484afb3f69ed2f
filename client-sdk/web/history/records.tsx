import { Timer } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { MapEntry, MapRef, TimeRecord } from "../../sdk/index.js";
import { MapPicker } from "../maps/map-picker.js";
import { Thumbnail } from "../maps/thumbnail.js";
import { isUpload } from "../maps/upload.js";
import { startTimeTrial } from "../room/current-room.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { useLoaded } from "../ui/hooks.js";
import { Page } from "../ui/page.js";
import { titleOf } from "../words.js";
import { ListEnd, type PagedList, usePagedList } from "./paged-list.js";
import { RecordList } from "./record-list.js";

const RECORDS_PER_PAGE = 200;
const TIMES_ON_A_CARD = 5;
const HASH_DIGITS_SHOWN = 6;

export function useRecords(filter: { readonly map?: string; readonly player?: string }): PagedList<TimeRecord> {
  return usePagedList(`records ${filter.map} ${filter.player}`, async (after) => {
    const items = await api.records({ ...filter, limit: RECORDS_PER_PAGE, after });
    return { items, next: items[RECORDS_PER_PAGE - 1]?.matchId };
  });
}

/** The best times on every map, or with a map's id or hash, all times on that one. */
export function Records({ map }: { map: string }): JSX.Element {
  const [isPicking, setPicking] = useState(false);
  const list = useRecords({ map: map || undefined });
  const { value: listed } = useLoaded("maps", () => api.maps());
  const { items = [] } = list;
  const hashes = [...new Set(items.map((record) => record.map.hash))];
  const boards = hashes.map((hash) => items.filter((record) => record.map.hash === hash));
  return (
    <Page title="Records">
      <header class="row heading">
        <h1>Records</h1>
        <p class="dim grow">Each player's fastest time trial on each version of a map.</p>
        <button type="button" class="button small" onClick={() => setPicking(true)}>
          <Timer /> Set a time
        </button>
      </header>
      <div class="record-grid">
        {boards.map((records) => (
          <Board key={records[0].map.hash} records={records} listed={listed} showsAll={map !== ""} />
        ))}
      </div>
      <ListEnd list={list} empty="No records yet. Whoever solves a time trial first holds one." more="Show more" />
      {isPicking && <MapPicker title="Time trial" onPick={startTimeTrial} onClose={() => setPicking(false)} />}
    </Page>
  );
}

interface BoardProps {
  readonly records: readonly TimeRecord[];
  /** The maps that the server offers now, once they are known. */
  readonly listed?: readonly MapEntry[];
  readonly showsAll: boolean;
}

function Board({ records, listed, showsAll }: BoardProps): JSX.Element {
  const [{ map }] = records;
  const shown = showsAll ? records : records.slice(0, TIMES_ON_A_CARD);
  const playable = listed && playableAs(map, listed);
  const isReplaced = listed?.some(({ id }) => id === map.id);
  return (
    <section class="panel stack">
      <Thumbnail hash={map.hash} />
      <header class="row">
        <div class="grow">
          <h2>{titleOf(map)}</h2>
          <small class="dim">
            {isUpload(map.id) ? "An upload" : map.id}, version {map.hash.slice(0, HASH_DIGITS_SHOWN)}
          </small>
        </div>
        {playable && (
          <button type="button" class="button small" onClick={() => startTimeTrial(playable.id)}>
            Beat it
          </button>
        )}
        {listed && !playable && <span class="tag">{isReplaced ? "Older version" : "No longer offered"}</span>}
      </header>
      <RecordList records={shown} />
      {shown.length < records.length && (
        <a class="button small quiet" href={hashOf("records", map.hash)}>
          All times
        </a>
      )}
    </section>
  );
}

/** The very version that was played, even if its file has moved. An upload is not listed, and never changes. */
function playableAs(map: MapRef, listed: readonly MapEntry[]): MapRef | undefined {
  return isUpload(map.id) ? map : listed.find(({ hash }) => hash === map.hash);
}
