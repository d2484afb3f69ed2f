import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { LixraceClient, SeededRandom } from "../../client-sdk/sdk/index.js";
import { KINDS } from "../support/kinds.js";
import { serveInProcess } from "../support/served.js";
import { until } from "../support/server.js";
import { WatchedMatch } from "../support/watched-match.js";

const KILLS = 20;

async function restartableServer(...args: string[]) {
  const data = mkdtempSync(join(tmpdir(), "lixrace-faults-"));
  const start = (port: string) => serveInProcess(["--data", data, "--port", port, "--countdown-ticks", "3", ...args]);
  const server = {
    process: await start("0"),
    async startAgain() {
      server.process = await start(new URL(server.process.url).port);
    },
  };
  onTestFinished(async () => {
    await server.process.kill();
    rmSync(data, { recursive: true, force: true });
  });
  return server;
}

test("20 kills at seeded moments lose no confirmed input, and store each result once", {
  timeout: 480_000,
}, async () => {
  const random = new SeededRandom(5);
  const server = await restartableServer();
  const { url } = server.process;
  const matches = await Promise.all(KINDS.map(({ kind }) => WatchedMatch.start(url, kind)));
  onTestFinished(async () => void (await Promise.all(matches.map((match) => match.leave()))));
  const finished: string[] = [];

  for (let kill = 1; kill <= KILLS; kill++) {
    // Every third kill aims at a finish: just before the last tick is confirmed, or between that and the result.
    const ending = kill % 3 === 0 ? (kill % 9 === 0 ? 0 : 1) : undefined;
    if (ending === undefined) {
      await sleep(random.below(1200));
    } else {
      const { host } = matches[ending];
      await matches[ending].nuke();
      const { race } = await until(() => host.predict()?.isOver && host.predict(), 2);
      const moment = race.tick + host.state.grace + random.next() * 1.5 - 0.5;
      await until(() => host.clock >= moment || host.result, 1);
    }
    const seats = matches.map(({ host }) => [host.roomId, host.sessionId]);
    await server.process.kill();
    await server.startAgain();
    if (ending !== undefined) {
      finished.push((await matches[ending].finish()).matchId);
      matches[ending] = await WatchedMatch.start(url, matches[ending].kind);
    }
    for (const [index, match] of matches.entries()) {
      if (index === ending) continue;
      await match.isPlayedAgain();
      expect([match.host.roomId, match.host.sessionId]).toEqual(seats[index]);
    }
  }

  for (const { matchId } of await Promise.all(matches.map((match) => match.finish()))) finished.push(matchId);
  const listed = (await new LixraceClient(url).api.matches()).matches.map(({ matchId }) => matchId);
  expect(listed.toSorted()).toEqual(finished.toSorted());
});

test("on SIGTERM the server takes no rooms, lets one match finish, leaves another in the journal, and exits 0", async () => {
  const server = await restartableServer("--drain-seconds", "6");
  const { url } = server.process;
  const [long, short] = await Promise.all(KINDS.map(({ kind }) => WatchedMatch.start(url, kind)));
  onTestFinished(() => long.leave());
  const exited = server.process.kill("SIGTERM");
  await until(async () => (await fetch(`${url}/readyz`)).status === 503);
  await expect(new LixraceClient(url).create()).rejects.toMatchObject({ code: "server/stopping" });
  await short.finish();
  expect([await exited, long.host.result]).toEqual([0, undefined]);

  const phases: string[] = [];
  for (const match of long.players) match.on("phase", (phase) => phases.push(phase));
  await server.startAgain();
  await long.isPlayedAgain();
  expect([...new Set(phases)].filter((phase) => phase !== "countdown")).toEqual(["paused", "running"]);
  await long.finish();
});
