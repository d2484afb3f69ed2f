import { createNanoEvents } from "nanoevents";
import { type AnyEvent, type Course, TICKS_PER_SECOND } from "../../sdk/index.js";
import type { Timeline } from "./timeline.js";

export const SPEEDS: readonly number[] = [0.25, 0.5, 1, 2, 4, 8];

/** After a hidden tab or a stall, play goes on from where it was. */
const FRAME_MS_MAX = 250;

/** Plays a timeline at a pace, for replays, practice and playtests. */
export class TimelinePlayer {
  isPaused = false;
  speed = 1;
  /** Play stops here, if the course is not over before. */
  lastTick = Number.POSITIVE_INFINITY;
  private readonly emitter = createNanoEvents<{ event(event: AnyEvent): void; change(): void }>();
  private lastFrameAt: number | undefined;
  private ticksDue = 0;

  constructor(readonly timeline: Timeline) {}

  get isAtEnd(): boolean {
    return this.timeline.course.isOver || this.timeline.tick >= this.lastTick;
  }

  /** The events of the ticks that are played. Those skipped by seeking stay silent. */
  readonly onEvent = (listener: (event: AnyEvent) => void): (() => void) => this.emitter.on("event", listener);

  onChange(listener: () => void): () => void {
    return this.emitter.on("change", listener);
  }

  /** The course to draw at this time. */
  frame(nowMs: number): Course {
    const elapsedMs = Math.min(FRAME_MS_MAX, nowMs - (this.lastFrameAt ?? nowMs));
    this.lastFrameAt = nowMs;
    this.ticksDue = this.isPaused ? 0 : this.ticksDue + (elapsedMs / 1000) * TICKS_PER_SECOND * this.speed;
    for (; this.ticksDue >= 1; this.ticksDue--) this.step();
    return this.timeline.course;
  }

  step(): void {
    if (this.isAtEnd) return;
    for (const event of this.timeline.step()) this.emitter.emit("event", event as AnyEvent);
    this.emitter.emit("change");
  }

  seek(tick: number): void {
    this.timeline.seek(Math.min(tick, this.lastTick));
    this.emitter.emit("change");
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.emitter.emit("change");
  }

  /** Goes up or down the list of speeds. */
  shiftSpeed(by: number): void {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed;
    this.emitter.emit("change");
  }
}
