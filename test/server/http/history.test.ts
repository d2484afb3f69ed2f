import { once } from "node:events";
import { get as httpGet } from "node:http";
import { expect, test } from "vitest";
import { lineupOf } from "../../../server/match/header.js";
import { NO_HANDICAP } from "../../../shared/race/index.js";
import { AWKWARD_TEXT, outcome, sampleHeader, sampleMap } from "../store/samples.js";
import { serveStore } from "../store/served-store.js";
import { describeOnBoth, play, Site, until } from "../store/support.js";

describeOnBoth("the history routes", (newSite) => {
  test("matches are paged, newest first, and each has its details and its replay", async (context) => {
    const { store, ask, json: get } = await serveStore(context, await newSite(context));
    const map = sampleMap();
    map.ref.title = `../Café "${AWKWARD_TEXT}`;
    const listed = [];
    for (let n = 0; n < 4; n++) listed.unshift(await play(store, { matchId: `m${n}`, map, name: AWKWARD_TEXT }));
    const hidden = [await play(store, { private: true }), await play(store, { loadTest: true })];

    const first = await get("api/matches?limit=2");
    await play(store);
    const second = await get(`api/matches?limit=2&before=${first.next}`);
    expect([...first.matches, ...second.matches].map(({ matchId }) => matchId)).toEqual(listed);
    expect(second.next).toBeUndefined();
    const { finalTick, standings } = outcome();
    const inputs = [{ tick: 70, player: 0, action: { type: "nuke" } }];
    const lineup = lineupOf(sampleHeader({ name: AWKWARD_TEXT }));
    const players = [{ name: AWKWARD_TEXT, color: "red", bot: false }];
    const finishedAt = expect.toSatisfy((text) => Math.abs(Date.parse(text) - Date.now()) < 120_000);
    const summary = {
      matchId: "m3",
      map: map.ref,
      solo: false,
      finishedAt,
      finalTick,
      players,
      standings,
      ending: "played",
      rulesVersion: 1,
    };
    expect(first.matches[0]).toEqual(summary);
    expect(await get("api/matches/m3")).toEqual({ ...summary, lineup, inputs });
    for (const matchId of hidden) expect(await get(`api/matches/${matchId}`)).toMatchObject({ matchId });

    const replay = await ask("api/matches/m3/replay");
    expect(replay.headers.get("content-disposition")).toBe(
      "attachment; filename=lixrace-Cafe-a-b-drop-table-matches-u0000-m3.txt",
    );
    expect(await replay.json()).toEqual({ ...summary, lineup, inputs });
  });

  test("records are each player's fastest fair time trial on each version of a map", async (context) => {
    const { store, ask, json: get } = await serveStore(context, await newSite(context));
    const [hill, edited] = [sampleMap("local/hill", "1"), sampleMap("local/hill", "2")];
    const other = sampleMap(AWKWARD_TEXT.toWellFormed(), "3");
    const trial = (matchId, playerId, solvedTick, options = {}) =>
      play(store, { matchId, playerId, map: hill, solo: true, ...options }, { solvedTick });
    await trial("beaten", "anna", 300);
    await trial("anna-best", "anna", 200, { name: AWKWARD_TEXT });
    await trial("equal", "anna", 200);
    await Promise.all([
      trial("slower", "anna", 250),
      trial("ben-tie", "ben", 200),
      trial("nameless", undefined, 100),
      trial("anna-edited", "anna", 400, { map: edited }),
      trial("ben-other", "ben", 500, { map: other }),
      trial("unsolved", "cleo", undefined),
      trial("handicap", "ben", 1, { handicap: { ...NO_HANDICAP, delay: 75 } }),
      trial("private", "ben", 1, { private: true }),
      trial("load", "ben", 1, { loadTest: true }),
      trial("race", "ben", 1, { solo: false }),
      trial("bot", undefined, 1, { players: [{ bot: "easy" }] }),
    ]);

    const ids = async (query) => (await get(`api/records?${query}`)).map(({ matchId }) => matchId);
    const onHill = ["nameless", "anna-best", "ben-tie"];
    expect(await ids(`map=${hill.ref.hash}`)).toEqual(onHill);
    expect(await ids("map=local/hill")).toEqual([...onHill, "anna-edited"]);
    expect(await ids(`map=${encodeURIComponent(other.ref.id)}`)).toEqual(["ben-other"]);
    expect(await ids("map=&player=")).toEqual(["ben-other", ...onHill, "anna-edited"]);
    expect(await ids("player=anna")).toEqual(["anna-best", "anna-edited"]);
    expect(await ids("player=match-nameless")).toEqual(["nameless"]);
    expect(await ids("map=local/hill&limit=2")).toEqual(["nameless", "anna-best"]);
    expect(await ids("map=local/hill&limit=2&after=anna-best")).toEqual(["ben-tie", "anna-edited"]);
    expect(await ids("after=beaten")).toEqual(["anna-edited"]);
    expect(await ids("map=nowhere")).toEqual([]);

    const [record] = await get(`api/records?map=${hill.ref.hash}&player=anna`);
    expect(record).toMatchObject({ map: hill.ref, player: "anna", name: AWKWARD_TEXT, ticks: 200 });
    expect((await get(record.replay)).matchId).toBe("anna-best");
    const solved = async (id) => (await store.profiles.solved(id)).map(({ matchId }) => matchId).sort();
    expect([await solved("ben"), await solved("cleo")]).toEqual([["ben-other", "private"], []]);

    expect([await store.moderation.removeRecord("nameless"), await store.moderation.removeMatch("anna-best")]).toEqual([
      true,
      true,
    ]);
    expect(await ids(`map=${hill.ref.hash}`)).toEqual(["ben-tie"]);
    expect([(await ask("api/matches/nameless")).status, (await ask("api/matches/anna-best")).status]).toEqual([
      200, 404,
    ]);
    expect(await get("api/players/anna")).toMatchObject({ matches: 4 });
  });

  test("a damaged row costs its own match alone, and the log names it", async (context) => {
    const site = await newSite(context);
    const { store, ask, json: get } = await serveStore(context, site);
    const names = ["cut", "null", "empty", "no-inputs", "whole"];
    for (const [n, matchId] of names.entries()) {
      await play(store, { matchId, playerId: matchId, solo: true }, { solvedTick: 100 + n });
    }
    await site.run(`
      update matches set summary = substr(summary, 1, 30) where id = 'cut';
      update matches set summary = 'null' where id = 'null';
      update matches set summary = '{}' where id = 'empty';
      update recordings set recording = substr(recording, 1, 200) where match_number = 4`);
    const ids = (list) => list.map(({ matchId }) => matchId);
    expect(ids((await get("api/matches")).matches)).toEqual(["whole", "no-inputs"]);
    expect(ids(await get("api/records?limit=2"))).toEqual(["no-inputs", "whole"]);
    const statuses = await Promise.all(names.map(async (id) => (await ask(`api/matches/${id}`)).status));
    expect(statuses).toEqual([404, 404, 404, 404, 200]);
    const named = site.logLines.filter((line) => line.includes("damaged")).map((line) => JSON.parse(line).key);
    expect(named.sort()).toEqual(["cut", "empty", "no-inputs", "null"]);
    expect(await store.moderation.removeMatch("cut")).toBe(true);
  });

  test("a bad request is told what is wrong", async (context) => {
    const { ask } = await serveStore(context, await newSite(context));
    for (const [path, status, message] of [
      ["matches?limit=0", 400, '"limit" must be a whole number from 1 to 100'],
      ["matches?limit=101", 400, '"limit" must be'],
      ["matches?limit=1e1", 400, '"limit" must be'],
      ["matches?limit=1&limit=2", 400, '"limit" must be'],
      ["matches?before=yesterday", 400, '"before" must be the `next`'],
      [`matches?before=${"9".repeat(400)}`, 400, '"before" must be the `next`'],
      ["records?limit=501", 400, "from 1 to 500"],
      ["records?map=a&map=b", 400, '"map" must be'],
      ["records?player=%00", 400, '"player" must be'],
      ["records?after=nothing", 400, '"after" must be'],
      ["ratings?limit=201", 400, "from 1 to 200"],
      ["ratings?after=nobody", 400, '"after" must be'],
      ["players/%00", 404, "Nobody has that id"],
      ["players/nobody/ratings", 404, "Nobody has that id"],
      ["matches/nothing", 404, "no finished match"],
      ["matches/%00/replay", 404, "no finished match"],
    ] as const) {
      const response = await ask(`api/${path}`);
      expect([path, response.status, (await response.json()).message]).toEqual([
        path,
        status,
        expect.stringContaining(message),
      ]);
    }
  });
});

test("readers who do not read hold a bounded part of the memory, and keep nobody from a short match", async (context) => {
  const site = new Site(context);
  const { store, url, ask } = await serveStore(context, site);
  for (const matchId of ["long", "short"]) await play(store, { matchId });
  await site.run(`
    update recordings set recording = replace(recording, 'nuke', hex(zeroblob(8500000))) where match_number = 1`);
  const from = (address: string) => ({ headers: { "x-forwarded-for": address } });
  const stall = async (address: string) =>
    (await once(httpGet(`${url}api/matches/long`, from(address)), "response"))[0];

  const stalled = [await stall("192.0.2.1"), await stall("192.0.2.1")];
  expect(stalled.map(({ statusCode }) => statusCode)).toEqual([200, 200]);
  expect((await ask("api/matches/long", from("192.0.2.1"))).status).toBe(429);
  expect((await ask("api/matches/long/replay", from("192.0.2.2"))).status).toBe(503);
  expect((await ask("api/matches/short", from("192.0.2.2"))).status).toBe(200);
  for (const response of stalled) response.destroy();
  await until(async () => (await ask("HEAD api/matches/long", from("192.0.2.1"))).ok);
});
