import type { Accepted, Rejected } from "../../shared/protocol/messages.js";

/** A client resends only what was in flight when it dropped, so a short memory is enough. */
const ANSWERS_KEPT = 256;

export type Answer = Accepted | Rejected;

/** One player's answers by `seq`, so that an input sent twice counts once. */
export class Answers {
  lastSeq: number | undefined;
  private readonly bySeq = new Map<number, Answer>();

  /** The answer for a `seq` that does not rise, or undefined for a new one. */
  recall(seq: number): Answer | undefined {
    if (this.lastSeq === undefined || seq > this.lastSeq) return undefined;
    const message = `seq must rise, and ${this.lastSeq} has been used already.`;
    return this.bySeq.get(seq) ?? { code: "input/stale-seq", message, seq };
  }

  remember(seq: number, answer: Answer): void {
    this.lastSeq = seq;
    this.bySeq.set(seq, answer);
    if (this.bySeq.size > ANSWERS_KEPT) {
      const [oldest] = this.bySeq.keys();
      this.bySeq.delete(oldest);
    }
  }
}
