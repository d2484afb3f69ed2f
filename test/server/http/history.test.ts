import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express from "express";
import { pino } from "pino";
import { expect, type TestContext, test } from "vitest";
import { answerErrors } from "../../../server/http/errors.js";
import { historyRoutes } from "../../../server/http/history.js";
import { NO_HANDICAP } from "../../../shared/race/index.js";
import { AWKWARD_TEXT, outcome, sampleHeader, sampleMap } from "../store/samples.js";
import { describeOnBoth, type NewSite, play } from "../store/support.js";

async function serve(context: TestContext, newSite: NewSite) {
  const store = await (await newSite(context)).open();
  // Shows what the route hands to the map library.
  const writeReplay = async (source, recording) => ({
    bytes: Buffer.from(JSON.stringify({ file: Buffer.from(source.file).toString(), recording })),
    extension: ".txt",
  });
  const app = express().use(historyRoutes({ store, writeReplay }), answerErrors(pino({ level: "silent" })));
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  context.onTestFinished(() => void server.close());
  const ask = (path: string, method = "GET") =>
    fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${path}`, { method });
  return { store, ask, get: async (path: string) => (await ask(path)).json() };
}

describeOnBoth("the history routes", (newSite) => {
  test("matches are paged, newest first, and each has its details and its replay", async (context) => {
    const { store, ask, get } = await serve(context, newSite);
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
    const { inputs, finalTick, standings } = outcome();
    const { lineup } = sampleHeader({ name: AWKWARD_TEXT });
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
    expect(await replay.json()).toEqual({ file: "map local/hill", recording: { lineup, inputs } });
  });

  test("records are each player's fastest fair time trial on each version of a map", async (context) => {
    const { store, ask, get } = await serve(context, newSite);
    const [hill, edited] = [sampleMap("local/hill", "1"), sampleMap("local/hill", "2")];
    const other = sampleMap(AWKWARD_TEXT.toWellFormed(), "3");
    const trial = (matchId, guest, ticks, options = {}) =>
      play(store, { matchId, guest, map: hill, solo: true, ...options }, ticks);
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
      trial("bot", undefined, 1, { entrants: [{ bot: true }] }),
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
    expect((await get(record.replay)).file).toBe("1");
    const guest = await (await ask("api/identity", "POST")).json();
    expect(await store.identities.verify(guest.token)).toBe(guest.id);
  });

  test("a bad request is told what is wrong", async (context) => {
    const { ask } = await serve(context, newSite);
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
