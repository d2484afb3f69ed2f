import type { Pong } from "../../shared/protocol/messages.js";

const SAMPLES_KEPT = 12;
/** Until it has this many samples, a client pings as often as it is polled. */
const SAMPLES_TO_SETTLE = 6;

interface Sample {
  readonly roundTripMs: number;
  /** What the match clock showed at local time 0. */
  readonly origin: number;
}

/** Estimates the match clock from pings. Times are the client's own, in milliseconds. */
export class ClockSync {
  /** Smoothed. Undefined before the first answer. */
  roundTripMs: number | undefined;
  private samples: Sample[] = [];
  private origin = 0;
  private ticksPerMs = 0;
  private pingsSent = 0;

  get isSettling(): boolean {
    return this.pingsSent < SAMPLES_TO_SETTLE;
  }

  /** The server's clock has been stopped or set. */
  reset(): void {
    this.samples = [];
    this.pingsSent = 0;
  }

  notePing(): void {
    this.pingsSent++;
  }

  notePong({ sent, clock, rate }: Pong, now: number): void {
    const roundTripMs = now - sent;
    this.roundTripMs = this.roundTripMs === undefined ? roundTripMs : this.roundTripMs * 0.7 + roundTripMs * 0.3;
    if (rate / 1000 !== this.ticksPerMs) this.samples = [];
    this.ticksPerMs = rate / 1000;
    const sample = { roundTripMs, origin: clock - (this.ticksPerMs * (sent + now)) / 2 };
    // A sample is off by at most half its round trip. Two that cannot both be right mean that a clock has jumped,
    // as a laptop's does when it sleeps.
    const agrees = (old: Sample): boolean =>
      Math.abs(old.origin - sample.origin) <= 0.1 + (this.ticksPerMs * (old.roundTripMs + roundTripMs)) / 2;
    this.samples = [...this.samples.filter(agrees), sample].slice(-SAMPLES_KEPT);
    const quickest = this.samples
      .toSorted((a, b) => a.roundTripMs - b.roundTripMs)
      .slice(0, Math.ceil(this.samples.length / 2));
    this.origin = quickest.reduce((sum, { origin }) => sum + origin, 0) / quickest.length;
  }

  /** In ticks, with a fraction. Undefined until a ping has been answered. */
  clockAt(now: number): number | undefined {
    return this.samples.length === 0 ? undefined : this.origin + this.ticksPerMs * now;
  }
}
