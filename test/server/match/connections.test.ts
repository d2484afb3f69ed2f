import { once } from "node:events";
import { createServer } from "node:http";
import { defineRoom, defineServer, matchMaker } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createTransport } from "../../../server/http/sockets.js";
import { Connections } from "../../../server/match/connections.js";
import { GatedRoom } from "../../../server/match/gated-room.js";
import { keysOf, newSeatToken, withTicket } from "../../../server/match/seat-keys.js";

const connections = new Connections();
const http = createServer();
const server = defineServer({
  rooms: {
    plain: defineRoom(
      class extends GatedRoom {
        onJoin(client) {
          connections.set(client.sessionId, client);
          connections.send([client.sessionId], "text", "while joining");
        }
      },
    ),
  },
  transport: createTransport(http, { messagesPerSecond: 100, allowsOrigin: () => true }),
  greet: false,
  gracefullyShutdown: false,
});

beforeAll(() => server.listen(0, "127.0.0.1"));
afterAll(() => server.gracefullyShutdown(false));

async function join() {
  const { ticket, sessionId } = keysOf(newSeatToken());
  const seat = await matchMaker.joinOrCreate("plain", {}, { ip: "", headers: new Headers(), req: { sessionId } });
  const client = new Client(`http://127.0.0.1:${http.address().port}`);
  const room = await client.consumeSeatReservation({ ...seat, processId: withTicket(seat.processId, ticket) });
  room.reconnection.enabled = false;
  const heard = [];
  room.onMessage("text", (text) => heard.push(text));
  await vi.waitFor(() => expect(heard.splice(0)).toEqual(["while joining"]), 20_000);
  return { id: sessionId, heard, side: connections.get(sessionId) };
}

test("messages of every frame length reach just their recipients, in order with Colyseus's own", async () => {
  const [first, second, other] = [await join(), await join(), await join()];
  const around = (length) => Array.from({ length: 24 }, (_, less) => length - less);
  const texts = [0, ...around(130), ...around(65_540)].map((length) => "x".repeat(length));
  for (const text of texts) {
    connections.send([first.id, "gone", second.id], "text", text);
    first.side.send("text", "between");
  }
  connections.send([first.id, second.id, other.id], "text", "last");

  await vi.waitFor(
    () => expect([first, second, other].every(({ heard }) => heard.at(-1) === "last")).toBe(true),
    20_000,
  );
  expect(first.heard).toEqual([...texts.flatMap((text) => [text, "between"]), "last"]);
  expect(second.heard).toEqual([...texts, "last"]);
  expect(other.heard).toEqual(["last"]);
});

test("nothing is written after the closing frame", async () => {
  const { id, side } = await join();
  side.ref.close();
  const written = side.ref.stream.bytesWritten;
  connections.send([id], "text", "too late");
  expect(side.ref.stream.bytesWritten).toBe(written);
});

test("a client with too much unread is dropped before more piles up", async () => {
  const { id, side } = await join();
  const closed = once(side.ref, "close");
  // The client is in this process, so it reads nothing during the loop.
  for (let count = 0; count < 400; count++) connections.send([id], "text", "x".repeat(100_000));
  expect(side.ref.bufferedAmount).toBeLessThan(3 * 1024 * 1024);
  expect((await closed)[0]).toBe(1006);
});
