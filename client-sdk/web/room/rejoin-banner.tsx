import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SavedSeat } from "../../sdk/index.js";
import { go } from "../navigation.js";
import { api, client } from "../server.js";
import { useLoaded } from "../ui/hooks.js";
import { titleOf } from "../words.js";
import { currentRoom, giveUpSeat, resumeSeat } from "./current-room.js";

/** Offers the way back to a room: one that this tab is still in, or one whose tab was closed. */
export function RejoinBanner(): JSX.Element | null {
  const present = useStore(currentRoom);
  if (!present) return client.lastSeat ? <OldSeat seat={client.lastSeat} /> : null;
  if (present.closedBy) return null;
  return (
    <div class="rejoin-banner">
      <p>You are still in room {present.code}.</p>
      <button type="button" class="button small primary" onClick={() => go("room", present.code)}>
        Back to the room
      </button>
      <button type="button" class="button small" onClick={giveUpSeat}>
        Leave it
      </button>
    </div>
  );
}

function OldSeat({ seat }: { seat: SavedSeat }): JSX.Element | null {
  const [isDeclined, setDeclined] = useState(false);
  const { value: room } = useLoaded(seat.token, async () => {
    try {
      return await api.roomByCode(seat.code);
    } catch (error) {
      if ((error as { code?: string }).code === "room/unknown") client.forget(seat);
      throw error;
    }
  });
  if (!room || isDeclined) return null;
  const decline = (): void => {
    client.forget(seat);
    setDeclined(true);
  };
  return (
    <div class="rejoin-banner">
      <p>
        You have a seat in room {seat.code}, on {titleOf(room.map)}.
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
