import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { KINDS } from "../support/kinds.js";
import { hasPostgres, Postgres } from "../support/postgres.js";
import { describeNeeding } from "../support/reference.js";
import { serveInProcess } from "../support/served.js";
import { until } from "../support/server.js";
import { canMountDisk, mountSmallDisk } from "../support/small-disk.js";
import { WatchedMatch } from "../support/watched-match.js";

interface Outage {
  args: string[];
  reason: RegExp;
  begin(): unknown;
  end(): unknown;
}

async function playThrough({ args, reason, begin, end }: Outage) {
  const { url, kill } = await serveInProcess([...args, "--countdown-ticks", "3"]);
  onTestFinished(async () => void (await kill()));
  const matches = await Promise.all(KINDS.map(({ kind }) => WatchedMatch.start(url, kind)));
  onTestFinished(async () => void (await Promise.all(matches.map((match) => match.leave()))));

  await begin();
  for (const { host } of matches)
    await host.until(() => host.phase === "paused" && reason.test(host.state.pauseReason));
  const [ready, health] = await Promise.all([fetch(`${url}/readyz`), fetch(`${url}/healthz`)]);
  expect([ready.status, health.status, (await ready.json()).reason]).toEqual([503, 200, expect.stringMatching(reason)]);

  await end();
  await until(async () => (await fetch(`${url}/readyz`)).ok, 50);
  await Promise.all(matches.map((match) => match.isPlayedAgain().then(() => match.finish())));
}

describeNeeding(hasPostgres, "Postgres", "when Postgres crashes", () => {
  test("matches pause and say why, /readyz fails, and both recover", async () => {
    const postgres = await Postgres.start();
    onTestFinished(() => postgres.remove());
    await playThrough({
      args: ["--database-url", await postgres.createDatabase()],
      reason: /database/,
      begin: () => postgres.stop({ crash: true }),
      end: () => postgres.restart(),
    });
  });
});

describeNeeding(canMountDisk(), "the right to mount a tmpfs", "when the disk is full", () => {
  test("matches pause and say why, /readyz fails, and both recover", async () => {
    const data = mkdtempSync(join(tmpdir(), "lixrace-faults-"));
    onTestFinished(() => rmSync(data, { recursive: true }));
    onTestFinished(mountSmallDisk(data, 16));
    const filler = join(data, "filler");
    await playThrough({
      args: ["--data", data],
      reason: /full/,
      begin: () => expect(() => writeFileSync(filler, Buffer.alloc(17 << 20))).toThrow("ENOSPC"),
      end: () => rmSync(filler),
    });
  });
});
