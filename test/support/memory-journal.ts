import type { MapSource } from "../../server/maps/format.js";
import type {
  Journal,
  JournaledInput,
  MatchHeader,
  MatchLog,
  MatchOutcome,
  SavedMatch,
} from "../../server/match/journal.js";

/** A journal for one simulated match. Nothing is durable until `flush`, and `recover` finds only what was. */
export class MemoryJournal implements Journal {
  fault: string | undefined;
  outcome: MatchOutcome | undefined;
  header: MatchHeader | undefined;
  resultsStored = 0;
  hurries = 0;
  private source: MapSource | undefined;
  private inputs: JournaledInput[] = [];
  private tick = 0;
  private queued: (() => void)[] = [];
  private log: MatchLog | undefined;

  begin(header: MatchHeader, source: MapSource) {
    this.queued.push(() => Object.assign(this, { header: JSON.parse(JSON.stringify(header)), source }));
    return this.openLog();
  }

  flush() {
    if (this.fault || this.queued.length === 0) return;
    for (const write of this.queued.splice(0)) write();
    this.log?.onProgress();
  }

  /** What the next process finds after a crash. */
  recover(): SavedMatch | undefined {
    this.queued = [];
    if (!this.header || !this.source || this.outcome) return undefined;
    return { header: this.header, source: this.source, inputs: [...this.inputs], tick: this.tick, log: this.openLog() };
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
      append: (input) => this.queued.push(() => this.inputs.push(input)),
      confirm: (tick) => tick % 15 === 0 && this.queued.push(() => Object.assign(this, { tick })),
      finish: (outcome) =>
        this.queued.push(() => Object.assign(this, { outcome, resultsStored: this.resultsStored + 1 })),
      hurry: () => void this.hurries++,
      release() {},
      discard() {},
    } satisfies MatchLog;
    return this.log;
  }
}
