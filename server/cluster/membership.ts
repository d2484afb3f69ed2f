import { LocalDriver, LocalPresence, type ServerOptions } from "@colyseus/core";
import type { Logger } from "pino";
import type { Hall } from "../match/hall.js";
import type { Settings } from "../settings.js";

/** A process's place among the others of its service. */
export interface Membership {
  readonly colyseus: Pick<ServerOptions, "presence" | "driver" | "publicAddress" | "selectProcessIdToCreateRoom">;
  /** Why rooms cannot be found or joined just now. */
  readonly fault: string | undefined;
  /** Tells the others that this process takes rooms. */
  announce(): Promise<void>;
  leave(): Promise<void>;
}

export async function takeMembership(settings: Settings, hall: Hall, logger: Logger): Promise<Membership> {
  if (settings.redisUrl !== undefined) {
    const { joinCluster } = await import("./redis.js");
    return joinCluster(settings.redisUrl, settings, hall, logger);
  }
  const colyseus = { presence: new LocalPresence(), driver: new LocalDriver() };
  return { colyseus, fault: undefined, announce: async () => {}, leave: async () => {} };
}
