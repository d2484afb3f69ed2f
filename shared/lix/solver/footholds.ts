import type { SeededRandom } from "../../race/random.js";
import type { Order } from "./click.js";
import type { Advance } from "./path-search.js";
import type { Rehearsal } from "./rehearsal.js";

/** A try that has led nowhere counts as this much more of the distance left. */
const DISTANCE_PER_TRY = 0.15;

/** Orders that save nobody, but open the map up to a place from which other lix may go on. */
export interface Foothold {
  readonly orders: readonly Order[];
  readonly path: Advance;
  /** The orders, played for a part of the way, so that not each try begins at the start. */
  past: Rehearsal;
  tries: number;
}

/** The best foothold in each region of a map. They let a way use up more lix than one search can steer. */
export class Footholds {
  private readonly byRegion = new Map<number, Foothold>();

  add(past: Rehearsal, orders: readonly Order[], path: Advance): void {
    const rival = this.byRegion.get(path.region);
    const foothold = { past, orders, path, tries: (rival?.tries ?? 0) / 2 };
    if (!rival || path.distance < rival.path.distance) this.byRegion.set(path.region, foothold);
    else if (path.distance === rival.path.distance && orders.length < rival.orders.length) {
      this.byRegion.set(path.region, { ...foothold, tries: rival.tries });
    }
  }

  /** Most often one that is near an exit and has seldom been tried. */
  pick(random: SeededRandom): Foothold | undefined {
    const rankOf = ({ path, tries }: Foothold): number => path.distance * (1 + DISTANCE_PER_TRY * tries);
    const ranked = [...this.byRegion.values()].sort((a, b) => rankOf(a) - rankOf(b));
    const foothold: Foothold | undefined = ranked[Math.floor(ranked.length * random.next() ** 6)];
    if (foothold) foothold.tries++;
    return foothold;
  }
}
