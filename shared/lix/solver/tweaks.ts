// Small changes to a plan that no path search would make, because they serve the crowd and not one lix.
import type { SeededRandom } from "../../race/random.js";
import { FUSE_TICKS } from "../jobs/ploder.js";
import { SKILLS, type Skill } from "../skills.js";
import { byTick, isPersonal, type Order } from "./click.js";
import type { Foothold } from "./footholds.js";
import type { Path } from "./path-search.js";
import type { Rehearsal } from "./rehearsal.js";

/** About how long a job goes on after it is given. */
const JOB_TICKS = 220;
const BLAST_TICKS = 5;

interface Tweaking {
  readonly plan: Rehearsal;
  readonly random: SeededRandom;
  /** Orders before this tick stay as they are. */
  readonly firstTick: number;
}

type Tweak = (tweaking: Tweaking) => readonly Order[] | undefined;

function spare({ world, team }: Rehearsal, skills: readonly Skill[]): Skill[] {
  return skills.filter((skill) => world.skillsLeft(team, skill) !== 0);
}

/** A lix that brings no point, most often one of the first. */
function pickLoser({ plan, random, firstTick }: Tweaking): number | undefined {
  const losers = plan.lixWhere(({ saved, endTick = Infinity }) => !saved && endTick > firstTick);
  return losers[Math.floor(losers.length * random.next() ** 3)];
}

/** A tick in a lix's life, most often shortly before its end. */
function pickTick({ plan, random, firstTick }: Tweaking, lix: number): number {
  const { spawnTick = 0, endTick = plan.tick } = plan.fates[lix] ?? {};
  const first = Math.max(firstTick, spawnTick + 1);
  return Math.max(first, endTick - 1 - Math.floor((endTick - first) * random.next() ** 2));
}

/** Frees or removes a blocker, most often once the others' work is done. */
function release({ plan, random }: Tweaking, block: Order): Order[] {
  const skills = spare(plan, ["walker", "exploder", "imploder"]);
  if (skills.length === 0) return [];
  const workTick = Math.max(block.tick, plan.clicks.findLast(({ skill }) => !isPersonal(skill))?.tick ?? 0);
  const tick = random.chance(0.7) ? workTick + random.below(2 * JOB_TICKS) : random.between(block.tick, workTick);
  return [{ tick: tick + 1, lix: block.lix, skill: skills[0] === "walker" ? "walker" : random.pick(skills) }];
}

/** Stops a lost lix on its way, so that it turns those behind it. */
const hold: Tweak = (tweaking) => {
  const { plan, random } = tweaking;
  const lix = pickLoser(tweaking);
  const skills = spare(plan, ["blocker", "blocker", "blocker", "cuber", "digger"]);
  if (lix === undefined || skills.length === 0) return undefined;
  const order = { tick: pickTick(tweaking, lix), lix, skill: random.pick(skills) };
  const frees = order.skill === "blocker" && random.chance(0.5);
  return [...plan.clicks, order, ...(frees ? release(tweaking, order) : [])];
};

const free: Tweak = (tweaking) => {
  const { plan, random } = tweaking;
  const blocks = plan.clicks.filter(({ skill, lix }) => skill === "blocker" && !plan.fates[lix]?.endTick);
  return blocks.length > 0 ? [...plan.clicks, ...release(tweaking, random.pick(blocks))] : undefined;
};

/** Any skill for any lix. */
const poke: Tweak = (tweaking) => {
  const { plan, random } = tweaking;
  const lix = random.chance(0.7) ? pickLoser(tweaking) : random.pick(plan.lixWhere(() => true));
  const skills = spare(plan, SKILLS);
  if (lix === undefined || skills.length === 0) return undefined;
  return [...plan.clicks, { tick: pickTick(tweaking, lix), lix, skill: random.pick(skills) }];
};

const drop: Tweak = ({ plan, random }) => {
  const dropped = random.pick(plan.clicks);
  return dropped && plan.clicks.filter((click) => click !== dropped);
};

/** Moves an order in time, alone or with the later ones of its lix. */
const shift: Tweak = ({ plan, random }) => {
  const first = random.pick(plan.clicks);
  const ticks = random.pick([-1, 1]) * random.between(1, random.pick([3, 12, 60]));
  const takesRest = random.chance(0.5);
  const moves = (click: Order): boolean =>
    click === first || (takesRest && click.lix === first.lix && click.tick > first.tick);
  return first && plan.clicks.map((click) => (moves(click) ? { ...click, tick: click.tick + ticks } : click));
};

const TWEAKS: readonly Tweak[] = [hold, hold, hold, free, free, poke, poke, poke, drop, shift];

/** The plan's orders with one random change, sorted by tick. Undefined if the change that was drawn does not apply. */
export function tweak(plan: Rehearsal, random: SeededRandom, firstTick: number): Order[] | undefined {
  return random.pick(TWEAKS)({ plan, random, firstTick })?.toSorted(byTick);
}

/** Orders that take a lix along a path to a rival's exit, changed so that it stops short and breaks the way there. */
export function sabotage(
  past: Rehearsal,
  random: SeededRandom,
  orders: readonly Order[],
  path: Path,
): Order[] | undefined {
  const skills = spare(past, [
    "blocker",
    "blocker",
    "cuber",
    "digger",
    "digger",
    "miner",
    "builder",
    "exploder",
    "imploder",
  ]);
  if (skills.length === 0) return undefined;
  const skill = random.pick(skills);
  const fuseTicks = skill === "exploder" || skill === "imploder" ? FUSE_TICKS : 0;
  const stopTick = path.tick - random.between(2, random.pick([20, 60, 300]));
  const order = { tick: stopTick - fuseTicks, lix: path.lix, skill };
  if (order.tick <= past.tick) return undefined;
  return [...orders.filter(({ lix, tick }) => lix !== path.lix || tick < stopTick), order].sort(byTick);
}

/** A foothold's orders, changed so that its lix blasts where its path ends. Also tells by when the hole is there. */
export function blast(
  { past, orders, path: { lix, tick } }: Foothold,
  random: SeededRandom,
): { orders: Order[]; tick: number } | undefined {
  const [skill] = spare(past, ["exploder", "imploder"]);
  if (!skill) return undefined;
  const fuseTicks = past.world.teamCount > 1 ? FUSE_TICKS : 0;
  const blastTick = tick + 1 + random.below(12);
  const isOutInTime = past.fates[lix] !== undefined && past.tick < blastTick - fuseTicks;
  // One that has only just come must stand while its fuse burns.
  const added: Order[] = isOutInTime
    ? [{ tick: blastTick - fuseTicks, lix, skill }]
    : [
        { tick: blastTick, lix, skill: "blocker" },
        { tick: blastTick + 10, lix, skill },
      ];
  return { orders: [...orders, ...added].sort(byTick), tick: added[added.length - 1].tick + fuseTicks + BLAST_TICKS };
}
