import type { Logger } from "pino";
import type { MatchSummary } from "../../shared/protocol/http.js";
import type { LoadedMap, MapArchive } from "../maps/loaded-map.js";
import type { Journal, SavedMatch } from "../match/journal.js";
import { type Authenticate, Players } from "../players/players.js";
import { Tokens } from "../players/tokens.js";
import { Refusal } from "../refusal.js";
import { type OnResult, ResultDelivery } from "./delivery.js";
import { failureOf, StoreError } from "./failure.js";
import { BatchedJournal } from "./journal.js";
import { type Methods, QueryQueue } from "./query-queue.js";
import { type PracticeResult, resultOfPractice } from "./result.js";
import { keepSweeping, type Retention } from "./retention.js";
import type { DatabasePlace } from "./sql/open.js";
import { DatabaseThread } from "./thread.js";

export { type Authenticate, type OnResult, StoreError };

/** Few enough to rebuild within their first lease, and to leave some for the other survivors of a cluster. */
const CLAIMED_AT_ONCE = 50;

export interface StoreOptions extends DatabasePlace, Retention {
  /** Signs players' tokens. Without it, one is made once and kept in the database. */
  readonly secret?: string;
  readonly logger: Logger;
  readonly authenticate?: Authenticate;
  readonly onResult?: OnResult;
  /** Told, for each batch, how long its oldest write took to become durable. */
  readonly onJournalDelay?: (seconds: number) => void;
}

// Each table gives a method of the store its function in sql/, which also documents it.

const GROUPS = {
  create: "createGroup",
  find: "findGroup",
  save: "saveGroup",
  move: "moveGroup",
  remove: "removeGroup",
} as const;

const HISTORY = {
  page: "listMatches",
  summary: "findSummary",
  inputBytes: "countInputBytes",
  detailsJson: "findMatchJson",
  ofGroup: "listMatchesOfGroup",
  records: "listRecords",
} as const;

const PROFILES = {
  find: "findProfile",
  leaders: "listLeaders",
  ratings: "listRatings",
  solved: "listSolved",
  uploads: "listOwnUploads",
} as const;

const MODERATION = {
  ban: "addBan",
  bans: "listBans",
  liftBan: "liftBan",
  addReport: "addReport",
  reports: "listReports",
  dismissReport: "dismissReport",
  audit: "addAuditEntry",
  auditList: "listAudit",
  findPlayers: "findPlayers",
  renamePlayer: "renamePlayer",
  removeMatch: "removeMatch",
  removeRecord: "removeRecord",
  uploads: "listUploads",
  removeUpload: "removeUpload",
  setAsideMatches: "listSetAside",
  setAsideJournal: "findSetAsideJson",
} as const;

/** All that a server keeps. While the database fails, its calls reject with a `Refusal`, and the journal waits. */
export class Store {
  readonly journal: Journal;
  readonly maps: MapArchive;
  readonly players: Players;
  readonly groups: Methods<typeof GROUPS>;
  readonly history: Methods<typeof HISTORY>;
  readonly profiles: Methods<typeof PROFILES>;
  readonly moderation: Methods<typeof MODERATION>;
  private readonly batches: BatchedJournal;
  private readonly delivery: ResultDelivery | undefined;
  /** What rooms wait for has a queue of its own, so that no flood of readers holds it up. */
  private readonly forRooms: QueryQueue;
  private readonly forReaders: QueryQueue;
  private readonly logger: Logger;
  private readonly sweeping = new AbortController();
  private closing: Promise<void> | undefined;

  /** Rejects with a `StoreError`. */
  static async open(options: StoreOptions): Promise<Store> {
    const thread = new DatabaseThread({ dataDir: options.dataDir, databaseUrl: options.databaseUrl }, options.logger);
    try {
      await thread.call("ready");
      const secret = options.secret || (await thread.call("storedSecret"));
      return new Store(thread, await Tokens.signingWith(secret), options);
    } catch (error) {
      await thread.close();
      throw new StoreError(failureOf(error).detail);
    }
  }

  private constructor(
    private readonly thread: DatabaseThread,
    tokens: Tokens,
    options: StoreOptions,
  ) {
    const { logger, authenticate, onResult, onJournalDelay } = options;
    const forRooms = new QueryQueue(thread, logger);
    const forReaders = new QueryQueue(thread, logger);
    this.logger = logger;
    this.forRooms = forRooms;
    this.forReaders = forReaders;
    this.delivery = onResult && new ResultDelivery(thread, onResult, logger);
    this.batches = new BatchedJournal(thread, logger, this.delivery, onJournalDelay);
    this.journal = this.batches;
    this.players = new Players(forRooms, tokens, logger, authenticate);
    this.groups = forRooms.methods(GROUPS);
    this.history = forReaders.methods(HISTORY);
    this.profiles = forReaders.methods(PROFILES);
    this.moderation = forRooms.methods(MODERATION);
    this.maps = {
      ...forReaders.methods({ find: "findMap", isRemoved: "isRemovedUpload" }),
      async keep(ref, source) {
        if (!(await forReaders.call("wantMap", ref.hash))) await forReaders.call("keepMap", ref, source);
      },
      async keepUpload(ref, source, totalBytesMax, sender = {}) {
        const answer = await forReaders.call("keepUpload", ref, source, totalBytesMax, sender);
        if (answer === "removed") throw new Refusal("map/broken", "an operator has removed this map from the server");
        return answer === "kept";
      },
    };
    void keepSweeping(thread, options, logger, this.sweeping.signal);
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
    return this.forRooms.call("hasUnfinishedRoom", roomId);
  }

  /** Stores a run that was played outside any room, and has been checked. */
  async keepPractice(run: PracticeResult, { ref, source }: LoadedMap): Promise<MatchSummary> {
    await this.maps.keep(ref, source);
    const result = resultOfPractice(run, ref, this.delivery !== undefined);
    const summary = await this.forReaders.call("storePractice", result, run.inputsJson);
    this.delivery?.wake();
    return summary;
  }

  /** Writes what is queued and releases every open match, or gives up on that after a few seconds. */
  close(): Promise<void> {
    this.sweeping.abort();
    this.closing ??= Promise.all([this.batches.close(), this.delivery?.stop()]).then(() => this.thread.close());
    return this.closing;
  }
}
