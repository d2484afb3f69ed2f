import "./maps.css";
import { useStore } from "@nanostores/preact";
import { Check, ChevronLeft, ChevronRight, Users } from "lucide-preact";
import { atom } from "nanostores";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type MapRef, PLAYER_COLORS, type SolvedMap } from "../../sdk/index.js";
import { isTouchScreen } from "../hud/device.js";
import { api, client, serverInfo } from "../server.js";
import { Select } from "../ui/fields.js";
import { useLoaded } from "../ui/hooks.js";
import { Failure, Waiting } from "../ui/notices.js";
import { counted, exactTime, titleOf } from "../words.js";
import { Folders } from "./folders.js";
import { lastImport } from "./imports.js";
import { OpenFile } from "./open-file.js";
import { fetchProgress } from "./progress.js";
import { EVERY_MAP, type ListedMap, type MapSearch, searchMaps, styleOf } from "./search.js";
import { Thumbnail } from "./thumbnail.js";

const MAPS_PER_PAGE = 24;
/** An author's edit shows without a reload. An unchanged list costs the server a 304. */
export const MAP_REFRESH_MS = 2000;

const PLAYER_COUNTS = [
  [0, "Any players"] as const,
  ...PLAYER_COLORS.map((_, index) => [index + 1, counted(index + 1, "player")] as const),
];

/** Outlasts the browser, so that a host who picks the next map finds the list as it was. */
const place = atom({ search: EVERY_MAP, page: 0 });

export function MapBrowser({ onPick }: { onPick(map: MapRef): void }): JSX.Element {
  const { maps, error } = useMaps();
  const { value: progress = new Map() } = useLoaded("progress", fetchProgress);
  const { search, page: wantedPage } = useStore(place);
  const top = useRef<HTMLDivElement>(null);
  const defaultMap = useStore(serverInfo)?.defaultMap;
  const found = useMemo(
    () => searchMaps(maps ?? [], search).sort((a, b) => Number(b.id === defaultMap) - Number(a.id === defaultMap)),
    [maps, search, defaultMap],
  );
  const pageCount = Math.ceil(found.length / MAPS_PER_PAGE);
  const page = Math.max(0, Math.min(wantedPage, pageCount - 1));
  const turn = (to: number): void => {
    place.set({ search, page: to });
    top.current?.scrollIntoView({ block: "start" });
  };
  const change = (part: Partial<MapSearch>): void => place.set({ search: { ...search, ...part }, page: 0 });
  return (
    <div class="map-browser" ref={top}>
      <Filters maps={maps ?? []} search={search} onChange={change} />
      <Folders
        folder={search.folder}
        maps={found}
        progress={progress}
        onOpen={(folder) => change({ folder })}
        onPick={onPick}
      />
      {!maps && (error === undefined ? <Waiting>Fetching the maps</Waiting> : <Failure error={error} />)}
      {maps && found.length === 0 && (
        <p class="empty">
          No map fits that search.{" "}
          <button type="button" class="link" onClick={() => change(EVERY_MAP)}>
            Show all maps
          </button>
        </p>
      )}
      <ul class="map-grid" aria-label="Maps">
        {found.slice(page * MAPS_PER_PAGE, (page + 1) * MAPS_PER_PAGE).map((map) => (
          <li key={map.id}>
            <MapCard map={map} solved={progress.get(map.hash)} onPick={() => onPick(map)} />
          </li>
        ))}
      </ul>
      {found.length > 0 && <Pager page={page} pageCount={pageCount} total={found.length} onTurn={turn} />}
    </div>
  );
}

/** The server's maps, and then the player's own uploads. */
function useMaps(): { maps?: readonly ListedMap[]; error: unknown } {
  const { value: listed, error } = useLoaded("maps", () => api.maps(), { everyMs: MAP_REFRESH_MS });
  const { value: uploads } = useLoaded(`uploads ${useStore(lastImport)?.step}`, () => client.account.uploads());
  const maps = useMemo(() => listed && [...listed, ...(uploads ?? []).map(({ map }) => map)], [listed, uploads]);
  return { maps, error };
}

interface FiltersProps {
  readonly maps: readonly ListedMap[];
  readonly search: MapSearch;
  onChange(part: Partial<MapSearch>): void;
}

function Filters({ maps, search, onChange }: FiltersProps): JSX.Element {
  const styles = useMemo(
    () => ["", ...new Set(maps.map(styleOf).sort())].map((style) => [style, style || "Any kind"] as const),
    [maps],
  );
  return (
    <div class="row filters">
      <input
        type="search"
        class="grow"
        data-first={!isTouchScreen.get() || undefined}
        aria-label="Search the maps"
        placeholder="Title, author or folder"
        value={search.words}
        onInput={({ currentTarget }) => onChange({ words: currentTarget.value })}
      />
      <Select label="Kind" value={search.style} options={styles} onChange={(style) => onChange({ style })} />
      <Select
        label="Players"
        value={search.players}
        options={PLAYER_COUNTS}
        onChange={(players) => onChange({ players })}
      />
      <OpenFile what="map" />
    </div>
  );
}

function MapCard({ map, solved, onPick }: { map: ListedMap; solved?: SolvedMap; onPick(): void }): JSX.Element {
  const style = styleOf(map);
  return (
    <button type="button" class="map-card" title={map.id} onClick={onPick}>
      <Thumbnail hash={map.hash} />
      <b>{titleOf(map)}</b>
      <small class="dim">{map.author || "Unknown author"}</small>
      <span class="map-facts">
        <span class="tag" data-style={style}>
          {style}
        </span>
        {"players" in map && map.players > 1 && (
          <>
            <Users aria-label="Players" role="img" /> {map.players}
          </>
        )}
      </span>
      {solved && (
        <span class="tag solved-mark">
          <Check aria-label="Solved" role="img" /> {solved.practice ? "in practice" : exactTime(solved.ticks)}
        </span>
      )}
    </button>
  );
}

interface PagerProps {
  readonly page: number;
  readonly pageCount: number;
  readonly total: number;
  onTurn(page: number): void;
}

function Pager({ page, pageCount, total, onTurn }: PagerProps): JSX.Element {
  const turner = (to: number, label: string, icon: JSX.Element): JSX.Element | false =>
    pageCount > 1 && (
      <button
        type="button"
        class="button small icon"
        aria-label={label}
        onClick={() => onTurn((to + pageCount) % pageCount)}
      >
        {icon}
      </button>
    );
  return (
    <div class="row pager">
      {turner(page - 1, "Previous page", <ChevronLeft />)}
      <span role="status">
        {counted(total, "map")}
        {pageCount > 1 && `, page ${page + 1} of ${pageCount}`}
      </span>
      {turner(page + 1, "Next page", <ChevronRight />)}
    </div>
  );
}
