import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { matchMaker } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LixraceClient } from "../../../client-sdk/sdk/index.js";
import { ManualClock } from "../../../server/index.js";
import { type PlainClient, plainClient, startTestServer, type TestServer, until } from "../../support/server.js";

const adminToken = "the token of this test's admin";
const clock = new ManualClock();
const data = mkdtempSync(join(tmpdir(), "lixrace-test-"));
const start = () =>
  startTestServer({ clock, data, adminToken, countdownTicks: 0, trustProxy: ["127.0.0.1"], roomsPerAddress: 1 });
let server: TestServer;
beforeAll(async () => {
  server = await start();
});
afterAll(async () => {
  await server.close();
  rmSync(data, { recursive: true });
});

const get = async (path: string, headers = {}) =>
  (await fetch(`${server.url}/api/${path}`, { headers: { authorization: `Bearer ${adminToken}`, ...headers } })).json();
const playUntil = (condition: () => unknown) =>
  until(() => {
    clock.advance(1);
    return condition();
  }, 2);
const isLive = async (code: string) => (await get("admin/rooms")).some((room) => room.code === code);
const byCode = async (code: string, options: object) =>
  plainClient(server.url, "joinById", (await get(`rooms/${code}`)).roomId, options);

async function race() {
  const ann = await plainClient(server.url, "create", "match", { name: "Ann", color: "purple" });
  const bo = await plainClient(server.url, "joinById", ann.room.roomId, { name: "Bo" });
  for (const { room } of [ann, bo]) room.send("ready", { ready: true });
  await playUntil(() => ann.room.state.phase === "running");
  return { ann, bo, code: ann.room.state.code };
}

async function leaveGroup({ room }: PlainClient) {
  const { code } = room.state;
  await room.leave();
  await playUntil(async () => !(await isLive(code)));
  return code;
}

test("an empty group costs no room, and its code opens one lobby however many ask at once", async () => {
  const ann = await plainClient(server.url, "create", "match", { name: "Ann", map: "lixrace/six-ways", color: "grey" });
  const code = await leaveGroup(ann);
  const entries = await Promise.all([1, 2, 3].map(() => get(`rooms/${code.toLowerCase()}`)));
  expect(new Set(entries.map(({ roomId }) => roomId)).size).toBe(1);
  expect((await get("rooms")).filter((room) => room.code === code)).toEqual([]);
  const { room } = await byCode(code, { seat: ann.token });
  expect([room.state.map.id, room.state.players.get(ann.room.sessionId).toJSON()]).toMatchObject([
    "lixrace/six-ways",
    { name: "Ann", color: "grey", host: true },
  ]);
});

test("opening a group's lobby again counts against the address", async () => {
  const codes = [];
  for (const _ of [1, 2]) codes.push(await leaveGroup(await plainClient(server.url, "create", "match")));
  const from = { "x-forwarded-for": "192.0.2.7" };
  expect([(await get(`rooms/${codes[0]}`, from)).code, (await get(`rooms/${codes[1]}`, from)).code]).toEqual([
    codes[0],
    "limit/rooms",
  ]);
});

test("quick match seats at most eight of a crowd together, and passes over a room that would refuse", async () => {
  const map = "lixrace/overland-sprint";
  const quick = (options = {}) => plainClient(server.url, "joinOrCreate", "match", { map, ...options });
  const crowd = await Promise.all(Array.from({ length: 19 }, () => quick()));
  const roomIds = [...new Set(crowd.map(({ room }) => room.roomId))];
  const rooms = roomIds.map((id) => crowd.filter(({ room }) => room.roomId === id)).sort((a, b) => a.length - b.length);
  expect(rooms.map(({ length }) => length)).toEqual([3, 8, 8]);

  const { token: identity } = await (await fetch(`${server.url}/api/identity`, { method: "POST" })).json();
  const troll = await quick({ identity });
  const host = rooms[0].find(({ room }) => room.state.players.get(room.sessionId).host)!;
  await host.ask("kick", { player: troll.room.sessionId, ref: 1 }, "done");
  const elsewhere = await quick({ identity });
  await host.ask("lock", { locked: true, ref: 2 }, "done");
  expect(roomIds).not.toContain(elsewhere.room.roomId);
  expect((await quick()).room.roomId).toBe(elsewhere.room.roomId);
});

test("a plain Colyseus client sees the code of a refused join", async () => {
  await expect(plainClient(server.url, "joinById", "nowhere")).rejects.toMatchObject({
    code: 522,
    message: expect.stringMatching(/^room\/unknown: /),
  });
});

test("a mute or a ban holds for a seat's token without the identity, and for a reservation made before it", async () => {
  const post = async (path: string, body: object) => {
    const headers = {
      "content-type": "application/json",
      ...(path.includes("admin") && { authorization: `Bearer ${adminToken}` }),
    };
    return (await fetch(`${server.url}/${path}`, { method: "POST", headers, body: JSON.stringify(body) })).json();
  };
  const { id: player, token: identity } = await post("api/identity", {});
  const { roomId } = (await plainClient(server.url, "create", "match")).room;
  const { token: seat } = await plainClient(server.url, "joinById", roomId, { identity });
  await post("api/admin/bans", { player, kind: "mute", minutes: 5 });
  const muted = await plainClient(server.url, "joinById", roomId, { seat });
  expect(await muted.ask("chat", { text: "hello" }, "rejected")).toMatchObject({ code: "player/muted" });

  const reservation = await post(`matchmake/joinById/${roomId}`, { identity, secondSeat: true });
  await post("api/admin/bans", { player, kind: "ban", minutes: 5 });
  expect(await muted.closed).toBe(4105);
  await expect(new Client(server.url).consumeSeatReservation(reservation)).rejects.toThrow("player/banned");
  await expect(plainClient(server.url, "joinById", roomId, { seat })).rejects.toThrow("seat/unknown");
});

test("a room that throws is rebuilt once with its inputs, and then set aside with them", async () => {
  const { ann, bo, code } = await race();
  const { roomId } = ann.room;
  const { matchId } = ann.room.state;
  const { tick } = await ann.ask("assign", { lix: 0, skill: "digger", seq: 1 }, "accepted");
  await playUntil(() => ann.room.state.tick >= tick);
  const breakRoom = async ({ closed }: PlainClient) => {
    matchMaker.getLocalRoomById(roomId).room.match.advance = () => {
      throw new Error("a fault of the server's");
    };
    clock.advance(1);
    return closed;
  };
  expect(await breakRoom(ann)).toBe(4010);
  const back = await until(
    () => plainClient(server.url, "joinById", roomId, { seat: ann.token }).catch(() => false),
    100,
  );
  expect([back.room.state.phase, back.got("seat")[0].lastSeq]).toEqual(["paused", 1]);

  expect(await breakRoom(back)).toBe(4103);
  const [failed] = await until(
    async () => (await get("admin/failed-matches")).length > 0 && get("admin/failed-matches"),
  );
  expect(failed).toMatchObject({ matchId, reason: expect.stringContaining("a fault of the server's") });
  expect(JSON.stringify(await get(`admin/failed-matches/${matchId}`))).toContain("digger");
  const next = await byCode(code, { seat: bo.token });
  await until(() => next.got("notice").some(({ text }) => text.includes("has no result")));
});

test("groups in each phase outlast a restart, of which they hear first, and no code is ever unknown", async () => {
  const lobby = await plainClient(server.url, "create", "match", { name: "Ann", color: "purple" });
  const [running, finished] = [await race(), await race()];
  finished.ann.room.send("end");
  await playUntil(() => finished.ann.got("result").length > 0);
  const draining = server.drain();
  await until(() => lobby.got("notice").some(({ text }) => text.includes("restart")));
  await Promise.all([server.close(), draining]);
  server = await start();

  const seen = [];
  for (const ann of [lobby, running.ann, finished.ann]) {
    const entry = await until(async () => {
      const answer = await get(`rooms/${ann.room.state.code}`);
      return answer.code !== "room/recovering" && answer;
    }, 50);
    const { room, got } = await plainClient(server.url, "joinById", entry.roomId, { seat: ann.token });
    await until(() => ann !== finished.ann || got("lastResult").length > 0);
    const { color, host } = room.state.players.get(room.sessionId);
    seen.push([room.state.phase, room.state.round, color, host]);
  }
  expect(seen).toEqual([
    ["lobby", 1, "purple", true],
    ["paused", 1, "purple", true],
    ["lobby", 2, "purple", true],
  ]);
  await expect(new LixraceClient(server.url).join("222222")).rejects.toMatchObject({ code: "room/unknown" });
});
