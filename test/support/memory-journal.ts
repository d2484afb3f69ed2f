import type { MapSource } from "../../server/maps/format.js";
import { type MatchHeader, readHeader } from "../../server/match/header.js";
import type { Journal, JournaledInput, MatchLog, MatchOutcome, SavedMatch } from "../../server/match/journal.js";

/** A journal for one simulated match. Nothing is durable until `flush`, and `recover` finds only what was. */
export class MemoryJournal implements Journal {
  fault: string | undefined;
  outcome: MatchOutcome | undefined;
  header: MatchHeader | undefined;
  resultsStored = 0;
  hurries = 0;
  readonly inputs: JournaledInput[] = [];
  /** Those that a crash has taken before they were durable. */
  readonly lost: JournaledInput[] = [];
  private appended: JournaledInput[] = [];
  private source: MapSource | undefined;
  private tick = 0;
  private queued: (() => void)[] = [];
  private log: MatchLog | undefined;

  begin(header: MatchHeader, source: MapSource) {
    this.queued.push(() => Object.assign(this, { header: readHeader(JSON.stringify(header)), source }));
    return this.openLog();
  }

  /** The inputs that the finished match has played, in their order. */
  get played() {
    return this.inputs.filter(({ tick }) => tick <= this.outcome!.finalTick).sort((a, b) => a.tick - b.tick);
  }

  flush() {
    if (this.fault || this.queued.length === 0) return;
    for (const write of this.queued.splice(0)) write();
    this.log?.onProgress();
  }

  /** What the next process finds after a crash. */
  recover(): SavedMatch | undefined {
    this.queued = [];
    this.lost.push(...this.appended.filter((input) => !this.inputs.includes(input)));
    this.appended = [];
    const { header, source, tick } = this;
    if (!header || !source || this.outcome) return undefined;
    return { header, source, inputs: [...this.inputs], tick, failures: 0, log: this.openLog() };
  }

  private openLog() {
    const journal = this;
    this.log = {
      get begun() {
        return journal.header !== undefined;
      },
      get durableInputs() {
        return journal.inputs.length;
      },
      get finished() {
        return journal.outcome !== undefined;
      },
      get fault() {
        return journal.fault;
      },
      lost: false,
      onProgress() {},
      ratings: undefined,
      append: (input) => {
        this.appended.push(input);
        this.queued.push(() => this.inputs.push(input));
      },
      confirm: (tick) => tick % 15 === 0 && this.queued.push(() => Object.assign(this, { tick })),
      finish: (outcome) =>
        this.queued.push(() => Object.assign(this, { outcome, resultsStored: this.resultsStored + 1 })),
      hurry: () => void this.hurries++,
      noteFailure() {},
      setAside() {},
      release() {},
      discard() {},
    } satisfies MatchLog;
    return this.log;
  }
}
