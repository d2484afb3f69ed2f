import type { Color } from "./colors.js";
import type { Fraction } from "./fraction.js";
import type { RaceSetup } from "./lineup.js";

export const TICKS_PER_SECOND = 15;

export type OvertimeState = "idle" | "running" | "over";

const NEVER = -1;

// The state is one list of integers, so that a copy costs one call.
const TICK = 0;
const OVERTIME_START = 1;
const OVERTIME_END = 2;
const SOLVED_TICK = 3;
const FIRST_TEAM = 4;
const POINTS = 0;
const FIRST_POINT_TICK = 1;
const DONE_TICK = 2;
const NUKE_TICK = 3;
const TEAM_FIELDS = 4;

const slot = (team: number, field: number): number => FIRST_TEAM + team * TEAM_FIELDS + field;

/** Scores and overtime. A course owns one and calls it in the middle of its tick (OT5). */
export class Race {
  private constructor(
    readonly setup: RaceSetup,
    private readonly state: number[],
  ) {}

  /** A race that stands at `tick`, before its first step. */
  static start(setup: RaceSetup, tick: number): Race {
    return new Race(setup, [tick, NEVER, NEVER, NEVER, ...setup.teams.flatMap(() => [0, NEVER, NEVER, NEVER])]);
  }

  static restore(setup: RaceSetup, saved: ArrayLike<number>): Race {
    if (saved.length !== slot(setup.teams.length, 0)) throw new RangeError("the saved race has other teams");
    return new Race(setup, Array.from(saved));
  }

  /** The whole state, as 32-bit integers. */
  save(): readonly number[] {
    return this.state.slice();
  }

  clone(): Race {
    return new Race(this.setup, this.state.slice());
  }

  /** Makes this a copy of another race of the same match, but at `tick`. A search rewinds its scratch world so. */
  rewind(to: Race, tick: number): void {
    for (let index = 0; index < this.state.length; index++) this.state[index] = to.state[index];
    this.state[TICK] = tick;
  }

  /** The tick being worked out, or between ticks the last one. */
  get tick(): number {
    return this.state[TICK];
  }

  beginTick(): void {
    this.state[TICK]++;
  }

  /** The team of a color, or -1 if it does not play. */
  teamOfColor(color: Color): number {
    return this.setup.teams.findIndex((team) => team.color === color);
  }

  /** The team that a player's inputs act for, or -1. A number that nobody has counts as garden (IN3). */
  teamOfPlayer(player: number): number {
    return this.teamOfColor(this.setup.lineup.players.find(({ number }) => number === player)?.color ?? "garden");
  }

  points(team: number): number {
    return this.state[slot(team, POINTS)];
  }

  /** Points times the score handicap (SC7). */
  score(team: number): Fraction {
    const [numerator, denominator] = this.setup.teams[team].handicap.score;
    return [this.points(team) * numerator, denominator];
  }

  hasNuked(team: number): boolean {
    return this.state[slot(team, NUKE_TICK)] !== NEVER;
  }

  isDone(team: number): boolean {
    return this.state[slot(team, DONE_TICK)] !== NEVER;
  }

  /** The tick in which a lone color reached the required points (SG2): a time trial's time. */
  get solvedTick(): number | undefined {
    return this.state[SOLVED_TICK] === NEVER ? undefined : this.state[SOLVED_TICK];
  }

  get overtimeHasBegun(): boolean {
    return this.state[OVERTIME_START] !== NEVER;
  }

  get overtimeTicksLeft(): number {
    return this.overtimeHasBegun ? Math.max(0, this.state[OVERTIME_END] - this.tick) : this.setup.overtimeTicks;
  }

  get timeIsUp(): boolean {
    return this.overtimeHasBegun && this.state[OVERTIME_END] <= this.tick;
  }

  get overtimeState(): OvertimeState {
    if (!this.overtimeHasBegun) return "idle";
    return this.timeIsUp ? "over" : "running";
  }

  /** Whether a runner may enter now. Exits never close in the middle of a tick (SC6, OT6). */
  get exitsAreOpen(): boolean {
    return !this.timeIsUp || this.state[OVERTIME_START] === this.tick;
  }

  /** Whether an input of this team counts now (IN4, rows a to c). */
  takesInput(team: number): boolean {
    return team >= 0 && !this.hasNuked(team) && !this.timeIsUp;
  }

  /** The team nukes, or resigns (NK1). */
  pressNuke(team: number): void {
    this.setOnce(slot(team, NUKE_TICK));
    this.markDone(team);
  }

  /** The team's last runner has left, and none waits (OT3). */
  markDone(team: number): void {
    this.setOnce(slot(team, DONE_TICK));
    this.decideOvertime();
  }

  /** A runner of `team` enters these open exits at once. Returns the teams that got a point (SC2, SC4). */
  enterExits(team: number, exits: readonly number[]): number[] {
    const owners = exits.map((exit) => this.setup.exitOwners[exit]);
    const scorers = [...new Set(owners.flatMap((teams) => (teams.includes(team) ? [team] : teams)))];
    for (const scorer of scorers) {
      const points = ++this.state[slot(scorer, POINTS)];
      this.setOnce(slot(scorer, FIRST_POINT_TICK));
      if (this.setup.raceRule) this.setOnce(slot(scorer, DONE_TICK));
      if (this.setup.teams.length === 1 && points >= this.setup.requiredPoints) this.setOnce(SOLVED_TICK);
    }
    this.decideOvertime();
    return scorers;
  }

  private setOnce(index: number): void {
    if (this.state[index] === NEVER) this.state[index] = this.tick;
  }

  /** OT4 and OT5. They depend only on the ticks of events, so working them out at each event is enough. */
  private decideOvertime(): void {
    const doneTicks = this.setup.teams.map((_, team) => this.state[slot(team, DONE_TICK)]);
    const callTicks = doneTicks.flatMap((doneTick, team) => {
      const firstPointTick = this.state[slot(team, FIRST_POINT_TICK)];
      return doneTick === NEVER || firstPointTick === NEVER ? [] : [Math.max(doneTick, firstPointTick)];
    });
    if (!doneTicks.includes(NEVER)) {
      this.state[OVERTIME_START] = Math.max(...doneTicks);
      this.state[OVERTIME_END] = this.state[OVERTIME_START];
    } else if (callTicks.length > 0) {
      this.state[OVERTIME_START] = Math.min(...callTicks);
      this.state[OVERTIME_END] = this.state[OVERTIME_START] + this.setup.overtimeTicks;
    }
  }
}
