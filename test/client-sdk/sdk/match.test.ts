import { afterAll, beforeAll, expect, test } from "vitest";
import { LixraceClient } from "../../../client-sdk/sdk/index.js";
import { systemClock } from "../../../server/index.js";
import { startTestServer, type TestServer } from "../../support/server.js";
import { kept } from "../web/quick-race.js";

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ clock: systemClock(8), countdownTicks: 3 });
});
afterAll(() => server.close());

test("each request gets its own answer, and one that was accepted shows in the state", async () => {
  const match = await kept(new LixraceClient(server.url).create());
  const rejected: string[] = [];
  match.on("rejected", ({ code }) => rejected.push(code));
  const answers = await Promise.all([
    match.request("map", { map: "no/such-map" }),
    match.request("lock", { locked: true }).then(({ accepted }) => accepted && match.state.locked),
    match.request("chat", { text: "" }),
  ]);
  expect(answers).toMatchObject([{ code: "map/unknown" }, true, { code: "message/malformed" }]);
  expect(rejected.sort()).toEqual(["map/unknown", "message/malformed"]);

  const underWay = match.request("active", {});
  match.reconnect();
  expect([await underWay, await match.request("active", {})]).toMatchObject([
    { code: "link/down" },
    { code: "link/down" },
  ]);
});

test("a snapshot has the inputs so far on request, a result its ending, and a rematch its answer", async () => {
  const match = await kept(new LixraceClient(server.url).create({ map: "lixrace/first-steps", simulate: false }));
  (await kept(new LixraceClient(server.url).join(match.state.code))).ready();
  match.ready();
  await match.until(() => match.phase === "running");
  const answer = await match.assign(5, "digger");
  const tick = answer.accepted ? answer.tick : 0;
  await match.until(() => match.state.tick > tick);
  const snapshot = new Promise((resolve) => match.on("snapshot", resolve));
  await match.request("snapshot", { played: true });
  expect(await snapshot).toMatchObject({ played: [[tick, 0, { lix: 5, skill: "digger" }]] });
  match.end();
  expect(await match.finished()).toMatchObject({ ending: "host" });
  expect(await match.request("rematch", {})).toEqual({ accepted: true });
  await match.until(() => match.state.round === 2);
});

test("the sockets to one server share the classes of their states, and each keeps its own values", async () => {
  const create = (name) => kept(new LixraceClient(server.url).create({ name }));
  const [first, second] = [await create("Ann"), await create("Bea")];
  expect(second.state.constructor).toBe(first.state.constructor);
  expect([first, second].map(({ state }) => [...state.players.values()].map(({ name }) => name))).toEqual([
    ["Ann"],
    ["Bea"],
  ]);
});

test("another device takes an identity's seat over, and one client that joins again gets a second", async () => {
  const [laptop, phone] = [new LixraceClient(server.url), new LixraceClient(server.url)];
  await phone.account.signIn({ link: (await laptop.account.newLinkCode()).code });
  const first = await kept(laptop.create({ name: "Ann" }));
  const { code } = first.state;
  // A seat in another group is no reason for a second one in this.
  await kept(phone.create());
  const taken = await kept(phone.join(code, { name: "Ann on the bus" }));
  await expect(first.until(() => false)).rejects.toMatchObject({ code: "seat/replaced" });
  expect([taken.state.players.size, taken.me?.host]).toEqual([1, true]);

  await kept(phone.join(taken.roomId));
  const third = await kept(laptop.join(code, { secondSeat: true }));
  expect([third.state.players.size, taken.connection]).toEqual([3, "connected"]);
});
