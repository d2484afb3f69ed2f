import type { Accepted, Rejected } from "../../shared/protocol/messages.js";

/** A client resends only what was in flight when it dropped, so a short memory is enough. */
const REPLIES_KEPT = 256;

export type Reply = Accepted | Rejected;

/** One player's replies by `seq`, so that an input sent twice counts once. */
export class Replies {
  lastSeq: number | undefined;
  /** Of an accepted input, only its tick. */
  private readonly bySeq = new Map<number, number | Rejected>();

  /** The reply for a `seq` that does not rise, or undefined for a new one. */
  recall(seq: number): Reply | undefined {
    if (this.lastSeq === undefined || seq > this.lastSeq) return undefined;
    const message = `seq must rise, and ${this.lastSeq} has been used already.`;
    const known = this.bySeq.get(seq) ?? { code: "input/stale-seq", message, seq };
    return typeof known === "number" ? { seq, tick: known } : known;
  }

  remember(seq: number, reply: Reply): void {
    this.lastSeq = seq;
    this.bySeq.set(seq, "code" in reply ? reply : reply.tick);
    if (this.bySeq.size > REPLIES_KEPT) {
      const [oldest] = this.bySeq.keys();
      this.bySeq.delete(oldest);
    }
  }
}
