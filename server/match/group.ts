import type { ChatLine } from "../../shared/protocol/messages.js";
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

export const PLAYERS_MAX = 50;
export const SPECTATORS_MAX = 250;
const CHAT_LINES_KEPT = 50;
const BARRED_KEPT = 200;

/** A person or a bot in a room. Plain JSON, as it goes on to rematches and into the journal. */
export interface Member {
  /** The session id. */
  readonly id: string;
  readonly name: string;
  readonly guest?: string;
  readonly bot?: BotLevel;
  color: PlayerColor;
  handicap: Handicap;
  spectator: boolean;
  /** Came in the middle of a match, and gets a seat in the next lobby. */
  waitsForSeat: boolean;
  ready: boolean;
  wins: number;
}

export interface Newcomer {
  readonly name?: string;
  readonly guest?: string;
  readonly color?: PlayerColor;
  readonly handicap?: Handicap;
  readonly spectator?: boolean;
}

export interface SavedGroup {
  readonly code: string;
  readonly round: number;
  readonly host?: string;
  readonly members: readonly Member[];
  readonly chat: readonly ChatLine[];
  /** Session ids and guest ids of those whom a host has removed. */
  readonly barred: readonly string[];
}

export function newGroup(code: string): SavedGroup {
  return { code, round: 1, members: [], chat: [], barred: [] };
}

/** The people who share a code for an evening: their colors, their host, their chat and their series. */
export class Group {
  readonly code: string;
  readonly round: number;
  host: string | undefined;
  /** In the order of joining. */
  readonly members: Map<string, Member>;
  chat: readonly ChatLine[];
  private barred: readonly string[];

  constructor(
    saved: SavedGroup,
    private readonly playersMax: number,
  ) {
    this.code = saved.code;
    this.round = saved.round;
    this.host = saved.host;
    this.members = new Map(saved.members.map((member) => [member.id, { ...member }]));
    this.chat = saved.chat;
    this.barred = saved.barred;
  }

  save(): SavedGroup {
    const { code, round, host, chat, barred } = this;
    return { code, round, host, chat, barred, members: [...this.members.values()].map((member) => ({ ...member })) };
  }

  /** The group as the next lobby finds it, with those who stay. */
  saveForRematch(stays: (member: Member) => boolean): SavedGroup {
    const saved = this.save();
    const next = new Group({ ...saved, round: this.round + 1, members: saved.members.filter(stays) }, this.playersMax);
    next.clearReady();
    for (const member of next.members.values()) {
      if (member.waitsForSeat && next.hasFreeSeat) next.seat(member);
    }
    return next.save();
  }

  get players(): Member[] {
    return [...this.members.values()].filter(({ spectator }) => !spectator);
  }

  get people(): Member[] {
    return [...this.members.values()].filter(({ bot }) => bot === undefined);
  }

  get colorCount(): number {
    return inColorOrder(this.players.map(({ color }) => color)).length;
  }

  get hasFreeSeat(): boolean {
    return this.players.length < this.playersMax;
  }

  /** With only bots to play, the host who watches them says when. */
  get isReady(): boolean {
    const people = this.players.filter(({ bot }) => bot === undefined);
    if (people.length > 0) return people.every(({ ready }) => ready);
    return this.players.length > 0 && this.members.get(this.host ?? "")?.ready === true;
  }

  find(id: string): Member {
    const member = this.members.get(id);
    if (!member) throw new Refusal("player/unknown", "Nobody in this room has that session id.");
    return member;
  }

  isBarred(id: string | undefined): boolean {
    return id !== undefined && this.barred.includes(id);
  }

  /** Seats the newcomer if `seating` is open and there is room, and otherwise lets them watch. */
  admit(id: string, newcomer: Newcomer, seating: boolean): Member {
    const spectator = newcomer.spectator === true || !seating || !this.hasFreeSeat;
    if (spectator) this.needRoomToWatch();
    const member: Member = {
      id,
      name: newcomer.name || "Guest",
      guest: newcomer.guest,
      color: newcomer.color ?? this.rarestColor(),
      handicap: newcomer.handicap ?? NO_HANDICAP,
      spectator,
      waitsForSeat: spectator && newcomer.spectator !== true,
      ready: false,
      wins: 0,
    };
    this.members.set(id, member);
    return member;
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
    this.needFreeSeat();
    if (this.players.some(({ color }) => color === member.color)) member.color = this.rarestColor();
    Object.assign(member, { spectator: false, waitsForSeat: false, ready: false });
  }

  unseat(member: Member): void {
    if (member.bot) throw new Refusal("player/bot", "A bot cannot watch. Remove it instead.");
    if (!member.spectator) this.needRoomToWatch();
    Object.assign(member, { spectator: true, waitsForSeat: false, ready: false });
  }

  bar({ id, guest }: Member): void {
    this.barred = [...this.barred, id, ...(guest === undefined ? [] : [guest])].slice(-BARRED_KEPT);
  }

  clearReady(): void {
    for (const member of this.people) member.ready = false;
  }

  say({ id, guest, name, color, spectator }: Member, text: string): ChatLine {
    const line: ChatLine = {
      tag: tagOf(guest ?? id),
      id: (this.chat.at(-1)?.id ?? 0) + 1,
      name,
      color: spectator ? "" : color,
      text,
    };
    this.chat = [...this.chat, line].slice(-CHAT_LINES_KEPT);
    return line;
  }

  private rarestColor(): PlayerColor {
    const { players } = this;
    const sizes = PLAYER_COLORS.map((color) => players.filter((player) => player.color === color).length);
    return PLAYER_COLORS[sizes.indexOf(Math.min(...sizes))];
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
