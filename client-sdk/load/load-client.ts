import { type Action, autoplay, type Match, SeededRandom, TICKS_PER_SECOND } from "../sdk/index.js";
import { guessAction } from "./guess.js";
import type { ClientKind, LoadPlan } from "./plan.js";
import { noteError, type Tally } from "./tally.js";
import { noteTime } from "./timings.js";

const TICK_MS = 1000 / TICKS_PER_SECOND;
/** After a new connection or phase, the estimate of the clock needs this long. */
const SETTLE_MS = 1500;
/** An input that crosses the end of its match is no error. */
const CROSSED_THE_END = "phase/not-running";

/** What all of a process's clients share. The tally is replaced each time that it is taken. */
export interface TallyHolder {
  tally: Tally;
}

/** One client in a room: it acts at its pace, drops now and then, and notes what it sees. */
export class LoadClient {
  private readonly random: SeededRandom;
  private stops: (() => void)[] = [];
  private droppedOnPurpose = false;
  private settledAt = 0;
  private lastTick = 0;
  private quickestPing = Number.POSITIVE_INFINITY;
  private counted = { at: performance.now(), bytesReceived: 0, checksums: 0, desyncs: 0 };

  constructor(
    readonly match: Match,
    private readonly kind: ClientKind,
    private readonly plan: LoadPlan,
    private readonly notes: TallyHolder,
    seed: number,
  ) {
    this.random = new SeededRandom(seed);
    match.on("state", () => this.noteLateness());
    match.on("phase", () => this.unsettle());
    match.on("error", ({ code }) => noteError(notes.tally, code));
    match.on("rejected", ({ code }) => code === CROSSED_THE_END || noteError(notes.tally, code));
    match.on("connection", (status) => {
      this.unsettle();
      // After a result, a new connection is the way to the rematch.
      if (status === "reconnecting" && !this.droppedOnPurpose && !match.result) noteError(notes.tally, "link/dropped");
      this.droppedOnPurpose = false;
    });
  }

  /** Until `rest` is called. */
  play(routes: string | undefined): void {
    const { match, plan, random } = this;
    if (plan.dropsPerHour > 0) this.repeat(3_600_000 / plan.dropsPerHour, () => this.drop());
    const color = match.me?.color;
    if (color === "") return;
    if (plan.autoplay && this.kind === "replica") {
      this.stops.push(autoplay(match, { routes, seed: random.below(2 ** 31), act: (action) => this.act(action) }));
    } else if (plan.inputsPerMinute > 0) {
      this.repeat(60_000 / plan.inputsPerMinute, () => this.act(guessAction(match.state, color ?? "", random)));
    }
  }

  rest(): void {
    for (const stop of this.stops.splice(0)) stop();
  }

  /** Notes what the SDK has counted since the last call. */
  count(): void {
    const { counts, bytes, clientSeconds } = this.notes.tally;
    const before = this.counted;
    const now = { ...this.match.stats, at: performance.now() };
    this.counted = now;
    bytes[this.kind] += now.bytesReceived - before.bytesReceived;
    clientSeconds[this.kind] += (now.at - before.at) / 1000;
    counts.checksums += now.checksums - before.checksums;
    counts.desyncs += now.desyncs - before.desyncs;
  }

  private repeat(meanMs: number, deed: () => void): void {
    const { match } = this;
    const whileRunning = (): unknown => match.phase === "running" && match.connection === "connected" && deed();
    this.stops.push(repeatUnevenly(meanMs, this.random, whileRunning));
  }

  private drop(): void {
    this.notes.tally.counts.drops++;
    this.droppedOnPurpose = true;
    this.match.reconnect();
  }

  private async act(action: Action): Promise<void> {
    const sentAt = performance.now();
    this.notes.tally.counts.inputs++;
    // A replica in a browser predicts in every frame. Here it does so just to stamp.
    this.match.predict();
    const answer = await this.match.act(action);
    // An answer that had to wait for a new connection says nothing of the server.
    if (!answer.accepted || this.settledAt > sentAt + SETTLE_MS) return;
    const { tally } = this.notes;
    noteTime(tally.answer, performance.now() - sentAt);
    if (answer.tick > answer.stamp) tally.counts.lateInputs++;
  }

  private unsettle(): void {
    this.settledAt = performance.now() + SETTLE_MS;
  }

  /** A tick is due when the clock is a grace past it. What comes on top, but for the way here, is lateness. */
  private noteLateness(): void {
    const { match } = this;
    const { tick, grace } = match.state;
    const isNew = tick !== this.lastTick;
    this.lastTick = tick;
    if (!isNew || match.phase !== "running" || match.ping === undefined || performance.now() < this.settledAt) return;
    this.quickestPing = Math.min(this.quickestPing, match.ping);
    noteTime(this.notes.tally.lateness, (match.clock - tick - grace) * TICK_MS - this.quickestPing / 2);
  }
}

/** As people do, but by a schedule, so that lag does not slow the pace. Returns the function that ends it. */
export function repeatUnevenly(meanMs: number, random: SeededRandom, deed: () => void): () => void {
  let due = performance.now() + meanMs * random.next();
  const wait = (): NodeJS.Timeout => setTimeout(run, Math.max(0, Math.round(due - performance.now())));
  const run = (): void => {
    due += meanMs * (0.5 + random.next());
    timer = wait();
    deed();
  };
  let timer = wait();
  return () => clearTimeout(timer);
}
