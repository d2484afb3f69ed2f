import type { SeededRandom } from "../../race/index.js";
import type { Assign } from "../actions.js";
import type { LixState } from "../lix-state.js";
import type { Skill } from "../skills.js";
import { FACING_SKILLS } from "../skills.js";
import type { LixWorld } from "../world.js";
import type { Temper } from "./temper.js";

/** An assignment that has not shown after this long was ignored. */
const LAG_TICKS_MAX = 10;
const LAGS_KEPT = 6;
/** A longer break between two looks is a reconnection, and says nothing of the next one. */
const SKIP_TICKS_MAX = 4;
const SLIP_TICKS = 40;
/** A basher that starts further from a wall than this stops after one swing (BAS2). */
const BASHER_REACH_PIXELS = 20;

/** Whether the lix has this ability, or is at this job. */
export function hasSkill(lix: LixState, skill: Skill): boolean {
  if (skill === "runner") return lix.canRun;
  if (skill === "climber") return lix.canClimb;
  return skill === "floater" ? lix.canFloat : lix.activity === skill;
}

export const isAbility = (skill: Skill): boolean => skill === "runner" || skill === "climber" || skill === "floater";

export const strideOf = (lix: LixState): number => (lix.canRun ? 4 : 2);

interface Click {
  readonly tick: number;
  readonly before: LixState;
  readonly skill: Skill;
}

/** Gives skills at a person's pace and with a person's errors, and learns how late they land. */
export class Hand {
  private tick = -1;
  private skippedTicks = 0;
  private nextClickTick = 0;
  private slipChance: number;
  private earlyPixels: number;
  private readonly lags: number[] = [];
  private readonly inFlight = new Map<number, Click>();
  private readonly overlookedUntil = new Map<number, number>();

  constructor(
    private readonly temper: Temper,
    private readonly random: SeededRandom,
  ) {
    this.slipChance = temper.slipChance;
    this.earlyPixels = random.below(temper.earlyPixelsMax + 1);
  }

  /** Call it first in each decision. */
  watch(world: LixWorld, team: number): void {
    const { tick } = world.race;
    for (const [number, click] of this.inFlight) {
      const lix = world.lix(team, number);
      const landed =
        lix && (click.skill === "walker" ? lix.facing !== click.before.facing : hasSkill(lix, click.skill));
      if (landed && this.lags.push(this.tick - click.tick) > LAGS_KEPT) this.lags.shift();
      if (landed || !lix || tick - click.tick > LAG_TICKS_MAX) this.inFlight.delete(number);
    }
    const skipped = tick - this.tick - 1;
    if (this.tick >= 0 && skipped <= SKIP_TICKS_MAX) this.skippedTicks = Math.max(skipped, this.skippedTicks - 0.05);
    this.tick = tick;
  }

  get isFree(): boolean {
    return this.tick >= this.nextClickTick;
  }

  /** False while an assignment to the lix is on its way, and for a while after a slip. */
  canReach(lix: LixState): boolean {
    return !this.inFlight.has(lix.number) && this.tick >= (this.overlookedUntil.get(lix.number) ?? 0);
  }

  /** Whether a lix has been sent this skill, which does not show yet. */
  isSending(lix: LixState, skill: Skill): boolean {
    return this.inFlight.get(lix.number)?.skill === skill;
  }

  /** The tick by which the bot has got its bearings, if it begins now. */
  thinkUntil(): number {
    const [least, most] = this.temper.thinkTicks;
    return this.tick + least + this.random.below(most - least + 1);
  }

  /** A skill is due once the lix is nearer than this to its place: at the next look it could be too late. */
  leadPixels(lix: LixState, skill?: Skill): number {
    const stride = strideOf(lix);
    const worstLag = Math.max(0, ...this.lags);
    const lead = stride * (worstLag + Math.sign(worstLag) + Math.ceil(this.skippedTicks) + 1);
    // Errors do not add up: a bot that must click early anyway aims with more care.
    const wanted = Math.max(lead, stride + this.earlyPixels);
    return skill === "basher"
      ? Math.min(wanted, BASHER_REACH_PIXELS + stride * Math.min(worstLag, ...this.lags))
      : wanted;
  }

  /** How far a lix may get from one click before the next can land. */
  recoveryPixels(lix: LixState): number {
    return strideOf(lix) * this.temper.clickTicks + this.leadPixels(lix);
  }

  /** The assignment, unless the bot slips. */
  click(lix: LixState, skill: Skill): Assign | undefined {
    if (this.random.chance(this.slipChance)) {
      this.slipChance /= 2;
      this.overlookedUntil.set(lix.number, this.tick + SLIP_TICKS);
      return undefined;
    }
    this.nextClickTick = this.tick + this.temper.clickTicks;
    this.earlyPixels = this.random.below(this.temper.earlyPixelsMax + 1);
    this.inFlight.set(lix.number, { tick: this.tick, before: lix, skill });
    return { type: "assign", lix: lix.number, skill, ...(FACING_SKILLS.includes(skill) && { facing: lix.facing }) };
  }
}
