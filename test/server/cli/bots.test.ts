import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import type { LoadReport } from "../../../client-sdk/load/report.js";
import { LixraceClient } from "../../../client-sdk/sdk/index.js";
import { type ServerOptions, systemClock } from "../../../server/index.js";
import { LixWorld } from "../../../shared/lix/index.js";
import { runCli, spawnCli } from "../../support/cli.js";
import { CLUSTER_NEEDS, type Cluster, canRunCluster, startCluster } from "../../support/cluster.js";
import { KINDS } from "../../support/kinds.js";
import { describeNeeding } from "../../support/reference.js";
import { plainClient, startTestServer, until } from "../../support/server.js";

async function serve(options: ServerOptions = {}) {
  const server = await startTestServer({ countdownTicks: 0, clock: systemClock(4), ...options });
  onTestFinished(() => server.close());
  return server.url;
}

async function bots(url: string, flags: string, env: Record<string, string> = {}) {
  const { stdout, ...rest } = await runCli(["bots", "--url", url, "--json", ...flags.split(" ")], { env });
  return { report: JSON.parse(stdout) as LoadReport, ...rest };
}

/** Runs until the condition holds, and is then stopped as by Ctrl-C. */
async function botsUntil(url: string, flags: string, condition: () => Promise<boolean>) {
  const child = spawnCli(["bots", "--url", url, "--json", "--seconds", "100", ...flags.split(" ")]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, "exit")]);
  await until(condition, 100);
  child.kill("SIGINT");
  const [stdout, stderr, [status]] = await output;
  return { report: JSON.parse(stdout.join("")) as LoadReport, stderr: stderr.join(""), status };
}

async function metric(url: string, name: string) {
  const page = await (await fetch(`${url}/metrics`)).text();
  return Number(new RegExp(`^${name} (\\d+)`, "m").exec(page)?.[1]);
}

describe("lixrace bots", () => {
  test.each(KINDS)("plays a $kind map again and again, and counts what the server counts", async ({ map }) => {
    const url = await serve();
    const size = "--rooms 2 --players 3 --processes 2 --ramp 0 --match-seconds 2 --pace 240 --drops 3600 --returns 0";
    const shares = "--spectators 25% --thin 0.3 --replicas 0.4";
    const isEnough = async () => (await metric(url, "lixrace_matches_finished_total")) >= 3;
    const { report, status, stderr } = await botsUntil(url, `--map ${map} ${size} ${shares}`, isEnough);

    expect(report).toMatchObject({ ok: true, rooms: 2, clients: 8, desyncs: 0 });
    expect([status, report.errors]).toEqual([0, {}]);
    expect(stderr).toMatch(/\d+ playing, \d+ finished/);
    expect(report.matchesFinished).toBe(await metric(url, "lixrace_matches_finished_total"));
    expect(report.inputs).toBeGreaterThanOrEqual(await metric(url, "lixrace_inputs_total"));
    expect(Math.min(report.drops, report.checksums, report.joinMs!.median, report.answerMs!.worst)).toBeGreaterThan(0);
    expect(Object.keys(report.bytesPerSecond)).toEqual(["replica", "follower", "thin"]);
    expect(await metric(url, "lixrace_clients")).toBe(0);
  });

  test("plays rated matches as stored players, seats the server's bots, and brings groups back", async () => {
    const url = await serve();
    const flags =
      "--rooms 2 --players 3 --ramp 0 --match-seconds 1 --spectators 0 --bot-rooms 0.5 --returns 1 --away-seconds 0";
    const { api } = new LixraceClient(url);
    const bothPlayedTwice = async () => {
      const { matches } = await api.matches();
      const withBot = matches.filter(({ players }) => players.some(({ bot }) => bot)).length;
      return Math.min(withBot, matches.length - withBot) >= 2;
    };
    const { report, status } = await botsUntil(url, `--map ${KINDS[1].map} ${flags}`, bothPlayedTwice);
    expect([status, report.errors, report.clients]).toEqual([0, {}, 5]);
    expect(report.returns).toBeGreaterThanOrEqual(report.matchesFinished - 4);
    expect(report.ratedMatches + report.botMatches).toBe(report.matchesFinished);
    const { matches } = await api.matches();
    const ids = new Set(matches.flatMap(({ players }) => players.flatMap(({ id }) => id ?? [])));
    expect(ids.size).toBe(5);
    const counts = await Promise.all([...ids].map(async (id) => (await api.ratingHistory(id)).length));
    expect(counts.sort((a, b) => a - b)).toEqual([0, 0, ...Array(3).fill(report.ratedMatches)]);
  });

  test("stops by itself, and prints a report for people", async () => {
    const url = await serve();
    const flags = "--rooms 1 --players 2 --seconds 3 --replicas 1 --autoplay".split(" ");
    const { status, stdout } = await runCli(["bots", "--url", url, ...flags]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/matches finished +[1-9].*errors +none.*median +p99 +worst.*tick lateness/s);
  });

  test("sees a server's ticks run late", async () => {
    const real = systemClock();
    // It is woken only for every tenth tick.
    const onTick = (tick: () => void) => real.onTick(() => Math.floor(real.now()) % 10 === 0 && tick());
    const url = await serve({ clock: { ...real, onTick }, matchTicksMax: 100 });
    const isOver = async () => (await metric(url, "lixrace_matches_finished_total")) >= 1;
    const { report } = await botsUntil(url, `--map ${KINDS[1].map} --rooms 1 --players 2 --pace 0 --drops 0`, isOver);
    expect(report.tickLatenessMs!.worst).toBeGreaterThan(300);
  });

  test("fails on a desync", async () => {
    const checksum = vi.spyOn(LixWorld.prototype, "checksum").mockReturnValue(1);
    onTestFinished(() => checksum.mockRestore());
    const url = await serve();
    const wasSeen = async () => (await metric(url, "lixrace_desyncs_total")) > 0;
    const { report, status } = await botsUntil(url, "--rooms 1 --players 2 --replicas 1", wasSeen);
    expect([status, report.ok, report.desyncs > 0]).toEqual([1, false, true]);
  });

  test("fails on an error, and names its code", async () => {
    const url = await serve({ roomsMax: 1 });
    await plainClient(url, "create", "match");
    const { report, status } = await bots(url, "--rooms 2 --ramp 0");
    expect([status, report.rooms, report.errors]).toEqual([1, 0, { "server/full": 2 }]);
  });

  test("explains a wrong call", async () => {
    const url = await serve();
    const calls = [
      [[], "--url"],
      [["--url", "localhost"], "no server address"],
      [["--url", url, "--map", "nowhere"], "nowhere"],
      [["--url", url, "--thin", "0.6", "--replicas", "50%"], "add up"],
    ] as const;
    for (const [flags, words] of calls) {
      expect(await runCli(["bots", ...flags])).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
    }
  });
});

describeNeeding(canRunCluster, CLUSTER_NEEDS, "lixrace bots, through the proxy with the limits on", () => {
  const token = "a token for the load test";
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await startCluster({
      LIXRACE_OPERATOR_TOKEN: token,
      LIXRACE_LIMIT_LOOPBACK: "true",
      LIXRACE_ROOMS_PER_ADDRESS: "1",
      LIXRACE_CONNECTIONS_PER_ADDRESS: "1",
      LIXRACE_COUNTDOWN_TICKS: "0",
    });
  });
  afterAll(() => cluster?.remove());
  const trials = `--map ${KINDS[1].map} --rooms 4 --players 1 --spectators 0 --drops 0 --ramp 0 --seconds 1`;

  test("is free of them with the operator's token, and leaves no history and no record", async () => {
    const { url } = cluster.proxy;
    const solved = async () => {
      const finished = await Promise.all(
        cluster.servers.map((node) => metric(node.url, "lixrace_matches_finished_total")),
      );
      return finished[0] + finished[1] >= 4;
    };
    const flags = `--map ${KINDS[1].map} --rooms 4 --players 1 --ramp 0 --replicas 1 --autoplay --match-seconds 90`;
    vi.stubEnv("LIXRACE_OPERATOR_TOKEN", token);
    const { report, status } = await botsUntil(url, flags, solved).finally(() => vi.unstubAllEnvs());
    expect([status, report.rooms, report.errors]).toEqual([0, 4, {}]);

    const { api } = new LixraceClient(url);
    const ids = cluster.servers.flatMap(({ log }) => log.filter(({ phase }) => phase === "finished"));
    const stored = await Promise.all(ids.map(({ matchId }) => api.match(`${matchId}`)));
    expect(stored.filter(({ solvedTick }) => solvedTick !== undefined)).not.toEqual([]);
    expect([(await api.matches()).matches, await api.records()]).toEqual([[], []]);
  });

  test("is refused with a wrong token", async () => {
    const { status, stderr } = await runCli(["bots", "--url", cluster.proxy.url, "--operator-token", "guess"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("not this server's operator token")]);
  });

  test("is held to them without a token, and is told so", async () => {
    const { report, status, stderr } = await bots(cluster.proxy.url, trials);
    expect([status, report.rooms < 4]).toEqual([1, true]);
    expect(Object.keys(report.errors).join()).toMatch(/^limit\//);
    expect(stderr).toContain("--operator-token");
  });
});
