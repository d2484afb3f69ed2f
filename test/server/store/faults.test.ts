import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import Libsql from "libsql";
import { describe, expect, type TestContext, test } from "vitest";
import { FAULTS } from "../../../server/store/failure.js";
import { LEASE_MS } from "../../../server/store/writes.js";
import { hasPostgres, Postgres } from "../../support/postgres.js";
import { describeNeeding } from "../../support/reference.js";
import { canMountDisk, mountSmallDisk } from "../../support/small-disk.js";
import { begin, input, outcome, sampleMap } from "./samples.js";
import { claimSome, play, Site, until } from "./support.js";

/** Starts owner.ts, and waits until its matches are durable and it has frozen. */
async function frozenOwner(context: TestContext, { dataDir, databaseUrl = "" }: Site) {
  const script = join(import.meta.dirname, "owner.ts");
  const child = spawn(process.execPath, ["--import", "tsx", script, dataDir, databaseUrl], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  context.onTestFinished(() => void child.kill("SIGKILL"));
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const hear = async () => JSON.parse((await lines.next()).value);
  await hear();
  return { child, exited, hear };
}

/** A way to Postgres that can swallow all bytes, as a broken network does. */
async function cable(context: TestContext, postgres: Postgres, url: string) {
  const state = { cut: false, url };
  const server = createServer((near) => {
    const far = connect(postgres.port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", (bytes) => state.cut || to.write(bytes));
      from.on("error", () => {}).on("close", () => to.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.onTestFinished(() => void server.close());
  state.url = url.replace(`:${postgres.port}/`, `:${(server.address() as AddressInfo).port}/`);
  return state;
}

async function ownPostgres(context: TestContext) {
  const postgres = await Postgres.start();
  context.onTestFinished(() => postgres.remove());
  return { postgres, site: new Site(context, postgres.url()) };
}

describe.concurrent("SQLite", () => {
  test("a second server on a folder is refused, and takes the matches at once when the first is killed", async (context) => {
    const site = new Site(context);
    const owner = await frozenOwner(context, site);
    await site.run("update leases set expires_at = expires_at + 3600000");
    await expect(site.open()).rejects.toThrow(`Another lixrace server is using the data folder ${site.dataDir}.`);
    expect(await site.count("leases where expires_at = 0")).toBe(0);

    owner.child.kill("SIGKILL");
    await owner.exited;
    const claimed = await (await site.open()).claimOrphans();
    expect(claimed.map(({ inputs }) => inputs)).toEqual([[input(1)], [input(1)]]);
  });

  test("a database that another program has locked is a fault until it lets go", async (context) => {
    const site = new Site(context);
    const store = await site.open();
    const { log } = begin(store);
    await until(() => log.begun);
    const other = new Libsql(site.sqliteFile);
    other.exec("pragma busy_timeout = 20000; begin immediate");
    log.append(input(1));
    await until(() => store.fault === FAULTS.down);
    await expect(store.maps.keep(sampleMap().ref, sampleMap().source)).rejects.toMatchObject({ status: 503 });
    expect([log.fault, log.durableInputs]).toEqual([expect.any(String), 0]);
    other.exec("rollback");
    other.close();
    await until(() => log.durableInputs === 1 && !log.fault);
    await play(store);
  });

  describeNeeding(canMountDisk(), "the right to mount a tmpfs", "on a small disk", () => {
    test("a full disk stops all matches and says so, and nothing is lost", async (context) => {
      const site = new Site(context);
      context.onTestFinished(mountSmallDisk(site.dataDir, 8));
      const store = await site.open();
      const filler = join(site.dataDir, "filler");

      expect(() => writeFileSync(filler, Buffer.alloc(9 << 20))).toThrow("ENOSPC");
      await until(() => store.fault === FAULTS.full);
      expect(await store.history.page({ limit: 1 })).toEqual({ matches: [] });
      writeFileSync(filler, Buffer.alloc(6 << 20));
      await until(() => !store.fault);

      // Small writes still fit, so SQLite itself runs into the end of the disk, in the middle of a transaction.
      const small = begin(store).log;
      await until(() => small.begun);
      const map = sampleMap("local/big", "big", { "noise.png": new Uint8Array(randomBytes(2 << 20)) });
      const big = begin(store, { map }).log;
      big.finish(outcome());
      await until(() => small.fault === FAULTS.full);
      small.append(input(1));
      expect(big.finished).toBe(false);
      rmSync(filler);
      await until(() => big.finished && small.durableInputs === 1 && !store.fault);
      expect(
        Buffer.compare((await store.maps.find(map.ref.hash))!.source.tiles["noise.png"], map.source.tiles["noise.png"]),
      ).toBe(0);
      expect(await site.rows("pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
      expect(site.logLines.join()).toContain("storage is back");
    });
  });
});

describe.concurrent("Postgres", () => {
  describeNeeding(hasPostgres, "Postgres", "in an outage", () => {
    test("a frozen owner knows on waking, loses the match that was taken, and goes on with the other", async (context) => {
      const { site } = await ownPostgres(context);
      const [store, owner] = await Promise.all([site.open(), frozenOwner(context, site)]);
      const [taken] = await claimSome(store, 1);
      expect(taken.inputs).toEqual([input(1)]);
      writeFileSync(join(site.dataDir, "wake"), "");
      expect(await owner.hear()).toEqual([true, true]);
      expect(await owner.hear()).toEqual({ claimedOwn: 0, lost: [taken.header.matchId] });
      expect(await site.count(`journal_inputs where match_id = '${taken.header.matchId}'`)).toBe(1);
      expect(await site.count("journal_inputs")).toBe(3);
      // It never calls process.exit, so this shows that closing leaves nothing open.
      expect(await owner.exited).toEqual([0, null]);
    });

    test("matches wait for it to come back from a crash, and stay with their owner", async (context) => {
      const { postgres, site } = await ownPostgres(context);
      const line = await cable(context, postgres, postgres.url());
      const [owner, rival] = await Promise.all([site.open({ databaseUrl: line.url }), site.open()]);
      const [running, ending] = [begin(owner).log, begin(owner).log];
      await until(() => running.begun && ending.begun);

      await postgres.stop({ crash: true });
      running.append(input(1));
      ending.finish(outcome());
      await until(() => running.fault === FAULTS.down && rival.fault === FAULTS.down);
      await expect(rival.history.page({ limit: 1 })).rejects.toMatchObject({ code: "store/unavailable", status: 503 });
      expect(await rival.claimOrphans()).toEqual([]);

      // The leases run out, and the rival is the first to reach the database again.
      line.cut = true;
      await sleep(LEASE_MS);
      await postgres.restart();
      await until(() => !rival.fault);
      expect(await site.count(`leases where expires_at < ${Date.now()}`)).toBe(2);
      expect(await rival.claimOrphans()).toEqual([]);
      line.cut = false;
      await until(() => running.durableInputs === 1 && ending.finished && !running.fault);
      expect([running.lost, await site.count("matches")]).toEqual([false, 1]);
    });

    test("silence is a fault too, and does not keep the store from closing", async (context) => {
      const { postgres, site } = await ownPostgres(context);
      const line = await cable(context, postgres, postgres.url());
      const store = await site.open({ databaseUrl: line.url });
      const { log } = begin(store);
      await until(() => log.begun);
      line.cut = true;
      log.append(input(1));
      const refusals = await Promise.allSettled(Array.from({ length: 20 }, () => store.history.page({ limit: 1 })));
      expect(refusals.map((refusal) => refusal.reason.status)).toEqual(refusals.map(() => 503));
      await until(() => store.fault);
      line.cut = false;
      await until(() => log.durableInputs === 1 && !store.fault);

      line.cut = true;
      log.append(input(2));
      await store.close();
      expect(log.durableInputs).toBe(1);
      expect(site.logLines.at(-1)).toContain("closing before");
    });
  });
});
