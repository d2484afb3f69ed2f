import { COURSE_KINDS, courseKind } from "../../shared/courses.js";
import type { MatchResult, Phase, Rejected } from "../../shared/protocol/messages.js";
import { isRequestType } from "../../shared/protocol/requests.js";
import { NUKE, TICKS_PER_SECOND } from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import { Refusal } from "../refusal.js";
import type { Answer } from "./answers.js";
import { Audience, type Outlet, Pace, type View } from "./audience.js";
import { Group, type Member, type Newcomer, PLAYERS_MAX, type SavedGroup } from "./group.js";
import { handleRequest } from "./handlers.js";
import type { MatchHeader, MatchLog, SavedMatch } from "./journal.js";
import { parseInput, seqOf } from "./requests.js";
import { Run } from "./run.js";
import type { MatchServices, RoomNotes, RoomRules } from "./setup.js";

/** How long a dropped person keeps a place in the lobby, among the spectators, or as the host. */
const HOLD_TICKS = 20 * TICKS_PER_SECOND;
/** How long a finished match stays with nobody in it, for whoever comes back to see the result. */
const LINGER_TICKS = 30 * TICKS_PER_SECOND;
/** How long a host who is connected, but does nothing, can keep a ready player waiting. */
const IDLE_HOST_TICKS = 120 * TICKS_PER_SECOND;

const INPUT_TYPES = new Set([NUKE.type, ...COURSE_KINDS.map(({ actionType }) => actionType)]);

export interface MatchSetup {
  readonly matchId: string;
  readonly roomId: string;
  readonly map: LoadedMap;
  readonly rules: RoomRules;
  readonly group: SavedGroup;
}

export interface Arrival extends Newcomer {
  readonly token: string;
  /** Comes back to a seat, and does not ask for a new one. */
  readonly returning: boolean;
  readonly view: View;
}

/** One room's match, with no socket and no timer of its own: who is in it, and what becomes of their messages. */
export class Match {
  readonly matchId: string;
  readonly rules: RoomRules;
  readonly group: Group;
  readonly audience: Audience;
  map: LoadedMap;
  /** From the countdown on. */
  run: Run | undefined;
  /** The room of the rematch, or an empty string while that is being opened. */
  movedTo: string | undefined;
  /** Counts the picks of a map, of which only the latest holds. */
  mapRequests = 0;
  /** Rises with each change outside the course, so that the state need not be compared in every tick. */
  revision = 0;
  private readonly roomId: string;
  private readonly paces = new WeakMap<Member, Pace>();
  /** People who have dropped, with the time until which their place is held. */
  private readonly heldUntil = new Map<string, number>();
  private readonly createdAt: number;
  private lastRequestAt: number;
  private lastPresenceAt: number;
  /** Since when a ready player has waited for a host who has not been heard from. */
  private hostAwaitedSince: number | undefined;

  constructor(
    setup: MatchSetup,
    readonly services: MatchServices,
    readonly outlet: Outlet,
  ) {
    this.matchId = setup.matchId;
    this.roomId = setup.roomId;
    this.map = setup.map;
    this.rules = setup.rules;
    this.group = new Group(setup.group, setup.rules.solo ? 1 : PLAYERS_MAX);
    this.audience = new Audience(outlet);
    this.createdAt = this.lastRequestAt = this.lastPresenceAt = services.clock.now();
    for (const { id } of this.group.people) this.heldUntil.set(id, this.createdAt + HOLD_TICKS);
  }

  get phase(): Phase {
    return this.run?.phase ?? "lobby";
  }

  /** See `Run.rebuild`. */
  rebuild(saved: SavedMatch, notes: RoomNotes): Generator<void> {
    this.run = this.createRun(saved.header, notes, saved.log);
    return this.run.rebuild(saved);
  }

  /** Throws a `Refusal` if the person cannot come in. A second connection for a seat takes the first one's place. */
  join(id: string, arrival: Arrival): void {
    const { group, audience, run } = this;
    if (group.isBarred(id) || group.isBarred(arrival.guest)) {
      throw new Refusal("seat/kicked", "The host has removed you from this room.");
    }
    if (!group.members.has(id)) {
      if (arrival.returning) throw new Refusal("seat/unknown", "That seat is not in this room, or has been freed.");
      group.admit(id, arrival, !run);
    }
    this.heldUntil.delete(id);
    audience.add(id, arrival.view);
    this.lastRequestAt = this.services.clock.now();
    const lastSeq = run?.answersOf(id)?.lastSeq;
    audience.tell(id, "seat", { token: arrival.token, ...(lastSeq !== undefined && { lastSeq }) });
    for (const line of group.chat) audience.tell(id, "chat", line);
    run?.setPresent(id, true);
    run?.catchUp(id);
    if (run?.result) audience.tell(id, "result", run.result);
    if (this.movedTo) audience.tell(id, "moved", { roomId: this.movedTo });
    this.changed();
  }

  /** A person who leaves on purpose gives up their place at once. A player keeps the seat in either case. */
  leave(id: string, onPurpose: boolean): void {
    const member = this.group.members.get(id);
    if (!member || !this.audience.has(id)) return;
    this.audience.remove(id);
    this.run?.setPresent(id, false);
    this.lastPresenceAt = this.services.clock.now();
    if (!this.run) member.ready = false;
    if (onPurpose) this.release(member);
    else this.heldUntil.set(id, this.lastPresenceAt + HOLD_TICKS);
    this.changed();
  }

  kick(member: Member): void {
    if (member.bot === undefined) {
      this.group.bar(member);
      this.leave(member.id, true);
      this.outlet.disconnect(member.id, "seat/kicked");
    }
    this.release(member);
  }

  /** Whether a member is here, or is expected back in a moment. */
  isAround({ id, bot }: Member): boolean {
    return bot !== undefined || this.audience.has(id) || this.heldUntil.has(id);
  }

  /** Answers every refusal. The promise, if there is one, settles when a slow request is done. */
  receive(id: string, type: string, payload: unknown): Promise<void> | undefined {
    const member = this.group.members.get(id);
    if (!member || !this.audience.has(id)) return undefined;
    if (INPUT_TYPES.has(type)) {
      this.answer(id, this.takeInput(member, type, payload));
      return undefined;
    }
    const refuse = (error: unknown): void => this.answer(id, rejection(error, seqOf(payload)));
    try {
      this.spend(member, "requests");
      if (!isRequestType(type)) throw new Refusal("message/unknown", `No message is named "${type.slice(0, 40)}".`);
      if (type !== "ping") this.noteRequest(id);
      return handleRequest(this, member, type, payload)?.catch(refuse);
    } catch (error) {
      refuse(error);
      return undefined;
    }
  }

  /** Counts one use against a member's pace, or refuses it. */
  spend(member: Member, what: keyof Pace): void {
    const pace = this.paces.get(member) ?? new Pace();
    this.paces.set(member, pace);
    if (!pace[what].take(this.services.clock.now())) throw new Refusal("message/too-fast", "Too fast: slow down.");
  }

  /** Does what is due by the clock. Returns true if the match is behind, and should be called again soon. */
  advance(): boolean {
    const now = this.services.clock.now();
    for (const [id, until] of this.heldUntil) {
      if (now < until) continue;
      this.release(this.group.find(id));
      this.changed();
    }
    if (this.run && this.run.phase !== "finished") return this.run.advance();
    if (!this.run) this.replaceIdleHost(now);
    if (this.isAbandoned(now) || now - this.lastRequestAt >= this.services.timing.idleTicks) {
      this.outlet.close("room/closed");
    }
    return false;
  }

  /** After a change to the group or the map: passes the host's role on, starts the match if it can, and publishes. */
  changed(): void {
    const { group } = this;
    const host = group.members.get(group.host ?? "");
    if (!host || !this.isAround(host)) {
      const present = group.people.filter(({ id }) => this.audience.has(id));
      group.host = (present.find(({ spectator }) => !spectator) ?? present[0])?.id;
    }
    this.revision++;
    if (!this.run && group.isReady && group.colorCount >= (this.rules.solo ? 1 : 2)) this.start();
    // A running match is patched five times a second anyway.
    else if (this.phase !== "running") this.outlet.publish("soon");
  }

  private noteRequest(id: string): void {
    this.lastRequestAt = this.services.clock.now();
    if (id === this.group.host) this.hostAwaitedSince = undefined;
  }

  /** Only a host can move an absent player to the spectators, so an absent host must not keep the role. */
  private replaceIdleHost(now: number): void {
    const { group } = this;
    const waiting = group.people.find(({ id, ready }) => ready && id !== group.host);
    this.hostAwaitedSince = waiting && (this.hostAwaitedSince ?? now);
    if (!waiting || now - (this.hostAwaitedSince ?? now) < IDLE_HOST_TICKS) return;
    group.host = waiting.id;
    this.hostAwaitedSince = undefined;
    this.changed();
  }

  private release(member: Member): void {
    this.heldUntil.delete(member.id);
    if (this.run?.playerOf(member.id) === undefined) this.group.members.delete(member.id);
  }

  private isAbandoned(now: number): boolean {
    if (this.audience.size > 0) return false;
    if (this.run) return now - this.lastPresenceAt >= LINGER_TICKS;
    const awaitsCreator = this.revision === 0 && now - this.createdAt < HOLD_TICKS;
    return this.heldUntil.size === 0 && !awaitsCreator;
  }

  private takeInput(member: Member, type: string, payload: unknown): Answer {
    const seq = seqOf(payload);
    const answers = this.run?.answersOf(member.id);
    const earlier = seq === undefined ? undefined : answers?.recall(seq);
    if (earlier) return earlier;
    let answer: Answer;
    try {
      this.spend(member, "inputs");
      const kind = courseKind(this.map.course.kind);
      if (type !== NUKE.type && type !== kind.actionType) {
        throw new Refusal("message/unknown", `A map of the kind "${kind.name}" takes "${kind.actionType}".`);
      }
      const { action, stamp } = parseInput(kind, type, payload);
      if (!this.run) throw new Refusal("phase/not-running", "The match takes no input: it has not begun.");
      answer = this.run.accept(member.id, action, stamp, seq);
    } catch (error) {
      answer = rejection(error, seq);
    }
    if (seq !== undefined) answers?.remember(seq, answer);
    return answer;
  }

  private answer(id: string, answer: Answer): void {
    if ("code" in answer) {
      this.services.observer.rejected(answer.code);
      this.audience.tell(id, "rejected", answer);
    } else {
      this.audience.tell(id, "accepted", answer);
    }
  }

  private start(): void {
    const { group, rules, services } = this;
    const { players } = group;
    const notes: RoomNotes = {
      version: 1,
      rules,
      group: group.save(),
      seats: players.map(({ id }) => id),
      seed: services.drawSeed(),
    };
    const header: MatchHeader = {
      matchId: this.matchId,
      roomId: this.roomId,
      map: this.map.ref,
      lineup: {
        players: players.map(({ name, color, handicap }, number) => ({ number, name, color, handicap })),
        permutation: services.drawPermutation(group.colorCount),
      },
      entrants: players.map(({ guest, bot }) => ({ guest, bot: bot !== undefined })),
      solo: rules.solo,
      private: rules.private,
      loadTest: rules.loadTest,
      room: notes,
    };
    const log = services.journal.begin(header, this.map.source);
    try {
      this.run = this.createRun(header, notes, log);
    } catch (error) {
      log.discard();
      throw error;
    }
    this.run.start();
  }

  private createRun(header: MatchHeader, notes: RoomNotes, log: MatchLog): Run {
    const { map, audience, outlet, services } = this;
    const onResult = (result: MatchResult): void => this.countWins(result);
    return new Run({ header, notes, map, log, audience, outlet, services, onResult });
  }

  private countWins({ standings }: MatchResult): void {
    for (const player of this.group.players) {
      if (standings.some(({ color, rank, points }) => color === player.color && rank === 1 && points > 0)) {
        player.wins++;
      }
    }
    this.lastRequestAt = this.lastPresenceAt = this.services.clock.now();
    this.revision++;
  }
}

/** Any other error is a fault of the server's, and ends the room. */
function rejection(error: unknown, seq: number | undefined): Rejected {
  if (!(error instanceof Refusal)) throw error;
  return { code: error.code, message: error.message, ...(seq !== undefined && { seq }) };
}
