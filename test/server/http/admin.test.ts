import { createInterface } from "node:readline";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { AdminClient, LixraceClient, type Match } from "../../../client-sdk/sdk/index.js";
import { adminRoutes } from "../../../server/http/admin.js";
import { systemClock } from "../../../server/index.js";
import { kept, playOut, quickRace } from "../../client-sdk/web/quick-race.js";
import { createProject, printedIn } from "../../support/examples.js";
import { startTestServer, type TestServer, until } from "../../support/server.js";

const ADMIN_TOKEN = "the admin token of this test";
const OPERATOR_TOKEN = "the load tests' token of this test";
const LONG_MAP = "lixrace/first-steps";

test("without the setting, the admin routes answer 404", async () => {
  const server = await startTestServer();
  onTestFinished(server.close);
  for (const token of ["", "undefined"]) {
    const answer = await fetch(`${server.url}/api/admin/rooms`, { headers: { authorization: `Bearer ${token}` } });
    expect(answer.status).toBe(404);
  }
});

describe("the admin API", () => {
  let server: TestServer;
  let admin: AdminClient;
  let quickMap: string;
  let addresses = 0;
  /** On the quick map, whoever starts at position 0 wins. */
  let draws: number[][] = [];

  beforeAll(async () => {
    server = await startTestServer({
      adminToken: ADMIN_TOKEN,
      operatorToken: OPERATOR_TOKEN,
      trustProxy: ["127.0.0.1"],
      clock: systemClock(8),
      countdownTicks: 3,
      drawPermutation: (count) => draws.shift() ?? Array.from({ length: count }, (_, position) => position),
    });
    admin = new AdminClient(server.url, ADMIN_TOKEN);
    quickMap = (await new LixraceClient(server.url).api.uploadMap({ name: "quick.txt", file: btoa(quickRace()) })).id;
  });
  afterAll(() => server.close());

  const newAddress = () => `203.0.113.${++addresses}`;
  const call = (method: string, path: string, token?: string, address = newAddress(), body?: string) =>
    fetch(`${server.url}/api/admin${path}`, {
      method,
      body,
      headers: { "x-forwarded-for": address, ...(token !== undefined && { authorization: `Bearer ${token}` }) },
    });

  async function person(name: string, address = newAddress()) {
    const client = new LixraceClient(server.url, { headers: { "x-forwarded-for": address } });
    return { client, address, id: (await client.account.rename(name)).id };
  }

  async function lobby(...clients: LixraceClient[]) {
    const seats = [await kept(clients[0].create({ map: LONG_MAP, private: true, simulate: false }))];
    for (const client of clients.slice(1))
      seats.push(await kept(client.join(seats[0].state.code, { simulate: false })));
    await seats[0].until(() => seats[0].state.players.size === clients.length);
    return seats;
  }

  const closeOf = (match: Match) => match.until(() => false).catch((error) => error.code);
  const says = async (match: Match) => {
    const answer = await match.request("chat", { text: "Hello" });
    return answer.accepted || answer.code;
  };
  const latestAction = async () => (await admin.audit({ limit: 1 }))[0];

  test("refuses everyone else on each route", async () => {
    const { stack } = adminRoutes({ settings: { adminToken: ADMIN_TOKEN }, store: {} } as never);
    const routes = stack.flatMap(({ route }) => route?.stack.map(({ method }) => [method, route.path]) ?? []);
    expect(routes.length).toBeGreaterThan(18);
    const { token: playerToken } = await new LixraceClient(server.url).identity();
    for (const [method, path] of routes) {
      const address = newAddress();
      for (const token of [undefined, ADMIN_TOKEN.slice(0, -1), `${ADMIN_TOKEN}x`, OPERATOR_TOKEN, playerToken]) {
        const answer = await call(method.toUpperCase(), path.replace(/:\w+/, "1"), token, address);
        expect([method, path, (await answer.json()).code]).toEqual([method, path, "admin/invalid"]);
      }
    }
    expect(await admin.audit()).toEqual([]);
  });

  test("stops an address that guesses, and counts no right token as a guess", async () => {
    const [guesser, operator] = [newAddress(), newAddress()];
    const statuses = (token: string, address: string) =>
      Promise.all(Array.from({ length: 20 }, async () => (await call("GET", "/", token, address)).status));
    expect((await statuses("a guess", guesser)).filter((status) => status === 429)).toHaveLength(10);
    expect(new Set(await statuses(ADMIN_TOKEN, guesser))).toEqual(new Set([429]));
    expect(new Set(await statuses(ADMIN_TOKEN, operator))).toEqual(new Set([204]));
  });

  test.each([
    ["POST", "/bans", '{"kind":"ban","minutes":5}', "http/bad-body", /player or an address/],
    ["POST", "/bans", '{"kind":"ban","minutes":5,"address":"nowhere"}', "http/bad-body", /IP address/],
    ["POST", "/bans", '{"kind":"ban","minutes":0,"address":"::1"}', "http/bad-body", /minutes/],
    ["POST", "/bans", '{"kind":"ban","minutes":5,"player":"nobody"}', "player/unknown", /nobody/],
    ["POST", "/notices", '{"text":"  "}', "http/bad-body", /text/],
    ["POST", "/notices", "{", "http/bad-json", /JSON/],
    ["POST", "/rooms", '{"map":"a","players":["a","a"]}', "http/bad-body", /twice/],
    ["PATCH", "/players/nobody", '{"name":"Bo"}', "player/unknown", /nobody/],
    ["DELETE", "/rooms/ZZZZZZ", undefined, "room/unknown", /code/],
    ["DELETE", "/bans/99999999999999999999", undefined, "admin/unknown", /bans/],
    ["DELETE", "/matches/a%00b", undefined, "admin/unknown", /matches/],
    ["GET", "/audit?limit=0", undefined, "http/bad-query", /limit/],
    ["GET", "/players", undefined, "http/bad-query", /"q"/],
    ["GET", "/failed-matches/none", undefined, "admin/unknown", /failed match/],
  ])("names the cause of %s %s %s", async (method, path, body, code, cause) => {
    const answer = await call(method, path, ADMIN_TOKEN, "203.0.113.250", body);
    expect(await answer.json()).toMatchObject({ code, message: expect.stringMatching(cause) });
  });

  test("lists a private room with its people, and closes it in the middle of its match", async () => {
    const [ann, bo] = [await person("Ann"), await person("Bo")];
    const seats = await lobby(ann.client, bo.client);
    const { code, matchId } = seats[0].state;
    expect((await admin.rooms()).find((room) => room.code === code)).toMatchObject({
      private: true,
      latenessMs: expect.any(Number),
      people: [
        { name: "Ann", playerId: ann.id, address: ann.address, host: true },
        { name: "Bo", playerId: bo.id, address: bo.address, host: false },
      ],
    });
    for (const seat of seats) seat.ready();
    await seats[0].until(() => seats[0].state.tick > 0);
    await admin.closeRoom(code);
    expect(await Promise.all(seats.map(closeOf))).toEqual(["room/closed", "room/closed"]);
    const { matches } = await admin.group(code);
    expect(matches).toMatchObject([{ matchId, ending: "admin" }]);
    expect(matches[0].ratings).toBeUndefined();
    await expect(ann.client.join(code)).rejects.toMatchObject({ code: "room/unknown" });
    expect(await latestAction()).toMatchObject({ action: "close room", address: "127.0.0.1", details: { code } });
  });

  test("a ban puts a player out at once, and keeps them out until it is lifted or over", async () => {
    const [ann, troll] = [await person("Ann"), await person("Troll")];
    const [host, seat] = await lobby(ann.client, troll.client);
    const ban = await admin.ban({ kind: "ban", player: troll.id, minutes: 60, reason: "Insults" });
    expect(await closeOf(seat)).toBe("player/banned");
    await host.until(() => host.state.players.size === 1);
    const ways = [troll.client.join(host.state.code), troll.client.resume(seat.seat), troll.client.quickMatch()];
    const refused = { code: "player/banned", message: expect.stringContaining("Insults") };
    await Promise.all(ways.map((way) => expect(way).rejects.toMatchObject(refused)));
    expect(await admin.bans()).toMatchObject([{ id: ban.id, name: "Troll" }]);
    await admin.liftBan(ban.id);
    await kept(troll.client.join(host.state.code));
    await admin.ban({ kind: "ban", player: troll.id, minutes: 0.001, reason: "" });
    await until(async () => (await admin.bans()).length === 0);
    await kept(troll.client.create());
  });

  test("a ban by address covers a whole /64, and nobody else", async () => {
    const [ann, troll] = [await person("Ann", "2001:db8:0:1::1"), await person("Troll", "2001:db8:0:2::1")];
    const [host, seat] = await lobby(ann.client, troll.client);
    const ban = await admin.ban({ kind: "ban", address: "2001:DB8:0:2:0:0:0:ffff", minutes: 60, reason: "" });
    onTestFinished(() => admin.liftBan(ban.id));
    expect(await closeOf(seat)).toBe("player/banned");
    const again = new LixraceClient(server.url, { headers: { "x-forwarded-for": "2001:db8:0:2::7" }, anonymous: true });
    await expect(again.join(host.state.code)).rejects.toMatchObject({ code: "player/banned" });
    expect(await says(host)).toBe(true);
  });

  test("a mute holds at once and in the next room, until the last of them is lifted", async () => {
    const troll = await person("Troll");
    const [seat] = await lobby(troll.client);
    const byId = await admin.ban({ kind: "mute", player: troll.id, minutes: 60, reason: "" });
    const byAddress = await admin.ban({ kind: "mute", address: troll.address, minutes: 5, reason: "" });
    expect([await says(seat), await says((await lobby(troll.client))[0])]).toEqual(["player/muted", "player/muted"]);
    await admin.liftBan(byId.id);
    expect(await says(seat)).toBe("player/muted");
    await admin.liftBan(byAddress.id);
    expect(await says(seat)).toBe(true);
  });

  test("a notice reaches the rooms and the list", async () => {
    const { client } = await person("Ann");
    const [seat] = await lobby(client);
    const heard: string[] = [];
    seat.on("notice", (text) => heard.push(text));
    await new Promise((listed) => onTestFinished(client.watchRooms(listed, (text) => heard.push(text))));
    await admin.sendNotice("Restart at <ten>");
    await until(() => heard.length === 2);
    expect(heard).toEqual(["Restart at <ten>", "Restart at <ten>"]);
  });

  test("a report comes with the chat before it", async () => {
    const [ann, troll] = [await person("Ann"), await person("Troll")];
    const [host, seat] = await lobby(ann.client, troll.client);
    await says(seat);
    expect(await host.request("report", { player: seat.sessionId, reason: "Rude" })).toEqual({ accepted: true });
    const [report] = await admin.reports();
    expect(report).toMatchObject({
      reporter: { playerId: ann.id },
      reported: { playerId: troll.id, address: troll.address },
      reason: "Rude",
      chat: [{ name: "Troll", text: "Hello" }],
    });
    await admin.dismissReport(report.id);
    expect(await admin.reports()).toEqual([]);
  });

  test("renames a player everywhere, and removes their record, their match and their upload", async () => {
    const { client, id } = await person("Rude Word");
    const map = await client.api.uploadMap({ name: "rude.txt", file: btoa(quickRace("Rude Map", 1)) });
    const { matchId } = await playOut(map.id, [client]);
    const [seat] = await lobby(client);
    expect(await admin.findPlayers("rude w")).toMatchObject([{ id }]);

    await admin.renamePlayer(id, { name: "Kind Word" });
    await seat.until(() => seat.me?.name === "Kind Word");
    expect(await client.api.records({ map: map.hash })).toMatchObject([{ name: "Kind Word" }]);
    for (const text of [
      JSON.stringify(await client.api.match(matchId)),
      await (await fetch(client.api.replayUrl(matchId))).text(),
    ]) {
      expect([text.includes("Kind Word"), text.includes("Rude Word")]).toEqual([true, false]);
    }
    await expect(client.account.rename("Rude Word")).rejects.toThrow(/operator/);
    expect((await kept(client.create({ name: "Rude Word" }))).me?.name).toBe("Kind Word");

    await admin.removeRecord(matchId);
    expect(await client.api.records({ map: map.hash })).toEqual([]);
    await admin.removeMatch(matchId);
    await expect(client.api.match(matchId)).rejects.toMatchObject({ code: "match/unknown" });
    expect((await admin.uploads())[0]).toMatchObject({ map: { hash: map.hash }, playerId: id });
    await admin.removeUpload(map.hash);
    await expect(client.create({ map: map.id })).rejects.toMatchObject({ code: "map/unknown" });

    const newest = await admin.audit({ limit: 2 });
    const older = await admin.audit({ limit: 2, before: newest[1].id });
    const actions = [...newest, ...older].map(({ action }) => action);
    expect(actions).toEqual(["remove upload", "remove match", "remove record", "rename"]);
  });

  test("a reserved room has no host, seats its players alone, and waits for all of them", async () => {
    const [ann, bo, stranger] = [await person("Ann"), await person("Bo"), await person("Stranger")];
    await expect(admin.openRoom({ map: "no/map", players: [ann.id, bo.id] })).rejects.toMatchObject({
      code: "map/unknown",
    });
    const { code } = await admin.openRoom({ map: quickMap, players: [ann.id, bo.id] });
    expect(await admin.group(code)).toEqual({ code, matches: [] });
    const watcher = await kept(stranger.client.join(code));
    const first = await kept(ann.client.join(code));
    await first.request("ready", { ready: true });
    expect([watcher.me?.spectator, watcher.me?.host, first.me?.host, first.phase]).toEqual([
      true,
      false,
      false,
      "lobby",
    ]);
    expect(await watcher.request("spectate", { spectator: false })).toMatchObject({ accepted: false });
    expect(await first.request("map", { map: LONG_MAP })).toMatchObject({ accepted: false });
    (await kept(bo.client.join(code))).ready();
    const { matchId } = await watcher.finished();
    expect((await admin.group(code)).matches).toMatchObject([{ matchId, players: [{ id: ann.id }, { id: bo.id }] }]);
  });

  test("runs the knockout tournament of the docs as printed", async () => {
    const project = createProject();
    onTestFinished(project.remove);
    const entrants = await Promise.all([..."ABCDE"].map((name) => person(name)));
    const [a, b, c, d, e] = entrants.map(({ id }) => id);
    // The worse seed wins each duel but the final.
    draws = [
      [1, 0],
      [1, 0],
      [1, 0],
      [0, 1],
    ];
    const args = [server.url, quickMap, a, b, c, d, e];
    const running = project.run("knockout.mjs", printedIn("moderation.md", "js")[0], args, {
      LIXRACE_ADMIN_TOKEN: ADMIN_TOKEN,
    });
    onTestFinished(() => void running.child.kill());
    const lines: string[] = [];
    for await (const line of createInterface({ input: running.child.stdout! })) {
      const [words, code] = line.split(/: .*\//);
      lines.push(words);
      for (const { client, id } of entrants) {
        if (code && words.includes(id)) (await kept(client.join(code, { simulate: false }))).ready();
      }
    }
    await running;
    const duels = [`${d} against ${e}`, `${a} against ${e}`, `${b} against ${c}`, `${c} against ${e}`];
    expect(lines.toSorted()).toEqual([...duels, `${c} wins`].sort());
  });
});
