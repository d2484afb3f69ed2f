import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RoomEntry } from "../../sdk/index.js";
import { Thumbnail } from "../maps/thumbnail.js";
import { NameField } from "../players/name-field.js";
import { ownProfile } from "../players/own-profile.js";
import { hashOf } from "../route.js";
import { api, client } from "../server.js";
import { focusOnMount, UNTIL_IT_WORKS, useLoaded } from "../ui/hooks.js";
import { Failure, Notice, Waiting } from "../ui/notices.js";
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
  const { value: room, error } = useLoaded(`${code} ${tries}`, () => api.roomByCode(code), UNTIL_IT_WORKS);
  return (
    <LonePage title={room?.host ? `${room.host}'s room` : `Room ${code}`}>
      {room && <JoinForm room={room} />}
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

function JoinForm({ room }: { room: RoomEntry }): JSX.Element {
  const { code, map, players, solo, reserved, tags } = room;
  const isBusy = useStore(isEntering);
  const profile = useStore(ownProfile);
  const earlier = client.lastSeat?.code === code ? client.lastSeat : undefined;
  const hasSeat = earlier !== undefined || tags?.includes(profile?.tag ?? "") === true;
  const isForWatching = solo || reserved;
  const join = (event: Event): void => {
    event.preventDefault();
    if (earlier) void resumeSeat(earlier);
    else joinRoom(code, solo && !hasSeat ? { spectator: true } : {});
  };
  const other = (label: string, onClick: () => void): JSX.Element => (
    <button type="button" class="button" disabled={isBusy} onClick={onClick}>
      {label}
    </button>
  );
  const note = hasSeat ? undefined : noteForNewcomers(room);
  return (
    <form class="stack" onSubmit={join}>
      <Thumbnail hash={map.hash} />
      <p>
        <b>{titleOf(map)}</b> <span class="dim">· {solo ? "time trial" : counted(players, "player")}</span>
      </p>
      {note && <Notice>{note}</Notice>}
      {!hasSeat && <NameField />}
      <div class="row">
        <button type="submit" class="button primary" ref={focusOnMount} disabled={isBusy}>
          {hasSeat ? `Take my seat${reserved ? "" : " back"}` : isForWatching ? "Watch" : "Join"}
        </button>
        {!isForWatching && !hasSeat && other("Just watch", () => joinRoom(code, { spectator: true }))}
        {!isForWatching &&
          hasSeat &&
          !profile?.login &&
          other("Join as a second player", () => joinRoom(code, { anonymous: true, name: undefined }))}
      </div>
    </form>
  );
}

function noteForNewcomers({ phase, solo, locked, reserved }: RoomEntry): string | undefined {
  if (locked) return "The host has locked this room.";
  if (reserved) return "An organizer has reserved the seats of this room. Everyone else can watch.";
  if (solo || phase === "lobby") return undefined;
  if (phase === "finished") return "A match has just ended. Join now, and get a seat in the next.";
  return "A match is on. Watch it now, and get a seat in the next.";
}
