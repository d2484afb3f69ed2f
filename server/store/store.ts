import type { Logger } from "pino";
import type { MatchDetails, MatchPage, TimeRecord } from "../../shared/protocol/http.js";
import type { MapArchive } from "../maps/loaded-map.js";
import type { Journal, SavedMatch } from "../match/journal.js";
import { failureOf, StoreError } from "./failure.js";
import { Identities } from "./identities.js";
import { BatchedJournal } from "./journal.js";
import { Requests } from "./requests.js";
import { keepSweeping } from "./retention.js";
import type { PageQuery, RecordQuery } from "./sql/history.js";
import { DatabaseThread } from "./thread.js";
import type { DatabasePlace } from "./worker.js";

export { StoreError };

/** Few enough to rebuild within their first lease, and to leave some for the other survivors of a cluster. */
const CLAIMED_AT_ONCE = 50;

export interface StoreOptions extends DatabasePlace {
  /** Signs guest identities. Without it, one is made once and kept in the database. */
  readonly secret?: string;
  /** Without it, matches are kept for ever. */
  readonly retentionDays?: number;
  readonly logger: Logger;
  /** Told, for each batch, how long its oldest write took to become durable. */
  readonly onJournalDelay?: (seconds: number) => void;
}

export interface History {
  page(query: PageQuery): Promise<MatchPage>;
  details(matchId: string): Promise<MatchDetails | undefined>;
  /** Undefined if `after` names no solved time trial. */
  records(query: RecordQuery): Promise<TimeRecord[] | undefined>;
}

/** All that a server keeps. While the database fails, its calls reject with a `Refusal`, and the journal waits. */
export class Store {
  readonly journal: Journal;
  readonly maps: MapArchive;
  readonly history: History;
  private readonly batches: BatchedJournal;
  private readonly requests: Requests;
  private readonly logger: Logger;
  private readonly sweeping = new AbortController();
  private closing: Promise<void> | undefined;

  /** Rejects with a `StoreError`. */
  static async open(options: StoreOptions): Promise<Store> {
    const thread = new DatabaseThread({ dataDir: options.dataDir, databaseUrl: options.databaseUrl });
    try {
      await thread.call("ready");
      const secret = options.secret || (await thread.call("storedSecret"));
      return new Store(thread, await Identities.signingWith(secret), options);
    } catch (error) {
      await thread.close();
      throw new StoreError(failureOf(error).detail);
    }
  }

  private constructor(
    private readonly thread: DatabaseThread,
    readonly identities: Identities,
    { logger, retentionDays, onJournalDelay }: StoreOptions,
  ) {
    const requests = new Requests(thread, logger);
    this.logger = logger;
    this.requests = requests;
    this.batches = new BatchedJournal(thread, logger, onJournalDelay);
    this.journal = this.batches;
    this.maps = {
      async keep(ref, source) {
        if (!(await requests.call("wantMap", ref.hash))) await requests.call("keepMap", ref, source);
      },
      keepUpload: (ref, source, totalBytesMax) => requests.call("keepUpload", ref, source, totalBytesMax),
      find: (hash) => requests.call("findMap", hash),
    };
    this.history = {
      page: (query) => requests.call("listMatches", query),
      details: (matchId) => requests.call("findMatch", matchId),
      records: (query) => requests.call("listRecords", query),
    };
    void keepSweeping(thread, retentionDays, logger, this.sweeping.signal);
  }

  /** Why storage fails just now, in words for players. */
  get fault(): string | undefined {
    return this.batches.health.fault(performance.now());
  }

  /** Takes over unfinished matches that have no live owner. Never rejects: while storage fails there are none. */
  async claimOrphans(limit: number = CLAIMED_AT_ONCE): Promise<SavedMatch[]> {
    try {
      return await this.batches.claimOrphans(limit);
    } catch (error) {
      if (!this.closing) this.logger.warn({ cause: failureOf(error).detail }, "could not claim unfinished matches");
      return [];
    }
  }

  /** Whether the journal has a match of this room, with an owner or not. */
  hasUnfinishedRoom(roomId: string): Promise<boolean> {
    return this.requests.call("hasUnfinishedRoom", roomId);
  }

  /** Writes what is queued and releases every open match, or gives up on that after a few seconds. */
  close(): Promise<void> {
    this.sweeping.abort();
    this.closing ??= this.batches.close().then(() => this.thread.close());
    return this.closing;
  }
}
