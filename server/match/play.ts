import { courseKind } from "../../shared/courses.js";
import { STAMP_LEAD_TICKS_MAX, type WireInput } from "../../shared/protocol/messages.js";
import {
  type Action,
  type Bot,
  type BotLevel,
  type Course,
  type CourseEvent,
  type CourseKind,
  type Input,
  InputSchedule,
  type Lineup,
  NUKE,
  standings,
} from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import { Refusal } from "../refusal.js";
import type { JournaledInput, MatchLog, MatchOutcome } from "./journal.js";

/** Shared out evenly among the players, so that every match fits in a replay file. */
const INPUTS_PER_MATCH_MAX = 200_000;

/** When the server nukes for a color, so that every match ends. */
export interface EndRules {
  /** A color nukes once all its players have been gone for this long. */
  readonly absentTicks: number;
  /** All colors nuke in this tick. */
  readonly matchTicksMax: number;
}

export interface PlaySetup {
  readonly map: LoadedMap;
  readonly lineup: Lineup;
  /** By player number: the level of a bot, or undefined for a person. */
  readonly bots: readonly (BotLevel | undefined)[];
  readonly seed: number;
  readonly endRules: EndRules;
  readonly log: MatchLog;
  /** Told of each input that the server gives itself, for a bot or to end the match. */
  onOwnInput(input: Input): void;
}

interface PendingInput extends Input {
  /** It is durable once the log holds this many inputs. */
  readonly ordinal: number;
}

/** A course in play, with its window of open ticks. It steps only what is durable, and never rolls back. */
export class Play {
  readonly course: Course;
  readonly log: MatchLog;
  private readonly kind: CourseKind;
  private readonly bots: readonly { player: number; bot: Bot }[];
  private readonly pending = new InputSchedule<PendingInput>();
  private readonly played: Input[] = [];
  private inputCount = 0;
  private readonly inputsLeft: number[];
  /** Ticks up to this one take no more inputs. It is the confirmed tick, or the next while that waits for the log. */
  private sealedTick: number;
  /** By player number: the tick at which a person left. */
  private readonly goneSince: (number | undefined)[];
  /** By team: the tick in which the server will nuke for it. */
  private readonly nukeDue: number[];
  private endTick: number;

  constructor(private readonly setup: PlaySetup) {
    const { map, lineup, bots, seed } = setup;
    const { players } = lineup;
    this.log = setup.log;
    this.kind = courseKind(map.course.kind);
    this.course = map.course.start(lineup);
    this.sealedTick = this.tick;
    this.inputsLeft = players.map(() => Math.floor(INPUTS_PER_MATCH_MAX / players.length));
    this.goneSince = players.map(() => undefined);
    this.endTick = setup.endRules.matchTicksMax;
    this.nukeDue = this.course.race.setup.teams.map(() => this.endTick);
    const people = players.filter(({ number }) => !bots[number]).map(({ color }) => color);
    this.bots = players.flatMap(({ number, color }) => {
      const level = bots[number];
      if (!level) return [];
      const options = { color, level, seed: seed + number, people, routes: map.routes };
      return [{ player: number, bot: this.kind.createBot(map.course, options) }];
    });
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

  get outcome(): MatchOutcome {
    const { race } = this.course;
    return { finalTick: race.tick, solvedTick: race.solvedTick, standings: standings(race), inputs: this.played };
  }

  /** Takes a player's input and returns it with the tick on which it lands. `clock` is the match clock. */
  accept(player: number, action: Action, clock: number, stamp?: number, seq?: number): Input {
    if (stamp !== undefined && stamp > Math.floor(clock) + STAMP_LEAD_TICKS_MAX) {
      const message = `Tick ${stamp} is more than ${STAMP_LEAD_TICKS_MAX} ticks past the clock, ${Math.floor(clock)}.`;
      throw new Refusal("input/too-early", message);
    }
    const tick = Math.max(stamp ?? 0, this.sealedTick + 1);
    if (action.type === NUKE.type && tick < this.firstNukeTick) {
      throw new Refusal("input/too-early", `A time trial takes no nuke before tick ${this.firstNukeTick}.`);
    }
    if (this.inputsLeft[player] <= 0) {
      throw new Refusal("input/limit", "You have given all the inputs that one match can hold.");
    }
    const input = this.record({ tick, player, action, seq });
    if (tick <= this.sealedTick + 1) this.log.hurry();
    return input;
  }

  /** Confirms the next tick and returns its events, or undefined if its inputs are not durable yet. */
  step(): readonly CourseEvent[] | undefined {
    const tick = this.tick + 1;
    this.sealedTick = tick;
    if (!this.log.begun || !this.isDurable(tick)) return undefined;
    const events = this.runTick();
    this.log.confirm(tick);
    if (!this.course.isOver) this.giveOwnInputs();
    if (!this.isDurable(tick + 1)) this.log.hurry();
    return events;
  }

  /** Takes up journaled inputs, which `replayTick` then plays. */
  restore(inputs: readonly JournaledInput[]): void {
    for (const input of inputs) this.schedule(input);
  }

  replayTick(): void {
    this.runTick();
    this.sealedTick = this.tick;
  }

  setPresent(player: number, present: boolean): void {
    this.goneSince[player] = present ? undefined : (this.goneSince[player] ?? this.tick);
    this.planNukes();
  }

  /** Ends the match as the players could: by a nuke for each color, which its replay then shows. */
  end(): void {
    this.endTick = Math.min(this.endTick, this.sealedTick + 1);
    this.planNukes();
  }

  private get firstNukeTick(): number {
    return this.course.race.setup.teams.length === 1 ? this.kind.firstSoloNukeTick : 0;
  }

  private isDurable(tick: number): boolean {
    return this.pending.at(tick).every(({ ordinal }) => ordinal <= this.log.durableInputs);
  }

  private planNukes(): void {
    const { race } = this.course;
    for (const [team, { color }] of race.setup.teams.entries()) {
      const lastSeen = race.setup.lineup.players
        .filter((player) => player.color === color)
        .map(({ number }) => this.goneSince[number] ?? Number.POSITIVE_INFINITY);
      this.nukeDue[team] = Math.min(this.endTick, Math.max(...lastSeen) + this.setup.endRules.absentTicks);
    }
  }

  private runTick(): readonly CourseEvent[] {
    const inputs = this.pending.take(this.tick + 1);
    for (const { tick, player, action } of inputs) this.played.push({ tick, player, action });
    return this.course.step(inputs);
  }

  private giveOwnInputs(): void {
    const { race } = this.course;
    const tick = this.tick + 1;
    for (const { player, bot } of this.bots) {
      if (this.inputsLeft[player] <= 0) continue;
      for (const action of bot.decide(this.course)) this.setup.onOwnInput(this.record({ tick, player, action }));
    }
    for (let team = 0; team < this.nukeDue.length; team++) {
      if (tick < this.nukeDue[team] || tick < this.firstNukeTick || !race.takesInput(team)) continue;
      const player = race.setup.lineup.players.findIndex(({ color }) => color === race.setup.teams[team].color);
      this.setup.onOwnInput(this.record({ tick, player, action: NUKE }));
    }
  }

  private record(input: JournaledInput): Input {
    this.schedule(input);
    this.log.append(input);
    return input;
  }

  private schedule({ tick, player, action }: Input): void {
    this.inputsLeft[player]--;
    this.pending.add({ tick, player, action, ordinal: ++this.inputCount });
  }
}
