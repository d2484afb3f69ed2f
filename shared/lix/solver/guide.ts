import type { SeededRandom } from "../../race/random.js";
import type { Work } from "../../race/solver.js";
import type { WorldState } from "../state.js";
import type { Click } from "./click.js";
import { Distances } from "./distances.js";
import type { Leg } from "./routes.js";
import type { Pace } from "./style.js";

const TIPS_MAX = 300;

/** What lasts over all searches for one team in one match. */
export class Guide {
  /** Clicks that have led a lix home in a world much like this one, the latest first. */
  tips: readonly Click[] = [];
  /** Path searches since the last that found a first way. Each gets more work than the one before. */
  failedSearches = 0;
  private readonly distances = new Map<string, Distances>();

  constructor(
    readonly team: number,
    public pace: Pace,
    readonly random: SeededRandom,
    readonly legs: readonly Leg[],
  ) {}

  remember(clicks: readonly Click[]): void {
    this.tips = clicks.slice(0, TIPS_MAX);
  }

  *distancesTo(world: WorldState, exits: readonly number[]): Work<Distances> {
    const distances = this.distances.get(`${exits}`) ?? (yield* Distances.measure(world, this.team, exits));
    this.distances.set(`${exits}`, distances);
    return distances;
  }
}
