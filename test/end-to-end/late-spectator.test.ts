import { afterAll, beforeAll, expect, test } from "vitest";
import { LixraceClient, SeededRandom } from "../../client-sdk/sdk/index.js";
import { ManualClock } from "../../server/index.js";
import { KINDS } from "../support/kinds.js";
import { plainClient, startTestServer, type TestServer, until } from "../support/server.js";

const TEN_MINUTES = 9000;
const clock = new ManualClock();
let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ clock, countdownTicks: 0 });
});
afterAll(() => server.close());

test.each(KINDS)(
  "a spectator joins a $kind match after ten minutes, and has the server's course",
  async ({ map, randomAction }) => {
    const host = await plainClient(server.url, "create", "match", { map });
    const other = await plainClient(server.url, "joinById", host.room.roomId);
    const { state } = host.room;
    for (const { room } of [host, other]) room.send("ready", { ready: true });
    await until(() => state.phase !== "lobby");
    clock.advance(100);
    await until(() => state.tick >= 96);
    const { type, ...payload } = randomAction(new SeededRandom(3));
    await host.ask(type, payload, "accepted");
    clock.advance(TEN_MINUTES);
    await until(() => state.tick > TEN_MINUTES + 90);

    const watcher = await new LixraceClient(server.url).join(host.room.roomId);
    await watcher.until(() => watcher.confirmed !== undefined);
    // It starts from a snapshot, so the time that it takes does not grow with the match.
    expect(watcher.confirmed!.race.tick).toBeGreaterThanOrEqual(state.tick);
    clock.advance(30);
    await watcher.until(() => watcher.stats.checksums > 0);
    expect([watcher.me?.spectator, watcher.phase, watcher.stats.desyncs]).toEqual([true, "running", 0]);
    await watcher.leave();
  },
);
