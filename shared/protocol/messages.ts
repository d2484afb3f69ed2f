import type { KindName } from "../courses.js";
import type { Action, Lineup, PlayerColor, Standing } from "../race/index.js";
import { isRefusalCode, type RefusalCode } from "./refusals.js";

export type { CreateOptions, HandicapWish, JoinOptions, Requests } from "./requests.js";

/** Rises when a replica of one release would no longer agree with the server of the next. */
export const PROTOCOL_VERSION = 1;

export const MATCH_ROOM = "match";
export const LIST_ROOM = "lobby";

export const GRACE_TICKS_DEFAULT = 3;
export const GRACE_TICKS_MAX = 8;
/** How far past the clock an input may be stamped. */
export const STAMP_LEAD_TICKS_MAX = 15;
export const NAME_LENGTH_MAX = 32;
export const CHAT_LENGTH_MAX = 300;
export const PLAYLIST_LENGTH_MAX = 20;

export const PHASES = ["lobby", "countdown", "running", "paused", "finished"] as const;
export type Phase = (typeof PHASES)[number];

/** Whether a match was played out, or who cut it short. `limit` is the server: the match was too long or too costly. */
export type Ending = "played" | "host" | "admin" | "limit";

export interface Accepted {
  readonly seq?: number;
  readonly tick: number;
}

export interface Rejected {
  readonly code: RefusalCode;
  readonly message: string;
  readonly seq?: number;
  /** That of the request, if it had one. */
  readonly ref?: number;
}

export interface MatchResult {
  readonly matchId: string;
  readonly finalTick: number;
  /** In a time trial that was solved, the tick in which it was. */
  readonly solvedTick?: number;
  readonly standings: readonly Standing[];
  readonly ending: Ending;
  /** If the match counted. */
  readonly ratings?: readonly RatingChange[];
  /** After the last map of a playlist: the table of the evening, best first. */
  readonly evening?: readonly EveningRow[];
}

export interface RatingChange {
  readonly playerId: string;
  readonly before: number;
  readonly after: number;
  readonly provisional: boolean;
}

/** One player's matches of a playlist. */
export interface EveningRow {
  readonly name: string;
  readonly tag: string;
  readonly color: PlayerColor;
  readonly wins: number;
  readonly points: number;
  readonly rank: number;
}

export interface ChatLine {
  /** Rises by one for each line of the group, through all its rematches. */
  readonly id: number;
  readonly name: string;
  readonly tag: string;
  /** Absent without an identity. */
  readonly playerId?: string;
  /** Empty for a spectator. */
  readonly color: PlayerColor | "";
  readonly text: string;
}

/** A list and not an object: these are most of a replica's traffic. */
export type WireInput = readonly [tick: number, player: number, action: Action];

/** All that a replica needs to follow the match from here. */
export interface Snapshot {
  readonly matchId: string;
  readonly kind: KindName;
  readonly mapHash: string;
  readonly lineup: Lineup;
  /** The receiver's player number. Absent for a spectator. */
  readonly player?: number;
  /** The highest `seq` of the receiver's that has been answered. */
  readonly lastSeq?: number;
  readonly course: Uint8Array;
  /** Every accepted input that `course` has not played yet. */
  readonly inputs: readonly WireInput[];
  /** If asked for: every input that `course` has played, unless the match has had more than 10,000. */
  readonly played?: readonly WireInput[];
}

export interface Pong {
  readonly sent: number;
  /** The match clock in ticks, with a fraction. In a countdown it runs up to the tick where play begins. */
  readonly clock: number;
  /** Ticks a second: 15, or 0 while the clock stands. */
  readonly rate: number;
}

/** What the server sends. A course may add messages for one player, such as a party's `outcome`. */
export interface Notices {
  seat: { readonly token: string; readonly lastSeq?: number };
  accepted: Accepted;
  rejected: Rejected;
  /** A request with a `ref` has been carried out. */
  done: { readonly ref: number };
  input: WireInput;
  snapshot: Snapshot;
  view: unknown;
  pong: Pong;
  chat: ChatLine;
  result: MatchResult;
  /** The group has gone on to a rematch. The same seat token holds there. */
  moved: { readonly roomId: string };
  /** A line for everyone to read: from an operator, of a coming stop, or of a new host. */
  notice: { readonly text: string };
  /** In a lobby: the result of the group's round before. */
  lastResult: MatchResult;
}

/** Why the server closed a socket for good. After any other close code, come back with the seat token. */
export const FINAL_CLOSES = {
  "seat/replaced": { code: 4100, message: "This seat is now used by another connection." },
  "seat/kicked": { code: 4101, message: "The host removed you from the room." },
  "room/closed": { code: 4102, message: "The room has closed." },
  "room/failed": { code: 4103, message: "The room stopped on an error in the server." },
  "client/flood": { code: 4104, message: "This client sent too much, or something unreadable." },
  "player/banned": { code: 4105, message: "You have been banned from this server." },
  "room/full": { code: 4106, message: "The room cannot send this map's views to so many spectators." },
} as const satisfies Partial<Record<RefusalCode, unknown>>;

export type FinalClose = keyof typeof FINAL_CLOSES;

/** Colyseus passes on only an error's message, so a refusal's code travels in front of it. */
export function withCode(code: RefusalCode, message: string): string {
  return `${code}: ${message}`;
}

export function splitCode(text: string): { code: RefusalCode; message: string } | undefined {
  const [, code, message] = /^([a-z]+\/[a-z-]+): (.*)$/s.exec(text) ?? [];
  return isRefusalCode(code) ? { code, message } : undefined;
}

/** Without the characters that look alike when read aloud from a screen: 0 and O, 1, I and L. */
export const GROUP_CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";
export const GROUP_CODE_LENGTH = 6;

/** A group's code as a person may type it, or undefined if the text is none. */
export function parseGroupCode(text: string): string | undefined {
  const code = text.trim().toUpperCase();
  return code.length === GROUP_CODE_LENGTH && /^[0-9A-Z]+$/.test(code) ? code : undefined;
}
