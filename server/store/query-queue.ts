import PQueue from "p-queue";
import pTimeout from "p-timeout";
import type { Logger } from "pino";
import { Refusal } from "../refusal.js";
import { DatabaseFailure, FAULTS } from "./failure.js";
import type { AnswerOf, DatabaseThread, Operation, ParametersOf } from "./thread.js";

const RUNNING_MAX = 4;
const WAITING_MAX = 1000;
const ANSWER_WAIT_MS = 5000;

/** Operations of the database thread, each under a name of the caller's. */
export type Methods<Names extends Record<string, Operation>> = {
  readonly [M in keyof Names]: (...parameters: ParametersOf<Names[M]>) => Promise<AnswerOf<Names[M]>>;
};

function unavailable(message: string): Refusal {
  return new Refusal("store/unavailable", message);
}

/** Database work that clients cause. Only a few calls run at once, so the journal never queues behind a flood. */
export class QueryQueue {
  private readonly queue = new PQueue({ concurrency: RUNNING_MAX });

  constructor(
    private readonly thread: DatabaseThread,
    private readonly logger: Logger,
  ) {}

  /** Rejects with a `Refusal` if the database fails or takes too long. */
  async call<N extends Operation>(operation: N, ...parameters: ParametersOf<N>): Promise<AnswerOf<N>> {
    if (this.queue.size >= WAITING_MAX) throw unavailable("The server's database is too busy. Try again shortly.");
    // Not the queue's own signal or timeout: either would free the place of a call that is still running.
    let abandoned = false;
    const answer = this.queue.add(() => (abandoned ? Promise.reject() : this.thread.call(operation, ...parameters)));
    const fallback = (): never => {
      abandoned = true;
      throw unavailable(FAULTS.hanging);
    };
    try {
      return await pTimeout(answer, { milliseconds: ANSWER_WAIT_MS, fallback });
    } catch (error) {
      if (!(error instanceof DatabaseFailure) || error.kind === "refused") throw error;
      this.logger.debug({ operation, cause: error.detail }, "a request to the database failed");
      throw unavailable(FAULTS[error.kind]);
    }
  }

  methods<const Names extends Record<string, Operation>>(names: Names): Methods<Names> {
    const methods = Object.entries(names).map(([method, operation]) => [method, this.call.bind(this, operation)]);
    return Object.fromEntries(methods);
  }
}
