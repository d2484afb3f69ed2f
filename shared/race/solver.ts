import { type Color, PLAYER_COLORS } from "./colors.js";
import type { Action, Input } from "./course.js";
import { NO_HANDICAP } from "./handicap.js";
import type { Lineup } from "./lineup.js";

/** A computation that can be paused. It yields the work that it has just done, in units of about a microsecond. */
export type Work<Result> = Generator<number, Result>;

/** Gives up, with undefined, after this much work. */
export function* within<Result>(workMax: number, task: Work<Result>): Work<Result | undefined> {
  for (let spent = 0; spent < workMax; ) {
    const progress = task.next();
    if (progress.done) return progress.value;
    spent += progress.value;
    yield progress.value;
  }
  return undefined;
}

/** One player without a handicap at each starting position, in order. A lone player is garden, as in Lix. */
export function plainLineup(colorCount: number): Lineup {
  const colors: readonly Color[] = colorCount === 1 ? ["garden"] : PLAYER_COLORS.slice(0, colorCount);
  return {
    players: colors.map((color, number) => ({ number, name: "lixrace", color, handicap: NO_HANDICAP })),
    permutation: colors.map((_, position) => position),
  };
}

export interface SolverOptions {
  /** The color to play. All others do nothing. */
  readonly color: Color;
  readonly seed?: number;
  /** The text of the map's routes file, whose moves are tried first. */
  readonly routes?: string;
  /** The least number of ticks from one assignment to the next. By default 1. */
  readonly clickTicks?: number;
  /** No input comes before this tick. */
  readonly firstTick?: number;
}

/** A way to play on from the course that a solver was given. */
export interface Run<A extends Action = Action> {
  /** In the order of their ticks. */
  readonly inputs: readonly Input<A>[];
  /** The color's points as far as the solver has looked ahead. A crowd that is still on its way adds more. */
  readonly points: number;
  /** A lone color has the required points, or one of several has a point. */
  readonly solved: boolean;
  /** The tick in which it is solved. */
  readonly tick?: number;
  readonly lastPointTick: number;
}

/** A search that can be paused. The same course, options and total work give the same run. */
export class Solver<A extends Action = Action> {
  /** The best run so far, if any has scored. */
  best?: Run<A>;
  /** The units of work done. */
  work = 0;
  /** True once more work would find nothing better. */
  isFinished = false;
  private workGiven = 0;
  private readonly task: Work<void>;

  constructor(search: (report: (run: Run<A>) => void) => Work<void>) {
    this.task = search((run) => {
      this.best = run;
    });
  }

  /** Searches on for this many units of work, each about a microsecond. */
  advance(work: number): void {
    this.workGiven += work;
    while (!this.isFinished && this.work < this.workGiven) {
      const progress = this.task.next();
      if (progress.done) this.isFinished = true;
      else this.work += progress.value;
    }
  }
}
