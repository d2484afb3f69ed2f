import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { parseGroupCode, type RoomEntry } from "../../sdk/index.js";
import { Thumbnail } from "../maps/thumbnail.js";
import { joinRoom, openRoom } from "../room/current-room.js";
import { client } from "../server.js";
import { Waiting } from "../ui/notices.js";
import { toast } from "../ui/toasts.js";
import { counted, titleOf } from "../words.js";

const isJoinable = ({ phase, solo }: RoomEntry): boolean => phase === "lobby" && !solo;

export function OpenRooms(): JSX.Element {
  const [rooms, setRooms] = useState<readonly RoomEntry[]>();
  useEffect(() => client.watchRooms(setRooms), []);
  const shown = rooms?.toSorted((a, b) => Number(isJoinable(b)) - Number(isJoinable(a)));
  return (
    <section class="panel open-rooms" aria-label="Open rooms">
      <header class="row">
        <h2 class="grow">Open rooms</h2>
        <button type="button" class="button small" onClick={() => openRoom("public")}>
          Open one
        </button>
      </header>
      {!shown && <Waiting>Looking</Waiting>}
      {shown?.length === 0 && <p class="empty">All quiet. Rooms show up here as they open.</p>}
      {shown && shown.length > 0 && (
        <ul>
          {shown.map((room) => (
            <RoomRow key={room.roomId} room={room} />
          ))}
        </ul>
      )}
      <CodeForm />
    </section>
  );
}

function RoomRow({ room }: { room: RoomEntry }): JSX.Element {
  const { code, map, host, players, phase, solo } = room;
  const hasSeats = isJoinable(room);
  return (
    <li>
      <Thumbnail hash={map.hash} />
      <span class="grow">
        <b>{titleOf(map)}</b>
        <small class="dim">
          <bdi>{host || "No host"}</bdi> · {solo ? "time trial" : counted(players, "player")}
        </small>
      </span>
      {phase !== "lobby" && <span class="tag live">Live</span>}
      <button
        type="button"
        class={hasSeats ? "button small primary" : "button small"}
        onClick={() => joinRoom(code, solo)}
      >
        {hasSeats ? "Join" : "Watch"}
      </button>
    </li>
  );
}

function CodeForm(): JSX.Element {
  const [text, setText] = useState("");
  const join = (event: Event): void => {
    event.preventDefault();
    // A whole link does as well as its code.
    const code = parseGroupCode(text.replace(/^.*\//, "").replace(/[\s-]/g, ""));
    if (code) joinRoom(code);
    else toast("A room's code has six letters and digits.");
  };
  return (
    <form class="row" onSubmit={join}>
      <input
        type="text"
        class="grow"
        aria-label="Room code"
        placeholder="Got a code?"
        autocomplete="off"
        autocapitalize="characters"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <button type="submit" class="button small">
        Join by code
      </button>
    </form>
  );
}
