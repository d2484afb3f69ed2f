import { Map as MapIcon, Maximize2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Match, MatchState } from "../../sdk/index.js";
import { MapPicker } from "../maps/map-picker.js";
import { api } from "../server.js";
import { MapPreview } from "../stage/index.js";
import { Dialog } from "../ui/dialog.js";
import { useLoaded } from "../ui/hooks.js";
import { Notice } from "../ui/notices.js";
import { clockTime, runnersOf, titleOf } from "../words.js";
import { membersOf } from "./members.js";

const VERSION_CHECK_MS = 2000;

export function LobbyMap({ match }: { match: Match }): JSX.Element {
  const { state } = match;
  const { id, kind, hash, author, botsKnowRoute } = state.map;
  const [isPicking, setPicking] = useState(false);
  const [isLooking, setLooking] = useState(false);
  const preview = (): JSX.Element => (
    <MapPreview api={api} map={{ kind, hash }} colors={Math.max(1, state.seating.length)} />
  );
  const isHost = match.me?.host === true;
  const hasBots = membersOf(match).some(({ player }) => player.bot);
  const pick = (picked: string): void => {
    match.setMap(picked);
    setPicking(false);
  };
  return (
    <section class="panel lobby-map" aria-label="Map">
      <header class="row">
        <h2 class="grow">
          <bdi>{titleOf(state.map)}</bdi> {author && <small>by {author}</small>}
        </h2>
        <button
          type="button"
          class="button small quiet icon"
          aria-label="Look closer"
          title="Look closer"
          onClick={() => setLooking(true)}
        >
          <Maximize2 />
        </button>
        {isHost && (
          <button type="button" class="button small" onClick={() => setPicking(true)}>
            <MapIcon /> Change map
          </button>
        )}
      </header>
      {preview()}
      <p class="dim">{rulesOf(state)}</p>
      {hasBots && !botsKnowRoute && (
        <Notice tone="warning">The bots know no route on this map. They will improvise, and may never arrive.</Notice>
      )}
      {isHost && id.startsWith("local/") && <NewerVersion match={match} />}
      {isLooking && (
        <Dialog title={titleOf(state.map)} size="wide" onClose={() => setLooking(false)}>
          <div class="close-look">{preview()}</div>
        </Dialog>
      )}
      {isPicking && <MapPicker title="Choose the map" onPick={pick} onClose={() => setPicking(false)} />}
    </section>
  );
}

function rulesOf({ solo, overtime, seating, map }: MatchState): string {
  if (solo) return "The clock stops once the map is solved.";
  const goal =
    overtime.ticksLeft === 0
      ? "The first to reach an exit wins."
      : `Save the most ${runnersOf(map.kind)}. Overtime is ${clockTime(overtime.ticksLeft)}.`;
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
