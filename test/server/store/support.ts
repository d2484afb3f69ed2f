import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Libsql from "libsql";
import { pino } from "pino";
import { afterAll, beforeAll, describe, type TestContext, vi } from "vitest";
import type { MatchOutcome } from "../../../server/match/journal.js";
import { Store, type StoreOptions } from "../../../server/store/store.js";
import { hasPostgres, Postgres, queryPostgres } from "../../support/postgres.js";
import { describeNeeding } from "../../support/reference.js";
import { begin, input, type MatchOptions, outcome, ratedOutcome } from "./samples.js";

export function until<T>(condition: () => T | Promise<T>) {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
}

/** Stores a whole match, and gives its id. */
export async function play(store: Store, options: MatchOptions = {}, result: Partial<MatchOutcome> = {}) {
  const { header, log } = begin(store, options);
  log.append(input(70));
  log.finish({ ...outcome(), ...result });
  await until(() => log.finished);
  return header.matchId;
}

/** Stores a match that counts, in which the players finish in this order. */
export function playRated(store: Store, ids: string[], options: MatchOptions = {}, result: Partial<MatchOutcome> = {}) {
  const players = ids.map((playerId) => ({ playerId, name: `As ${playerId}`.slice(0, 12) }));
  return play(store, { players, ...options }, { ...ratedOutcome(ids.length), ...result });
}

export async function detailsOf(store: Store, matchId: string) {
  const json = await store.history.detailsJson(matchId);
  return json && JSON.parse(Buffer.from(json).toString());
}

export function claimSome(store: Store, limit?: number) {
  return until(async () => {
    const claimed = await store.claimOrphans(limit);
    return claimed.length > 0 && claimed;
  });
}

/** One test's own database. The stores that it opens are closed when the test ends. */
export class Site {
  readonly dataDir = mkdtempSync(join(tmpdir(), "lixrace-store-"));
  readonly logLines: string[] = [];
  private readonly stores: Store[] = [];

  constructor(
    context: TestContext,
    readonly databaseUrl?: string,
  ) {
    context.onTestFinished(async () => {
      await Promise.all(this.stores.map((store) => store.close()));
      rmSync(this.dataDir, { recursive: true, force: true });
    });
  }

  get sqliteFile() {
    return join(this.dataDir, "lixrace.db");
  }

  async open(options: Partial<StoreOptions> = {}) {
    const logger = pino({ level: "debug" }, { write: (line) => this.logLines.push(line) });
    const store = await Store.open({ dataDir: this.dataDir, databaseUrl: this.databaseUrl, logger, ...options });
    this.stores.push(store);
    return store;
  }

  /** Another process of a cluster. A server on SQLite is alone, so there it is the same one. */
  async peerOf(store: Store, options: Partial<StoreOptions> = {}) {
    return this.databaseUrl ? this.open(options) : store;
  }

  /** Runs statements behind the store's back. */
  async run(statements: string) {
    if (this.databaseUrl) await queryPostgres(this.databaseUrl, statements);
    else this.withSqlite((connection) => connection.exec(statements));
  }

  async rows(query: string) {
    if (this.databaseUrl) return queryPostgres(this.databaseUrl, query);
    return this.withSqlite((connection) => connection.prepare(query).all([]));
  }

  async count(from: string) {
    return Number((await this.rows(`select count(*) as count from ${from}`))[0].count);
  }

  private withSqlite<T>(work: (connection: Libsql.Database) => T) {
    const connection = new Libsql(this.sqliteFile);
    try {
      connection.exec("pragma busy_timeout = 20000");
      return work(connection);
    } finally {
      connection.close();
    }
  }
}

export type NewSite = (context: TestContext) => Promise<Site>;

/** Runs a suite on SQLite and on Postgres. Its tests mostly wait, each on a database of its own, so they overlap. */
export function describeOnBoth(name: string, suite: (newSite: NewSite) => void) {
  describe.concurrent(name, () => {
    describe("on SQLite", () => suite(async (context) => new Site(context)));
    describeNeeding(hasPostgres, "Postgres", "on Postgres", () => {
      let postgres: Postgres;
      beforeAll(async () => {
        postgres = await Postgres.start();
      });
      afterAll(() => postgres?.remove());
      suite(async (context) => new Site(context, await postgres.createDatabase()));
    });
  });
}
