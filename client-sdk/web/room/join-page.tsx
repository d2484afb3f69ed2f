import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RoomEntry } from "../../sdk/index.js";
import { Thumbnail } from "../maps/thumbnail.js";
import { hashOf } from "../route.js";
import { api, client } from "../server.js";
import { NameField } from "../ui/fields.js";
import { focusOnMount, useLoaded } from "../ui/hooks.js";
import { Failure, Waiting } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { counted, titleOf } from "../words.js";
import { isEntering, joinRoom, resumeSeat } from "./current-room.js";

/** Where a room's link leads. After a reload, it goes straight back to this tab's seat. */
export function JoinPage({ code }: { code: string }): JSX.Element {
  const [seat, setSeat] = useState(() => (client.tabSeat?.code === code ? client.tabSeat : undefined));
  useEffect(() => {
    if (seat) void resumeSeat(seat).then(() => setSeat(undefined));
  }, [seat]);
  if (!seat) return <Welcome code={code} />;
  return (
    <LonePage title={`Room ${code}`}>
      <Waiting>Going back to your seat</Waiting>
    </LonePage>
  );
}

function Welcome({ code }: { code: string }): JSX.Element {
  const [tries, setTries] = useState(0);
  const { value: room, error } = useLoaded(`${code} ${tries}`, () => api.roomByCode(code));
  return (
    <LonePage title={room?.host ? `${room.host}'s room` : `Room ${code}`}>
      {room && <Entrance room={room} />}
      {!room && !error && <Waiting>Knocking</Waiting>}
      {error !== undefined && (
        <>
          <Failure error={error} />
          <div class="row">
            <a class="button primary" href={hashOf("home")}>
              Back to the start
            </a>
            <button type="button" class="button" onClick={() => setTries(tries + 1)}>
              Try again
            </button>
          </div>
        </>
      )}
    </LonePage>
  );
}

function Entrance({ room: { code, map, phase, players, solo } }: { room: RoomEntry }): JSX.Element {
  const isBusy = useStore(isEntering);
  const earlier = client.lastSeat?.code === code ? client.lastSeat : undefined;
  const join = (event: Event): void => {
    event.preventDefault();
    joinRoom(code, solo);
  };
  return (
    <form class="stack" onSubmit={join}>
      <Thumbnail hash={map.hash} />
      <p>
        <b>{titleOf(map)}</b> <span class="dim">· {solo ? "time trial" : counted(players, "player")}</span>
      </p>
      {earlier && (
        <button type="button" class="button primary" ref={focusOnMount} onClick={() => resumeSeat(earlier)}>
          Take my seat back
        </button>
      )}
      {phase !== "lobby" && !solo && <p class="dim">A match is on. Watch it now, and get a seat in the next.</p>}
      <NameField inputRef={earlier ? undefined : focusOnMount} />
      <div class="row">
        <button type="submit" class={earlier ? "button" : "button primary"} disabled={isBusy}>
          {solo ? "Watch" : earlier ? "Join as someone new" : "Join"}
        </button>
        {!solo && (
          <button type="button" class="button" disabled={isBusy} onClick={() => joinRoom(code, true)}>
            Just watch
          </button>
        )}
      </div>
    </form>
  );
}
