import "./room.css";
import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useRefresh } from "../ui/hooks.js";
import { Notice } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { explained } from "../words.js";
import { type CurrentRoom, currentRoom, leaveRoom } from "./current-room.js";
import { JoinPage } from "./join-page.js";
import { Lobby } from "./lobby.js";
import { Race } from "./race.js";

export function Room({ code }: { code: string }): JSX.Element {
  const present = useStore(currentRoom);
  return present?.code === code ? <Inside currentRoom={present} /> : <JoinPage code={code} />;
}

function Inside({ currentRoom: { match, closedBy, lastResult } }: { currentRoom: CurrentRoom }): JSX.Element {
  const refresh = useRefresh();
  useLayoutEffect(() => {
    const news = ["state", "confirmed", "chat", "connection", "finished", "closed"] as const;
    const stops = news.map((type) => match.on(type, () => refresh()));
    return () => {
      for (const stop of stops) stop();
    };
  }, [match, refresh]);
  if (closedBy) {
    return (
      <LonePage title="You are out of the room">
        <Notice tone="warning">{explained(closedBy)}</Notice>
        <button type="button" class="button primary" onClick={leaveRoom}>
          Back to the start
        </button>
      </LonePage>
    );
  }
  if (match.phase === "lobby") return <Lobby match={match} lastResult={lastResult} />;
  return <Race key={match.state.matchId} match={match} />;
}
