import fc from "fast-check";
import { Packr } from "msgpackr";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LixraceClient } from "../../../client-sdk/sdk/index.js";
import { readFrame } from "../../../server/colyseus/frames.js";
import { ManualClock } from "../../../server/index.js";
import { isRefusalCode } from "../../../shared/protocol/refusals.js";
import { MATCHMAKE_OPTIONS, REQUESTS } from "../../../shared/protocol/requests.js";
import { standings } from "../../../shared/race/index.js";
import { loadBundled, playThroughReplayFile } from "../../support/kinds.js";
import { type PlainClient, plainClient, startTestServer, type TestServer, until } from "../../support/server.js";

/** LIXRACE_FUZZ_SEED=7 LIXRACE_FUZZ_ROUNDS=200 makes it a long run. */
const seed = Number(process.env.LIXRACE_FUZZ_SEED ?? 1);
const rounds = Number(process.env.LIXRACE_FUZZ_ROUNDS ?? 2);

const frameOf = (type: string, body: Uint8Array) =>
  Buffer.concat([Buffer.of(13, 0xa0 + type.length), Buffer.from(type), body]);
const packed = (value: unknown, useRecords = true) => new Packr({ useRecords, moreTypes: true }).pack(value);

test("reads what either way of packing writes", () => {
  const plain = fc.jsonValue({ maxDepth: 1 }).filter((value) => !/__proto__|-0/.test(fc.stringify(value)));
  fc.assert(
    fc.property(fc.record({ a: plain, b: plain }), fc.boolean(), (value, useRecords) => {
      expect(readFrame(frameOf("chat", packed(value, useRecords)))).toEqual({
        kind: "message",
        type: "chat",
        payload: value,
      });
    }),
    { seed },
  );
});

test("never throws, whatever the bytes", () => {
  const heads = fc.constantFrom(
    0xc1,
    0xc4,
    0xc7,
    0xc9,
    0xd4,
    0xd8,
    0xdb,
    0xdc,
    0xdd,
    0xdf,
    0x72,
    0x40,
    0x91,
    0x81,
    0xff,
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(heads, fc.nat(255)), { maxLength: 60 }), (bytes) => {
      for (const frame of [Buffer.from(bytes), frameOf("chat", Buffer.from(bytes))]) {
        expect(["message", "control", "refused", "broken"]).toContain(readFrame(frame).kind);
      }
    }),
    { seed, numRuns: 5000 },
  );
});

test("refuses every extension but those of a plain object, and lists that claim more than they hold", () => {
  const takes = (...body: number[]) => readFrame(frameOf("chat", Buffer.of(...body))).kind !== "refused";
  const types = Array.from({ length: 256 }, (_, type) => type);
  expect(types.filter((type) => takes(0xd4, type, 0x40))).toEqual([0, 0x72]);
  expect(types.filter((type) => takes(0xd6, type, 0, 0, 0, 1) || takes(0xc7, 1, type, 1))).toEqual([]);
  expect([takes(0xdd, 0x7f, 0xff, 0xff, 0xff), takes(...Array(4000).fill(0x91))]).toEqual([false, false]);
});

/** No field of any message takes one of these. */
const HOSTILE = fc.oneof(
  fc.constantFrom(
    { toString: 1, valueOf: 1 },
    { length: { toString: null, valueOf: null } },
    { length: 2 ** 32 },
    [{ toString: 0 }],
    [[[[[[]]]]]],
    JSON.parse('{"__proto__": {"ready": true}}'),
    { constructor: { prototype: 1 } },
  ),
  fc.dictionary(fc.string({ minLength: 8 }), fc.jsonValue({ maxDepth: 1 }), { minKeys: 1, maxKeys: 2 }),
);
const EXTENDED = fc.constantFrom(new Date(0), /(a+)+$/, new Set([1]), 2n ** 200n, new Error("x"), new Float64Array(2));
const FIELDS = {
  ...Object.fromEntries(Object.entries(REQUESTS).map(([type, { shape }]) => [type, [...Object.keys(shape), "other"]])),
  assign: ["lix", "skill", "facing", "tick", "seq"],
  command: ["verb", "direction", "x", "tick"],
  nuke: ["tick", "seq", "type"],
};

let server: TestServer;
const clock = new ManualClock();
beforeAll(async () => {
  server = await startTestServer({ clock, countdownTicks: 0, messagesPerSecond: 1_000_000 });
});
afterAll(() => server.close());

test("every hostile message and option gets a refusal, and the match beside them ends as its replay does", async () => {
  const host = await plainClient(server.url, "create", "match");
  const rival = await plainClient(server.url, "joinById", host.room.roomId);
  for (const { room } of [host, rival]) room.send("ready", { ready: true });
  const playUntil = (condition: () => unknown) =>
    until(() => {
      clock.advance(1);
      return condition();
    }, 1);
  await playUntil(() => host.room.state.phase === "running");
  const spectator = await plainClient(server.url, "joinById", host.room.roomId);
  const lobbyHost = await plainClient(server.url, "create", "match");
  const values = fc.sample(fc.oneof({ arbitrary: HOSTILE, weight: 4 }, EXTENDED), { seed, numRuns: 997 });
  let drawn = 0;
  const draw = () => values[drawn++ % values.length];

  async function expectRefusals({ room, got }: PlainClient, frames: Buffer[]) {
    const before = got("rejected").length;
    for (const frame of frames) room.connection.send(frame);
    await until(() => got("rejected").length === before + frames.length, 1);
    expect(got("rejected").filter(({ code }) => !isRefusalCode(code) || code === "message/too-fast")).toEqual([]);
  }
  for (let round = 0; round < rounds; round++) {
    for (const [type, fields] of Object.entries(FIELDS)) {
      const bodies = () => fields.map((field) => frameOf(type, packed({ [field]: draw() }, drawn % 2 === 0)));
      await Promise.all([host, spectator, lobbyHost].map((client) => expectRefusals(client, bodies())));
      // The limits of rate would otherwise answer in the parser's place.
      clock.advance(rounds > 2 && host.room.state.tick > 20_000 ? 0 : 10);
    }
    await expectRefusals(
      spectator,
      [14, 15, 17, 19, 20, 21].map((code) => Buffer.of(code, 0xdb, 0xff, 0xff)),
    );
    for (const option of [...Object.keys(MATCHMAKE_OPTIONS.shape), "other"]) {
      const [value] = fc.sample(HOSTILE, { seed: seed + drawn++, numRuns: 1 });
      const response = await fetch(`${server.url}/matchmake/joinById/${host.room.roomId}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ [option]: value }),
      });
      expect([option, response.status, (await response.json()).code]).toEqual([option, 400, "options/invalid"]);
    }
  }

  await host.ask("assign", { lix: 0, skill: "digger" }, "accepted");
  await Promise.all([host, rival].map((player) => player.ask("nuke", {}, "accepted")));
  await playUntil(() => host.got("result").length > 0);
  const stored = await new LixraceClient(server.url).api.match(host.room.state.matchId);
  const [map] = await loadBundled(stored.map.id);
  const { lineup } = host.got("snapshot")[0];
  const { race } = playThroughReplayFile(map, { lineup, inputs: stored.inputs });
  expect([race.tick, standings(race), stored.inputs.length]).toEqual([stored.finalTick, stored.standings, 3]);
});
