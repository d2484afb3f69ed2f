import pTimeout from "p-timeout";
import type { Logger } from "pino";
import type { MapSource } from "../maps/format.js";
import type { MatchHeader } from "../match/header.js";
import type { Journal, JournaledInput, MatchLog, SavedMatch } from "../match/journal.js";
import type { ResultDelivery } from "./delivery.js";
import { type Failure, failureOf } from "./failure.js";
import { Health } from "./health.js";
import { type LogHost, QueuedLog } from "./match-log.js";
import type { DatabaseThread } from "./thread.js";
import type { ClaimedMatch, MatchWrite, WriteAnswer } from "./writes.js";

/** A commit costs far more than an input, so inputs wait for company until a match needs one, or for this long. */
const GATHER_MS = 250;
/** Even batches that a match waits for begin this far apart. */
const SPACING_MS = 50;
const HEARTBEAT_MS = 1000;
const RETRY_MS = 250;
const CLOSE_WAIT_MS = 2000;
/** So many of a claimed match's inputs reach this thread in about a millisecond. */
const INPUTS_PER_READ = 1000;

interface Entry {
  readonly log: QueuedLog;
  readonly write: MatchWrite;
  readonly json: string;
}

/** Writes the logs of all of a process's matches, one batch at a time. A heartbeat renews them all. */
export class BatchedJournal implements Journal, LogHost {
  readonly health: Health;
  private readonly logs = new Map<string, QueuedLog>();
  private readonly queued = new Set<QueuedLog>();
  /** When the oldest write that is not yet durable was queued. */
  private queuedSince: number | undefined;
  private heartbeatDue = false;
  private readonly heartbeatTimer: NodeJS.Timeout;
  private flushTimer: NodeJS.Timeout | undefined;
  private flushAt = Number.POSITIVE_INFINITY;
  private flushing = false;
  private lastBatch = { sentAt: 0, tookMs: 0 };
  private isHurried = false;
  private state: "open" | "closing" | "closed" = "open";
  private onEmpty = (): void => {};

  constructor(
    private readonly thread: DatabaseThread,
    private readonly logger: Logger,
    private readonly delivery?: ResultDelivery,
    private readonly onDelay?: (seconds: number) => void,
  ) {
    this.health = new Health(logger);
    this.heartbeatTimer = setInterval(() => {
      this.heartbeatDue = true;
      this.planFlush();
    }, HEARTBEAT_MS);
  }

  get delivers(): boolean {
    return this.delivery !== undefined;
  }

  begin(header: MatchHeader, source: MapSource): MatchLog {
    const log = new QueuedLog(this, header, source, performance.now());
    this.logs.set(header.matchId, log);
    this.queue(log);
    this.hurry();
    return log;
  }

  queue(log: QueuedLog): void {
    this.queued.add(log);
    this.queuedSince ??= performance.now();
    this.planFlush();
  }

  hurry(): void {
    this.isHurried = this.queued.size > 0;
    this.planFlush();
  }

  async claimOrphans(limit: number): Promise<SavedMatch[]> {
    if (this.state !== "open" || this.health.fault(performance.now())) return [];
    const orphans = await this.thread.call("findOrphans");
    const askedAt = performance.now();
    const steady = this.health.isSteady(askedAt);
    const wanted = orphans.filter(({ matchId, released }) => (released || steady) && !this.logs.has(matchId));
    if (wanted.length === 0 || this.state !== "open") return [];
    const claimed = await this.thread.call(
      "claim",
      wanted.slice(0, limit).map(({ matchId }) => matchId),
    );
    // From here on the heartbeat renews them, however long they take to read.
    const held = claimed
      .filter(({ header }) => !this.logs.has(header.matchId))
      .map((match) => {
        const log = new QueuedLog(this, match.header, undefined, askedAt);
        log.resume(match);
        this.logs.set(match.header.matchId, log);
        return { match, log };
      });
    const sources = new Map<string, MapSource | undefined>();
    const saved: SavedMatch[] = [];
    for (const { match, log } of held) {
      const { header, tick, failures } = match;
      const { hash } = header.map;
      try {
        if (!sources.has(hash)) sources.set(hash, (await this.thread.call("findMap", hash))?.source);
        const [source, inputs] = [sources.get(hash), await this.readInputs(match)];
        if (source && inputs) saved.push({ header, source, inputs, tick, failures, log });
        else log.setAside(`A row of its ${source ? "inputs" : "map"} is damaged.`);
      } catch (error) {
        this.logger.warn({ matchId: header.matchId, cause: failureOf(error).detail }, "could not read a claimed match");
        log.release();
      }
    }
    if (this.state === "open") return saved;
    for (const { log } of held) log.release();
    return [];
  }

  /** Undefined if any is damaged or missing. */
  private async readInputs({ header, inputCount }: ClaimedMatch): Promise<JournaledInput[] | undefined> {
    const inputs: JournaledInput[] = [];
    while (inputs.length < inputCount) {
      const count = Math.min(INPUTS_PER_READ, inputCount - inputs.length);
      const some = await this.thread.call("readInputs", header.matchId, inputs.length, count);
      if (some.length < count) return undefined;
      inputs.push(...some);
    }
    return inputs;
  }

  /** Releases every match that is still open. What cannot be written in time is left for its lease to run out. */
  async close(): Promise<void> {
    this.state = "closing";
    for (const log of this.logs.values()) log.release();
    if (this.logs.size > 0) {
      const empty = new Promise<void>((resolve) => {
        this.onEmpty = resolve;
      });
      const fallback = (): void =>
        this.logger.warn({ matchIds: [...this.logs.keys()] }, "closing before these matches' last writes were stored");
      await pTimeout(empty, { milliseconds: CLOSE_WAIT_MS, fallback });
    }
    this.state = "closed";
    for (const log of this.logs.values()) log.closed = true;
    clearInterval(this.heartbeatTimer);
    clearTimeout(this.flushTimer);
  }

  private planFlush(): void {
    if (this.flushing || this.state === "closed") return;
    const { failing } = this.health;
    if (this.queued.size === 0 && !this.heartbeatDue && !failing) return;
    const now = performance.now();
    const { sentAt, tookMs } = this.lastBatch;
    // A slow database gets its batches sooner, as the one tick's notice of `hurry` would be too short for it.
    const gathered = this.isHurried ? now : (this.queuedSince ?? now) + GATHER_MS - 3 * tookMs;
    const at = failing ? sentAt + tookMs + RETRY_MS : Math.max(gathered, sentAt + SPACING_MS);
    if (at >= this.flushAt) return;
    this.flushAt = at;
    clearTimeout(this.flushTimer);
    this.flushTimer = setTimeout(() => this.flush(), Math.max(0, Math.round(at - now)));
  }

  private async flush(): Promise<void> {
    this.flushAt = Number.POSITIVE_INFINITY;
    this.flushing = true;
    const { queuedSince } = this;
    // While storage fails every batch is whole, so that a small write that happens to fit does not clear the fault.
    const heartbeat = this.heartbeatDue || this.health.failing;
    const entries = this.takeBatch(heartbeat);
    const sentAt = performance.now();
    const failure = heartbeat || entries.length > 0 ? await this.write(entries, heartbeat, sentAt) : undefined;
    const now = performance.now();
    this.flushing = false;
    this.lastBatch = { sentAt, tookMs: now - sentAt };
    if (failure) this.queuedSince = queuedSince ?? this.queuedSince;
    else if (queuedSince !== undefined) this.onDelay?.((now - queuedSince) / 1000);

    if (this.logs.size === 0) this.onEmpty();
    this.planFlush();
  }

  private takeBatch(heartbeat: boolean): Entry[] {
    const entries: Entry[] = [];
    for (const log of heartbeat ? this.logs.values() : this.queued) {
      // A refused write is tried only with each heartbeat, as it costs the others a split batch.
      if (log.closed || (log.refused && !heartbeat)) continue;
      const write = log.nextWrite(heartbeat);
      try {
        entries.push({ log, write, json: JSON.stringify(write) });
      } catch (error) {
        this.refuse(log, failureOf(error));
      }
    }
    this.queued.clear();
    this.queuedSince = undefined;
    this.heartbeatDue = false;
    this.isHurried = false;
    return entries;
  }

  /** Answers with the failure, if it is the whole database's. */
  private async write(entries: readonly Entry[], heartbeat: boolean, sentAt: number): Promise<Failure | undefined> {
    let failure: Failure | undefined;
    this.health.writeBegan(sentAt);
    try {
      const answers = await this.thread.call("writeBatch", `[${entries.map(({ json }) => json)}]`, heartbeat);
      for (const [index, entry] of entries.entries()) failure = this.settle(entry, answers[index], sentAt) ?? failure;
      const mapless = entries.filter((_, index) => answers[index] === "needs-map");
      if (mapless.length > 0) await this.keepMaps(mapless.map(({ log }) => log));
    } catch (error) {
      failure = failureOf(error);
    }
    if (this.state === "closed") return failure;
    const hadFault = this.health.fault(performance.now()) !== undefined;
    this.health.writeEnded(performance.now(), failure);
    const everyLog = failure || hadFault ? this.logs.values() : [];
    for (const log of new Set([...entries.map(({ log }) => log), ...everyLog])) this.tell(log);
    return failure;
  }

  private settle({ log, write }: Entry, answer: WriteAnswer, sentAt: number): Failure | undefined {
    if (answer === "written") log.written(write, sentAt);
    else if (answer === "lost") log.fencedOff(write);
    else if (answer === "needs-map") return undefined;
    else if ("ratings" in answer) log.written(write, sentAt, answer.ratings);
    else if (answer.kind === "refused") this.refuse(log, answer);
    else return answer;
    if (log.finished) this.delivery?.wake();
    if (log.lost) this.logger.warn({ matchId: write.matchId }, "another process has taken this match over");
    else if (write.end?.type === "set-aside" && log.closed) {
      this.logger.error({ matchId: write.matchId, reason: write.end.reason }, "a match was set aside");
    }
    if (log.closed) this.logs.delete(write.matchId);
    return undefined;
  }

  /** A map crosses to the other thread only when the database turns out to lack it. */
  private async keepMaps(logs: readonly QueuedLog[]): Promise<void> {
    const kept = new Set<string>();
    for (const log of logs) {
      const { map } = log.header;
      try {
        if (log.source && !kept.has(map.hash)) await this.thread.call("keepMap", map, log.source);
        kept.add(map.hash);
        this.queued.add(log);
        this.isHurried = true;
      } catch (error) {
        if (failureOf(error).kind !== "refused") throw error;
        this.refuse(log, failureOf(error));
      }
    }
  }

  private refuse(log: QueuedLog, { detail }: Failure): void {
    if (log.refused) return;
    log.refused = true;
    this.logger.error({ matchId: log.header.matchId, cause: detail }, "the database refuses this match's writes");
    queueMicrotask(() => this.tell(log));
  }

  private tell(log: QueuedLog): void {
    try {
      log.onProgress();
    } catch (error) {
      this.logger.error({ matchId: log.header.matchId, err: error }, "a match failed on hearing of its journal");
    }
  }
}
