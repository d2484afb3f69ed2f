import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { AdminPerson, AdminRoom } from "../../sdk/index.js";
import { PlayerName } from "../players/player-name.js";
import { useLoaded } from "../ui/hooks.js";
import { Mark } from "../ui/mark.js";
import { Failure, Waiting } from "../ui/notices.js";
import { counted, titleOf } from "../words.js";
import { PersonActions } from "./dialogs.js";
import { ask, revision } from "./operator.js";
import { Action, Entry, PAGE_LENGTH, Search } from "./parts.js";

const REFRESH_MS = 3000;

function mentions({ code, map, people }: AdminRoom, wanted: string): boolean {
  const texts = [code, map.title, ...people.flatMap(({ name, playerId, address }) => [name, playerId, address])];
  return texts.some((text) => text?.toLowerCase().includes(wanted.toLowerCase()));
}

export function Rooms(): JSX.Element {
  const [wanted, setWanted] = useState("");
  const load = (): Promise<AdminRoom[]> => ask((admin) => admin.rooms());
  const { value: rooms, error } = useLoaded(`${useStore(revision)}`, load, { everyMs: REFRESH_MS });
  const found = rooms?.filter((room) => mentions(room, wanted));
  return (
    <section class="stack" aria-label="Live rooms">
      <h2>{found ? counted(found.length, "live room") : "Live rooms"}</h2>
      <Search label="Code, map, name or address" onSearch={setWanted} />
      {error !== undefined && <Failure error={error} />}
      {!rooms && error === undefined && <Waiting>Fetching the rooms</Waiting>}
      {found?.slice(0, PAGE_LENGTH).map((room) => (
        <Room key={room.roomId} room={room} />
      ))}
      {found && found.length > PAGE_LENGTH && <p class="dim">These are the first {PAGE_LENGTH}. Search for others.</p>}
    </section>
  );
}

function Room({ room }: { room: AdminRoom }): JSX.Element {
  const { code, map, phase, process, latenessMs, people } = room;
  const kinds = [room.private && "private", room.reserved && "reserved", room.solo && "time trial"];
  return (
    <ul class="admin-list panel" aria-label={`Room ${code}`}>
      <li>
        <Entry
          title={
            <b>
              {code} · <bdi>{titleOf(map)}</bdi>
            </b>
          }
          facts={[phase, ...kinds, `process ${process}`, `${Math.round(latenessMs)} ms late`]}
        >
          <Action
            label="Close room"
            done={`Room ${code} is closed.`}
            warning={[`Close room ${code}?`, "Its link stops working. A match in play ends, and rates nobody."]}
            call={(admin) => admin.closeRoom(code)}
          />
        </Entry>
      </li>
      {people.map((person) => (
        <Person key={person.sessionId} person={person} />
      ))}
    </ul>
  );
}

function Person({ person }: { person: AdminPerson }): JSX.Element {
  const { color, host, bot, connected, address, playerId } = person;
  return (
    <li>
      <Entry
        title={
          <>
            {color && <Mark color={color} />} <PlayerName {...person} />
          </>
        }
        facts={bot ? ["bot"] : [host && "host", !color && "watching", !connected && "away", address, playerId]}
      >
        {(playerId || address) && <PersonActions person={person} />}
      </Entry>
    </li>
  );
}
