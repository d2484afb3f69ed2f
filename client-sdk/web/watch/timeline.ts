import {
  type Action,
  type Course,
  type CourseEvent,
  type CourseMap,
  type Input,
  InputSchedule,
  type Race,
  type Recording,
  TICKS_PER_SECOND,
} from "../../sdk/index.js";

const CHECKPOINT_EVERY_TICKS = 10 * TICKS_PER_SECOND;

/** A course with its inputs, which can be put at any tick. */
export class Timeline {
  course: Course;
  readonly firstTick: number;
  private schedule: InputSchedule;
  /** Clones that are never stepped, evenly spaced from the first tick on. */
  private readonly checkpoints: Course[];

  constructor(map: CourseMap, { lineup, inputs }: Recording) {
    this.course = map.start(lineup);
    this.firstTick = this.tick;
    this.schedule = new InputSchedule(inputs);
    this.checkpoints = [this.course.clone()];
  }

  get tick(): number {
    return this.course.race.tick;
  }

  step(): readonly CourseEvent[] {
    return this.advance(this.course);
  }

  /** Stops short if the course is over sooner. */
  seek(wanted: number): Course {
    const tick = Math.max(this.firstTick, wanted);
    const checkpoint = this.checkpoints[Math.min(this.checkpointBefore(tick), this.checkpoints.length - 1)];
    if (tick < this.tick || checkpoint.race.tick > this.tick) this.course = checkpoint.clone();
    while (this.tick < tick && !this.course.isOver) this.step();
    return this.course;
  }

  /** Plays a copy ahead, and yields its race after each tick. Seeking is quick wherever it has been. */
  *playAhead(): Generator<Race> {
    const copy = this.checkpoints[0].clone();
    while (!copy.isOver) {
      this.advance(copy);
      yield copy.race;
    }
  }

  /** Every input, the later ones too, in the order of play. */
  get inputs(): Input[] {
    return this.schedule.all();
  }

  /** Adds an input for the next tick, or for a later one. */
  give(player: number, action: Action, tick: number = this.tick + 1): void {
    this.schedule.add({ tick, player, action });
    this.dropLaterCheckpoints();
  }

  /** Takes back the inputs that a player gave for later ticks. */
  takeBack(player: number, afterTick: number = this.tick): void {
    const kept = this.inputs.filter((input) => input.player !== player || input.tick <= afterTick);
    this.schedule = new InputSchedule(kept);
    this.dropLaterCheckpoints();
  }

  private advance(course: Course): readonly CourseEvent[] {
    const events = course.step(this.schedule.at(course.race.tick + 1));
    if (this.checkpointBefore(course.race.tick) === this.checkpoints.length) this.checkpoints.push(course.clone());
    return events;
  }

  private checkpointBefore(tick: number): number {
    return Math.floor((tick - this.firstTick) / CHECKPOINT_EVERY_TICKS);
  }

  private dropLaterCheckpoints(): void {
    this.checkpoints.length = this.checkpointBefore(this.tick) + 1;
  }
}
