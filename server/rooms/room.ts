import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Logger } from "pino";
import type { Ban } from "../../shared/protocol/admin.js";
import type { FinalClose, Phase } from "../../shared/protocol/messages.js";
import {
  type GroupRecord,
  type Joiner,
  Match,
  type MatchServices,
  type MatchSetup,
  type Person,
  type SavedMatch,
  type Transport,
} from "../match/index.js";
import { Refusal } from "../refusal.js";
import type { Store } from "../store/store.js";
import type { Cluster, Reservation } from "./cluster.js";
import type { Listing } from "./directory.js";
import { appliesTo, Expected, RESERVATION_SECONDS } from "./expected.js";
import { listingOf, type RoomFacts, takesQuickMatch } from "./listing.js";
import type { ScheduledRoom, Scheduler } from "./scheduler.js";
import { GroupSaver } from "./stored-groups.js";

/** After `lost` and `shutdown` the group or its match goes on elsewhere, and clients look for it. */
export type RoomEnd = "room/closed" | "room/failed" | "lost" | "shutdown";

/** A room's clients, as Colyseus connects them. */
export interface RoomSockets extends Pick<Transport, "send" | "disconnect"> {
  countClients(): number;
  reserve(joiner: Joiner): Promise<Reservation>;
  /** Sends what has changed in the match's state. */
  patch(): void;
  close(why: RoomEnd): Promise<void>;
}

export interface RoomParts {
  readonly services: MatchServices;
  readonly scheduler: Scheduler;
  readonly cluster: Cluster;
  readonly groups: Store["groups"];
  readonly logger: Logger;
  openSockets(room: Room): Promise<RoomSockets>;
  onClosed(room: Room): void;
}

/** A match made live: it ties the match to its sockets, its turn in the tick, its listing and its stored group. */
export class Room implements Transport, ScheduledRoom {
  readonly id: string;
  readonly code: string;
  readonly match: Match;
  readonly logger: Logger;
  /** Defined while the room is open. */
  private sockets: RoomSockets | undefined;
  private readonly saver: GroupSaver;
  private readonly expected = new Expected(() => void this.list());
  private readonly openedAt = performance.now();
  private listed: { readonly listing: Listing; readonly revision: number } | undefined;
  private isVisited = false;
  private hasGroup = true;
  private isShut = false;
  /** How often the match has failed before, in whichever process. */
  private failures = 0;
  private publishIsQueued = false;
  private advanceIsQueued = false;

  /** `stored` is the group's row, if the room has just written it. */
  constructor(
    setup: MatchSetup,
    private readonly parts: RoomParts,
    private readonly creator?: string,
    stored?: string,
  ) {
    this.id = setup.roomId;
    this.code = setup.group.code;
    this.logger = parts.logger.child({ matchId: setup.matchId, roomId: this.id });
    this.saver = new GroupSaver(parts.groups, this, stored);
    this.match = new Match(setup, parts.services, this);
  }

  get phase(): Phase {
    return this.match.phase;
  }

  get dueAt(): number {
    return this.match.dueAt;
  }

  get record(): GroupRecord {
    return this.match.record;
  }

  get clientCount(): number {
    return this.sockets?.countClients() ?? 0;
  }

  get listing(): Listing {
    return listingOf(this.match.status, this.facts);
  }

  /** With `saved`, it first plays that match's journal again, and lets other work come between. */
  async open(saved?: SavedMatch): Promise<void> {
    try {
      if (saved) for (const _ of this.match.rebuild(saved)) await nextTurn();
      this.sockets = await this.parts.openSockets(this);
    } catch (error) {
      this.match.stop();
      throw error;
    }
    this.failures = saved?.failures ?? 0;
    this.isVisited = saved !== undefined;
    this.parts.scheduler.plan(this);
    this.logger.info({ code: this.code, map: this.match.map.ref.id }, saved ? "room rebuilt" : "room opened");
    if (saved) this.groupChanged();
    await this.list(saved !== undefined);
  }

  /** `bans` are some that may apply to the joiner, and have not been checked. */
  async reserve(joiner: Joiner, isQuickMatch: boolean, bans: readonly Ban[]): Promise<Reservation | undefined> {
    const { sockets, match } = this;
    if (!sockets) return undefined;
    if (isQuickMatch && !(takesQuickMatch(match.status, this.facts) && match.wouldSeat(joiner))) return undefined;
    this.expected.add({ ...joiner, playerId: match.playerIdOf(joiner) ?? joiner.playerId });
    for (const ban of bans) this.expected.enforce(ban);
    this.isVisited = true;
    return (await Promise.all([sockets.reserve(joiner), this.list()]))[0];
  }

  /** Throws a `Refusal` if the person cannot come in. */
  join(joiner: Joiner): void {
    try {
      if (!this.sockets) throw new Refusal("room/closed");
      this.match.join(this.expected.arrive(joiner));
    } catch (error) {
      if (error instanceof Refusal) void this.list();
      else this.fail(error);
      throw error;
    }
    this.parts.scheduler.plan(this);
  }

  leave(sessionId: string, onPurpose: boolean): void {
    this.guard((match) => match.leave(sessionId, onPurpose));
  }

  receive(sessionId: string, type: string, payload: unknown): void {
    this.guard((match) => match.receive(sessionId, type, payload)?.catch((error) => this.fail(error)));
  }

  advance(): void {
    this.guard(this.advanceMatch);
  }

  /** Does something with the match, unless the room has closed. An error in it ends this room alone. */
  guard(work: (match: Match) => unknown): void {
    try {
      if (this.sockets) work(this.match);
      if (this.sockets) this.parts.scheduler.plan(this);
    } catch (error) {
      this.fail(error);
    }
  }

  enforce(ban: Ban): void {
    const applies = (person: Person): boolean => appliesTo(ban, person);
    this.expected.enforce(ban);
    this.guard((match) => (ban.kind === "ban" ? match.ban(applies) : match.mute(applies, Date.parse(ban.until))));
  }

  /** An operator closes the room, and its code with it. */
  shut(): void {
    this.isShut = true;
    this.guard((match) => match.shut());
  }

  /** Lists the room anew, unless another has got its group meanwhile. */
  async listAgain(): Promise<void> {
    await this.saver.saveNow();
    this.listed = undefined;
    await this.list();
  }

  /** A match that is still in play stays in the journal, for the next process. */
  async shutDown(): Promise<void> {
    const saving = this.saver.isSaved ? undefined : this.saver.saveNow();
    this.match.stop()?.release();
    await this.end("shutdown", saving);
  }

  // What follows is the match's `Transport`, and its group's `SavedRoom`.

  send(to: readonly string[], type: string, payload: unknown): number {
    return this.sockets?.send(to, type, payload) ?? 0;
  }

  publish(when: "now" | "soon"): void {
    if (when === "soon" && !this.publishIsQueued) this.parts.scheduler.soon(this.publishQueued);
    this.publishIsQueued = when === "soon";
    if (when === "soon") return;
    this.sockets?.patch();
    if (this.match.revision !== this.listed?.revision) void this.list();
  }

  groupChanged(): void {
    if (this.sockets) this.saver.noteChange();
  }

  wake(): void {
    if (this.advanceIsQueued) return;
    this.advanceIsQueued = true;
    setImmediate(() => {
      this.advanceIsQueued = false;
      this.advance();
    });
  }

  disconnect(id: string, why: FinalClose): void {
    this.sockets?.disconnect(id, why);
  }

  /** A match that is due to close asks again in each tick, so the room can put it off. */
  close(why: "room/closed" | "lost"): void {
    const awaitsFirstVisit = !this.isVisited && performance.now() < this.openedAt + RESERVATION_SECONDS * 1000;
    const awaitsSomeone = awaitsFirstVisit || (this.expected.size > 0 && this.clientCount === 0);
    if (why === "room/closed" && !this.isShut && (awaitsSomeone || !this.saver.isSaved)) return;
    this.match.stop();
    void this.end(why, this.isShut && why !== "lost" ? this.forgetGroup() : undefined);
  }

  onSuperseded(): void {
    this.hasGroup = false;
    if (this.phase === "lobby") this.close("lost");
    else void this.list();
  }

  private get facts(): RoomFacts {
    const { id: roomId, phase, creator, isVisited, hasGroup } = this;
    const expected = this.expected.players;
    return { roomId, processId: this.parts.cluster.processId, phase, creator, expected, isVisited, hasGroup };
  }

  private readonly publishQueued = (): void => {
    if (this.publishIsQueued) this.guard(() => this.publish("now"));
  };

  private readonly advanceMatch = (match: Match): void => {
    if (match.advance()) this.wake();
  };

  /** Never rejects: the cluster asks for `listAgain` when its directory is back. */
  private async list(takesOver: boolean = false): Promise<void> {
    if (!this.sockets) return;
    const { listing, listed: before } = this;
    this.listed = { listing, revision: this.match.revision };
    if (isDeepStrictEqual(listing, before?.listing)) return;
    await this.parts.cluster.directory
      .put(listing, takesOver)
      .catch((err) => this.logger.debug({ err }, "could not list the room"));
  }

  private async forgetGroup(): Promise<void> {
    await this.saver.saveNow();
    this.saver.stop();
    if (this.hasGroup) await this.parts.groups.remove(this.code);
  }

  /** The journal stays. The match is rebuilt from it once, and set aside if that was no cure. */
  private fail(error: unknown): void {
    if (!this.sockets) return;
    this.logger.error({ err: error, failuresBefore: this.failures }, "room failed");
    this.saver.stop();
    const log = this.match.stop();
    const isRebuilt = log !== undefined && giveUp({ log, failures: this.failures }, error);
    void this.end(isRebuilt ? "lost" : "room/failed");
  }

  /** The listing stays until `lastWrite` is done, so that nobody opens the group from an older row. */
  private async end(why: RoomEnd, lastWrite?: Promise<void>): Promise<void> {
    const { sockets, parts } = this;
    if (!sockets) return;
    this.sockets = undefined;
    this.logger.info({ why }, "room closed");
    parts.scheduler.remove(this);
    this.expected.clear();
    const warn = (err: unknown): void => this.logger.warn({ err }, "could not close the room in order");
    await Promise.all([sockets.close(why), lastWrite]).catch(warn);
    this.saver.stop();
    parts.onClosed(this);
    await parts.cluster.directory.remove(this.id).catch(warn);
  }
}

/** Lets go of a match that has met an error. Returns whether it gets another try. */
export function giveUp({ log, failures }: Pick<SavedMatch, "log" | "failures">, error: unknown): boolean {
  if (failures > 0) {
    log.setAside(error instanceof Error ? (error.stack ?? error.message) : `${error}`);
    return false;
  }
  log.noteFailure();
  log.release();
  return true;
}
