import { afterAll, beforeAll, describe, expect, test } from "vitest";
import * as client from "../../client-sdk/sdk/index.js";
import * as server from "../../server/index.js";
import * as rules from "../../shared/index.js";
import * as state from "../../shared/protocol/state.js";
import { CLI_ARGS, PROJECT_ROOT } from "../support/cli.js";
import { startTestServer, type TestServer } from "../support/server.js";
import { importReleasedSdk, releasedFacts, type Sdk, unpacked } from "./release.js";
import { messageFacts, playWithSdk, routeFacts } from "./session.js";
import { codeFacts, exportFacts, flagFacts, stateFacts, valueFacts } from "./surface.js";

const lostOf = (name: string, today: string[]) => releasedFacts(name).filter((fact) => !today.includes(fact));

test.each([
  ["exports", () => exportFacts(PROJECT_ROOT)],
  ["values", () => valueFacts({ server, client, rules })],
  ["flags", () => flagFacts(CLI_ARGS)],
  ["codes", () => codeFacts(PROJECT_ROOT)],
  ["state", () => stateFacts(state)],
])("nothing in the release's %s has gone", async (name, factsOfToday) => {
  expect(lostOf(name, await factsOfToday())).toEqual([]);
});

describe("today's server", () => {
  let running: TestServer;
  let sdk: Sdk;
  beforeAll(async () => {
    sdk = await importReleasedSdk();
    running = await startTestServer({ clock: server.systemClock(6), countdownTicks: 3 });
  });
  afterAll(() => running.close());

  test("plays a match of each kind with the release's SDK", async () => {
    const { results, kicked, troubles, stats } = await playWithSdk(sdk, running.url);
    expect(results).toMatchObject(Array(2).fill({ accepted: true, standings: { length: 3 } }));
    expect([kicked, troubles]).toEqual(["seat/kicked", []]);
    for (const { checksums, desyncs } of stats) expect([checksums > 0, desyncs]).toEqual([true, 0]);
  });

  test("sends every message of the release, and answers every route, with all their fields", async () => {
    expect(lostOf("messages", await messageFacts(running.url))).toEqual([]);
    expect(lostOf("routes", await routeFacts(sdk, running.url))).toEqual([]);
  });
});

describe.each(JSON.parse(`${unpacked("courses.json")}`))("the release's race on $id", (recorded) => {
  const kind = rules.courseKind(recorded.kind);
  const map = kind.unpack(new Uint8Array(Buffer.from(recorded.pack, "base64")));
  const schedule = new rules.InputSchedule(recorded.inputs);

  test("has the same checksums, from its start and from its snapshot, as the protocol's version is the same", () => {
    expect(client.PROTOCOL_VERSION).toBe(1);
    const snapshot = new Uint8Array(Buffer.from(recorded.snapshot, "base64"));
    for (const course of [map.start(recorded.lineup), map.restore(recorded.lineup, snapshot)]) {
      for (const [tick, checksum] of recorded.checksums.filter(([tick]) => tick >= course.race.tick)) {
        while (course.race.tick < tick && !course.isOver) course.step(schedule.at(course.race.tick + 1));
        expect([course.race.tick, course.checksum()]).toEqual([tick, checksum]);
      }
      expect(course.isOver).toBe(true);
    }
    expect(kind.botsKnowRoute(recorded.routes)).toBe(true);
  });
});
