import type { Snapshot, WireInput } from "../../shared/protocol/messages.js";
import { type Course, type CourseEvent, type CourseMap, type Input, InputSchedule } from "../../shared/race/index.js";

export interface ReplicaListener {
  confirmedEvents(events: readonly CourseEvent[], tick: number): void;
  predictedEvents(events: readonly CourseEvent[], tick: number): void;
  checked(tick: number, expected: number, actual: number): void;
  rolledBack(): void;
}

/** The client's copies of a match, from one snapshot on: the confirmed course, and a guess at the ticks after it. */
export class Replica {
  /** Undefined until the map is there. What arrives meanwhile is kept. */
  confirmed: Course | undefined;
  private predicted: Course | undefined;
  private readonly provisional = new InputSchedule();
  private confirmedTick = 0;
  private readonly checksums = new Map<number, number>();

  constructor(
    readonly snapshot: Snapshot,
    private readonly listener: ReplicaListener,
  ) {
    for (const input of snapshot.inputs) this.add(input);
  }

  restore(map: CourseMap): void {
    this.confirmed = map.restore(this.snapshot.lineup, this.snapshot.course);
  }

  /** An input that the server has accepted. */
  add([tick, player, action]: WireInput): void {
    this.provisional.add({ tick, player, action });
    this.revise(tick);
  }

  /** What was assumed of this tick no longer holds. */
  revise(tick: number): void {
    if (!this.predicted || tick > this.predicted.race.tick) return;
    this.predicted = undefined;
    this.listener.rolledBack();
  }

  expectChecksum(tick: number, checksum: number): void {
    if (tick > this.confirmedTick) this.checksums.set(tick, checksum);
  }

  /** The server has played up to this tick. A socket keeps order, so all of its inputs are here. */
  confirm(tick: number): void {
    this.confirmedTick = Math.max(this.confirmedTick, tick);
    this.catchUp();
  }

  /** The course at `tick`, with the player's own inputs that the server has not answered yet. */
  predict(tick: number, unanswered: readonly Input[]): Course | undefined {
    const { confirmed } = this;
    if (!confirmed || confirmed.isOver) return confirmed;
    const firstOpen = confirmed.race.tick + 1;
    if (!this.predicted || this.predicted.race.tick < confirmed.race.tick || this.predicted.race.tick > tick) {
      this.predicted = confirmed.clone();
    }
    const course = this.predicted;
    while (course.race.tick < tick && !course.isOver) {
      const next = course.race.tick + 1;
      const own = unanswered.filter((input) => Math.max(input.tick, firstOpen) === next);
      const known = this.provisional.at(next);
      const inputs = own.length === 0 ? known : [...known, ...own].sort((a, b) => a.player - b.player);
      this.listener.predictedEvents(course.step(inputs), next);
    }
    return course;
  }

  /** Plays the ticks that have been confirmed meanwhile. */
  catchUp(): void {
    const course = this.confirmed;
    while (course && course.race.tick < this.confirmedTick && !course.isOver) {
      const tick = course.race.tick + 1;
      const events = course.step(this.provisional.take(tick));
      const expected = this.checksums.get(tick);
      if (expected !== undefined) {
        this.checksums.delete(tick);
        this.listener.checked(tick, expected, course.checksum());
      }
      this.listener.confirmedEvents(events, tick);
    }
  }
}
