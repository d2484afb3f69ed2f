import type { JSX } from "preact";
import type { Match } from "../../sdk/index.js";
import { MapPicker } from "../maps/map-picker.js";
import { useSignsOfLife } from "./use-match.js";

/** The host chooses the lobby's map, or at the standings, that of the rematch. */
export function HostMapPicker({ match, onClose }: { match: Match; onClose(): void }): JSX.Element {
  useSignsOfLife(match);
  const { playlist, playlistPlayed } = match.state;
  const pick = (map: string): void => {
    if (match.phase === "lobby") match.setMap(map);
    else match.rematch(map);
    onClose();
  };
  const footer = playlistPlayed < playlist.length && <p class="dim">Choosing a map here ends the playlist.</p>;
  return <MapPicker title="Choose the map" footer={footer} onPick={pick} onClose={onClose} />;
}
