import type { Logger } from "pino";
import { Refusal } from "../refusal.js";
import { within } from "./deadline.js";
import { DatabaseFailure, FAULTS } from "./failure.js";
import type { AnswerOf, DatabaseThread, Operation, ParametersOf } from "./thread.js";

const RUNNING_MAX = 4;
const WAITING_MAX = 1000;
const ANSWER_WAIT_MS = 5000;

function unavailable(message: string): Refusal {
  return new Refusal("store/unavailable", message);
}

/** The database work that clients cause. Only a few calls run at once, so the journal never queues behind a flood. */
export class Requests {
  private running = 0;
  private readonly waiting = new Set<() => void>();

  constructor(
    private readonly thread: DatabaseThread,
    private readonly logger: Logger,
  ) {}

  /** Rejects with a `Refusal` if the database fails or takes too long. */
  async call<N extends Operation>(operation: N, ...parameters: ParametersOf<N>): Promise<AnswerOf<N>> {
    if (this.waiting.size >= WAITING_MAX) throw unavailable("The server's database is too busy. Try again shortly.");
    let start = (): void => {};
    const answer = new Promise<AnswerOf<N>>((resolve) => {
      start = () => resolve(this.run(operation, parameters));
    });
    this.waiting.add(start);
    this.startNext();
    return within(ANSWER_WAIT_MS, answer, () => {
      this.waiting.delete(start);
      throw unavailable(FAULTS.hanging);
    });
  }

  private startNext(): void {
    const [start] = this.waiting;
    if (!start || this.running >= RUNNING_MAX) return;
    this.waiting.delete(start);
    start();
  }

  private async run<N extends Operation>(operation: N, parameters: ParametersOf<N>): Promise<AnswerOf<N>> {
    this.running++;
    try {
      return await this.thread.call(operation, ...parameters);
    } catch (error) {
      if (!(error instanceof DatabaseFailure) || error.kind === "refused") throw error;
      this.logger.debug({ operation, cause: error.detail }, "a request to the database failed");
      throw unavailable(FAULTS[error.kind]);
    } finally {
      this.running--;
      this.startNext();
    }
  }
}
