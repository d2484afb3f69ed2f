import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { type ServerOptions, systemClock } from "../../server/index.js";
import { hasPostgres, Postgres, queryPostgres } from "../support/postgres.js";
import { describeNeeding } from "../support/reference.js";
import { startTestServer, type TestServer, until } from "../support/server.js";
import { importReleasedSdk, unpacked } from "./release.js";

function testData(name: string, fill: () => Promise<ServerOptions>) {
  const { answers, replays, identity, upload, running } = JSON.parse(`${unpacked(`${name}.json`)}`);
  let server: TestServer;
  let client: LixraceClient;
  beforeAll(async () => {
    // The ticks are quick, and the players of a rebuilt match are waited for all the same.
    server = await startTestServer({ ...(await fill()), clock: systemClock(4), countdownTicks: 3 });
    client = new LixraceClient(server.url);
  });
  afterAll(() => server.close());

  test("its matches, its record and its upload read as they did", async () => {
    for (const [path, answer] of Object.entries<object>(answers)) {
      expect(await (await fetch(`${server.url}/api/${path}`)).json(), path).toMatchObject(answer);
    }
  });

  test("a running match of each kind goes on, with its seats and its inputs", async () => {
    const sdk = await importReleasedSdk();
    const goOn = async ({ seats, inputs }) => {
      const comeBack = (seat) =>
        new sdk.LixraceClient(server.url, { anonymous: true }).resume(seat).catch((error) => {
          if (error.code !== "room/recovering") throw error;
        });
      const players = await Promise.all(seats.map(({ seat }) => until(() => comeBack(seat), 50)));
      expect(players.map(({ sessionId }) => sessionId)).toEqual(seats.map(({ sessionId }) => sessionId));
      await Promise.all(players.map((match) => match.until(() => match.phase === "running")));
      players.find((match) => match.me.host).end();
      const result = await players[0].finished();
      const stored = await client.api.match(seats[0].seat.matchId);
      expect(stored).toMatchObject({ finalTick: result.finalTick, inputs: expect.arrayContaining(inputs) });
      expect(stored.players.map(({ name, bot }) => (bot ? "a bot" : name))).toEqual(["Anna", "Ben", "a bot"]);
      expect(players.map(({ stats }) => stats.desyncs)).toEqual([0, 0]);
      await Promise.all(players.map((match) => match.leave()));
    };
    await Promise.all(running.map(goOn));
  });

  test("the replays that it wrote, and those written today, hold its matches", async () => {
    for (const [matchId, file] of Object.entries<string>(replays)) {
      const { map, lineup, inputs } = answers[`matches/${matchId}`];
      const today = await (await fetch(client.api.replayUrl(matchId))).blob();
      for (const replay of [new Blob([Buffer.from(file, "base64")]), today]) {
        // Only the upload has a tile of its own, which a replay does not carry.
        if (map.id === upload.id) expect(await replay.text()).toContain("Über den Hügel");
        else expect(await client.api.openReplay(replay)).toMatchObject({ lineup, inputs });
      }
    }
  });

  test("its identity still signs in, and its upload still plays", async () => {
    const match = await client.create({ map: upload.id, identity: identity.token });
    expect(match.state.map).toMatchObject({ hash: upload.hash, title: "Über den Hügel" });
    expect((await fetch(client.api.contentUrl(upload.hash, "land.png"))).status).toBe(200);
    await match.leave();
  });
}

describe("what the release stored in SQLite", () => {
  const data = mkdtempSync(join(tmpdir(), "lixrace-release-"));
  afterAll(() => rmSync(data, { recursive: true, force: true }));
  testData("sqlite", async () => {
    writeFileSync(join(data, "lixrace.db"), unpacked("lixrace.db"));
    return { data };
  });
});

describeNeeding(hasPostgres, "Postgres", "what the release stored in Postgres", () => {
  let postgres: Postgres;
  afterAll(() => postgres.remove());
  testData("postgres", async () => {
    postgres = await Postgres.start();
    const databaseUrl = await postgres.createDatabase();
    await queryPostgres(databaseUrl, `${unpacked("postgres.sql")}`);
    return { databaseUrl };
  });
});
