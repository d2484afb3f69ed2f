import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { PROJECT_ROOT } from "../support/cli.js";
import { CLUSTER_NEEDS, type Cluster, canRunCluster, startCluster } from "../support/cluster.js";
import { describeNeeding } from "../support/reference.js";
import { plainClient, until } from "../support/server.js";
import { WatchedMatch } from "../support/watched-match.js";

describeNeeding(canRunCluster, CLUSTER_NEEDS, "two processes behind the shipped proxy", () => {
  let cluster: Cluster;
  let client: LixraceClient;
  beforeAll(async () => {
    cluster = await startCluster({ LIXRACE_COUNTDOWN_TICKS: "3" });
    client = new LixraceClient(cluster.proxy.url);
  });
  afterAll(() => cluster.remove());

  const eachServer = () => cluster.servers.map(({ url }) => new LixraceClient(url).api);
  const statusOf = async (url: string) => (await fetch(url)).status;

  async function watchedMatch(kind: string) {
    const match = await WatchedMatch.start(cluster.proxy.url, kind);
    onTestFinished(() => match.leave());
    return { match, owner: cluster.ownerOf(match.host.roomId) };
  }

  async function takeOver(match: WatchedMatch, owner: number, signal: NodeJS.Signals) {
    const since = Date.now();
    cluster.servers[owner].child.kill(signal);
    await until(() => cluster.ownerOf(match.host.roomId) !== owner, 50);
    const rebuilt = Date.now();
    await match.isPlayedAgain();
    console.log(`after ${signal}: rebuilt in ${rebuilt - since} ms, played again in ${Date.now() - since} ms`);
  }

  test("spread rooms, list them alike, and are joined through the one address", async () => {
    const direct = cluster.servers[0].url;
    const roomIds: string[] = [];
    // Asked for at one process alone, which must first have heard of the other.
    await until(async () => {
      const answer = await fetch(`${direct}/matchmake/create/match`, { method: "POST" });
      roomIds.push((await answer.json()).roomId);
      return new Set(roomIds.map(cluster.ownerOf)).size === 2;
    }, 200);
    for (const api of eachServer())
      expect((await api.rooms()).map(({ roomId }) => roomId).sort()).toEqual(roomIds.toSorted());
    for (const roomId of roomIds) await (await plainClient(cluster.proxy.url, "joinById", roomId)).room.leave();
    expect(cluster.proxy.accessLog()).toContain("/matchmake/joinById/");
    expect(cluster.proxy.accessLog()).not.toContain("sessionId");
  });

  test("both know a map that was uploaded to one", async () => {
    const file = Buffer.from(`${readFileSync(join(PROJECT_ROOT, "maps/first-steps.txt"))}$ENGLISH Mine\n`);
    const [first, second] = eachServer();
    const { id, hash } = await first.uploadMap({ name: "mine.txt", file: file.toString("base64") });
    expect(await second.map(id)).toMatchObject({ title: "Mine", hash });
    const match = await client.create({ map: id });
    expect(match.state.map.title).toBe("Mine");
    await match.leave();
  });

  test("keep /metrics to themselves", async () => {
    expect(await (await fetch(`${cluster.servers[0].url}/metrics`)).text()).toContain("lixrace_tick_lateness_seconds");
    for (const path of ["metrics", "METRICS", "/metrics", "metrics/", "%6detrics"]) {
      expect(await statusOf(`${cluster.proxy.url}/${path}`)).toBe(404);
    }
  });

  test("are reached over TLS", async () => {
    const script = `
      import { Client } from "@colyseus/sdk";
      const room = await new Client(process.argv[1]).create("match");
      room.onMessage("seat", () => console.log(room.connection.transport.ws.url.split(":")[0]) ?? room.leave());`;
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ["--input-type=module", "-e", script, cluster.proxy.tlsUrl],
      {
        cwd: PROJECT_ROOT,
        env: { ...process.env, NODE_EXTRA_CA_CERTS: cluster.proxy.certificate },
      },
    );
    expect(stdout).toBe("wss\n");
  });

  test("play on while Redis is down, and take players back once it has restarted empty", async () => {
    const { match } = await watchedMatch("lix");
    await cluster.stopRedis();
    await until(async () => (await statusOf(`${cluster.servers[0].url}/readyz`)) === 503, 50);
    await match.isPlayedAgain();
    match.host.reconnect();
    await cluster.startRedis();
    await match.isPlayedAgain();
    await until(async () => (await statusOf(`${cluster.servers[0].url}/readyz`)) === 200, 50);
    await match.finish();
  });

  test("take over from a frozen process, which on waking gives the match up", async () => {
    const { match, owner } = await watchedMatch("party");
    const { roomId } = match.host;
    const frozen = cluster.servers[owner];
    onTestFinished(() => void frozen.child.kill("SIGCONT"));
    await takeOver(match, owner, "SIGSTOP");
    frozen.child.kill("SIGCONT");
    await until(() => frozen.log.some((line) => line.roomId === roomId && line.why === "lost"), 50);
    for (const player of match.players) player.reconnect();
    await match.isPlayedAgain();
    const { matchId } = await match.finish();
    const finishes = cluster.servers.map(
      ({ log }) => log.filter((line) => line.matchId === matchId && line.phase === "finished").length,
    );
    expect([finishes[owner], finishes[1 - owner]]).toEqual([0, 1]);
  });

  test("take over from a process that dies, and stop listing its lobbies", async () => {
    const { match, owner } = await watchedMatch("lix");
    const lobbies = await Promise.all([1, 2, 3, 4].map(() => client.create()));
    onTestFinished(async () => void (await Promise.all(lobbies.map((lobby) => lobby.leave()))));
    const doomed = lobbies.map(({ roomId }) => roomId).filter((roomId) => cluster.ownerOf(roomId) === owner);
    expect(doomed.length).toBeGreaterThan(0);
    await takeOver(match, owner, "SIGKILL");
    await until(async () => (await client.api.rooms()).every(({ roomId }) => !doomed.includes(roomId)), 100);
    await match.finish();
  });
});
