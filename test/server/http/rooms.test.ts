import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { LixraceClient, type RoomEntry } from "../../../client-sdk/sdk/index.js";
import { ManualClock, type ServerOptions } from "../../../server/index.js";
import { plainClient, startTestServer, type TestServer, until } from "../../support/server.js";

let server: TestServer;
afterEach(() => server.close());

async function serve(options?: ServerOptions) {
  server = await startTestServer(options);
  return new LixraceClient(server.url);
}

async function matchmake(path: string, body: unknown, headers: Record<string, string> = {}) {
  const response = await fetch(`${server.url}/matchmake/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
  return { status: response.status, headers: response.headers, ...(await response.json()) };
}

describe("creating and joining", () => {
  test("an unknown or broken map refuses the room with the cause, and harms no other room", async () => {
    const maps = mkdtempSync(join(tmpdir(), "lixrace-maps-"));
    onTestFinished(() => rmSync(maps, { recursive: true }));
    writeFileSync(join(maps, "broken.txt"), `${readFileSync("maps/first-steps.txt")}:nobody/tile: 0 0\n`);
    const client = await serve({ maps });
    const other = await plainClient(server.url, "create", "match");
    await expect(plainClient(server.url, "create", "match", { map: "../../etc/passwd" })).rejects.toMatchObject({
      code: 523,
      message: expect.stringContaining("../../etc/passwd"),
    });
    const error = await client.create({ map: "local/broken" }).catch((refusal) => refusal);
    expect(error).toMatchObject({ code: "map/broken", message: expect.stringContaining("nobody/tile") });
    expect(error.message).not.toContain(maps);
    expect(await other.ask("ping", { sent: 5 }, "pong")).toEqual({ sent: 5, clock: 0, rate: 0 });
    expect(await client.api.rooms()).toHaveLength(1);
  });

  test("wrong options are named, and none reaches the permutation or a rebuild", async () => {
    await serve();
    for (const [options, named] of [
      [{ permutation: [1, 0] }, "permutation"],
      [{ saved: {} }, "saved"],
      [{ grace: 9 }, "grace"],
      [{ name: "n".repeat(33) }, "name"],
      [{ color: "garden" }, "color"],
      [{ seat: "a token" }, "joinById"],
    ] as const) {
      const refusal = { status: 400, code: "options/invalid", message: expect.stringContaining(named) };
      expect(await matchmake("create/match", options)).toMatchObject(refusal);
    }
    expect(await matchmake("create/match", { name: "n".repeat(50_000) })).toMatchObject({ status: 413 });
    expect(await matchmake("create/match", { identity: "forged" })).toMatchObject({ code: "identity/invalid" });
    expect(await matchmake("create/match", { protocol: 0 })).toMatchObject({
      code: "protocol/version",
      message: expect.stringContaining("update the client"),
    });
  });

  test("a seat's token opens that seat alone, and its public session id opens nothing", async () => {
    await serve();
    const ann = await plainClient(server.url, "create", "match");
    const elsewhere = await plainClient(server.url, "create", "match");
    await expect(plainClient(server.url, "joinById", elsewhere.room.roomId, { seat: ann.token })).rejects.toMatchObject(
      {
        code: 525,
        message: expect.stringContaining("seat/unknown"),
      },
    );
    // Even while the seat is reserved for its owner's return.
    const { roomId, sessionId } = await matchmake(`joinById/${ann.room.roomId}`, { seat: ann.token });
    expect(sessionId).toBe(ann.room.sessionId);
    const withoutTicket = new WebSocket(`ws://127.0.0.1:${server.port}/process/${roomId}?sessionId=${sessionId}`);
    expect(`${await once(withoutTicket, "error")}`).toContain("401");
  });

  test("quick match fills an open lobby, and never a private, solo or running room", async () => {
    const client = await serve();
    const closed = [await client.create({ private: true }), await client.create({ solo: true }), await client.create()];
    closed[2].addBot();
    closed[2].ready();
    await until(async () =>
      (await client.api.rooms()).some(({ phase, players }) => players === 2 && phase !== "lobby"),
    );
    const quick = await Promise.all([1, 2, 3].map(() => client.quickMatch()));
    const elsewhere = await client.quickMatch({ map: "lixrace/six-ways" });
    expect(new Set([...closed, ...quick, elsewhere].map(({ roomId }) => roomId)).size).toBe(5);
    await Promise.all([...closed, ...quick, elsewhere].map((match) => match.leave()));
  });

  test("the live list follows public rooms, and a private room is found by its code alone", async () => {
    const client = await serve();
    let rooms: readonly RoomEntry[] | undefined;
    const stop = client.watchRooms((listed) => {
      rooms = listed;
    });
    onTestFinished(stop);
    await until(() => rooms);
    const secret = await client.create({ private: true });
    const open = await client.create({ name: "Ann" });
    await until(() => rooms?.[0]?.players === 1);
    expect(rooms).toMatchObject([
      { roomId: open.roomId, host: "Ann", phase: "lobby", map: { id: "lixrace/first-steps" } },
    ]);
    const friend = await client.join(secret.state.code);
    expect(friend.roomId).toBe(secret.roomId);
    await expect(client.join("222222")).rejects.toMatchObject({ code: "room/unknown" });
    await Promise.all([secret, open, friend].map((match) => match.leave()));
    await until(() => rooms?.length === 0);
  });

  test("the SDK works behind a proxy with a path prefix", async () => {
    await serve();
    const strip = (url = "") => url.replace("/games/lix/", "/");
    const paths: string[] = [];
    const proxy = createServer((from, to) => {
      paths.push(from.url!);
      const { method, headers } = from;
      const forwarded = request({ host: "127.0.0.1", port: server.port, path: strip(from.url), method, headers });
      from.pipe(forwarded).on("response", (answer) => answer.pipe(to.writeHead(answer.statusCode!, answer.headers)));
    }).on("upgrade", (from, socket) => {
      paths.push(from.url!);
      const headers = Object.entries(from.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      const upstream = connect(server.port, "127.0.0.1");
      upstream.write(`GET ${strip(from.url)} HTTP/1.1\r\n${headers.join("")}\r\n`);
      socket
        .on("error", () => {})
        .pipe(upstream.on("error", () => {}))
        .pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close().closeAllConnections());
    const client = new LixraceClient(`ws://127.0.0.1:${(proxy.address() as AddressInfo).port}/games/lix`);
    const match = await client.create({ solo: true, map: "lixrace/six-ways" });
    match.ready();
    await match.until(() => match.confirmed !== undefined);
    await match.leave();
    expect(paths.filter((path) => !path.startsWith("/games/lix/"))).toEqual([]);
    expect(paths.some((path) => path.includes("sessionId"))).toBe(true);
  });
});

describe("guards", () => {
  const operatorToken = "an operator's long token";

  test("the defaults let 50 players behind one router play, each in a room of their own too", async () => {
    await serve({ limitLoopback: true });
    const hosts = await Promise.all(Array.from({ length: 50 }, () => plainClient(server.url, "create", "match")));
    await Promise.all(hosts.slice(1).map(() => plainClient(server.url, "joinById", hosts[0].room.roomId)));
    await until(() => hosts[0].room.state.players.size === 50);
    expect([...hosts[0].room.state.players.values()].filter(({ spectator }) => spectator)).toEqual([]);
  });

  test("rooms and connections are limited for each address, unless the operator's token is shown", async () => {
    const client = await serve({ limitLoopback: true, roomsPerAddress: 2, connectionsPerAddress: 3, operatorToken });
    const created = await Promise.allSettled([1, 2, 3, 4].map(() => plainClient(server.url, "create", "match")));
    const rooms = created.flatMap((attempt) => (attempt.status === "fulfilled" ? [attempt.value.room] : []));
    expect(rooms).toHaveLength(2);
    await expect(client.create()).rejects.toMatchObject({ code: "limit/rooms" });
    const third = await client.join(rooms[0].roomId);
    await expect(client.join(rooms[0].roomId)).rejects.toMatchObject({ code: "limit/connections" });

    const free = await new LixraceClient(server.url, { operatorToken }).create();
    expect(await client.api.rooms()).toHaveLength(2);
    await expect(new LixraceClient(server.url, { operatorToken: "guess" }).create()).rejects.toMatchObject({
      code: "operator/invalid",
    });
    await third.leave();
    await (await until(() => client.join(rooms[0].roomId).catch(() => undefined), 50)).leave();
    await free.leave();
  });

  test.each([
    { trustProxy: [], statuses: [200, 429, 429] },
    { trustProxy: ["127.0.0.1"], statuses: [200, 200, 429] },
  ])("a forwarded address counts only from a trusted proxy: $trustProxy", async ({ trustProxy, statuses }) => {
    await serve({ limitLoopback: true, roomsPerAddress: 1, trustProxy });
    const seen = [];
    // The last two are one IPv6 subscriber.
    for (const address of ["192.0.2.1", "2001:db8::1", "2001:db8:0:0:5::2"]) {
      seen.push((await matchmake("create/match", {}, { "x-forwarded-for": address })).status);
    }
    expect(seen).toEqual(statuses);
  });

  test("pages of other sites need to be allowed", async () => {
    await serve({ allowedOrigins: ["https://friend.example"] });
    const refused = await matchmake("create/match", {}, { origin: "https://stranger.example" });
    expect([refused.code, refused.headers.get("access-control-allow-origin")]).toEqual(["origin/refused", null]);
    const { headers, processId, roomId, sessionId } = await matchmake(
      "create/match",
      {},
      { origin: "https://friend.example" },
    );
    expect(headers.get("access-control-allow-origin")).toBe("https://friend.example");
    const url = `ws://127.0.0.1:${server.port}/${processId}/${roomId}?sessionId=${sessionId}`;
    await once(new WebSocket(url, { origin: "https://stranger.example" }), "error");
    const allowed = new WebSocket(url, { origin: "https://friend.example" });
    await once(allowed, "message");
    allowed.terminate();
  });

  test("a full server refuses new rooms with a code, and still lets people join", async () => {
    const client = await serve({ roomsMax: 1 });
    const { room } = await plainClient(server.url, "create", "match");
    await expect(client.create()).rejects.toMatchObject({ code: "server/full" });
    await (await client.join(room.roomId)).leave();
  });

  test("a client that floods or sends garbage is dropped, and its rival plays on", async () => {
    await serve({ countdownTicks: 0 });
    const rival = await plainClient(server.url, "create", "match");
    rival.room.send("addBot", {});
    rival.room.send("ready", { ready: true });
    const closeCodeAfter = async (misbehave: (room: typeof rival.room) => void) => {
      const { room, closed } = await plainClient(server.url, "joinById", rival.room.roomId);
      misbehave(room);
      return closed;
    };
    const flood = await closeCodeAfter((room) => {
      for (let count = 0; count < 5000; count++) room.send("ping", { sent: count });
    });
    const oversize = await closeCodeAfter((room) => room.send("chat", { text: "x".repeat(5000) }));
    const unreadable = await closeCodeAfter((room) => room.connection.send(Uint8Array.of(13, 0xa1, 0x78, 0xde, 0xff)));
    expect([flood, oversize, unreadable]).toEqual([4104, 1009, 4002]);

    // Every frame code, cut short at every length.
    for (let code = 0; code < 32; code++) {
      const { room } = await plainClient(server.url, "joinById", rival.room.roomId);
      const frame = Uint8Array.of(code, 0xdb, 0xff, 0xff, 0xff, 0x7f, 0xcb);
      for (let length = 0; length <= frame.length; length++) room.connection.send(frame.slice(0, length));
      room.connection.close();
    }
    const { tick } = rival.room.state;
    await until(() => rival.room.state.tick > tick);
    expect(await rival.ask("nuke", { seq: 1 }, "accepted")).toMatchObject({ seq: 1 });
  });

  test("a client that stops reading is dropped", async () => {
    await serve();
    const host = await plainClient(server.url, "create", "match");
    const { room } = await plainClient(server.url, "joinById", host.room.roomId);
    const isConnected = () => host.room.state.players.get(room.sessionId)?.connected;
    await until(isConnected);
    const { processId, roomId, sessionId } = await matchmake(`joinById/${room.roomId}`, { name: "Stalled" });
    const stalled = new WebSocket(`ws://127.0.0.1:${server.port}/${processId}/${roomId}?sessionId=${sessionId}`);
    onTestFinished(() => stalled.terminate());
    await once(stalled, "message");
    stalled.send(Uint8Array.of(10));
    stalled.pause();
    await until(() => host.room.state.players.get(sessionId)?.connected === false, 50);
    expect(isConnected()).toBe(true);
  });

  test("an exception in one room ends that room alone", async () => {
    const clock = new ManualClock();
    const drawPermutation = (count: number) => (count === 3 ? [0, 0, 0] : [1, 0]);
    await serve({ clock, drawPermutation, countdownTicks: 0 });
    const [sound, doomed] = await Promise.all([1, 2].map(() => plainClient(server.url, "create", "match")));
    for (const { room } of [sound, doomed, doomed]) room.send("addBot", {});
    for (const { room } of [sound, doomed]) room.send("ready", { ready: true });
    expect(await doomed.closed).toBe(4103);
    await until(() => {
      clock.advance(1);
      return sound.room.state.tick > 10;
    });
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    expect(metrics).toContain('lixrace_rooms{phase="running"} 1');
  });
});
