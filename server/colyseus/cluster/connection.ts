import { Redis, type RedisOptions } from "ioredis";
import type { Logger } from "pino";
import { Refusal } from "../../refusal.js";
import { SettingError } from "../../settings.js";

export const REDIS_FAULT = "The server cannot use Redis. Matches go on, but nobody can join.";

const RETRY_MS = 250;
const SILENCE_MS_MAX = 3000;

/** No command waits for Redis to come back, or is sent a second time: it fails, and its caller decides. */
const OPTIONS = {
  lazyConnect: true,
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  autoResubscribe: false,
  connectTimeout: SILENCE_MS_MAX,
  socketTimeout: SILENCE_MS_MAX,
  retryStrategy: (): number => RETRY_MS,
  // After a failover, the same name leads to the new primary.
  reconnectOnError: ({ message }: Error): boolean => message.includes("READONLY"),
} satisfies RedisOptions;

type Script = (...args: (string | number)[]) => Promise<unknown>;

/** One socket for commands and one for messages. A failure is logged once, and becomes `room/unavailable`. */
export class RedisConnection {
  private readonly commands: Redis;
  readonly subscriber: Redis;
  private lastFailure: string | undefined;

  static async open(url: string, logger: Logger): Promise<RedisConnection> {
    const connection = new RedisConnection(url, logger);
    try {
      await Promise.all([connection.commands.connect(), connection.subscriber.connect()]);
    } catch {
      throw connection.giveUp();
    }
    return connection;
  }

  private constructor(
    private readonly url: string,
    private readonly logger: Logger,
  ) {
    this.commands = new Redis(url, OPTIONS);
    this.subscriber = new Redis(url, OPTIONS);
    for (const redis of [this.commands, this.subscriber]) redis.on("error", (error) => this.noteFailure(error));
  }

  get isConnected(): boolean {
    return this.commands.status === "ready" && this.subscriber.status === "ready";
  }

  /** Calls back whenever a connection drops, and with it any message that was under way. */
  onDrop(listener: () => void): void {
    for (const redis of [this.commands, this.subscriber]) redis.on("close", listener);
  }

  async run<T>(command: (redis: Redis) => Promise<T>): Promise<T> {
    try {
      return await command(this.commands);
    } catch (error) {
      // Otherwise the connection has told of the cause.
      if (this.isConnected || this.lastFailure === undefined) this.noteFailure(error as Error);
      throw new Refusal("room/unavailable", REDIS_FAULT);
    }
  }

  script(name: string, lua: string): Script {
    const command = `lixrace ${name}`;
    this.commands.defineCommand(command, { lua, numberOfKeys: 0 });
    return (...args) => this.run((redis) => (redis as unknown as Record<string, Script>)[command](...args));
  }

  noteSuccess(): void {
    if (this.lastFailure !== undefined) this.logger.info("Redis works again");
    this.lastFailure = undefined;
  }

  /** For a Redis that fails at the start. */
  giveUp(): SettingError {
    this.close();
    const { host } = new URL(this.url);
    return new SettingError(`cannot reach the Redis of REDIS_URL at ${host}: ${this.lastFailure ?? "no answer"}`);
  }

  close(): void {
    this.commands.disconnect();
    this.subscriber.disconnect();
  }

  private noteFailure({ message }: Error): void {
    if (message !== this.lastFailure) this.logger.warn({ reason: message }, "Redis fails");
    this.lastFailure = message;
  }
}
