import type { MatchResult, Phase, Pong, Snapshot } from "../../shared/protocol/messages.js";
import { type Action, type Lineup, type Race, TICKS_PER_SECOND } from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import { Refusal } from "../refusal.js";
import { type Answer, Answers } from "./answers.js";
import type { Audience, Outlet } from "./audience.js";
import type { MatchHeader, MatchLog, SavedMatch } from "./journal.js";
import { Play } from "./play.js";
import type { MatchServices, RoomNotes } from "./setup.js";

const PATCH_EVERY_TICKS = 3;
const CHECKSUM_EVERY_TICKS = 15;
/** A match that is behind gives the others a turn after this many ticks. */
const BURST_TICKS_MAX = 30;
/** A rebuilt match waits this long for its first player, and then this long for the rest. */
const RECOVERY_WAIT_TICKS = 120 * TICKS_PER_SECOND;
const STRAGGLER_WAIT_TICKS = 10 * TICKS_PER_SECOND;
const RECOVERY_REASON = "The server has restarted, and waits for the players to come back.";

export interface RunSetup {
  readonly header: MatchHeader;
  readonly notes: RoomNotes;
  readonly map: LoadedMap;
  readonly log: MatchLog;
  readonly audience: Audience;
  readonly outlet: Outlet;
  readonly services: MatchServices;
  /** Called once the result is stored, just before it is announced. */
  onResult(result: MatchResult): void;
}

/** A match from its countdown to its result: the clock, the pauses, and what is published when. */
export class Run {
  readonly play: Play;
  phase: Exclude<Phase, "lobby"> = "paused";
  pauseReason = "";
  /** Whole seconds to the start. */
  countdown = 0;
  result: MatchResult | undefined;
  checked = { tick: 0, checksum: 0 };
  /** The match clock shows `tick` at the process's time `at`. In a pause it stays there. */
  private anchor: { tick: number; at: number };
  private readonly answers: Answers[];
  private waitForPlayersUntil: number | undefined;
  private publishedTick = 0;
  private publishedNews = 0;
  private storing = false;

  constructor(private readonly setup: RunSetup) {
    const { header, notes, map, log, audience, services } = setup;
    const bots = notes.seats.map((id) => notes.group.members.find((member) => member.id === id)?.bot);
    this.play = new Play({
      map,
      lineup: header.lineup,
      bots,
      seed: notes.seed,
      endRules: services.timing,
      log,
      onOwnInput: (input) => audience.relay(input),
    });
    this.answers = notes.seats.map(() => new Answers());
    this.anchor = { tick: this.play.tick, at: 0 };
    log.onProgress = () => {
      // Most writes are done before their tick, and then there is nothing to wake for.
      const runsFreely = this.phase === "running" && !this.play.waitsForLog && log.fault === undefined;
      if (!runsFreely) setup.outlet.wake();
    };
  }

  get lineup(): Lineup {
    return this.setup.header.lineup;
  }

  /** In ticks, with a fraction. */
  get clock(): number {
    return this.anchor.tick + (this.clockRuns ? this.setup.services.clock.now() - this.anchor.at : 0);
  }

  private get clockRuns(): boolean {
    return this.phase === "countdown" || this.phase === "running";
  }

  /** The player number of a session, or undefined for a spectator. */
  playerOf(id: string): number | undefined {
    const player = this.setup.notes.seats.indexOf(id);
    return player < 0 ? undefined : player;
  }

  answersOf(id: string): Answers | undefined {
    return this.answers[this.playerOf(id) ?? -1];
  }

  start(): void {
    this.countDown();
    for (const { id } of this.setup.notes.group.members) this.catchUp(id);
  }

  /**
   * Plays the journal again, a burst between two `yield`s, and then waits for the players.
   * Any journaled input may have been confirmed, so play goes on only after the last of them.
   */
  *rebuild({ inputs, tick }: SavedMatch): Generator<void> {
    const { play } = this;
    play.restore(inputs);
    const lastTick = inputs.reduce((latest, input) => Math.max(latest, input.tick), tick);
    while (play.tick < lastTick && !play.course.isOver) {
      play.replayTick();
      if (play.tick % BURST_TICKS_MAX === 0) yield;
    }
    for (const { player, seq, tick } of inputs) {
      if (seq !== undefined) this.answers[player].remember(seq, { seq, tick });
    }
    for (const player of this.people) play.setPresent(player, false);
    this.anchor = { tick: play.tick, at: 0 };
    this.pauseReason = RECOVERY_REASON;
    this.waitForPlayersUntil = this.setup.services.clock.now() + RECOVERY_WAIT_TICKS;
  }

  setPresent(id: string, present: boolean): void {
    const player = this.playerOf(id);
    if (player === undefined) return;
    this.play.setPresent(player, present);
    if (present && this.waitForPlayersUntil !== undefined) {
      const soon = this.setup.services.clock.now() + STRAGGLER_WAIT_TICKS;
      this.waitForPlayersUntil = Math.min(this.waitForPlayersUntil, soon);
    }
  }

  catchUp(id: string): void {
    this.setup.audience.catchUp(id, this.play.course, () => this.snapshot(id));
  }

  pong(sent: number): Pong {
    return { sent, clock: this.clock, rate: this.clockRuns ? this.setup.services.clock.rate : 0 };
  }

  accept(id: string, action: Action, stamp?: number, seq?: number): Answer {
    const player = this.playerOf(id);
    if (player === undefined) throw new Refusal("seat/spectator", "A spectator cannot act for a color.");
    if (this.phase !== "running" || this.play.course.isOver) {
      const phase = this.play.course.isOver ? "over" : `in its ${this.phase} phase`;
      throw new Refusal("phase/not-running", `The match takes no input: it is ${phase}.`);
    }
    const input = this.play.accept(player, action, this.clock, stamp, seq);
    this.setup.audience.relay(input, id);
    this.setup.services.observer.inputAccepted(stamp !== undefined && input.tick > stamp);
    return seq === undefined ? { tick: input.tick } : { seq, tick: input.tick };
  }

  /** Does what is due. Returns true if it is still behind, and should be called again soon. */
  advance(): boolean {
    const { log, course } = this.play;
    if (this.phase === "finished") return false;
    if (log.finished) this.announce();
    else if (log.lost) this.setup.outlet.close("lost");
    else if (log.fault !== undefined) this.pause(log.fault);
    else if (course.isOver) this.store();
    else if (this.phase === "paused") this.resumeWhenReady();
    else if (this.phase === "countdown") this.showCountdown();
    return this.phase === "running" && !log.lost && this.confirmDueTicks();
  }

  private get people(): number[] {
    return this.setup.header.entrants.flatMap(({ bot }, player) => (bot ? [] : [player]));
  }

  private snapshot(id: string): Snapshot {
    const { matchId, map, lineup } = this.setup.header;
    const player = this.playerOf(id);
    const lastSeq = this.answersOf(id)?.lastSeq;
    return {
      matchId,
      kind: map.kind,
      mapHash: map.hash,
      lineup,
      ...(player !== undefined && { player }),
      ...(lastSeq !== undefined && { lastSeq }),
      course: this.play.course.serialize(),
      inputs: this.play.provisional,
    };
  }

  private confirmDueTicks(): boolean {
    const { play } = this;
    const { audience, header, notes, services } = this.setup;
    const due = Math.floor(this.clock) - notes.rules.grace;
    for (let burst = 0; play.tick < due && !play.course.isOver; burst++) {
      if (burst === BURST_TICKS_MAX) return true;
      const events = play.step();
      if (!events) break;
      audience.showStep();
      for (const event of events) {
        if (event.recipient !== undefined) audience.tellEvent(notes.seats[event.recipient], event);
      }
      const patchIsDue = play.tick - this.publishedTick >= PATCH_EVERY_TICKS;
      if (patchIsDue || news(play.course.race) !== this.publishedNews) this.publish();
      const lateTicks = this.clock - notes.rules.grace - play.tick;
      services.observer.tickConfirmed?.(header.matchId, lateTicks / services.clock.rate);
    }
    if (play.course.isOver) this.store();
    return false;
  }

  private publish(): void {
    const { course, tick } = this.play;
    if (tick - this.checked.tick >= CHECKSUM_EVERY_TICKS || course.isOver) {
      this.checked = { tick, checksum: course.checksum() };
    }
    this.publishedTick = tick;
    this.publishedNews = news(course.race);
    this.setup.outlet.publish("now");
  }

  private enter(phase: Run["phase"], reason: string = ""): void {
    this.phase = phase;
    this.pauseReason = reason;
    if (phase !== "countdown") this.countdown = 0;
    this.setup.services.observer.phaseChanged(this.setup.header.matchId, phase, reason || undefined);
    this.publish();
  }

  private pause(reason: string): void {
    if (this.phase === "paused" && this.pauseReason === reason) return;
    this.anchor = { tick: Math.max(this.anchor.tick, Math.floor(this.clock)), at: 0 };
    this.enter("paused", reason);
  }

  private resumeWhenReady(): void {
    const { audience, notes, services } = this.setup;
    const waiting = services.clock.now() < (this.waitForPlayersUntil ?? 0);
    if (waiting && !this.people.every((player) => audience.has(notes.seats[player]))) this.pause(RECOVERY_REASON);
    else this.countDown();
  }

  private countDown(): void {
    const { clock, timing } = this.setup.services;
    this.waitForPlayersUntil = undefined;
    this.anchor = { tick: this.anchor.tick, at: Math.ceil(clock.now()) + timing.countdownTicks };
    this.countdown = Math.ceil(timing.countdownTicks / TICKS_PER_SECOND);
    this.enter("countdown");
  }

  private showCountdown(): void {
    const seconds = Math.ceil((this.anchor.tick - this.clock) / TICKS_PER_SECOND);
    if (seconds <= 0) {
      this.enter("running");
    } else if (seconds < this.countdown) {
      this.countdown = seconds;
      this.publish();
    }
  }

  private store(): void {
    if (this.storing) return;
    this.storing = true;
    this.play.log.finish(this.play.outcome);
  }

  private announce(): void {
    const { inputs: _, solvedTick, ...outcome } = this.play.outcome;
    const { header, audience, onResult } = this.setup;
    this.result = {
      matchId: header.matchId,
      ending: "played",
      ...outcome,
      ...(solvedTick !== undefined && { solvedTick }),
    };
    this.anchor = { tick: outcome.finalTick, at: 0 };
    onResult(this.result);
    this.enter("finished");
    audience.tellAll("result", this.result);
  }
}

/** A number that rises whenever a score or the state of overtime changes, which clients hear of at once. */
function news(race: Race): number {
  let sum = Number(race.overtimeHasBegun) + Number(race.timeIsUp);
  for (let team = 0; team < race.setup.teams.length; team++) sum += race.points(team);
  return sum;
}
