import type { Phase } from "../../shared/protocol/messages.js";
import { TICKS_PER_SECOND } from "../../shared/race/index.js";
import type { MatchClock } from "./services.js";

/** The phases that can follow each one. */
const TRANSITIONS: Readonly<Record<Phase, readonly Phase[]>> = {
  // Everyone is ready, or the match has been rebuilt from its journal and waits for its players.
  lobby: ["countdown", "paused"],
  // A rebuilt match may have had nothing left to do but to store its result.
  countdown: ["running", "paused", "finished"],
  running: ["paused", "finished"],
  // One reason for a pause can take another's place.
  paused: ["countdown", "paused", "finished"],
  finished: [],
};

/** A process that has not looked at a match for this long has stalled, and its players could not act meanwhile. */
const STALL_SECONDS = 1;
const STALL_REASON = "The server was held up for a moment.";

/** A match's phase, and its clock, which runs only while the players can act or are counted in. */
export class Phases {
  phase: Phase = "lobby";
  pauseReason = "";
  /** Whole seconds to the start. */
  countdown = 0;
  /** The match clock shows `tick` at the process's time `at`. In a pause it stays there. */
  private anchor = { tick: 0, at: 0 };
  private lookedAt = 0;

  constructor(
    private readonly time: MatchClock,
    private readonly countdownTicks: number,
    private readonly onChange: (isNewPhase: boolean) => void,
  ) {}

  /** In ticks, with a fraction. */
  get clock(): number {
    return this.anchor.tick + (this.clockRuns ? this.lookedAt - this.anchor.at : 0);
  }

  get clockRuns(): boolean {
    return this.phase === "countdown" || this.phase === "running";
  }

  /** Brings `clock` up to the present, or after a stall pauses it where the players last saw it. */
  readTime(): void {
    const now = this.time.now();
    if (this.clockRuns && now - this.lookedAt > STALL_SECONDS * this.time.rate) this.pause(STALL_REASON);
    this.lookedAt = now;
  }

  countDownTo(tick: number = this.anchor.tick): void {
    this.lookedAt = this.time.now();
    this.anchor = { tick, at: Math.ceil(this.lookedAt) + this.countdownTicks };
    this.countdown = Math.ceil(this.countdownTicks / TICKS_PER_SECOND);
    this.enter("countdown");
  }

  /** Ends in `running`. */
  showCountdown(): void {
    const seconds = Math.ceil((this.anchor.tick - this.clock) / TICKS_PER_SECOND);
    if (seconds <= 0) {
      this.enter("running");
    } else if (seconds < this.countdown) {
      this.countdown = seconds;
      this.onChange(false);
    }
  }

  pause(reason: string, tick: number = Math.max(this.anchor.tick, Math.floor(this.clock))): void {
    if (this.phase === "paused" && this.pauseReason === reason) return;
    this.anchor = { tick, at: 0 };
    this.enter("paused", reason);
  }

  finish(tick: number): void {
    this.anchor = { tick, at: 0 };
    this.enter("finished");
  }

  private enter(phase: Phase, reason: string = ""): void {
    if (!TRANSITIONS[this.phase].includes(phase)) throw new Error(`a match cannot go from ${this.phase} to ${phase}`);
    this.phase = phase;
    this.pauseReason = reason;
    if (phase !== "countdown") this.countdown = 0;
    this.onChange(true);
  }
}
