import type { Accepted, Rejected } from "../../shared/protocol/messages.js";
import type { RefusalCode } from "../../shared/protocol/refusals.js";
import type { Action } from "../../shared/race/index.js";

interface Refused {
  readonly accepted: false;
  readonly code: RefusalCode;
  readonly message: string;
}

export type InputAnswer = { readonly accepted: true; readonly tick: number; readonly stamp: number } | Refused;
export type RequestAnswer = { readonly accepted: true } | Refused;

export interface OwnInput {
  readonly seq: number;
  readonly stamp: number;
  readonly action: Action;
  /** Whether it has gone out over the present connection, or need not. */
  sent: boolean;
  /** The server had dealt with it before this connection began, so the snapshot shows what came of it. */
  inSnapshot: boolean;
  landedOn?: number;
  settle(answer: InputAnswer): void;
}

/** The requests that wait for their answers, by `ref`. Unlike inputs, none is sent again after a drop. */
export class OpenRequests {
  private readonly waiting = new Map<number, { readonly type: string; settle(answer: RequestAnswer): void }>();
  private nextRef = 1;

  add(type: string): { readonly ref: number; readonly answer: Promise<RequestAnswer> } {
    const ref = this.nextRef++;
    return { ref, answer: new Promise((settle) => this.waiting.set(ref, { type, settle })) };
  }

  answer(ref: number, answer: RequestAnswer): void {
    this.waiting.get(ref)?.settle(answer);
    this.waiting.delete(ref);
  }

  /** Answers them all, or those of one type. */
  answerAll(answer: RequestAnswer, type?: string): void {
    for (const [ref, request] of this.waiting) {
      if (type === undefined || request.type === type) this.answer(ref, answer);
    }
  }
}

/** A player's own inputs, kept until they are confirmed: only then are they sure to outlast a server's crash. */
export class Outbox {
  private inputs: OwnInput[] = [];
  private nextSeq = 1;

  get isEmpty(): boolean {
    return this.inputs.length === 0;
  }

  /** The inputs that only this client knows of. */
  get unanswered(): OwnInput[] {
    return this.inputs.filter(({ landedOn, inSnapshot }) => landedOn === undefined && !inSnapshot);
  }

  add(action: Action, stamp: number): Promise<InputAnswer> {
    return new Promise((settle) => {
      this.inputs.push({ seq: this.nextSeq++, stamp, action, sent: false, inSnapshot: false, settle });
    });
  }

  /** The inputs to send now. They go in order, so one whose stamp is too far ahead holds back the rest. */
  takeDue(latestStamp: number): OwnInput[] {
    const unsent = this.inputs.filter(({ sent }) => !sent);
    const held = unsent.findIndex(({ stamp }) => stamp > latestStamp);
    const due = held < 0 ? unsent : unsent.slice(0, held);
    for (const input of due) input.sent = true;
    return due;
  }

  /** A new connection has begun, to a server that knows the inputs up to `lastSeq`. */
  rejoin(lastSeq: number): void {
    this.nextSeq = Math.max(this.nextSeq, lastSeq + 1);
    for (const input of this.inputs) {
      input.inSnapshot = input.seq <= lastSeq;
      if (!input.inSnapshot) input.landedOn = undefined;
      input.sent = input.landedOn !== undefined;
    }
  }

  /** Returns the input that was answered, unless it had its answer already. */
  answer(answer: Accepted | Rejected): OwnInput | undefined {
    const input = this.inputs.find(({ seq, landedOn }) => seq === answer.seq && landedOn === undefined);
    if (!input) return undefined;
    if ("code" in answer) {
      this.inputs = this.inputs.filter((other) => other !== input);
      input.settle({ accepted: false, code: answer.code, message: answer.message });
    } else {
      input.landedOn = answer.tick;
      input.settle({ accepted: true, tick: answer.tick, stamp: input.stamp });
    }
    return input;
  }

  confirm(tick: number): void {
    if (this.isEmpty) return;
    this.inputs = this.inputs.filter(({ landedOn }) => landedOn === undefined || landedOn > tick);
  }

  /** No answer will come any more. */
  abandon(code: RefusalCode, message: string): void {
    for (const input of this.inputs) input.settle({ accepted: false, code, message });
    this.inputs = [];
  }
}
