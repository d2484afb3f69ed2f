import { RedisPresence } from "@colyseus/redis-presence";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import type { Hall } from "../match/hall.js";
import { SettingError, type Settings } from "../settings.js";
import { addressOfProcess } from "./address.js";
import { FencedDriver } from "./fenced-driver.js";
import type { Membership } from "./membership.js";
import { Peers } from "./peers.js";

const RETRY_MS = 250;

export async function joinCluster(url: string, settings: Settings, hall: Hall, logger: Logger): Promise<Membership> {
  // Colyseus awaits few of its Redis calls, so one that failed would end the process. They wait for Redis instead.
  const options = { maxRetriesPerRequest: null, retryStrategy: () => RETRY_MS };
  const redis = new Redis(url, { ...options, lazyConnect: true });
  let lastError = "no answer";
  redis.on("error", ({ message }: Error) => {
    if (message !== lastError) logger.warn({ reason: message }, "Redis cannot be reached");
    lastError = message;
  });
  try {
    await redis.connect();
  } catch {
    redis.disconnect();
    throw new SettingError(`cannot reach the Redis of REDIS_URL at ${new URL(url).host}: ${lastError}`);
  }
  const peers = new Peers(redis, hall, logger);
  return {
    colyseus: {
      presence: new RedisPresence(redis.duplicate({ lazyConnect: false })),
      driver: new FencedDriver(redis),
      publicAddress: addressOfProcess(settings),
      selectProcessIdToCreateRoom: async () => peers.pick(),
    },
    get fault(): string | undefined {
      return redis.status === "ready"
        ? undefined
        : "The server cannot reach Redis. Matches go on, but nobody can join.";
    },
    announce: () => peers.beat(),
    leave: () => peers.leave(),
  };
}
