import { LRUCache } from "lru-cache";
import { courseKind } from "../../shared/courses.js";
import { BOT_CLICK_TICKS, type CourseMap, type Input, plainLineup, type Solver } from "../../shared/race/index.js";

/** A start waits for no more than this in all, which is under 5 s of one core. */
const AWAITED_WORK = 2_000_000;
/** It also waits for this much more on each position once that has a way. */
const POLISH_WORK = 80_000;
/** While the lobby stays open, the search goes on up to this much for each position. */
const POSITION_WORK_MAX = 3_000_000;
const WORK_PER_STEP = 2000;
/** Hundreds of maps, in about 10 MB. */
const CACHED_INPUTS_MAX = 100_000;

/** The runs that are known from one starting position. Weaker bots begin with the first that was found. */
export interface Opening {
  readonly first: readonly Input[];
  readonly best: readonly Input[];
}

/** By starting position. */
export type Openings = readonly (Opening | undefined)[];

/** What is kept of a search. */
export interface Findings {
  readonly openings: Openings;
  /** From 0 to 1: the share of the search that a start waits for. */
  readonly progress: number;
}

export const searchKey = (hash: string, colorCount: number): string => `${hash} ${colorCount}`;

export function newCache(): LRUCache<string, Findings> {
  const sizeCalculation = ({ openings }: Findings): number =>
    openings.reduce((sum, opening) => sum + (opening ? opening.first.length + opening.best.length : 0), 100);
  return new LRUCache({ maxSize: CACHED_INPUTS_MAX, sizeCalculation });
}

interface Position {
  readonly solver: Solver;
  first?: readonly Input[];
  /** The solver's work when it had its first way. */
  firstWork?: number;
}

/** Searches a way from each starting position of a map, before anybody knows who will start where. */
export class OpeningSearch {
  private readonly positions: readonly Position[];
  /** By starting position. Those with the same hatches and exits share one search. */
  private readonly seats: readonly Position[];

  constructor(map: CourseMap, routes: string | undefined, colorCount: number) {
    const course = map.start(plainLineup(colorCount));
    const bySeat = new Map<string, Position>();
    this.seats = course.race.setup.teams.map(({ color, hatches, exits }) => {
      const options = { color, routes, clickTicks: BOT_CLICK_TICKS };
      const key = `${hatches} ${exits}`;
      const seat = bySeat.get(key) ?? { solver: courseKind(map.kind).createSolver(course, options) };
      bySeat.set(key, seat);
      return seat;
    });
    this.positions = [...bySeat.values()];
  }

  get progress(): number {
    const { positions } = this;
    const work = positions.reduce((sum, { solver }) => sum + solver.work, 0);
    const share = positions.reduce((sum, position) => sum + shareDone(position), 0) / positions.length;
    return Math.min(1, Math.max(share, work / AWAITED_WORK));
  }

  get isFinished(): boolean {
    return this.unfinished.length === 0;
  }

  get findings(): Findings {
    const openings = this.seats.map(
      ({ solver: { best }, first }) => best && { first: first ?? best.inputs, best: best.inputs },
    );
    return { openings, progress: this.progress };
  }

  /** A few milliseconds of search, for the position that needs them most. */
  step(): void {
    const [position] = this.unfinished.sort((a, b) => shareDone(a) - shareDone(b) || a.solver.work - b.solver.work);
    if (!position) return;
    const { solver } = position;
    solver.advance(WORK_PER_STEP);
    if (!solver.best?.solved) return;
    position.first ??= solver.best.inputs;
    position.firstWork ??= solver.work;
  }

  private get unfinished(): Position[] {
    return this.positions.filter(({ solver }) => !solver.isFinished && solver.work < POSITION_WORK_MAX);
  }
}

function shareDone({ solver, firstWork }: Position): number {
  if (solver.isFinished) return 1;
  return firstWork === undefined ? 0 : Math.min(1, 0.5 + (0.5 * (solver.work - firstWork)) / POLISH_WORK);
}
