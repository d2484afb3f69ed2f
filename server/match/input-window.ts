import type { WireInput } from "../../shared/protocol/messages.js";
import { type Action, type Course, type CourseEvent, type Input, InputSchedule } from "../../shared/race/index.js";
import type { JournaledInput, MatchLog } from "./journal.js";

/** Shared out evenly among the players, so that every match fits in a replay file. */
const INPUTS_PER_MATCH_MAX = 200_000;
/** A client can have the played inputs in its snapshot while they are this few. */
const PLAYED_KEPT_MAX = 10_000;

interface PendingInput extends Input {
  /** It is durable once the log holds this many inputs. */
  readonly ordinal: number;
}

export interface Step {
  readonly inputs: readonly Input[];
  readonly events: readonly CourseEvent[];
}

/** The open ticks of a course, with their inputs. It steps only what is durable, and never rolls back. */
export class InputWindow {
  /** By player number. */
  readonly inputsLeft: number[];
  /** A list for each field, as an object for each input would be a sixth of a match's memory. */
  private kept: { ticks: number[]; players: number[]; actions: Action[] } | undefined = {
    ticks: [],
    players: [],
    actions: [],
  };
  private readonly pending = new InputSchedule<PendingInput>();
  private inputCount = 0;
  /** Ticks up to this one take no more inputs. It is the confirmed tick, or the next while that waits for the log. */
  private sealedTick: number;

  constructor(
    private readonly course: Course,
    private readonly log: MatchLog,
  ) {
    const { players } = course.race.setup.lineup;
    this.sealedTick = this.tick;
    this.inputsLeft = players.map(() => Math.floor(INPUTS_PER_MATCH_MAX / players.length));
  }

  /** The confirmed tick. */
  get tick(): number {
    return this.course.race.tick;
  }

  /** A tick is due and its inputs are not durable yet, or the result is still to be stored. */
  get waitsForLog(): boolean {
    return this.sealedTick > this.tick || this.course.isOver;
  }

  /** The accepted inputs that are not played yet. */
  get provisional(): WireInput[] {
    return this.pending.all().map(({ tick, player, action }) => [tick, player, action]);
  }

  /** Undefined once they are too many. */
  get played(): WireInput[] | undefined {
    const { kept } = this;
    return kept?.ticks.map((tick, index) => [tick, kept.players[index], kept.actions[index]]);
  }

  /** An input's own tick, or the first that is still open. */
  landing(stamp: number = 0): number {
    return Math.max(stamp, this.sealedTick + 1);
  }

  /** Journals an input that has been checked. `clock` is the match clock. */
  add(player: number, action: Action, clock: number, stamp?: number, seq?: number): Input {
    const tick = this.landing(stamp);
    const lead = tick - Math.floor(clock) - 1;
    const input: JournaledInput = { tick, player, action, seq, lead: lead > 0 ? lead : undefined };
    this.schedule(input);
    this.log.append(input);
    if (tick === this.sealedTick + 1) this.log.hurry();
    return input;
  }

  /** Confirms the next tick, or returns undefined if its inputs are not durable yet. */
  step(): Step | undefined {
    const tick = this.tick + 1;
    this.sealedTick = tick;
    if (!this.log.begun || !this.isDurable(tick)) return undefined;
    const step = this.runTick();
    this.log.confirm(tick);
    if (!this.isDurable(tick + 1)) this.log.hurry();
    return step;
  }

  /** Takes up a journaled input, for `replayTick` to play. */
  schedule({ tick, player, action }: Input): void {
    if (this.inputsLeft[player] === undefined) throw new RangeError(`the match has no player ${player}`);
    this.inputsLeft[player]--;
    this.pending.add({ tick, player, action, ordinal: ++this.inputCount });
  }

  replayTick(): void {
    this.runTick();
    this.sealedTick = this.tick;
  }

  private isDurable(tick: number): boolean {
    return this.pending.at(tick).every(({ ordinal }) => ordinal <= this.log.durableInputs);
  }

  private runTick(): Step {
    const inputs = this.pending.take(this.tick + 1);
    if (this.inputCount > PLAYED_KEPT_MAX) this.kept = undefined;
    for (const { tick, player, action } of inputs) {
      this.kept?.ticks.push(tick);
      this.kept?.players.push(player);
      this.kept?.actions.push(action);
    }
    return { inputs, events: this.course.step(inputs) };
  }
}
