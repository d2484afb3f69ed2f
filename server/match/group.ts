import type { ChatLine, Ending, MatchResult } from "../../shared/protocol/messages.js";
import { tagOf } from "../../shared/protocol/tag.js";
import {
  type BotLevel,
  type Handicap,
  inColorOrder,
  NO_HANDICAP,
  PLAYER_COLORS,
  type PlayerColor,
} from "../../shared/race/index.js";
import { Refusal } from "../refusal.js";

const PLAYERS_MAX = 50;
const SPECTATORS_MAX = 250;
const CHAT_LINES_KEPT = 50;
const BARS_KEPT = 200;
const AWAY_KEPT = 100;
const FORMER_IDS_KEPT = 4;

/** A person or a bot in a group. Plain JSON, as it is stored. */
export interface Member {
  /** The session id. */
  id: string;
  /** The session ids of the person's other tabs and devices, whose tokens open the seat too. */
  formerIds?: readonly string[];
  name: string;
  readonly playerId?: string;
  readonly bot?: BotLevel;
  color: PlayerColor;
  handicap: Handicap;
  spectator: boolean;
  /** Came in the middle of a match, and gets a seat in the next lobby. */
  waitsForSeat: boolean;
  ready: boolean;
  wins: number;
  /** In the matches of the present playlist. */
  evening?: { readonly wins: number; readonly points: number };
  /** How a player has lost the present match, whatever its standings. Coming back undoes `left`. */
  forfeit?: "left" | "resigned" | "cut-short";
}

export interface Newcomer {
  readonly name?: string;
  readonly playerId?: string;
  readonly color?: PlayerColor;
  readonly handicap?: Handicap;
  readonly spectator?: boolean;
}

/** Someone whom a host has removed. Without `playerId`, only that one tab is barred. */
export interface Bar {
  readonly id: string;
  readonly playerId?: string;
  readonly name: string;
}

export interface Interruption {
  readonly ending: Exclude<Ending, "played">;
  /** False after a rival was removed, when the other colors play on. */
  readonly nukesAll: boolean;
  readonly ratesNobody: boolean;
}

/** The people behind one code, as they are stored. A later release must still read this. */
export interface SavedGroup {
  readonly code: string;
  readonly round: number;
  /** The session id of whoever has the host's role whenever they are here. */
  readonly host?: string;
  readonly members: readonly Member[];
  /** Those who have been gone for a while, the latest last. Nobody sees them, and they come back as they were. */
  readonly away?: readonly Member[];
  readonly chat: readonly ChatLine[];
  readonly bars: readonly Bar[];
  readonly locked?: boolean;
  /** In an organizer's room, which has no host: the ids of the players for whom the seats are kept. */
  readonly reserved?: readonly string[];
  readonly playlist?: { readonly maps: readonly string[]; readonly played: number };
  /** This round's match, from its countdown on. */
  readonly match?: { readonly id: string; readonly interruption?: Interruption };
  readonly lastResult?: MatchResult;
  /** For everyone who comes in this round. */
  readonly notice?: string;
}

export function newGroup(code: string): SavedGroup {
  return { code, round: 1, members: [], chat: [], bars: [] };
}

/** An organizer's. Its players come in as if they had been away, each in a color of their own. */
export function reservedGroup(code: string, players: readonly { id: string; name: string }[]): SavedGroup {
  const group = new Group({ ...newGroup(code), reserved: players.map(({ id }) => id) });
  for (const { id, name } of players) group.admit(`reserved-${id}`, { name, playerId: id }, true);
  for (const member of group.people) group.remove(member);
  return group.save();
}

export function playersMaxOf({ solo }: { readonly solo: boolean }): number {
  return solo ? 1 : PLAYERS_MAX;
}

export function tagOfMember({ id, playerId }: Pick<Member, "id" | "playerId">): string {
  return tagOf(playerId ?? id);
}

/** A group that a room has opened: who is in it, in which seat, and who may come. */
export class Group {
  /** In the order of joining. */
  readonly members: Map<string, Member>;
  /** All that is saved besides the members. */
  facts: Omit<SavedGroup, "members" | "away">;
  away: Member[];

  constructor(
    { members, away = [], ...facts }: SavedGroup,
    private readonly playersMax: number = PLAYERS_MAX,
  ) {
    this.facts = facts;
    this.members = new Map(members.map((member) => [member.id, { ...member }]));
    this.away = away.map((member) => ({ ...member }));
  }

  update(facts: Partial<Group["facts"]>): void {
    this.facts = { ...this.facts, ...facts };
  }

  /** Who is ready does not outlast the room. */
  save(): SavedGroup {
    const saved = (member: Member): Member => ({ ...member, ready: member.bot !== undefined });
    return { ...this.facts, members: [...this.members.values()].map(saved), away: this.away.map(saved) };
  }

  get players(): Member[] {
    return [...this.members.values()].filter(({ spectator }) => !spectator);
  }

  get people(): Member[] {
    return [...this.members.values()].filter(({ bot }) => bot === undefined);
  }

  /** With those who are away. */
  get everyone(): Member[] {
    return [...this.members.values(), ...this.away];
  }

  get hasFreeSeat(): boolean {
    return this.players.length < this.playersMax;
  }

  get colorCount(): number {
    return colorCountOf(this.players);
  }

  find(id: string): Member {
    const member = this.members.get(id);
    if (!member) throw new Refusal("player/unknown", "Nobody in this room has that session id.");
    return member;
  }

  /** By the session id of any of their tokens, here or away. */
  findByToken(sessionId: string): Member | undefined {
    return this.everyone.find(({ id, formerIds }) => id === sessionId || formerIds?.includes(sessionId));
  }

  isBarred({ id, playerId }: Pick<Member, "id" | "playerId">): boolean {
    return this.facts.bars.some((bar) => bar.id === id || (playerId !== undefined && bar.playerId === playerId));
  }

  /** Seats the newcomer if `seating` is open and there is room, and otherwise lets them watch. */
  admit(id: string, newcomer: Newcomer, seating: boolean): Member {
    const wantsSeat = newcomer.spectator !== true && this.maySit(newcomer);
    const member: Member = {
      id,
      name: newcomer.name || "Guest",
      playerId: newcomer.playerId,
      color: newcomer.color ?? this.rarestColor(),
      handicap: newcomer.handicap ?? NO_HANDICAP,
      spectator: !wantsSeat,
      waitsForSeat: false,
      ready: false,
      wins: 0,
    };
    this.place(member, seating);
    return member;
  }

  /** Takes back someone who was away, or who is here under another session id. */
  readmit(member: Member, id: string, seating: boolean): void {
    if (!this.members.has(member.id)) {
      this.place(member, seating);
      this.away = this.away.filter((other) => other !== member);
    }
    if (member.id === id) return;
    if (this.facts.host === member.id) this.update({ host: id });
    const inOrder = [...this.members.values()];
    const formerIds = [...(member.formerIds ?? []).filter((former) => former !== id), member.id];
    Object.assign(member, { id, formerIds: formerIds.slice(-FORMER_IDS_KEPT) });
    this.members.clear();
    for (const each of inOrder) this.members.set(each.id, each);
  }

  /** A person is remembered, unless this was only their second tab. */
  remove(member: Member): void {
    this.members.delete(member.id);
    const twin = this.twinOf(member);
    if (twin && this.facts.host === member.id) this.update({ host: twin.id });
    if (member.bot !== undefined || (twin && member.wins === 0)) return;
    member.ready = false;
    this.away.push(member);
    // Passers-by are forgotten first, so that a crowd of them cannot push the players out.
    const passerBy = this.away.findIndex(({ spectator, wins, id }) => spectator && !wins && id !== this.facts.host);
    if (this.away.length > AWAY_KEPT) this.away.splice(Math.max(0, passerBy), 1);
  }

  /** Returns whether there was anyone. */
  forgetAway(applies: (member: Member) => boolean): boolean {
    const before = this.away.length;
    this.away = this.away.filter((member) => !applies(member));
    return this.away.length < before;
  }

  addBot(level: BotLevel, color: PlayerColor = this.rarestColor()): void {
    this.needFreeSeat();
    let number = 1;
    while (this.members.has(`bot-${number}`)) number++;
    const member = this.admit(`bot-${number}`, { name: `Bot ${number}`, color }, true);
    this.members.set(member.id, { ...member, bot: level, ready: true });
  }

  /** A spectator takes a seat, in a color of their own if theirs has been taken meanwhile. */
  seat(member: Member): void {
    if (!member.spectator) return;
    if (!this.maySit(member)) throw new Refusal("seat/reserved", "The seats of this room are kept for other players.");
    this.needFreeSeat();
    if (this.players.some(({ color }) => color === member.color)) member.color = this.rarestColor();
    Object.assign(member, { spectator: false, waitsForSeat: false, ready: false });
  }

  unseat(member: Member): void {
    if (member.bot) throw new Refusal("player/bot", "A bot cannot watch. Remove it instead.");
    if (!member.spectator) this.needRoomToWatch();
    Object.assign(member, { spectator: true, waitsForSeat: false, ready: false });
  }

  /** Bars the person, or only this tab if they are here in another too. */
  bar(member: Member): void {
    const bar = { id: member.id, name: member.name, playerId: this.twinOf(member) ? undefined : member.playerId };
    this.update({ bars: [...this.facts.bars, bar].slice(-BARS_KEPT) });
  }

  unbar(id: string): void {
    const bars = this.facts.bars.filter((bar) => bar.id !== id && bar.playerId !== id);
    if (bars.length === this.facts.bars.length) throw new Refusal("player/unknown", "Nobody of that id is barred.");
    this.update({ bars });
  }

  clearReady(): void {
    for (const member of this.people) member.ready = false;
  }

  say(member: Member, text: string): ChatLine {
    const { name, playerId, color, spectator } = member;
    const id = (this.facts.chat.at(-1)?.id ?? 0) + 1;
    const speaker = { name, tag: tagOfMember(member), ...(playerId !== undefined && { playerId }) };
    const line: ChatLine = { id, ...speaker, color: spectator ? "" : color, text };
    this.update({ chat: [...this.facts.chat, line].slice(-CHAT_LINES_KEPT) });
    return line;
  }

  /** Returns whether the group knows that player. */
  rename(playerId: string, name: string): boolean {
    const members = this.everyone.filter((member) => member.playerId === playerId);
    for (const member of members) member.name = name;
    this.update({ chat: this.facts.chat.map((line) => (line.playerId === playerId ? { ...line, name } : line)) });
    return members.length > 0;
  }

  private place(member: Member, seating: boolean): void {
    const wantsSeat = !member.spectator || member.waitsForSeat;
    const spectator = !(wantsSeat && seating && this.hasFreeSeat);
    if (spectator) this.needRoomToWatch();
    this.members.set(member.id, Object.assign(member, { spectator, waitsForSeat: spectator && wantsSeat }));
  }

  /** An organizer's room has one seat for each of its players. */
  private maySit({ playerId }: Pick<Member, "playerId">): boolean {
    const { reserved } = this.facts;
    if (!reserved) return true;
    return reserved.includes(playerId ?? "") && !this.players.some((player) => player.playerId === playerId);
  }

  private twinOf(member: Member): Member | undefined {
    if (member.playerId === undefined) return undefined;
    return this.people.find((other) => other !== member && other.playerId === member.playerId && !this.isBarred(other));
  }

  /** Of the colors that are equally rare here, one that nobody who is away will come back to. */
  private rarestColor(): PlayerColor {
    const weights = new Map<PlayerColor, number>(PLAYER_COLORS.map((color) => [color, 0]));
    for (const { id, color, spectator, waitsForSeat } of this.everyone) {
      const weight = this.members.has(id) ? AWAY_KEPT + 1 : 1;
      if (!spectator || waitsForSeat) weights.set(color, (weights.get(color) ?? 0) + weight);
    }
    return [...weights].reduce((rarest, entry) => (entry[1] < rarest[1] ? entry : rarest))[0];
  }

  private needFreeSeat(): void {
    if (!this.hasFreeSeat) throw new Refusal("room/full", `This room seats at most ${this.playersMax}.`);
  }

  private needRoomToWatch(): void {
    if (this.members.size - this.players.length >= SPECTATORS_MAX) {
      throw new Refusal("room/full", `A room takes at most ${SPECTATORS_MAX} spectators.`);
    }
  }
}

export function colorCountOf(players: readonly Member[]): number {
  return inColorOrder(players.map(({ color }) => color)).length;
}
