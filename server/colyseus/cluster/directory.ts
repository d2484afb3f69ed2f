import { createHash, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { Refusal } from "../../refusal.js";
import { type Directory, type Listing, MemoryDirectory } from "../../rooms/directory.js";
import type { RedisConnection } from "./connection.js";

/** The lock of a process that has died or stalled is free after this. */
const LOCK_MS = 5000;
const LOCK_WAIT_MS = 2 * LOCK_MS;
const LOCK_RETRY_MS = 10;
/** A longer list is read by its digests, and then only the listings that have changed. */
const WHOLE_LIST_LENGTH_MAX = 10;
const KEPT_LISTINGS_MAX = 1000;

/** The listings are one hash, and their digests another. Each key is a set of room ids, sorted by when they got it. */
const SET_LISTING = `
  local function keysOf(text)
    if not text then return {} end
    local listing = cjson.decode(text)
    local keys = { ["process:" .. listing.processId] = true }
    for _, key in ipairs(listing.keys) do keys[key] = true end
    return keys
  end
  local function setListing(roomId, oldKeys, text, digest)
    if text then
      redis.call("HSET", "lixrace:rooms", roomId, text)
      redis.call("HSET", "lixrace:digests", roomId, digest)
    else
      redis.call("HDEL", "lixrace:rooms", roomId)
      redis.call("HDEL", "lixrace:digests", roomId)
    end
    local keys, time = keysOf(text), redis.call("TIME")
    local now = time[1] .. string.format("%06d", time[2])
    for key in pairs(keys) do
      if not oldKeys[key] then redis.call("ZADD", "lixrace:rooms:" .. key, now, roomId) end
    end
    for key in pairs(oldKeys) do
      if not keys[key] then redis.call("ZREM", "lixrace:rooms:" .. key, roomId) end
    end
  end`;

const SCRIPTS = {
  // Whoever has a listing is among the processes, so that it is swept if its process dies before the next beat.
  write: `${SET_LISTING}
    local processId, roomId, text, digest, takesOver = unpack(ARGV)
    local oldKeys = keysOf(redis.call("HGET", "lixrace:rooms", roomId))
    if next(oldKeys) and not oldKeys["process:" .. processId] and takesOver ~= "true" then return end
    if text ~= "" then redis.call("HSETNX", "lixrace:processes", processId, '{"count":0}') end
    setListing(roomId, oldKeys, text ~= "" and text, digest)`,
  sweep: `${SET_LISTING}
    local processId, beat = unpack(ARGV)
    if beat ~= "" and redis.call("HGET", "lixrace:processes", processId) ~= beat then return 0 end
    for _, roomId in ipairs(redis.call("ZRANGE", "lixrace:rooms:process:" .. processId, 0, -1)) do
      setListing(roomId, keysOf(redis.call("HGET", "lixrace:rooms", roomId)), false)
    end
    if beat ~= "" then redis.call("SET", "lixrace:swept:" .. processId, 1, "EX", 3600) end
    return redis.call("HDEL", "lixrace:processes", processId)`,
  find: `
    local roomIds = redis.call("ZRANGE", "lixrace:rooms:" .. ARGV[1], 0, ARGV[2] - 1)
    return #roomIds == 0 and {} or redis.call("HMGET", "lixrace:rooms", unpack(roomIds))`,
  findDigests: `
    local roomIds = redis.call("ZRANGE", "lixrace:rooms:" .. ARGV[1], 0, ARGV[2] - 1)
    if #roomIds == 0 then return {} end
    return { table.concat(roomIds, " "), table.concat(redis.call("HMGET", "lixrace:digests", unpack(roomIds)), " ") }`,
  beat: `
    local before = redis.call("HGET", "lixrace:processes", ARGV[1])
    redis.call("HSET", "lixrace:processes", ARGV[1], ARGV[2])
    return { before, redis.call("DEL", "lixrace:swept:" .. ARGV[1]), redis.call("HGETALL", "lixrace:processes") }`,
  unlock: `if redis.call("GET", ARGV[1]) == ARGV[2] then redis.call("DEL", ARGV[1]) end`,
};

interface Write {
  /** Empty for a removal. */
  readonly text: string;
  readonly takesOver: boolean;
  hasFailed?: boolean;
}

/** All that a cluster keeps in Redis: the listings, and the latest beat of each process. None of it needs to last. */
export class RedisDirectory implements Directory {
  private readonly scripts: Record<keyof typeof SCRIPTS, ReturnType<RedisConnection["script"]>>;
  /** By room: the latest write, until Redis has confirmed it. */
  private readonly unconfirmed = new Map<string, Write>();
  /** By room: the listings of long lists. */
  private readonly kept = new LRUCache<string, { digest: string; listing: Listing }>({ max: KEPT_LISTINGS_MAX });
  /** Only one of this process's works asks Redis for a lock at a time. */
  private readonly local = new MemoryDirectory();

  constructor(
    private readonly connection: RedisConnection,
    private readonly processId: string,
  ) {
    const defined = Object.entries(SCRIPTS).map(([name, lua]) => [name, connection.script(name, lua)]);
    this.scripts = Object.fromEntries(defined);
  }

  put(listing: Listing, takesOver: boolean = false): Promise<void> {
    const { roomId } = listing.entry;
    const stillTakesOver = this.unconfirmed.get(roomId)?.takesOver ?? false;
    return this.write(roomId, { text: JSON.stringify(listing), takesOver: takesOver || stillTakesOver });
  }

  remove(roomId: string): Promise<void> {
    return this.write(roomId, { text: "", takesOver: false });
  }

  async get(roomId: string): Promise<Listing | undefined> {
    const text = await this.connection.run((redis) => redis.hget("lixrace:rooms", roomId));
    return text === null ? undefined : JSON.parse(text);
  }

  async find(key: string, limit: number): Promise<Listing[]> {
    if (limit <= 0) return [];
    if (limit > WHOLE_LIST_LENGTH_MAX) return this.findMany(key, limit);
    return ((await this.scripts.find(key, limit)) as string[]).map((text) => JSON.parse(text));
  }

  count(key: string): Promise<number> {
    return this.connection.run((redis) => redis.zcard(`lixrace:rooms:${key}`));
  }

  exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    const [lock, holder] = [`lixrace:lock:${name}`, randomUUID()];
    return this.local.exclusively(name, async () => {
      const giveUpAt = performance.now() + LOCK_WAIT_MS;
      while (!(await this.connection.run((redis) => redis.set(lock, holder, "PX", LOCK_MS, "NX")))) {
        if (performance.now() > giveUpAt) throw new Refusal("room/unavailable");
        await sleep(LOCK_RETRY_MS);
      }
      try {
        return await work();
      } finally {
        // If this fails, the lock expires.
        this.scripts.unlock(lock, holder).catch(() => {});
      }
    });
  }

  /** Stores this process's beat. Gives the one that it replaced, whether it was swept, and the others' by process id. */
  async exchangeBeats(own: string): Promise<{ before: string | null; wasSwept: boolean; others: Map<string, string> }> {
    const [before, swept, fields] = (await this.scripts.beat(this.processId, own)) as [string | null, number, string[]];
    const others = new Map<string, string>();
    for (let index = 0; index < fields.length; index += 2) others.set(fields[index], fields[index + 1]);
    others.delete(this.processId);
    return { before, wasSwept: swept === 1, others };
  }

  /** Removes a process with its listings, unless it has had a beat since `lastBeat`. Says whether it did. */
  async sweep(processId: string, lastBeat: string = ""): Promise<boolean> {
    return (await this.scripts.sweep(processId, lastBeat)) === 1;
  }

  async repeatFailedWrites(): Promise<void> {
    const failed = [...this.unconfirmed].filter(([, { hasFailed }]) => hasFailed);
    await Promise.all(failed.map(([roomId, write]) => this.write(roomId, write)));
  }

  private async findMany(key: string, limit: number): Promise<Listing[]> {
    const [roomIds = [], digests] = ((await this.scripts.findDigests(key, limit)) as string[]).map((words) =>
      words.split(" "),
    );
    const changed = roomIds.filter((roomId, index) => this.kept.get(roomId)?.digest !== digests[index]);
    const texts =
      changed.length === 0 ? [] : await this.connection.run((redis) => redis.hmget("lixrace:rooms", ...changed));
    for (const [index, text] of texts.entries()) {
      if (text === null) this.kept.delete(changed[index]);
      else this.kept.set(changed[index], { digest: digestOf(text), listing: JSON.parse(text) });
    }
    // A room may have closed, or lost the key, between the two reads.
    return roomIds.flatMap((roomId) => this.kept.get(roomId)?.listing ?? []).filter(({ keys }) => keys.includes(key));
  }

  private async write(roomId: string, write: Write): Promise<void> {
    this.unconfirmed.set(roomId, write);
    try {
      await this.scripts.write(this.processId, roomId, write.text, digestOf(write.text), `${write.takesOver}`);
    } catch (error) {
      write.hasFailed = true;
      throw error;
    }
    if (this.unconfirmed.get(roomId) === write) this.unconfirmed.delete(roomId);
  }
}

function digestOf(text: string): string {
  return createHash("sha1").update(text).digest("base64url").slice(0, 8);
}
