import "./lobby.css";
import { useStore } from "@nanostores/preact";
import { Lock, LockOpen, LogOut } from "lucide-preact";
import type { JSX } from "preact";
import type { Match, MatchState } from "../../sdk/index.js";
import { hashOf } from "../route.js";
import { serverInfo, shareableLink } from "../server.js";
import { CopyField } from "../ui/copy-field.js";
import { GuideLink } from "../ui/guide.js";
import { useTitle } from "../ui/hooks.js";
import { Notice } from "../ui/notices.js";
import { Wordmark } from "../ui/page.js";
import { Chat } from "./chat.js";
import { ConnectionNotice } from "./connection-notice.js";
import { leaveRoom } from "./current-room.js";
import { LobbyMap } from "./lobby-map.js";
import { OwnSeat } from "./own-seat.js";
import { ReadyBar } from "./ready-bar.js";
import { LastResult } from "./results.js";
import { Roster } from "./roster.js";
import { TrialBoard } from "./trial-board.js";

export function Lobby({ match }: { match: Match }): JSX.Element {
  const { lastResult, state } = match;
  const { code, solo, locked, round } = state;
  const info = useStore(serverInfo);
  useTitle(`Room ${code}`);
  return (
    <div class="lobby">
      <header class="top-bar">
        <Wordmark />
        <h1>
          {sortOf(state)} <code>{code}</code>
          {round > 1 && <span class="tag">Round {round}</span>}
        </h1>
        <CopyField label="Link to this room" text={shareableLink(hashOf("room", code), info)} />
        {match.me?.host && !solo && (
          <button type="button" class="button small lock" onClick={() => match.lock(!locked)}>
            {locked ? <LockOpen /> : <Lock />} {locked ? "Unlock" : "Lock"}
          </button>
        )}
        <button type="button" class="button small leave" onClick={leaveRoom}>
          <LogOut /> Leave
        </button>
      </header>
      <main>
        <div class="lobby-column">
          <LobbyMap match={match} />
          {info?.loopback && match.me?.host && !solo && (
            <Notice>
              Friends cannot reach this link: the server is open to this computer only.{" "}
              <GuideLink doc="game-night">How to host a game night</GuideLink>
            </Notice>
          )}
          <Chat match={match} />
        </div>
        <div class="lobby-column">
          {solo && <TrialBoard match={match} />}
          <Roster match={match} />
          {lastResult && !solo && <LastResult match={match} result={lastResult} />}
          <OwnSeat match={match} />
          <ReadyBar match={match} />
        </div>
      </main>
      <ConnectionNotice match={match} />
    </div>
  );
}

function sortOf({ solo, reserved, locked, isPrivate }: MatchState): string {
  if (solo) return "Time trial";
  if (reserved) return "Reserved room";
  if (locked) return "Locked room";
  return isPrivate ? "Private room" : "Open room";
}
