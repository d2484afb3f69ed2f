import type { SeededRandom } from "../../race/random.js";
import type { Click } from "./click.js";
import type { Rehearsal } from "./rehearsal.js";
import type { Pace } from "./style.js";

const PLANS_PER_RESULT = 3;
/** A battle's first way home is worth this many points, as others can follow it. */
const FIRST_WAY_POINTS = 3;

/** Some rehearsed plans for each result, and the best of all. */
export class Plans {
  best: Rehearsal;
  private byResult = new Map<string, Rehearsal[]>();
  private record = -Infinity;

  constructor(
    private readonly start: Rehearsal,
    private readonly pace: Pace,
  ) {
    this.best = start;
  }

  /** Returns whether the plan is clearly more promising than any since `forget`. */
  add(plan: Rehearsal): boolean {
    const result = `${this.gainOf(plan)} ${Math.min(plan.alive, plan.pointsMissing)}`;
    const peers = [plan, ...(this.byResult.get(result) ?? [])];
    if (peers.length > PLANS_PER_RESULT) {
      const longest = peers.reduce((a, b) => (b.clicks.length >= a.clicks.length ? b : a));
      peers.splice(peers.indexOf(longest), 1);
    }
    this.byResult.set(result, peers);
    if (this.best === this.start || this.isBetter(plan, this.best)) this.best = plan;
    const value = this.valueOf(plan, 0.5);
    if (value <= this.record + 0.25) return false;
    this.record = value;
    return true;
  }

  /** Keeps only the best. */
  forget(): void {
    this.byResult = new Map();
    this.record = -Infinity;
  }

  /** Saving lix and keeping them alive pull different ways, so each pick weighs the two anew. */
  pick(random: SeededRandom, isOpen: (plan: Rehearsal) => boolean): Rehearsal {
    const hope = random.next() * (this.start.isBattle ? 0.5 : 1.05);
    const blur = random.pick([0.5, 0.5, 3, 10]);
    let [picked, most] = [this.best, -Infinity];
    for (const plan of [...this.byResult.values()].flat()) {
      const value = this.valueOf(plan, hope) + blur * random.next();
      if (value > most && isOpen(plan)) [picked, most] = [plan, value];
    }
    return picked;
  }

  isBetter(plan: Rehearsal, than: Rehearsal): boolean {
    // Lix that live on with no way home must not outweigh the first way that is found.
    const hope = plan.isBattle && plan.savesAny === than.savesAny ? 0.2 : 0.001;
    const worth = (of: Rehearsal): number => this.valueOf(of, hope) + (of.savesAny ? FIRST_WAY_POINTS : 0);
    return worth(plan) > worth(than);
  }

  private gainOf(plan: Rehearsal): number {
    return plan.aim.spoils && plan.isBattle ? plan.lead : plan.points;
  }

  /** `hope` is what a lix that is still alive counts for. */
  private valueOf(plan: Rehearsal, hope: number): number {
    const { clicks, pointTicks, pointsMissing } = plan;
    if (pointsMissing > 0) return this.gainOf(plan) + hope * Math.min(plan.alive, pointsMissing) - 0.01 * clicks.length;
    return 1e6 - (this.start.pointsMissing === 1 ? pointTicks[0] : 0) - this.priceOf(clicks);
  }

  private priceOf(clicks: readonly Click[]): number {
    const { clickPrice, easyClickTicks } = this.pace;
    const haste = ({ tick }: Click, index: number): number =>
      index === 0 ? 0 : Math.max(0, easyClickTicks - (tick - clicks[index - 1].tick));
    return clicks.reduce((sum, click, index) => sum + clickPrice + 0.01 + haste(click, index), 0);
  }
}
