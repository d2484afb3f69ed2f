// The thread that does all database work.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { failureOf } from "./failure.js";
import * as accounts from "./sql/accounts.js";
import { onDamage } from "./sql/damage.js";
import type { Database } from "./sql/database.js";
import * as deliveries from "./sql/deliveries.js";
import * as groups from "./sql/groups.js";
import * as history from "./sql/history.js";
import { writeBatch } from "./sql/journal.js";
import { claim, findOrphans, hasUnfinishedRoom, readInputs } from "./sql/leases.js";
import { findMap, keepMap, wantMap } from "./sql/maps.js";
import * as moderation from "./sql/moderation.js";
import { driverOf } from "./sql/open.js";
import { findPlayers, findProfile, listLeaders, listRatings } from "./sql/profiles.js";
import * as records from "./sql/records.js";
import { storePractice } from "./sql/results.js";
import * as retention from "./sql/retention.js";
import { storedSecret } from "./sql/settings.js";
import * as uploads from "./sql/uploads.js";

const CLOSE_WAIT_MS = 500;

const operations = {
  ready: async (_: Database): Promise<void> => {},
  storedSecret,
  writeBatch,
  findOrphans,
  claim,
  readInputs,
  hasUnfinishedRoom,
  wantMap,
  keepMap,
  findMap,
  storePractice,
  findPlayers,
  findProfile,
  listLeaders,
  listRatings,
  ...accounts,
  ...deliveries,
  ...groups,
  ...history,
  ...moderation,
  ...records,
  ...retention,
  ...uploads,
};

export type Operations = typeof operations;

export interface ThreadEvents {
  damaged(table: string, key: string): void;
}

let opening: Promise<Database> | undefined;

const functions = {
  /** Throws a plain `Failure`, as an error would lose its fields on the way. */
  async run(name: keyof Operations, parameters: unknown[]): Promise<unknown> {
    opening ??= driverOf(workerData)
      .then((driver) => driver.openForServer())
      .catch((error) => {
        opening = undefined;
        throw error;
      });
    try {
      const operation = operations[name] as (database: Database, ...parameters: unknown[]) => Promise<unknown>;
      return await operation(await opening, ...parameters);
    } catch (error) {
      throw failureOf(error);
    }
  },

  /** Exiting ends only this thread, and with it any connection that hangs. */
  async close(): Promise<void> {
    await Promise.race([opening?.then((database) => database.close()).catch(() => {}), sleep(CLOSE_WAIT_MS)]);
    process.exit();
  },
};

export type ThreadFunctions = typeof functions;

const server = createBirpc<ThreadEvents, ThreadFunctions>(functions, {
  // An answer of bytes may be many megabytes, and is handed over, not copied.
  post: (message) => parentPort?.postMessage(message, message.r instanceof Uint8Array ? [message.r.buffer] : []),
  on: (hear) => parentPort?.on("message", hear),
  eventNames: ["damaged"],
});
onDamage(server.damaged);
