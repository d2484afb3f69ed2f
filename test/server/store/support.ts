import { createHash, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Libsql from "libsql";
import { pino } from "pino";
import { afterAll, beforeAll, describe, type TestContext, vi } from "vitest";
import type { MapSource } from "../../../server/maps/format.js";
import type { JournaledInput, MatchHeader, MatchOutcome } from "../../../server/match/journal.js";
import { Store, type StoreOptions } from "../../../server/store/store.js";
import { type Handicap, NO_HANDICAP } from "../../../shared/race/index.js";
import { hasPostgres, Postgres, queryPostgres } from "../../support/postgres.js";
import { describeNeeding } from "../../support/reference.js";

export const AWKWARD_TEXT = "a\0b \ud800 '); drop table matches; -- \"\\u0000\r\n🏁";

export function until<T>(condition: () => T | Promise<T>) {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
}

export function sampleMap(id = "local/hill", file = `map ${id}`, tiles: Record<string, Uint8Array> = {}) {
  const source: MapSource = { kind: "lix", file: new TextEncoder().encode(file), tiles };
  const hash = createHash("sha256").update(file).digest("hex");
  return { ref: { id, title: "Hill", author: "Anna", kind: "lix", hash }, source };
}

export interface MatchOptions extends Partial<Omit<MatchHeader, "map">> {
  map?: ReturnType<typeof sampleMap>;
  name?: string;
  guest?: string;
  handicap?: Handicap;
}

export function sampleHeader({
  map = sampleMap(),
  name = "Red",
  guest,
  handicap,
  ...rest
}: MatchOptions = {}): MatchHeader {
  return {
    matchId: randomUUID(),
    roomId: randomUUID(),
    map: map.ref,
    lineup: { players: [{ number: 0, name, color: "red", handicap: handicap ?? NO_HANDICAP }], permutation: [0] },
    entrants: [{ guest, bot: false }],
    solo: false,
    private: false,
    loadTest: false,
    room: { grace: 3 },
    ...rest,
  };
}

export function input(tick: number): JournaledInput {
  return { tick, player: 0, action: { type: "nuke" }, seq: tick };
}

export function outcome(solvedTick?: number): MatchOutcome {
  const standings = [{ color: "red" as const, points: 1, score: 1, rank: 1 }];
  return { finalTick: 900, solvedTick, standings, inputs: [{ tick: 70, player: 0, action: { type: "nuke" } }] };
}

export function begin(store: Store, options: MatchOptions = {}) {
  const header = sampleHeader(options);
  return { header, log: store.journal.begin(header, (options.map ?? sampleMap()).source) };
}

/** Stores a whole match, and gives its id. */
export async function play(store: Store, options: MatchOptions = {}, solvedTick?: number) {
  const { header, log } = begin(store, options);
  log.finish(outcome(solvedTick));
  await until(() => log.finished);
  return header.matchId;
}

export function claimSome(store: Store) {
  return until(async () => {
    const claimed = await store.claimOrphans();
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
