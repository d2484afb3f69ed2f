import { once } from "node:events";
import { createServer } from "node:http";
import { defineRoom, defineServer, matchMaker } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { BaseRoom } from "../../../server/colyseus/base-room.js";
import { Connections } from "../../../server/colyseus/connections.js";
import { createTransport } from "../../../server/colyseus/transport.js";
import { keysOf, newSeatToken } from "../../../server/rooms/seat-keys.js";

const connections = new Connections();
const http = createServer();
const server = defineServer({
  rooms: {
    plain: defineRoom(
      class extends BaseRoom {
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
  const token = newSeatToken();
  const { sessionId } = keysOf(token);
  const { roomId } = await matchMaker.createRoom("plain", {});
  const seat = await matchMaker.getLocalRoomById(roomId).reserve({ sessionId, token });
  const room = await new Client(`http://127.0.0.1:${http.address().port}`).consumeSeatReservation(seat);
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

test("clients that are each below their own bound are dropped when their unread data is too much together", async () => {
  const crowd = await Promise.all(Array.from({ length: 40 }, join));
  const isOpen = ({ side }) => side.ref.readyState === side.ref.OPEN;
  const total = () => crowd.filter(isOpen).reduce((sum, { side }) => sum + side.ref.bufferedAmount, 0);
  for (const client of crowd) {
    while (isOpen(client) && client.side.ref.bufferedAmount < 1_800_000) {
      connections.send([client.id], "text", "x".repeat(100_000));
    }
  }
  expect(total()).toBeLessThan(49 * 1024 * 1024);
  expect(crowd.filter(isOpen).length).toBeGreaterThan(15);
});
