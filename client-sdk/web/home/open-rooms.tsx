import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RoomEntry } from "../../sdk/index.js";
import { Thumbnail } from "../maps/thumbnail.js";
import { joinRoom, openRoom } from "../room/current-room.js";
import { LixClientHelp } from "../room/lix-client-help.js";
import { groupCodeIn } from "../route.js";
import { client } from "../server.js";
import { Waiting } from "../ui/notices.js";
import { toast, toastNews } from "../ui/toasts.js";
import { counted, titleOf } from "../words.js";

const isJoinable = ({ phase, solo, locked, reserved }: RoomEntry): boolean =>
  phase === "lobby" && !solo && !locked && !reserved;

export function OpenRooms(): JSX.Element {
  const [rooms, setRooms] = useState<readonly RoomEntry[]>();
  useEffect(() => client.watchRooms(setRooms, toastNews), []);
  const shown = rooms?.toSorted((a, b) => Number(isJoinable(b)) - Number(isJoinable(a)));
  return (
    <section class="panel open-rooms" aria-label="Open rooms">
      <header class="row">
        <h2 class="grow">Open rooms</h2>
        <LixClientHelp />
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
      {room.locked ? (
        <span class="tag">Locked</span>
      ) : (
        phase !== "lobby" && phase !== "finished" && <span class="tag live">Live</span>
      )}
      <button
        type="button"
        class={hasSeats ? "button small primary" : "button small"}
        onClick={() => joinRoom(code, solo ? { spectator: true } : {})}
      >
        {phase === "lobby" && !solo && !room.reserved ? "Join" : "Watch"}
      </button>
    </li>
  );
}

function CodeForm(): JSX.Element {
  const [text, setText] = useState("");
  const join = (event: Event): void => {
    event.preventDefault();
    const code = groupCodeIn(text);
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
