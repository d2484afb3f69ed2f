import { useStore } from "@nanostores/preact";
import { Bot, FlaskConical, Lock, Rewind, Timer, Users } from "lucide-preact";
import type { JSX } from "preact";
import { type MapEntry, type MapRef, PLAYER_COLORS, TICKS_PER_SECOND } from "../../sdk/index.js";
import { RecordList } from "../history/record-list.js";
import { kindOf } from "../kinds.js";
import { go } from "../navigation.js";
import { botLevel } from "../preferences.js";
import { isEntering, openRoom, raceBots, startTimeTrial } from "../room/current-room.js";
import { api } from "../server.js";
import { MapPreview } from "../stage/index.js";
import { Dialog } from "../ui/dialog.js";
import { focusOnMount, useLoaded } from "../ui/hooks.js";
import { Failure, Notice, Problems, Waiting } from "../ui/notices.js";
import { clockTime, counted, titleOf } from "../words.js";
import { isPuzzle } from "./progress.js";
import { isUpload } from "./upload.js";

const TIMES_SHOWN = 3;

interface MapDialogProps {
  readonly map: MapRef;
  /** Takes the place of the usual ways to play it. */
  onTake?(mapId: string): void;
  onClose(): void;
}

/** The newest version of a map: its picture, the checker's report, its best times, and the ways to play it. */
export function MapDialog({ map, onTake, onClose }: MapDialogProps): JSX.Element {
  const { value: details, error } = useLoaded(map.id, () => api.map(map.id));
  const { hash } = details ?? map;
  const { value: records = [] } = useLoaded(hash, () => api.records({ map: hash, limit: TIMES_SHOWN }));
  const take = (): void => {
    onClose();
    onTake?.(map.id);
  };
  return (
    <Dialog title={titleOf(map)} size="medium" onClose={onClose}>
      {error !== undefined && <Failure error={error} />}
      {!details && error === undefined && <Waiting>Loading</Waiting>}
      {details && (
        <div class="map-sheet">
          <div class="stack">
            <MapPreview api={api} map={details} colors={Math.min(PLAYER_COLORS.length, Math.max(1, details.players))} />
            <p class="dim">{factsOf(details).join(" · ").replace(/(\d) /g, "$1\u00a0")}</p>
          </div>
          <div class="stack">
            {hash !== map.hash && <Notice>The map has changed since. This is its newest version.</Notice>}
            {details.problems.length === 0 && isUpload(map.id) && <p>The checker found nothing wrong.</p>}
            <Problems problems={details.problems} />
            {onTake ? (
              <button type="button" class="button primary" ref={focusOnMount} onClick={take}>
                Use this map
              </button>
            ) : (
              <WaysToPlay map={details} />
            )}
            {records.length > 0 && <RecordList records={records} />}
          </div>
        </div>
      )}
    </Dialog>
  );
}

function factsOf(map: MapEntry): string[] {
  const kind = kindOf(map);
  return [
    `${kind.styleOf(map)} for ${counted(map.players, "player")}`,
    ...(map.author ? [`by ${map.author}`] : []),
    counted(map.hatches, ...kind.start),
    counted(map.exits, "exit"),
    ...(map.overtimeSeconds > 0 ? [`overtime ${clockTime(map.overtimeSeconds * TICKS_PER_SECOND)}`] : []),
  ];
}

/** A puzzle is first of all for playing alone. */
function WaysToPlay({ map }: { map: MapEntry }): JSX.Element {
  const { id } = map;
  const alone = [
    { label: "Practice", Icon: Rewind, play: () => go("practice", id) },
    { label: "Time trial", Icon: Timer, play: () => startTimeTrial(id) },
  ];
  const together = [
    { label: "Open a room", Icon: Users, play: () => openRoom("public", id) },
    { label: "Private room", Icon: Lock, play: () => openRoom("private", id) },
    { label: "Race bots", Icon: Bot, play: () => raceBots(botLevel.get(), id) },
  ];
  const playtest = { label: "Playtest", Icon: FlaskConical, play: () => go("playtest", id) };
  const ways = isPuzzle(map) ? [...alone, ...together, playtest] : [...together, ...alone, playtest];
  return (
    <div class="choices" aria-busy={useStore(isEntering)}>
      {ways.map(({ label, Icon, play }, index) => (
        <button
          key={label}
          type="button"
          class={index === 0 ? "button primary" : "button"}
          ref={index === 0 ? focusOnMount : undefined}
          onClick={play}
        >
          <Icon /> {label}
        </button>
      ))}
    </div>
  );
}
