import { ArrowLeft, Check, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Match, PLAYLIST_LENGTH_MAX } from "../../sdk/index.js";
import { MapPicker } from "../maps/map-picker.js";
import { api } from "../server.js";
import { useLoaded } from "../ui/hooks.js";
import { IconButton } from "../ui/icon-button.js";
import { toast } from "../ui/toasts.js";
import { counted, titleOf } from "../words.js";
import { useSignsOfLife } from "./use-match.js";

/** The maps of the evening, with those that are done ticked off. */
export function Playlist({ match }: { match: Match }): JSX.Element | null {
  const { playlist, playlistPlayed } = match.state;
  if (playlist.length === 0) return null;
  return (
    <ol class="playlist" aria-label="The evening's maps">
      {[...playlist].map((id, index) => (
        <li key={index} aria-current={index === playlistPlayed ? "step" : undefined}>
          {index < playlistPlayed ? <Check aria-label="Played" role="img" /> : <b>{index + 1}</b>} <MapTitle id={id} />
        </li>
      ))}
    </ol>
  );
}

function MapTitle({ id }: { id: string }): JSX.Element {
  const { value: map } = useLoaded(id, () => api.map(id));
  return <bdi>{titleOf(map ?? { id, title: "" })}</bdi>;
}

export function PlaylistEditor({ match, onClose }: { match: Match; onClose(): void }): JSX.Element {
  const [maps, setMaps] = useState<readonly string[]>([...match.state.playlist]);
  useSignsOfLife(match);
  const add = (id: string): void => {
    if (maps.length < PLAYLIST_LENGTH_MAX) setMaps([...maps, id]);
    else toast(`A playlist holds ${PLAYLIST_LENGTH_MAX} maps.`);
  };
  const save = async (): Promise<void> => {
    if ((await match.request("playlist", { maps: [...maps] })).accepted) onClose();
  };
  const footer = (
    <>
      {maps.length === 0 && <p class="dim grow">Pick the maps of the evening, in the order of play.</p>}
      {maps.length > 0 && (
        <ol class="playlist draft" aria-label="Your picks">
          {maps.map((id, index) => (
            <li key={`${index} ${id}`}>
              <b>{index + 1}</b> <MapTitle id={id} />
              {index > 0 && (
                <IconButton
                  label="Play earlier"
                  onClick={() => setMaps(maps.toSpliced(index - 1, 2, id, maps[index - 1]))}
                >
                  <ArrowLeft />
                </IconButton>
              )}
              <IconButton label="Take out" onClick={() => setMaps(maps.toSpliced(index, 1))}>
                <X />
              </IconButton>
            </li>
          ))}
        </ol>
      )}
      <button type="button" class="button primary" onClick={save}>
        {maps.length === 0 ? "No playlist" : `Play ${counted(maps.length, "map")}`}
      </button>
    </>
  );
  return <MapPicker title="Playlist" footer={footer} onPick={add} onClose={onClose} />;
}
