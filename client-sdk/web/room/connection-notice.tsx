import type { JSX } from "preact";
import type { Match } from "../../sdk/index.js";
import { useLasting } from "../ui/hooks.js";
import { Waiting } from "../ui/notices.js";

/** The move to a rematch is a reconnection too, and is over sooner than this. */
const BLINK_MS = 400;

/** Says why nothing moves, while the connection is down or the server has paused the match. */
export function ConnectionNotice({ match }: { match: Match }): JSX.Element | null {
  const isDown = useLasting(match.connection === "reconnecting", BLINK_MS);
  if (!isDown && match.phase !== "paused") return null;
  return (
    <div class="connection-notice">
      <Waiting>{isDown ? "Reconnecting" : "Paused"}</Waiting>
      <p>{isDown ? "The connection has dropped. Your seat is kept for you." : match.state.pauseReason}</p>
    </div>
  );
}
