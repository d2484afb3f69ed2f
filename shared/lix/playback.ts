import type { Input } from "../race/course.js";
import { InputSchedule, type Recording } from "../race/recording.js";
import type { LixAction } from "./actions.js";
import type { LixMap } from "./map.js";
import type { LixWorld } from "./world.js";

/** A lone player's nukes before this tick are dropped (SG3). */
export const FIRST_SOLO_NUKE_TICK = 61;

/** How long a replay may run on after its last input. Lix's verifier gives one color five minutes (VF2). */
const ONE_COLOR_IDLE_TICKS_MAX = 4500;
/** Lix has no limit for several colors, whose lix may pace forever. This is half an hour. */
export const MATCH_IDLE_TICKS_MAX = 27_000;

/** One color ends `solved`, `failed` or in a `timeout`; several end `finished` or in a `timeout`. */
export type PlaybackEnd = "solved" | "failed" | "finished" | "timeout";

/** The tick at which a verifier gives up on a recording. */
export function timeoutTick({ lineup, inputs }: Recording): number {
  const lastInputTick = inputs.reduce((last, { tick }) => Math.max(last, tick), 0);
  return lastInputTick + (lineup.permutation.length === 1 ? ONE_COLOR_IDLE_TICKS_MAX : MATCH_IDLE_TICKS_MAX);
}

/** Runs a recording as far as Lix's verifier would. */
export class Playback {
  readonly world: LixWorld;
  private readonly schedule: InputSchedule<Input<LixAction>>;
  private readonly lastTick: number;

  constructor(map: LixMap, { lineup, inputs }: Recording<LixAction>) {
    this.world = map.start(lineup);
    const isAlone = lineup.players.length === 1;
    const kept = inputs.filter(
      ({ tick, action }) => !(isAlone && action.type === "nuke" && tick < FIRST_SOLO_NUKE_TICK),
    );
    this.schedule = new InputSchedule(kept);
    this.lastTick = timeoutTick({ lineup, inputs: kept });
  }

  get hasOneColor(): boolean {
    return this.world.race.setup.teams.length === 1;
  }

  get allAreOutOfLix(): boolean {
    const { state } = this.world;
    for (let team = 0; team < state.teamCount; team++) if (!state.isOutOfLix(team)) return false;
    return true;
  }

  /** Undefined while it goes on (VF3, VF4, TK8). */
  get outcome(): PlaybackEnd | undefined {
    const { race } = this.world;
    if (race.solvedTick !== undefined) return "solved";
    if (!this.hasOneColor && this.world.isOver) return "finished";
    if (race.tick >= this.lastTick) return "timeout";
    return this.hasOneColor && this.allAreOutOfLix ? "failed" : undefined;
  }

  step(): void {
    this.world.step(this.schedule.at(this.world.race.tick + 1));
  }
}
