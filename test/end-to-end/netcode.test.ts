import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { LixraceClient, type Match, SeededRandom } from "../../client-sdk/sdk/index.js";
import { startDelayProxy } from "../support/delay-proxy.js";
import { KINDS } from "../support/kinds.js";
import { startTestServer, type TestServer, until } from "../support/server.js";

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ countdownTicks: 30 });
});
afterAll(() => server.close());

function memoryStorage() {
  const items = new Map<string, string>();
  return {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => void items.set(key, value),
    removeItem: (key: string) => void items.delete(key),
  };
}

async function startMatch(map: string, ...clients: LixraceClient[]) {
  const host = await clients[0].create({ map });
  const matches = [host, ...(await Promise.all(clients.slice(1).map((client) => client.join(host.state.code))))];
  for (const match of matches) match.ready();
  await Promise.all(matches.map((match) => match.until(() => match.phase === "running" && !!match.confirmed)));
  return matches;
}

/** Ends the match, and checks that every client and the stored match agree. Returns the stored inputs. */
async function finishAlike(matches: Match[]) {
  for (const match of matches) if (match.me?.spectator === false) void match.nuke();
  const results = await Promise.all(matches.map((match) => match.finished()));
  const stored = await new LixraceClient(server.url).api.match(results[0].matchId);
  for (const [index, match] of matches.entries()) {
    expect(stored).toMatchObject(results[index]);
    expect([match.confirmed?.checksum(), match.stats.desyncs]).toEqual([match.state.checksum, 0]);
    await match.leave();
  }
  return stored.inputs.filter(({ action }) => action.type !== "nuke");
}

describe.concurrent.each(KINDS)("a $kind match at real speed", ({ kind, map, randomAction }) => {
  test.for([
    { delayMs: 125, jitterMs: 25 },
    { delayMs: 400, jitterMs: 0 },
  ])("ends alike at every client with $delayMs ± $jitterMs ms each way", async ({ delayMs, jitterMs }, context) => {
    const random = new SeededRandom(delayMs);
    const proxy = await startDelayProxy(server.port, () => delayMs + (random.next() * 2 - 1) * jitterMs);
    context.onTestFinished(proxy.close);
    const matches = await startMatch(map, new LixraceClient(proxy.url), new LixraceClient(proxy.url));
    const given = [];
    while (given.length < 100) {
      await new Promise((resolve) => setTimeout(resolve, 40 + random.below(80)));
      const match = random.pick(matches);
      match.predict();
      given.push(match.act(randomAction(random)));
    }
    const accepted = (await Promise.all(given)).filter((answer) => answer.accepted);
    // A busy machine can delay an input, so the 99% are asserted on a simulated clock, and only reported here.
    const onStamp = accepted.filter(({ tick, stamp }) => tick === stamp).length;
    console.log(`${kind}, ${delayMs} ± ${jitterMs} ms: ${onStamp} of ${accepted.length} inputs landed on their stamp`);
    const played = await finishAlike(matches);
    expect(played.map(({ tick }) => tick)).toEqual(accepted.map(({ tick }) => tick).sort((a, b) => a - b));
    expect(accepted).toHaveLength(100);
  });

  test("takes a player back after drops and a reload, and counts no input twice", async (context) => {
    const random = new SeededRandom(7);
    const proxy = await startDelayProxy(server.port, () => 40);
    context.onTestFinished(proxy.close);
    const storage = memoryStorage();
    const [ann, bo] = await startMatch(map, new LixraceClient(proxy.url, { storage }), new LixraceClient(server.url));
    const given = [];
    // The cuts fall before an input reaches the server, and between that and its answer.
    for (const cutAfterMs of [0, 60, 20, 70]) {
      given.push(ann.act(randomAction(random)));
      await new Promise((resolve) => setTimeout(resolve, cutAfterMs));
      proxy.cut();
      await ann.until(() => ann.connection === "reconnecting");
      await ann.until(() => ann.connection === "connected");
    }
    expect((await Promise.all(given)).map(({ accepted }) => accepted)).toEqual([true, true, true, true]);

    proxy.state.refusing = true;
    proxy.cut();
    await bo.until(() => bo.state.players.get(ann.sessionId)?.connected === false);
    const goneAt = bo.state.tick;
    await bo.until(() => bo.state.tick > goneAt + 10);
    proxy.state.refusing = false;
    await ann.until(() => ann.connection === "connected");

    const closedBy = new Promise((resolve) => ann.on("closed", resolve));
    const reloaded = (await new LixraceClient(proxy.url, { storage }).resume())!;
    expect(await closedBy).toMatchObject({ code: "seat/replaced" });
    expect([reloaded.sessionId, reloaded.me?.color, reloaded.me?.connected]).toEqual([ann.sessionId, "red", true]);
    expect(await reloaded.act(randomAction(random))).toMatchObject({ accepted: true });

    const watcher = await new LixraceClient(server.url).join(bo.state.code);
    await watcher.until(() => (watcher.confirmed?.race.tick ?? 0) > goneAt);
    expect(await finishAlike([reloaded, bo, watcher])).toHaveLength(5);
  });
});

test("a group keeps its code and its seats through a rematch, also a member who was cut off", async () => {
  const proxy = await startDelayProxy(server.port);
  onTestFinished(proxy.close);
  const [ann, bo] = await startMatch(KINDS[1].map, new LixraceClient(server.url), new LixraceClient(proxy.url));
  const { code, matchId } = ann.state;
  const late = await new LixraceClient(server.url).join(code.toLowerCase(), { name: "Late" });
  bo.chat("again?");
  await ann.until(() => ann.chatLines.length > 0);
  proxy.state.refusing = true;
  proxy.cut();
  ann.end();
  await ann.finished();
  ann.rematch("lixrace/six-ways");
  await ann.until(() => ann.state.round === 2 && ann.connection === "connected");
  const results: string[] = [];
  bo.on("finished", (result) => results.push(result.matchId));
  proxy.state.refusing = false;

  for (const match of [ann, bo, late]) {
    await match.until(() => match.state.round === 2 && match.connection === "connected");
    expect([match.phase, match.state.code, match.state.map.id]).toEqual(["lobby", code, "lixrace/six-ways"]);
    expect([match.me?.spectator, match.chatLines.map(({ text }) => text)]).toEqual([false, ["again?"]]);
  }
  expect([results, bo.me?.color]).toEqual([[matchId], "orange"]);
  await until(async () => (await new LixraceClient(server.url).api.roomByCode(code)).roomId === ann.roomId);
  await Promise.all([ann, bo, late].map((match) => match.leave()));
});
