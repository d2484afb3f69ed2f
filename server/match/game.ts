import { courseKind } from "../../shared/courses.js";
import type { Accepted, MatchResult, Snapshot } from "../../shared/protocol/messages.js";
import { type Course, type Input, NUKE, type Race, standings, TICKS_PER_SECOND } from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import type { MatchBots } from "./bots.js";
import type { Clients } from "./clients.js";
import type { Group, Interruption, Member } from "./group.js";
import { lineupOf, type MatchHeader, playersOf, whyUnrated } from "./header.js";
import type { CheckedInput, InputContext } from "./input-checks.js";
import { InputWindow } from "./input-window.js";
import type { MatchLog, SavedMatch } from "./journal.js";
import type { Phases } from "./phases.js";
import { Replies } from "./replies.js";
import { countResult } from "./series.js";
import type { MatchServices, Transport } from "./services.js";
import { TICK_MS_MAX, TickCost } from "./tick-cost.js";

const PATCH_EVERY_TICKS = 3;
/** Patches are most of a tick's work, so an overloaded process sends only one in this many. */
export const OVERLOAD_PATCH_DIVISOR = 3;
const CHECKSUM_EVERY_TICKS = 15;
/** A match that is behind gives the others a turn after this many ticks, or sooner if they are costly. */
const BURST_TICKS_MAX = 30;
/** A rebuilt match waits this long for its first player, and then this long for the rest. */
const RECOVERY_WAIT_TICKS = 120 * TICKS_PER_SECOND;
const STRAGGLER_WAIT_TICKS = 10 * TICKS_PER_SECOND;
const RECOVERY_REASON = "The server has restarted, and waits for the players to come back.";
const TOO_COSTLY = "This map takes more of the server's time than one match may, so the match ends here.";
const BY_LIMIT: Interruption = { ending: "limit", nukesAll: true, ratesNobody: false };

export interface GameParts {
  readonly header: MatchHeader;
  readonly map: LoadedMap;
  readonly group: Group;
  readonly phases: Phases;
  readonly clients: Clients;
  readonly transport: Transport;
  readonly services: MatchServices;
}

/** A match from its countdown to its result: it confirms the ticks that are due, and nukes so that it comes to an end. */
export class Game {
  readonly course: Course;
  readonly log: MatchLog;
  result: MatchResult | undefined;
  checked = { tick: 0, checksum: 0 };
  /** By player number, as are the next two. */
  private readonly players: readonly Member[];
  private readonly replies: readonly Replies[];
  /** The tick in which the server gives up on someone who has gone. */
  private readonly givenUpAt: number[];
  /** By team: the tick in which it has been given up with all its players. */
  private nukeDue: readonly number[] = [];
  private readonly firstNukeTick: number;
  private readonly window: InputWindow;
  private readonly bots: MatchBots | undefined;
  private readonly cost: TickCost;
  private waitForPlayersUntil: number | undefined;
  private publishedNews = 0;
  /** One tick's, for all who ask in it. */
  private serialized: Uint8Array | undefined;
  private storing = false;

  /** With `log` it is a match that has been journaled before, for `rebuild` to take up. */
  constructor(
    private readonly parts: GameParts,
    log?: MatchLog,
  ) {
    const { header, map, group, phases, services, transport } = parts;
    const lineup = lineupOf(header);
    this.course = map.course.start(lineup);
    this.log = log ?? services.journal.begin(header, map.source);
    this.window = new InputWindow(this.course, this.log);
    this.cost = new TickCost(services);
    this.players = group.players;
    this.replies = this.players.map(() => new Replies());
    this.givenUpAt = this.players.map(() => Number.POSITIVE_INFINITY);
    this.firstNukeTick = this.course.race.setup.teams.length === 1 ? courseKind(map.course.kind).firstSoloNukeTick : 0;
    const levels = this.players.map(({ bot }) => bot);
    this.bots = levels.some(Boolean) ? services.bots.start(map, lineup, levels, header.seed) : undefined;
    this.planNukes();
    this.log.onProgress = () => {
      // Most writes are done before their tick, and then there is nothing to wake for.
      const runsFreely = phases.phase === "running" && !this.window.waitsForLog && this.log.fault === undefined;
      if (!runsFreely) transport.wake();
    };
  }

  /** How far the confirmed tick is behind its time. */
  get lateTicks(): number {
    const { phases, header } = this.parts;
    return phases.phase === "running" ? Math.max(0, Math.floor(phases.clock) - header.options.grace - this.tick) : 0;
  }

  private get tick(): number {
    return this.window.tick;
  }

  private get interruption(): Interruption | undefined {
    return this.parts.group.facts.match?.interruption;
  }

  /**
   * Plays the journal again, a burst between two `yield`s, and then waits for the players. Play goes on from the
   * latest tick that the clock is known to have reached.
   */
  *rebuild({ inputs, tick }: SavedMatch): Generator<void> {
    const { phases, services } = this.parts;
    let reached = tick;
    for (const [index, input] of inputs.entries()) {
      const { player, seq, tick, lead = 0 } = input;
      this.window.schedule(input);
      if (seq !== undefined) this.replies[player].remember(seq, { seq, tick });
      reached = Math.max(reached, tick - lead);
      if (index % 5000 === 4999) yield;
    }
    while (this.tick < reached && !this.course.isOver) {
      const began = services.clock.now();
      do this.window.replayTick();
      while (this.tick < reached && !this.course.isOver && this.cost.msSince(began) < TICK_MS_MAX / 2);
      yield;
    }
    for (const player of this.players) if (!player.bot) this.noteGone(player);
    this.waitForPlayersUntil = services.clock.now() + RECOVERY_WAIT_TICKS;
    phases.pause(RECOVERY_REASON, this.tick);
  }

  isPlayer(member: Member): boolean {
    return this.players.includes(member);
  }

  repliesOf(member: Member): Replies | undefined {
    return this.replies[this.players.indexOf(member)];
  }

  noteBack(member: Member): void {
    if (!this.isPlayer(member)) return;
    if (member.forfeit === "left" && !this.storing) member.forfeit = undefined;
    this.givenUpAt[this.players.indexOf(member)] = Number.POSITIVE_INFINITY;
    this.planNukes();
    if (this.waitForPlayersUntil === undefined) return;
    const soon = this.parts.services.clock.now() + STRAGGLER_WAIT_TICKS;
    this.waitForPlayersUntil = Math.min(this.waitForPlayersUntil, soon);
  }

  /** Leaving is losing. Whoever leaves while no nuke is taken has resigned by it, and the server gives the nuke. */
  noteGone(member: Member, onPurpose: boolean = false): void {
    if (!this.isPlayer(member) || this.storing) return;
    const { group, phases, services } = this.parts;
    const isRemoved = group.isBarred(member);
    if (onPurpose && !isRemoved) member.forfeit ??= "left";
    const isFinal = isRemoved || (onPurpose && phases.phase !== "running");
    this.givenUpAt[this.players.indexOf(member)] = this.tick + (isFinal ? 0 : services.timing.absentTicks);
    this.planNukes();
  }

  /** Cuts the match short as the players could, by nukes, which its replay then shows. The first ending stands. */
  interrupt(interruption: Interruption, by?: Member): void {
    if (this.storing) return;
    const { group, header, transport } = this.parts;
    const earlier = this.interruption;
    if (by && this.isPlayer(by)) by.forfeit = "cut-short";
    const ending = earlier && interruption.ending !== "admin" ? earlier.ending : interruption.ending;
    const nukesAll = interruption.nukesAll || earlier?.nukesAll === true;
    const ratesNobody = interruption.ratesNobody || earlier?.ratesNobody === true;
    group.update({ match: { id: header.matchId, interruption: { ending, nukesAll, ratesNobody } } });
    transport.groupChanged();
  }

  catchUp(member: Member, withPlayed: boolean = false): void {
    this.parts.clients.catchUp(member.id, this.course, () => this.snapshot(member, withPlayed));
  }

  contextFor(member: Member): InputContext["game"] {
    const { phases } = this.parts;
    const player = this.players.indexOf(member);
    phases.readTime();
    return {
      phase: this.course.isOver ? "over" : phases.phase,
      clock: phases.clock,
      firstNukeTick: this.firstNukeTick,
      window: this.window,
      player: player < 0 ? undefined : player,
    };
  }

  accept({ player, action, stamp }: CheckedInput, seq?: number): Accepted {
    const { phases, clients, services } = this.parts;
    const input = this.window.add(player, action, phases.clock, stamp, seq);
    clients.relay(input, this.players[player].id);
    services.observer.inputAccepted(stamp !== undefined && input.tick > stamp);
    return seq === undefined ? { tick: input.tick } : { seq, tick: input.tick };
  }

  /** Does what is due. Returns true if it is still behind, and should be called again soon. */
  advance(): boolean {
    const { log, course } = this;
    const { phases, transport } = this.parts;
    phases.readTime();
    if (log.finished) this.announce();
    else if (log.lost) transport.close("lost");
    else if (log.fault !== undefined) phases.pause(log.fault);
    else if (course.isOver) this.store();
    else if (phases.phase === "paused") this.resumeWhenReady();
    else if (phases.phase === "countdown") phases.showCountdown();
    return phases.phase === "running" && !log.lost && this.confirmDueTicks();
  }

  publish(when: "now" | "soon"): void {
    const { course, tick } = this;
    if (tick - this.checked.tick >= CHECKSUM_EVERY_TICKS || course.isOver) {
      this.checked = { tick, checksum: course.checksum() };
    }
    this.publishedNews = news(course.race);
    this.parts.transport.publish(when);
  }

  stopBots(): void {
    this.bots?.stop();
  }

  private snapshot(member: Member, withPlayed: boolean): Snapshot {
    const { matchId, map } = this.parts.header;
    const player = this.players.indexOf(member);
    const lastSeq = this.repliesOf(member)?.lastSeq;
    const played = withPlayed && this.window.played;
    this.serialized ??= this.course.serialize();
    return {
      matchId,
      kind: map.kind,
      mapHash: map.hash,
      lineup: this.course.race.setup.lineup,
      ...(player >= 0 && { player }),
      ...(lastSeq !== undefined && { lastSeq }),
      course: this.serialized,
      inputs: this.window.provisional,
      ...(played && { played }),
    };
  }

  private confirmDueTicks(): boolean {
    const { phases, header, services } = this.parts;
    const began = services.clock.now();
    // Nobody has to sit through the nukes of a room that an operator has closed.
    const isHurried = this.interruption?.ending === "admin";
    const due = isHurried ? Number.POSITIVE_INFINITY : Math.floor(phases.clock) - header.options.grace;
    for (let burst = 0; this.tick < due && !this.course.isOver; burst++) {
      if (burst === BURST_TICKS_MAX || (burst > 0 && this.cost.msSince(began) > TICK_MS_MAX)) return true;
      if (!this.confirmTick()) break;
    }
    if (this.course.isOver) this.store();
    return false;
  }

  private confirmTick(): boolean {
    const { clients } = this.parts;
    const step = this.cost.measure(this.stepWindow);
    if (!step) return false;
    this.serialized = undefined;
    if (this.cost.isTooHigh && !this.interruption?.nukesAll) {
      clients.tellAll("notice", { text: TOO_COSTLY });
      this.interrupt({ ...BY_LIMIT, ratesNobody: true });
    }
    if (!this.course.isOver) this.giveOwnInputs(step.inputs);
    clients.showStep(this.isPlayerId);
    for (const event of step.events) {
      if (event.recipient !== undefined) clients.tellEvent(this.players[event.recipient].id, event);
    }
    // By the tick's number and not from the last patch, which would bring all matches into step after an overload.
    const patchEvery = PATCH_EVERY_TICKS * (this.parts.services.isOverloaded() ? OVERLOAD_PATCH_DIVISOR : 1);
    if (this.tick % patchEvery === 0 || news(this.course.race) !== this.publishedNews) this.publish("soon");
    return true;
  }

  private readonly stepWindow = (): ReturnType<InputWindow["step"]> => this.window.step();
  private readonly isPlayerId = (id: string): boolean => this.players.some((player) => player.id === id);

  private giveOwnInputs(played: readonly Input[]): void {
    const { race } = this.course;
    for (const input of this.bots?.decide(this.course, played) ?? []) {
      if (this.window.inputsLeft[input.player] > 0) this.give(input);
    }
    const tick = this.tick + 1;
    if (tick < this.firstNukeTick) return;
    if (tick >= this.parts.services.timing.matchTicksMax && !this.interruption?.nukesAll) this.interrupt(BY_LIMIT);
    const nukesAll = this.interruption?.nukesAll;
    for (let team = 0; team < this.nukeDue.length; team++) {
      if (!(nukesAll || tick >= this.nukeDue[team]) || !race.takesInput(team)) continue;
      const teammates = this.players.filter(({ color }) => color === race.setup.teams[team].color);
      if (!nukesAll) this.resign(teammates);
      this.give({ tick, player: this.players.indexOf(teammates[0]), action: NUKE });
    }
  }

  private give({ tick, player, action }: Input): void {
    const { clients, phases } = this.parts;
    clients.relay(this.window.add(player, action, phases.clock, tick));
  }

  private resign(players: readonly Member[]): void {
    const { group, transport } = this.parts;
    for (const player of players) if (!group.isBarred(player)) player.forfeit = "resigned";
    transport.groupChanged();
  }

  private planNukes(): void {
    this.nukeDue = this.course.race.setup.teams.map(({ color }) =>
      Math.max(...this.givenUpAt.filter((_, player) => this.players[player].color === color)),
    );
  }

  private resumeWhenReady(): void {
    const { clients, group, phases, services } = this.parts;
    const isAwaited = (player: Member): boolean =>
      !player.bot && !player.forfeit && !clients.has(player.id) && !group.isBarred(player);
    const mayWait = services.clock.now() < (this.waitForPlayersUntil ?? 0) && !this.interruption?.nukesAll;
    if (mayWait && this.players.some(isAwaited)) {
      phases.pause(RECOVERY_REASON);
    } else {
      this.waitForPlayersUntil = undefined;
      phases.countDownTo();
    }
  }

  private get outcome(): Omit<MatchResult, "matchId"> {
    const { race } = this.course;
    const { tick: finalTick, solvedTick } = race;
    const ending = this.interruption?.ending ?? "played";
    return { finalTick, ...(solvedTick !== undefined && { solvedTick }), standings: standings(race), ending };
  }

  private store(): void {
    if (this.storing) return;
    this.storing = true;
    this.stopBots();
    const { header } = this.parts;
    const forfeits = this.players.flatMap(({ forfeit }, player) => (forfeit ? [player] : []));
    const rated = !this.interruption?.ratesNobody && whyUnrated(header.options, playersOf(header)) === undefined;
    this.log.finish({ ...this.outcome, forfeits, rated });
  }

  private announce(): void {
    const { header, group, phases, clients } = this.parts;
    const { ratings } = this.log;
    const result = { matchId: header.matchId, ...this.outcome, ...(ratings && ratings.length > 0 && { ratings }) };
    this.result = countResult(group, result);
    phases.finish(result.finalTick);
    clients.tellAll("result", this.result);
  }
}

/** A number that rises whenever a score or the state of overtime changes, which clients hear of at once. */
function news(race: Race): number {
  let sum = Number(race.overtimeHasBegun) + Number(race.timeIsUp);
  for (let team = 0; team < race.setup.teams.length; team++) sum += race.points(team);
  return sum;
}
