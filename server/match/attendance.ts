import type { Phase } from "../../shared/protocol/messages.js";
import { TICKS_PER_SECOND } from "../../shared/race/index.js";
import { Refusal } from "../refusal.js";
import type { Clients, View } from "./clients.js";
import type { Group, Member, Newcomer } from "./group.js";
import { RateLimits } from "./rate-limits.js";
import type { MatchClock, Person } from "./services.js";

/** How long someone who has dropped is still shown, and keeps the host's role. */
export const HOLD_TICKS = 20 * TICKS_PER_SECOND;
/** How long they hold up a start: enough to reload the page, or to follow the others to the next lobby. */
const START_HOLD_TICKS = 5 * TICKS_PER_SECOND;
/** How long a host who is connected, but does nothing, can keep a ready player waiting. */
const IDLE_HOST_TICKS = 120 * TICKS_PER_SECOND;

/** Someone who asks to come in, once the matchmaker has checked them. Plain JSON, as it may go to another process. */
export interface Joiner extends Newcomer {
  readonly sessionId: string;
  readonly token: string;
  /** Showed a seat's token, and does not ask for a new seat. Then `name` is one that an operator has given. */
  readonly returning: boolean;
  /** Wants a seat beside one that the same identity is connected to. If absent, another name says so. */
  readonly secondSeat?: boolean;
  readonly view: View;
  readonly batchPatches?: boolean;
  readonly network?: string;
  /** The same, but absent if the joiner is exempt from the limits for one address. */
  readonly address?: string;
  /** In milliseconds since 1970. */
  readonly mutedUntil?: number;
}

/** What a room knows of a person besides what is stored. */
export interface Visit {
  readonly limits: RateLimits;
  network?: string;
  address?: string;
  mutedUntil?: number;
}

/** Which members are here, which are expected back, and which of them has the host's role just now. */
export class Attendance {
  /** The group's own host, or whoever stands in. */
  host: Member | undefined;
  private readonly visits = new WeakMap<Member, Visit>();
  private readonly droppedAt = new Map<Member, number>();
  /** Since when a ready player has waited for a host who has not been heard from. */
  private hostAwaitedSince: number | undefined;
  private checkedAt = 0;

  constructor(
    private readonly group: Group,
    private readonly clients: Clients,
    private readonly clock: MatchClock,
  ) {
    for (const member of group.people) this.droppedAt.set(member, clock.now());
    this.host = group.members.get(group.facts.host ?? "");
  }

  get expectsSomeone(): boolean {
    return this.droppedAt.size > 0;
  }

  /** When `expired`, `replaceIdleHost` or `isAwaited` may next change anything. */
  get dueAt(): number {
    const ends = [...this.droppedAt.values()].map(
      (at) => at + (this.checkedAt < at + START_HOLD_TICKS ? START_HOLD_TICKS : HOLD_TICKS),
    );
    return Math.min(...ends, (this.hostAwaitedSince ?? Number.POSITIVE_INFINITY) + IDLE_HOST_TICKS);
  }

  visitOf(member: Member): Visit {
    const visit = this.visits.get(member) ?? { limits: new RateLimits() };
    this.visits.set(member, visit);
    return visit;
  }

  personOf(member: Member): Person {
    const { id: sessionId, name, playerId } = member;
    return { sessionId, name, playerId, network: this.visits.get(member)?.network };
  }

  isHere({ id, bot }: Member): boolean {
    return bot !== undefined || this.clients.has(id);
  }

  /** Here, or expected back in a moment. */
  isAround(member: Member): boolean {
    return this.isHere(member) || this.droppedAt.has(member);
  }

  /** Whether a start waits for this member. */
  isAwaited(member: Member): boolean {
    const droppedAt = this.droppedAt.get(member) ?? Number.NEGATIVE_INFINITY;
    return this.isHere(member) || this.clock.now() < droppedAt + START_HOLD_TICKS;
  }

  /** The member that a joiner is, or undefined for a newcomer. Throws a `Refusal` if they may not come in. */
  recognize(joiner: Joiner): Member | undefined {
    const { sessionId, playerId, returning } = joiner;
    const { everyone, facts } = this.group;
    const byToken = this.group.findByToken(sessionId);
    if (this.group.isBarred({ id: byToken?.id ?? sessionId, playerId: byToken?.playerId ?? playerId })) {
      throw new Refusal("seat/kicked", "The host has removed you from this room.");
    }
    if (byToken) return byToken;
    const own = everyone.filter((each) => playerId !== undefined && each.playerId === playerId);
    const open = own.filter((each) => !this.group.isBarred(each));
    const member = open.find((each) => !this.isHere(each)) ?? open.find((each) => !wantsSecondSeat(joiner, each));
    if (member) return member;
    if (returning) throw new Refusal("seat/unknown", "That seat is not in this room, or has been freed.");
    if (facts.locked && own.length === 0) throw new Refusal("room/locked", "The host has locked this room.");
    return undefined;
  }

  noteJoin(member: Member, { network, address, mutedUntil }: Joiner): void {
    Object.assign(this.visitOf(member), { network, address, mutedUntil });
    this.droppedAt.delete(member);
  }

  noteDrop(member: Member): void {
    this.droppedAt.set(member, this.clock.now());
  }

  stopExpecting(member: Member): void {
    this.droppedAt.delete(member);
  }

  noteRequest(member: Member): void {
    if (member === this.host && this.hostAwaitedSince !== undefined) this.hostAwaitedSince = this.clock.now();
  }

  /** Those whose time to come back is up. */
  expired(): Member[] {
    if (this.droppedAt.size === 0) return [];
    const now = this.clock.now();
    this.checkedAt = now;
    return [...this.droppedAt].filter(([, at]) => now >= at + HOLD_TICKS).map(([member]) => member);
  }

  /** Only a host can move an absent player to the spectators, so one who does nothing must not keep the role. */
  replaceIdleHost(): boolean {
    const waiting = this.waitingPlayer;
    if (!waiting || this.clock.now() < (this.hostAwaitedSince ?? Number.POSITIVE_INFINITY) + IDLE_HOST_TICKS)
      return false;
    this.group.update({ host: waiting.id });
    return true;
  }

  /** Gives the role to the group's host or a stand-in. Nobody who only watches gets it while a match is played. */
  chooseHost(phase: Phase): void {
    const { group, host: before } = this;
    if (group.facts.reserved) return;
    const present = group.people.filter((member) => this.isHere(member));
    const mayWatch = phase === "lobby" || phase === "finished";
    const holders = [group.members.get(group.facts.host ?? ""), before];
    this.host =
      holders.find((member) => member && this.isAround(member) && !group.isBarred(member)) ??
      present.find(({ spectator }) => !spectator) ??
      (mayWatch ? present[0] : undefined);
    const isRemembered = group.everyone.some(({ id }) => id === group.facts.host);
    if (this.host && !isRemembered) group.update({ host: this.host.id });
    const since = this.host === before ? this.hostAwaitedSince : undefined;
    this.hostAwaitedSince = phase === "lobby" && this.waitingPlayer ? (since ?? this.clock.now()) : undefined;
    if (!this.host || this.host === before || present.length < 2 - Number(before !== undefined)) return;
    this.clients.tellAll("notice", { text: `${this.host.name} is the host now.` });
  }

  private get waitingPlayer(): Member | undefined {
    return this.group.people.find((member) => member.ready && member !== this.host);
  }
}

function wantsSecondSeat({ secondSeat, name, spectator }: Joiner, member: Member): boolean {
  return secondSeat ?? ((!!name && name !== member.name) || (spectator === true && !member.spectator));
}
