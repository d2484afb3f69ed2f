import { ListOrdered, Map as MapIcon, Maximize2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Match, MatchState } from "../../sdk/index.js";
import { kindOf } from "../kinds.js";
import { api } from "../server.js";
import { MapPreview } from "../stage/index.js";
import { Dialog } from "../ui/dialog.js";
import { useLoaded } from "../ui/hooks.js";
import { IconButton } from "../ui/icon-button.js";
import { Notice } from "../ui/notices.js";
import { clockTime, titleOf } from "../words.js";
import { HostMapPicker } from "./host-map-picker.js";
import { LixClientHelp } from "./lix-client-help.js";
import { Playlist, PlaylistEditor } from "./playlist.js";

const VERSION_CHECK_MS = 2000;

export function LobbyMap({ match }: { match: Match }): JSX.Element {
  const { state } = match;
  const { id, kind, hash, author } = state.map;
  const [dialog, setDialog] = useState<"look" | "map" | "playlist">();
  const close = (): void => setDialog(undefined);
  const preview = (): JSX.Element => (
    <MapPreview api={api} map={{ kind, hash }} colors={Math.max(1, state.seating.length)} />
  );
  const isHost = match.me?.host === true;
  return (
    <section class="panel lobby-map" aria-label="Map">
      <header class="row">
        <h2 class="grow">
          <bdi>{titleOf(state.map)}</bdi> {author && <small>by {author}</small>}
        </h2>
        <IconButton label="Look closer" onClick={() => setDialog("look")}>
          <Maximize2 />
        </IconButton>
        <div class="row">
          {isHost && (
            <button type="button" class="button small" onClick={() => setDialog("map")}>
              <MapIcon /> Change map
            </button>
          )}
          {isHost && !state.solo && (
            <button type="button" class="button small" onClick={() => setDialog("playlist")}>
              <ListOrdered /> Playlist
            </button>
          )}
          {!state.solo && kind === "lix" && <LixClientHelp code={state.code} />}
        </div>
      </header>
      {preview()}
      <p class="dim">{rulesOf(state)}</p>
      <Playlist match={match} />
      {isHost && id.startsWith("local/") && <NewerVersion match={match} />}
      {dialog === "look" && (
        <Dialog title={titleOf(state.map)} size="wide" onClose={close}>
          <div class="close-look">{preview()}</div>
        </Dialog>
      )}
      {isHost && dialog === "map" && <HostMapPicker match={match} onClose={close} />}
      {isHost && dialog === "playlist" && <PlaylistEditor match={match} onClose={close} />}
    </section>
  );
}

function rulesOf({ solo, overtime, seating, map }: MatchState): string {
  if (solo) return "The clock stops once the map is solved.";
  const goal =
    overtime.ticksLeft === 0
      ? "The first to reach an exit wins."
      : `Save the most ${kindOf(map).runners}. Overtime is ${clockTime(overtime.ticksLeft)}.`;
  if (seating.length < 2) return goal;
  return `${goal} Letters mark the ${seating.length} starting positions, drawn by lot.`;
}

/** A room keeps the version of a map that it has loaded, while its author may go on editing. */
function NewerVersion({ match }: { match: Match }): JSX.Element | null {
  const { id, hash } = match.state.map;
  const { value: maps } = useLoaded(`${id} ${hash}`, () => api.maps({ q: id.slice(-100) }), {
    everyMs: VERSION_CHECK_MS,
  });
  if (!maps?.some((map) => map.id === id && map.hash !== hash)) return null;
  return (
    <Notice>
      This map's file has changed.{" "}
      <button type="button" class="link" onClick={() => match.setMap(id)}>
        Use the new version
      </button>
    </Notice>
  );
}
