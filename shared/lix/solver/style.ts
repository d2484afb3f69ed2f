import type { SeededRandom } from "../../race/random.js";
import { SKILLS, type Skill } from "../skills.js";
import { isPersonal } from "./click.js";

/** How fast and how exactly the player can click. */
export interface Pace {
  /** The least time from one click to the next. */
  readonly clickTicks: number;
  /** Clicks that are closer than this are avoided where there is another way. */
  readonly easyClickTicks: number;
  /** A skill is given this long before the last moment at a wall, an edge or the end of a fall. */
  readonly marginTicks: number;
  /** How many ticks a click must save to be worth making. */
  readonly clickPrice: number;
}

/** The settings of one path search. No one choice suits all maps, so each search draws its own. Costs are in ticks. */
export interface Style {
  readonly cellPixels: number;
  readonly cellOffset: number;
  /** What a use of each skill costs. Infinity rules the skill out. */
  readonly prices: readonly number[];
  /** Trails that have spent different amounts of a skill are kept apart, once no more than this many are left. */
  readonly scarceStock: number;
  /** The weight of the time taken, and of the distance left. */
  readonly hurry: number;
  readonly greed: number;
  /** What a node's rank loses for each try from it, for each try in its region, and if its lix is at work. */
  readonly retry: number;
  readonly crowding: number;
  readonly interruption: number;
  readonly triesMax: number;
  /** Whether a way that needs no personal skills is sought beside the best one, and by how much it is preferred. */
  readonly leadsCrowd: boolean;
  readonly favor: number;
}

export type Purpose = "any-way" | "faster-way" | "crowd-way" | "sabotage";

/** `stockOf` is Infinity for a skill with no limit. `followers` is how many more lix are to come the same way. */
export function drawStyle(
  random: SeededRandom,
  purpose: Purpose,
  { clickPrice }: Pace,
  stockOf: (skill: Skill) => number,
  followers: number,
): Style {
  const isForSpeed = purpose === "faster-way";
  const leadsCrowd = purpose === "crowd-way";
  const thrift = isForSpeed ? random.pick([0, 0, 100]) : random.pick([100, 400, 1500]);
  const shunsPersonal = leadsCrowd && random.chance(0.5);
  const prices = SKILLS.map((skill) => {
    const stock = Math.max(1, stockOf(skill));
    const scarcity = (thrift / stock) * (0.5 + random.next());
    if (!leadsCrowd) return clickPrice + scarcity + (isForSpeed ? 0.01 : 2);
    if (!isPersonal(skill)) return random.chance(0.1) ? Infinity : clickPrice + 30 + scarcity;
    return shunsPersonal && stock < followers ? Infinity : clickPrice + 80 + scarcity;
  });
  const cellPixels = random.pick(isForSpeed ? [4, 6, 8, 12, 16] : [8, 12, 16, 16, 24]);
  return {
    cellPixels,
    cellOffset: random.below(cellPixels),
    prices,
    scarceStock: isForSpeed ? 0 : random.pick([0, 0, 1, 3]),
    hurry: isForSpeed ? 1 : random.pick([0.1, 0.3, 1]),
    greed: random.pick(isForSpeed ? [0, 0.3, 0.6, 1] : [1, 2, 4]),
    retry: random.pick(isForSpeed ? [30, 100] : [50, 200]),
    crowding: random.pick(isForSpeed ? [0, 0.3, 2] : [5, 20, 60]),
    interruption: isForSpeed ? 0 : 100,
    triesMax: 12,
    leadsCrowd,
    favor: random.pick([0, 300, 1000]),
  };
}
