import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import type { LixraceError, RefusalCode } from "../../sdk/index.js";
import { Notice } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { explained } from "../words.js";
import { type CurrentRoom, currentRoom, isEntering, joinRoom, leaveRoom } from "./current-room.js";
import { JoinPage } from "./join-page.js";
import { Lobby } from "./lobby.js";
import { Race } from "./race.js";
import { useMatchNews } from "./use-match.js";

const CLOSED_TITLES: Partial<Record<RefusalCode, string>> = {
  "seat/replaced": "You went on elsewhere",
  "player/banned": "You are banned",
};

export function Room({ code }: { code: string }): JSX.Element {
  const present = useStore(currentRoom);
  return present?.code === code ? <Inside room={present} /> : <JoinPage code={code} />;
}

function Inside({ room: { match, code, closedBy } }: { room: CurrentRoom }): JSX.Element {
  useMatchNews(match);
  if (closedBy) return <Outside code={code} reason={closedBy} />;
  if (match.phase === "lobby") return <Lobby match={match} />;
  return <Race key={match.state.matchId} match={match} />;
}

/** The group outlasts its room, and a host may lift a bar. So all but the banned can knock again. */
function Outside({ code, reason }: { code: string; reason: LixraceError }): JSX.Element {
  const isBusy = useStore(isEntering);
  return (
    <LonePage title={CLOSED_TITLES[reason.code] ?? "You are out of the room"}>
      <Notice tone="warning">{explained(reason)}</Notice>
      <div class="row">
        {reason.code !== "player/banned" && (
          <button type="button" class="button primary" disabled={isBusy} onClick={() => joinRoom(code)}>
            {reason.code === "seat/replaced" ? "Play here instead" : "Go back in"}
          </button>
        )}
        <button type="button" class="button" onClick={leaveRoom}>
          Back to the start
        </button>
      </div>
    </LonePage>
  );
}
