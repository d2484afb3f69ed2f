import type { Action, BotLevel, Lineup, PlayerColor, Standing } from "../race/index.js";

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

export type Phase = "lobby" | "countdown" | "running" | "paused" | "finished";

/** A handicap as a client asks for it. Fractions are written `2/3`, and a part left out is no handicap. */
export interface HandicapWish {
  readonly lix?: string;
  readonly skills?: string;
  readonly delay?: number;
  readonly score?: string;
}

export interface CreateOptions {
  /** A map's id. */
  readonly map?: string;
  readonly private?: boolean;
  readonly grace?: number;
  /** A time trial. */
  readonly solo?: boolean;
}

export interface JoinOptions {
  readonly name?: string;
  readonly color?: PlayerColor;
  readonly handicap?: HandicapWish;
  readonly spectator?: boolean;
  readonly view?: "replica" | "thin";
  /** The token of a seat to come back to. */
  readonly seat?: string;
  /** The token of a guest identity. */
  readonly identity?: string;
  readonly protocol?: number;
}

/** What a client may send besides inputs. */
export interface Requests {
  ready: { readonly ready: boolean };
  color: { readonly color: PlayerColor };
  handicap: HandicapWish;
  spectate: { readonly spectator: boolean };
  chat: { readonly text: string };
  ping: { readonly sent: number };
  snapshot: { readonly desync?: boolean };
  rematch: { readonly map?: string };
  map: { readonly map: string };
  addBot: { readonly level?: BotLevel; readonly color?: PlayerColor };
  kick: { readonly player: string };
  moveToSpectators: { readonly player: string };
  end: Record<string, never>;
}

export interface Accepted {
  readonly seq?: number;
  readonly tick: number;
}

export interface Rejected {
  readonly code: string;
  readonly message: string;
  readonly seq?: number;
}

export interface MatchResult {
  readonly matchId: string;
  readonly finalTick: number;
  /** In a time trial that was solved, the tick in which it was. */
  readonly solvedTick?: number;
  readonly standings: readonly Standing[];
}

export interface ChatLine {
  /** Rises by one for each line of the group, through all its rematches. */
  readonly id: number;
  readonly name: string;
  /** Empty for a spectator. */
  readonly color: string;
  readonly text: string;
}

/** A list and not an object: these are most of a replica's traffic. */
export type WireInput = readonly [tick: number, player: number, action: Action];

/** All that a replica needs to follow the match from here. */
export interface Snapshot {
  readonly matchId: string;
  readonly kind: string;
  readonly mapHash: string;
  readonly lineup: Lineup;
  /** The receiver's player number. Absent for a spectator. */
  readonly player?: number;
  /** The highest `seq` of the receiver's that has been answered. */
  readonly lastSeq?: number;
  readonly course: Uint8Array;
  /** Every accepted input that `course` has not played yet. */
  readonly inputs: readonly WireInput[];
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
  input: WireInput;
  snapshot: Snapshot;
  view: unknown;
  pong: Pong;
  chat: ChatLine;
  result: MatchResult;
  /** The group has gone on to a rematch. The same seat token holds there. */
  moved: { readonly roomId: string };
}

/** Why the server closed a socket for good. After any other close code, come back with the seat token. */
export const FINAL_CLOSES = {
  "seat/replaced": { code: 4100, message: "This seat is now used by another connection." },
  "seat/kicked": { code: 4101, message: "The host removed you from the room." },
  "room/closed": { code: 4102, message: "The room has closed." },
  "room/failed": { code: 4103, message: "The room stopped on an error in the server." },
  "client/flood": { code: 4104, message: "This client sent too much, or something unreadable." },
} as const;

export type FinalClose = keyof typeof FINAL_CLOSES;

/** Colyseus passes on only an error's message, so a refusal's code travels in front of it. */
export function withCode(code: string, message: string): string {
  return `${code}: ${message}`;
}

export function splitCode(text: string): { code: string; message: string } | undefined {
  const [, code, message] = /^([a-z]+\/[a-z-]+): (.*)$/s.exec(text) ?? [];
  return code === undefined ? undefined : { code, message };
}

/** Without the characters that look alike when read aloud from a screen: 0 and O, 1, I and L. */
export const GROUP_CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";
export const GROUP_CODE_LENGTH = 6;

/** A group's code as a person may type it, or undefined if the text is none. */
export function parseGroupCode(text: string): string | undefined {
  const code = text.trim().toUpperCase();
  return code.length === GROUP_CODE_LENGTH && /^[0-9A-Z]+$/.test(code) ? code : undefined;
}
