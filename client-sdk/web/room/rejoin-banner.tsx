import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { LixraceError, type Match, type SavedSeat } from "../../sdk/index.js";
import { go } from "../navigation.js";
import { api, client } from "../server.js";
import { UNTIL_IT_WORKS, useLoaded } from "../ui/hooks.js";
import { titleOf } from "../words.js";
import { type CurrentRoom, currentRoom, giveUpSeat, isPlaying, mayGiveUpSeat, resumeSeat } from "./current-room.js";
import { isAwaited } from "./members.js";
import { useMatchNews } from "./use-match.js";

/** Offers the way back to a room: one that this tab is still in, or one whose page was closed. */
export function RejoinBanner(): JSX.Element | null {
  const present = useStore(currentRoom);
  if (present) return <StillInside room={present} />;
  const seat = client.tabSeat ?? client.lastSeat;
  return seat ? <SeatLeftBehind seat={seat} /> : null;
}

function StillInside({ room: { match, code, closedBy } }: { room: CurrentRoom }): JSX.Element | null {
  useMatchNews(match);
  if (closedBy) return null;
  const leave = async (): Promise<void> => {
    if (!isPlaying(match) || (await mayGiveUpSeat())) giveUpSeat();
  };
  return (
    <div class="rejoin-banner">
      <p role="status">
        You are still in room {code}. <b>{urgencyOf(match)}</b>
      </p>
      <button type="button" class="button small primary" onClick={() => go("room", code)}>
        Back to the room
      </button>
      <button type="button" class="button small" onClick={leave}>
        Leave
      </button>
    </div>
  );
}

function urgencyOf(match: Match): string {
  if (isPlaying(match)) return "Your match is on.";
  return isAwaited(match) ? "The others wait for you." : "";
}

function SeatLeftBehind({ seat }: { seat: SavedSeat }): JSX.Element | null {
  const [isDeclined, setDeclined] = useState(false);
  const { value: room } = useLoaded(
    seat.token,
    async () => {
      try {
        return await api.roomByCode(seat.code);
      } catch (error) {
        if (error instanceof LixraceError && error.code === "room/unknown") client.forget(seat);
        throw error;
      }
    },
    UNTIL_IT_WORKS,
  );
  if (!room || isDeclined) return null;
  const decline = (): void => {
    client.forget(seat);
    setDeclined(true);
  };
  return (
    <div class="rejoin-banner">
      <p>
        You have a seat in room {seat.code}, on <bdi>{titleOf(room.map)}</bdi>.
      </p>
      <button type="button" class="button small primary" onClick={() => resumeSeat(seat)}>
        Rejoin
      </button>
      <button type="button" class="button small" onClick={decline}>
        No, thanks
      </button>
    </div>
  );
}
