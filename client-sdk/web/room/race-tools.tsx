import { useStore } from "@nanostores/preact";
import { Eye, Ghost, LogOut, OctagonX, RotateCcw, Wifi, WifiOff } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Match } from "../../sdk/index.js";
import { BarButton } from "../hud/bar-button.js";
import { Tools } from "../hud/tools.js";
import { kindOf } from "../kinds.js";
import { showsGhost } from "../preferences.js";
import { useScreenKeys } from "../stage/screen-keys.js";
import { Confirm } from "../ui/dialog.js";
import { listed, titleOf } from "../words.js";
import { leaveRoom } from "./current-room.js";
import { ownColor, spectatorsOf } from "./members.js";
import { useRestart } from "./time-trial.js";

/** Beyond this round trip, the usual grace no longer covers the way to the server. */
const SLOW_PING_MS = 300;

export function RaceTools({ match, hasRecord }: { match: Match; hasRecord: boolean }): JSX.Element {
  const [question, setQuestion] = useState<"end" | "leave">();
  const hasGhost = useStore(showsGhost);
  const { solo, map } = match.state;
  const isOn = match.phase !== "finished";
  const plays = ownColor(match) !== undefined;
  const restart = useRestart(match);
  const close = (): void => setQuestion(undefined);
  const cap = useScreenKeys(kindOf(map), { restart: solo && plays ? restart : undefined });
  return (
    <>
      <Tools title={titleOf(map)}>
        {hasRecord && (
          <BarButton label="Ghost" icon={<Ghost />} pressed={hasGhost} onUse={() => showsGhost.set(!hasGhost)} />
        )}
        {solo && plays && <BarButton label="Start over" cap={cap("restart")} icon={<RotateCcw />} onUse={restart} />}
        {isOn && !solo && match.me?.host && (
          <BarButton label="End match" icon={<OctagonX />} onUse={() => setQuestion("end")} />
        )}
        <BarButton label="Leave" icon={<LogOut />} onUse={() => (isOn && plays ? setQuestion("leave") : leaveRoom())} />
        <span class="gauges">
          <Spectators match={match} />
          <Ping match={match} />
        </span>
      </Tools>
      {isOn && question === "end" && (
        <Confirm question="End the match?" answer="End it" onConfirm={() => match.end()} onClose={close}>
          Every color nukes, and the scores stand as they are.
          {plays && match.state.rated && " You lose the match by that."}
        </Confirm>
      )}
      {isOn && question === "leave" && (
        <Confirm question="Leave the match?" answer="Leave" onConfirm={leaveRoom} onClose={close}>
          {solo ? "This run is given up." : "Whoever leaves a match has lost it."}
        </Confirm>
      )}
    </>
  );
}

function Spectators({ match }: { match: Match }): JSX.Element | null {
  const names = spectatorsOf(match).flatMap(({ player }) => (player.connected ? [player.name] : []));
  if (names.length === 0) return null;
  return (
    <span class="gauge" title={`Watching: ${listed(names)}`}>
      <Eye /> {names.length} watching
    </span>
  );
}

function Ping({ match: { ping, connection } }: { match: Match }): JSX.Element {
  const isUp = connection === "connected";
  const isSlow = !isUp || (ping ?? 0) > SLOW_PING_MS;
  return (
    <span class={isSlow ? "gauge ping slow" : "gauge ping"} title="Ping: the round trip to the server">
      {isUp ? <Wifi /> : <WifiOff />} {isUp && ping !== undefined ? Math.round(ping) : "–"} ms
    </span>
  );
}
