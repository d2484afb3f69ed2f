import { tmpdir } from "node:os";
import fc from "fast-check";
import { Redis } from "ioredis";
import { pino } from "pino";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import type { RedisDirectory } from "../../../server/colyseus/cluster/directory.js";
import { joinCluster } from "../../../server/colyseus/cluster/redis.js";
import { Refusal } from "../../../server/refusal.js";
import type { OwnHost } from "../../../server/rooms/cluster.js";
import { type Listing, MemoryDirectory } from "../../../server/rooms/directory.js";
import { isInstalled, startRedis } from "../../support/cluster.js";
import { freePort } from "../../support/postgres.js";
import { describeNeeding } from "../../support/reference.js";
import { until } from "../../support/server.js";

const QUICK_BEAT_MS = 30;
/** For a process that beats once as it joins, and then seems stalled. */
const NO_BEAT_MS = 3_600_000;
const UNAVAILABLE = { code: "room/unavailable" };

const listingOf = (roomId: string, processId: string, keys: string[], round = 1) =>
  ({ entry: { roomId }, processId, round, memberTags: [], keys }) as unknown as Listing;
const idsOf = (listings: Listing[]) => listings.map(({ entry }) => entry.roomId);

describeNeeding(isInstalled("redis-server"), "redis-server", "processes that share a Redis", () => {
  let url: string;
  let server: Awaited<ReturnType<typeof startRedis>>;
  let redis: Redis;
  beforeAll(async () => {
    const port = await freePort();
    server = await startRedis(port, tmpdir());
    url = `redis://127.0.0.1:${port}`;
    redis = new Redis(url);
  });
  beforeEach(async () => void (await redis.flushall()));
  afterAll(() => {
    redis.disconnect();
    server.kill("SIGKILL");
  });

  async function startProcess(beatMs: number, given: Partial<OwnHost> = {}) {
    const cluster = await joinCluster(url, pino({ level: "silent" }), beatMs);
    const rooms = new Map<string, Listing>();
    const listAgain = async () =>
      void (await Promise.all([...rooms.values()].map((room) => cluster.directory.put(room))));
    const own = { roomsInUse: 0, takesRooms: true, listAgain, ...given } as OwnHost;
    await cluster.join(own);
    onTestFinished(() => cluster.leave());
    return {
      cluster,
      own,
      id: cluster.processId,
      directory: cluster.directory,
      list(roomId: string, takesOver = false) {
        rooms.set(roomId, listingOf(roomId, cluster.processId, ["all"]));
        return cluster.directory.put(rooms.get(roomId) as Listing, takesOver);
      },
      unlist(roomId: string) {
        rooms.delete(roomId);
        return cluster.directory.remove(roomId);
      },
    };
  }

  test("find what a directory in memory finds, and leave nothing behind", async () => {
    const { cluster, directory, id } = await startProcess(NO_BEAT_MS);
    const keys = ["a", "b", 'open:"é/ ☃'];
    const change = fc.tuple(fc.nat(24), fc.option(fc.subarray(keys, { minLength: 1 })), fc.nat(3));
    const memory = new MemoryDirectory();
    for (const [room, roomKeys, round] of fc.sample(change, { seed: 12, numRuns: 300 })) {
      for (const each of [directory, memory]) {
        await (roomKeys ? each.put(listingOf(`r${room}`, id, roomKeys, round)) : each.remove(`r${room}`));
      }
      const key = keys[room % keys.length];
      const [got, wanted] = [directory, memory].map((each) =>
        Promise.all([each.get(`r${room}`), each.count(key), each.find(key, 12), each.find(key, 1)]),
      );
      expect(await got).toEqual(await wanted);
    }
    await cluster.leave();
    expect(await redis.keys("*")).toEqual([]);
  });

  test("move no more bytes to find rooms among 3,000 than among 300, and of a long list only what has changed", async () => {
    const { directory, id } = await startProcess(NO_BEAT_MS);
    const bytesOut = async () => Number(/total_net_output_bytes:(\d+)/.exec(await redis.info("stats"))?.[1]);
    const bytesOfFinding = async () => {
      const before = await bytesOut();
      expect(idsOf(await directory.find("code:77", 5))).toEqual(["r77"]);
      expect(await directory.find("all", 200)).toHaveLength(200);
      return (await bytesOut()) - before;
    };
    const put = (room: number, round = 1) => directory.put(listingOf(`r${room}`, id, ["all", `code:${room}`], round));
    const costs = [];
    for (const count of [300, 3000]) {
      await Promise.all(Array.from({ length: count }, (_, room) => put(room)));
      costs.push(await bytesOfFinding());
      await put(5, count);
      costs.push(await bytesOfFinding());
    }
    const [first, few, , many] = costs;
    expect(many).toBeLessThan(1.2 * few);
    expect(few).toBeLessThan(first / 4);
  });

  test("change only their own listings, unless they take a room over", async () => {
    const [first, second] = [await startProcess(NO_BEAT_MS), await startProcess(NO_BEAT_MS)];
    await first.list("room");
    await second.list("room");
    await second.unlist("room");
    expect(await first.directory.get("room")).toMatchObject({ processId: first.id });
    await second.list("room", true);
    await first.list("room");
    await first.cluster.leave();
    expect(await second.directory.find("all", 5)).toMatchObject([{ processId: second.id }]);
  });

  test("call one another from the start, and pass refusals on", async () => {
    const problems = [{ code: "level/no-hatch", message: "There is no hatch." }] as never;
    const describe = vi.fn(async () => []);
    const first = await startProcess(NO_BEAT_MS);
    const second = await startProcess(NO_BEAT_MS, {
      describe,
      open: () => Promise.reject(new Refusal("map/broken", "No good.", { problems })),
      shut: () => Promise.reject(new Error("/a/secret/path")),
    });
    await until(() => first.cluster.hosts().length === 2);
    const host = first.cluster.hostOf(second.id);
    expect(await host.describe(undefined)).toEqual([]);
    expect(describe.mock.calls).toEqual([[undefined]]);
    const refusal = await host.open({} as never).catch((error) => error);
    expect(refusal).toBeInstanceOf(Refusal);
    expect([refusal.code, refusal.message, refusal.problems]).toEqual(["map/broken", "No good.", problems]);
    await expect(host.shut("room")).rejects.toMatchObject({ message: new Refusal("server/error").message });
    await second.cluster.leave();
    await until(async () => (await redis.pubsub("CHANNELS", `*${second.id}`)).length === 0);
    await expect(host.describe()).rejects.toMatchObject(UNAVAILABLE);
  });

  test("give a new room to the emptiest that takes one", async () => {
    await startProcess(NO_BEAT_MS, { takesRooms: false });
    const empty = await startProcess(NO_BEAT_MS, { roomsInUse: 1 });
    const { cluster, own } = await startProcess(NO_BEAT_MS, { roomsInUse: 3 });
    const picks = [1, 2, 3].map(() => cluster.pickHost());
    expect(picks.map((host) => [cluster.hostOf(empty.id), own].indexOf(host))).toEqual([0, 0, 1]);
  });

  test("stop waiting for a stalled one, and sweep its listings", async () => {
    const stalled = await startProcess(NO_BEAT_MS, { open: () => new Promise(() => {}) });
    await stalled.list("room");
    const { cluster, directory, own } = await startProcess(QUICK_BEAT_MS, { roomsInUse: 9 });
    await expect(cluster.hostOf(stalled.id).open({} as never)).rejects.toMatchObject(UNAVAILABLE);
    expect(cluster.pickHost() === own).toBe(true);
    await until(async () => (await directory.count("all")) === 0 && cluster.hosts().length === 1);
  });

  test("list their rooms again after being taken for dead, and refuse nobody meanwhile", async () => {
    const faults: unknown[] = [];
    const { cluster, directory, list, id, own } = await startProcess(QUICK_BEAT_MS);
    const { listAgain } = own;
    own.listAgain = () => listAgain().then(() => void faults.push(cluster.fault));
    await list("room");
    await until(async () => (directory as RedisDirectory).sweep(id, (await redis.hget("lixrace:processes", id))!));
    await until(() => faults.length > 0);
    expect([faults, await directory.count("all")]).toEqual([[undefined], 1]);
  });

  test("run works of one name one at a time", async () => {
    const processes = [await startProcess(NO_BEAT_MS), await startProcess(NO_BEAT_MS)];
    const increase = async () => redis.set("sum", Number(await redis.get("sum")) + 1);
    await expect(processes[0].directory.exclusively("sum", () => Promise.reject(new Error("no")))).rejects.toThrow(
      "no",
    );
    await Promise.all([0, 1, 0, 1, 0, 1].map((index) => processes[index].directory.exclusively("sum", increase)));
    expect(await redis.get("sum")).toBe("6");
  });

  const saying = (words: string) => () => redis.call(...(words.split(" ") as [string]));
  test.each([
    { what: "is full", begin: saying("config set maxmemory 1"), end: saying("config set maxmemory 0") },
    {
      what: "is a replica",
      begin: async () => redis.replicaof("127.0.0.1", await freePort()),
      end: saying("replicaof no one"),
    },
    {
      what: "refuses scripts",
      begin: saying("acl setuser default -@scripting"),
      end: saying("acl setuser default +@all"),
    },
    { what: "is silent", begin: () => server.kill("SIGSTOP"), end: () => server.kill("SIGCONT") },
  ])("say so while Redis $what, and then make good what it missed", async ({ begin, end }) => {
    const { cluster, directory, list, unlist } = await startProcess(QUICK_BEAT_MS);
    await list("closed");
    await begin();
    try {
      await until(() => cluster.fault);
      await expect(list("opened")).rejects.toMatchObject(UNAVAILABLE);
      await unlist("closed").catch(() => {});
    } finally {
      await end();
    }
    await until(() => cluster.fault === undefined);
    expect(idsOf(await directory.find("all", 5))).toEqual(["opened"]);
  });

  test("lose only the one request to a refused read", async () => {
    const { directory, list } = await startProcess(NO_BEAT_MS);
    await list("room");
    await saying("acl setuser default -hmget")();
    const refused = await directory.find("all", 5).catch((error) => error);
    await saying("acl setuser default +@all")();
    expect(refused).toMatchObject(UNAVAILABLE);
    expect(idsOf(await directory.find("all", 5))).toEqual(["room"]);
  });

  test("list their rooms again when Redis has lost them, and subscribe again", async () => {
    const notify = vi.fn(async () => {});
    const { cluster, directory, list, id } = await startProcess(QUICK_BEAT_MS, { notify });
    await list("room");
    await redis.multi().client("KILL", "TYPE", "PUBSUB").flushall().exec();
    await until(async () => (await directory.count("all").catch(() => 0)) === 1 && cluster.fault === undefined);
    await (await startProcess(NO_BEAT_MS)).cluster.hostOf(id).notify("Back");
    expect(notify).toHaveBeenCalledWith("Back");
  });

  test("do not start without Redis, and keep its password out of the error", async () => {
    const port = await freePort();
    await expect(joinCluster(`redis://:secret@127.0.0.1:${port}`, pino({ level: "silent" }))).rejects.toThrow(
      `cannot reach the Redis of REDIS_URL at 127.0.0.1:${port}: connect ECONNREFUSED`,
    );
  });
});
