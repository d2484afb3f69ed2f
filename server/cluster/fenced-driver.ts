import { type IRoomCache, matchMaker } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import type { Redis } from "ioredis";

/** Where Colyseus's driver keeps the listings. */
const LISTINGS_KEY = "roomcaches";

/** Writes a listing, or with an empty one removes it, unless it names another process. */
const WRITE_OWN = `
  local listed = redis.call("HGET", KEYS[1], ARGV[1])
  if listed and not string.find(listed, '"processId":"' .. ARGV[2] .. '"', 1, true) then return 0 end
  if ARGV[3] == "" then return redis.call("HDEL", KEYS[1], ARGV[1]) end
  redis.call("HSET", KEYS[1], ARGV[1], ARGV[3])
  return 1`;

/**
 * Colyseus's driver, except that a process changes only its own listings. One that was frozen wakes up with rooms
 * that another has taken over, and would overwrite their listings and then remove them.
 */
export class FencedDriver extends RedisDriver {
  constructor(private readonly redis: Redis) {
    super(redis);
  }

  override async update(room: IRoomCache, { $set, $inc }: Parameters<RedisDriver["update"]>[1]): Promise<boolean> {
    Object.assign(room, $set);
    room.clients += $inc?.clients ?? 0;
    return this.writeOwn(room.roomId, JSON.stringify(room));
  }

  override remove(roomId: string): Promise<boolean> {
    return this.writeOwn(roomId, "");
  }

  private async writeOwn(roomId: string, listing: string): Promise<boolean> {
    // A write that fails is made good by the next one, or by the check for missing listings.
    const written = this.redis.eval(WRITE_OWN, 1, LISTINGS_KEY, roomId, matchMaker.processId, listing);
    return (await written.catch(() => 0)) === 1;
  }
}
