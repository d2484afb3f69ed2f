import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import {
  AdminClient,
  type CreateOptions,
  type JoinOptions,
  LixraceClient,
  type Match,
} from "../../client-sdk/sdk/index.js";
import { kept, quickRace } from "../client-sdk/web/quick-race.js";
import { PROJECT_ROOT } from "../support/cli.js";
import { CLUSTER_NEEDS, type Cluster, canRunCluster, startCluster } from "../support/cluster.js";
import { describeNeeding } from "../support/reference.js";
import { plainClient, until } from "../support/server.js";
import { WatchedMatch } from "../support/watched-match.js";

const ADMIN_TOKEN = "the admin token of this test";

describeNeeding(canRunCluster, CLUSTER_NEEDS, "two processes behind the shipped proxy", () => {
  let cluster: Cluster;
  let client: LixraceClient;
  let admin: AdminClient;
  beforeAll(async () => {
    cluster = await startCluster({ LIXRACE_COUNTDOWN_TICKS: "8", LIXRACE_ADMIN_TOKEN: ADMIN_TOKEN });
    admin = new AdminClient(cluster.servers[0].url, ADMIN_TOKEN);
    client = new LixraceClient(cluster.proxy.url);
  });
  afterAll(() => cluster.remove());

  const eachServer = () => cluster.servers.map(({ url }) => new LixraceClient(url).api);
  const statusOf = async (url: string) => (await fetch(url)).status;

  // A process that the last test has frozen may have lost its connections to Redis.
  beforeEach(async () => {
    for (const { url } of cluster.servers) await until(async () => (await statusOf(`${url}/readyz`)) === 200, 50);
  });

  async function watchedMatch(kind: string) {
    const match = await WatchedMatch.start(cluster.proxy.url, kind);
    onTestFinished(() => match.leave());
    return { match, owner: cluster.ownerOf(match.host.roomId) };
  }

  /** Opens rooms until one is at that process. The others stay open, so that it becomes the emptier one. */
  async function roomAt(index: number, creator: LixraceClient, options: CreateOptions & JoinOptions = {}) {
    for (;;) {
      const match = await kept(creator.create({ ...options, simulate: false }));
      if ((await admin.group(match.state.code)).room?.process === `p${index + 1}`) return match;
    }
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

  test("make one room of one create, though the chosen process stalls", async () => {
    const [asked, stalled] = cluster.servers;
    onTestFinished(() => void stalled.child.kill("SIGCONT"));
    const rooms = await admin.rooms();
    stalled.child.kill("SIGSTOP");
    // A burst is spread over the processes, so some of these go to the stalled one.
    const count = rooms.filter(({ process }) => process === "p2").length + 4;
    const seats = await Promise.all(
      Array.from({ length: count }, () => kept(new LixraceClient(asked.url).create({ private: true }))),
    );
    stalled.child.kill("SIGCONT");
    await roomAt(1, client);
    const listed = (await admin.rooms()).map(({ code }) => code);
    for (const { state } of seats) expect(listed.filter((code) => code === state.code)).toHaveLength(1);
  });

  test("let an operator at one process act on the rooms of both", async () => {
    const troll = new LixraceClient(cluster.proxy.url);
    const seats = [await roomAt(0, troll), await roomAt(1, troll)];
    const codes = seats.map(({ state }) => state.code);
    const listed = await admin.rooms();
    expect(codes.map((code) => listed.find((room) => room.code === code)?.process)).toEqual(["p1", "p2"]);
    const notices = seats.map((seat) => new Promise((resolve) => seat.on("notice", resolve)));
    await admin.sendNotice("Hello");
    expect(await Promise.all(notices)).toEqual(["Hello", "Hello"]);
    const { id } = await troll.identity();
    await admin.renamePlayer(id, { name: "Renamed" });
    await Promise.all(seats.map((seat) => seat.until(() => seat.me?.name === "Renamed")));
    const other = await roomAt(1, client);
    await admin.closeRoom(other.state.code);
    await admin.ban({ kind: "ban", player: id, minutes: 5, reason: "" });
    const ends = [other, ...seats].map((seat) => seat.until(() => false).catch((error) => error.code));
    expect(await Promise.all(ends)).toEqual(["room/closed", "player/banned", "player/banned"]);
  });

  test("take over the groups of a process that dies, in every phase, and rate each match once", async () => {
    const { match, owner } = await watchedMatch("lix");
    const { id: map } = await client.api.uploadMap({ name: "quick.txt", file: btoa(quickRace()) });
    async function pair() {
      const host = await roomAt(owner, new LixraceClient(cluster.proxy.url), { map, color: "purple" });
      const guest = await kept(new LixraceClient(cluster.proxy.url).join(host.state.code, { color: "blue" }));
      const seats = [host, guest];
      const all = (holds: (seat: Match) => boolean) => Promise.all(seats.map((seat) => seat.until(() => holds(seat))));
      const start = () => Promise.all(seats.map((seat) => seat.request("ready", { ready: true })));
      return { host, seats, code: host.state.code, all, start };
    }
    const [waiting, starting, finished] = [await pair(), await pair(), await pair()];
    await finished.start();
    await finished.all((seat) => !!seat.result);
    expect(await waiting.host.request("handicap", { lix: "1/2" })).toEqual({ accepted: true });
    await waiting.host.request("chat", { text: "Before" });
    await cluster.hasStored("player_groups", "state", "Before");
    const doomed = waiting.host.roomId;
    await starting.start();
    await cluster.hasStored("journal_headers", "match_id", starting.host.state.matchId);
    await takeOver(match, owner, "SIGKILL");

    const [played] = await Promise.all([match.finish(), starting.all((seat) => !!seat.lastResult)]);
    await Promise.all(
      [waiting, finished].map(({ all }) =>
        all((seat) => seat.phase === "lobby" && seat.roomId !== doomed && seat.connection === "connected"),
      ),
    );
    expect((await client.api.rooms()).map(({ roomId }) => roomId)).not.toContain(doomed);
    const newcomer = await kept(client.join(waiting.code, { spectator: true }));
    await newcomer.until(() => newcomer.chatLines[0]?.text === "Before");
    expect(waiting.host.me).toMatchObject({ host: true, handicap: { lix: "1/2" } });

    for (const [{ host, seats, code }, rounds] of [
      [waiting, 0],
      [starting, 1],
      [finished, 1],
    ] as const) {
      const wins = () => seats.reduce((sum, { me }) => sum + (me?.wins ?? 0), 0);
      await until(() => wins() === rounds);
      expect([host.state.code, ...seats.map(({ color }) => color)]).toEqual([code, "purple", "blue"]);
      for (const { me } of seats) expect(await client.api.ratingHistory(me!.playerId)).toHaveLength(rounds);
    }
    for (const { id } of played.players) expect(await client.api.ratingHistory(id!)).toHaveLength(1);
  });
});
