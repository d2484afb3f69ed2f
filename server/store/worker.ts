// The thread that does all database work.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { type Failure, failureOf } from "./failure.js";
import type { Database } from "./sql/database.js";
import { findMatch, listMatches, listRecords } from "./sql/history.js";
import { writeBatch } from "./sql/journal.js";
import { claim, findOrphans, hasUnfinishedRoom } from "./sql/leases.js";
import { findMap, keepMap, keepUpload, wantMap } from "./sql/maps.js";
import { removeOldMatches, removeUnusedMaps } from "./sql/retention.js";
import { storedSecret } from "./sql/settings.js";

const CLOSE_WAIT_MS = 500;

const operations = {
  ready: async (_: Database): Promise<void> => {},
  storedSecret,
  writeBatch,
  findOrphans,
  claim,
  hasUnfinishedRoom,
  wantMap,
  keepMap,
  keepUpload,
  findMap,
  listMatches,
  findMatch,
  listRecords,
  removeOldMatches,
  removeUnusedMaps,
};

export type Operations = typeof operations;

export interface DatabasePlace {
  readonly dataDir: string;
  /** A Postgres URL. Without one, the database is SQLite in the data folder. */
  readonly databaseUrl?: string;
}

export type Request = readonly [id: number, operation: keyof Operations, parameters: unknown[]] | "close";
export type Reply = readonly [id: number, value: unknown, failure?: Failure];

/** Each driver takes time to load, so only the one in use is. */
async function open({ dataDir, databaseUrl }: DatabasePlace): Promise<Database> {
  if (databaseUrl) return (await import("./sql/postgres.js")).openPostgres(databaseUrl);
  return (await import("./sql/sqlite.js")).openSqlite(dataDir);
}

let opening: Promise<Database> | undefined;

async function answer([id, name, parameters]: Exclude<Request, "close">): Promise<Reply> {
  opening ??= open(workerData).catch((error) => {
    opening = undefined;
    throw error;
  });
  try {
    const operation = operations[name] as (database: Database, ...parameters: unknown[]) => Promise<unknown>;
    return [id, await operation(await opening, ...parameters)];
  } catch (error) {
    return [id, undefined, failureOf(error)];
  }
}

/** Exiting ends only this thread, and with it any connection that hangs. */
async function close(): Promise<void> {
  await Promise.race([opening?.then((database) => database.close()).catch(() => {}), sleep(CLOSE_WAIT_MS)]);
  process.exit();
}

parentPort?.on("message", async (request: Request) => {
  if (request === "close") await close();
  else parentPort?.postMessage(await answer(request));
});
