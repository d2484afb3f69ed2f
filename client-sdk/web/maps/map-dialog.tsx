import { useStore } from "@nanostores/preact";
import { Bot, FlaskConical, Lock, Timer, Users } from "lucide-preact";
import type { JSX } from "preact";
import { type MapEntry, PLAYER_COLORS, TICKS_PER_SECOND } from "../../sdk/index.js";
import { RecordList } from "../history/record-list.js";
import { go } from "../navigation.js";
import { botLevel } from "../preferences.js";
import { isEntering, openRoom, raceBots, startTimeTrial } from "../room/current-room.js";
import { api } from "../server.js";
import { MapPreview } from "../stage/index.js";
import { Dialog } from "../ui/dialog.js";
import { useLoaded } from "../ui/hooks.js";
import { Failure, Problems } from "../ui/notices.js";
import { clockTime, counted, styleOf, titleOf } from "../words.js";

const TIMES_SHOWN = 3;

interface MapDialogProps {
  readonly map: MapEntry;
  /** Takes the place of the usual ways to play it. */
  onTake?(mapId: string): void;
  onClose(): void;
}

/** One map: its picture, the checker's report, its best times, and the ways to play it. */
export function MapDialog({ map, onTake, onClose }: MapDialogProps): JSX.Element {
  const { value: details, error } = useLoaded(map.id, () => api.map(map.id));
  const { value: records = [] } = useLoaded(map.hash, () => api.records({ map: map.hash, limit: TIMES_SHOWN }));
  const take = (): void => {
    onTake?.(map.id);
    onClose();
  };
  return (
    <Dialog title={titleOf(map)} size="medium" onClose={onClose}>
      {error === undefined ? (
        <>
          <MapPreview api={api} map={map} colors={Math.min(PLAYER_COLORS.length, Math.max(1, map.players))} />
          <p class="dim">{factsOf(map).join(" · ")}</p>
          {details?.problems.length === 0 && map.id.startsWith("upload/") && <p>The checker found nothing wrong.</p>}
          <Problems problems={details?.problems ?? []} />
          {records.length > 0 && <RecordList records={records} />}
          {onTake ? (
            <button type="button" class="button primary" data-first onClick={take}>
              Use this map
            </button>
          ) : (
            <WaysToPlay mapId={map.id} />
          )}
        </>
      ) : (
        <Failure error={error} />
      )}
    </Dialog>
  );
}

function factsOf(map: MapEntry): string[] {
  return [
    `${styleOf(map)} for ${counted(map.players, "player")}`,
    ...(map.author ? [`by ${map.author}`] : []),
    map.kind === "party" ? counted(map.hatches, "start") : counted(map.hatches, "hatch", "hatches"),
    counted(map.exits, "exit"),
    ...(map.overtimeSeconds > 0 ? [`overtime ${clockTime(map.overtimeSeconds * TICKS_PER_SECOND)}`] : []),
    map.botsKnowRoute ? "bots know the route" : "bots know no route",
  ];
}

function WaysToPlay({ mapId }: { mapId: string }): JSX.Element {
  const isBusy = useStore(isEntering);
  const way = (label: string, icon: JSX.Element, play: () => unknown): JSX.Element => (
    <button type="button" class="button" onClick={play}>
      {icon} {label}
    </button>
  );
  return (
    <div class="row" aria-busy={isBusy}>
      <button type="button" class="button primary" data-first onClick={() => openRoom("public", mapId)}>
        <Users /> Open a room
      </button>
      {way("Private room", <Lock />, () => openRoom("private", mapId))}
      {way("Race bots", <Bot />, () => raceBots(botLevel.get(), mapId))}
      {way("Time trial", <Timer />, () => startTimeTrial(mapId))}
      {way("Playtest", <FlaskConical />, () => go("playtest", mapId))}
    </div>
  );
}
