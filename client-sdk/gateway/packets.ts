// Lix's packets (NET6 to NET13), and the text that is safe to put in them (NET58).
import {
  ACTIVITIES,
  type Fraction,
  type Handicap,
  type Input,
  type LixAction,
  PLAYER_COLORS,
  type PlayerColor,
  SKILLS,
} from "../sdk/index.js";

export type Version = readonly [major: number, minor: number, patch: number];

/** The release whose rules and tiles are the server's. */
export const LIX_VERSION: Version = [0, 10, 33];

const FromClient = { hello: 2, enterRoom: 10, newRoom: 11, profile: 20, chat: 30, level: 31, ply: 40 } as const;
const ToClient = {
  welcome: 101,
  tooOld: 102,
  tooNew: 103,
  roomList: 110,
  joined: 111,
  roster: 112,
  movedAway: 113,
  profile: 120,
  chat: 130,
  level: 131,
  start: 140,
  ply: 141,
  clock: 142,
} as const;
const MOODS = { notReady: 0, ready: 2, observing: 4 } as const;
const Verb = { assign: 3, left: 4, right: 5, nuke: 6 } as const;
const RED = 3;

const HELLO_BYTES = 48;
const LONG_HEADER_BYTES = 16;
const PROFILE_BYTES = 88;
const ENTRY_BYTES = 96;
const PLY_BYTES = 12;
const NAME_BYTES_MAX = 47;
const CHAT_BYTES_MAX = 300;

export type Mood = keyof typeof MOODS;

export interface Profile {
  readonly name: string;
  readonly color: PlayerColor;
  readonly mood: Mood;
  readonly handicap: Handicap;
}

export interface Hello {
  readonly type: "hello";
  readonly version: Version;
  readonly color: PlayerColor;
  readonly name: string;
}

export type ClientPacket =
  | Hello
  | { readonly type: "enterRoom"; readonly room: number }
  | { readonly type: "newRoom" }
  | { readonly type: "profile"; readonly room: number; readonly number: number; readonly profile: Profile }
  | { readonly type: "chat"; readonly text: string }
  | { readonly type: "level"; readonly file: Buffer }
  | { readonly type: "ply"; readonly ply: Input<LixAction> };

/** Undefined for an unknown id, a wrong length, or a ply that could do nothing. */
export function readPacket(bytes: Buffer): ClientPacket | undefined {
  const { length } = bytes;
  switch (bytes[0]) {
    case FromClient.hello: {
      if (length < HELLO_BYTES) return undefined;
      const version: Version = [bytes.readInt32BE(2), bytes.readInt32BE(6), bytes.readInt32BE(10)];
      return { type: "hello", version, color: colorOf(bytes[15]), name: readText(bytes.subarray(17, 47)) };
    }
    case FromClient.enterRoom:
      return length === 3 ? { type: "enterRoom", room: bytes[2] } : undefined;
    case FromClient.newRoom:
      return length === 2 ? { type: "newRoom" } : undefined;
    case FromClient.profile:
      if (length < LONG_HEADER_BYTES + PROFILE_BYTES) return undefined;
      return { type: "profile", room: bytes[3], number: bytes[5], profile: readProfile(bytes.subarray(16)) };
    case FromClient.chat:
      return length >= 3 ? { type: "chat", text: readText(bytes.subarray(2, 2 + CHAT_BYTES_MAX)) } : undefined;
    case FromClient.level:
      return length >= 2 ? { type: "level", file: bytes.subarray(2) } : undefined;
    case FromClient.ply: {
      const action = length >= PLY_BYTES ? readAction(bytes) : undefined;
      return action && { type: "ply", ply: { player: bytes[1], tick: bytes.readInt32BE(4), action } };
    }
    default:
      return undefined;
  }
}

function colorOf(number: number): PlayerColor {
  return PLAYER_COLORS[number - RED] ?? "red";
}

function readProfile(bytes: Buffer): Profile {
  const fraction = (offset: number): Fraction => [bytes.readInt8(offset), bytes.readInt8(offset + 1) || 1];
  return {
    name: readText(bytes.subarray(40, 40 + NAME_BYTES_MAX)),
    color: colorOf(bytes[12]),
    mood: (Object.keys(MOODS) as Mood[]).find((mood) => MOODS[mood] === bytes[13]) ?? "notReady",
    handicap: { lix: fraction(24), skills: fraction(26), delay: bytes.readInt16BE(30), score: fraction(32) },
  };
}

function readAction(bytes: Buffer): LixAction | undefined {
  if (bytes[2] === Verb.nuke) return { type: "nuke" };
  const skill = SKILLS.find((name) => name === ACTIVITIES[bytes[3]]);
  const lix = bytes.readInt32BE(8);
  if (!skill || lix < 0) return undefined;
  const facing = (["left", "right"] as const).find((side) => Verb[side] === bytes[2]);
  return { type: "assign", lix, skill, ...(facing && { facing }) };
}

/** Up to the first zero. Lix cuts its text even within a character, and a decoder that streams holds that part back. */
function readText(bytes: Buffer): string {
  const end = bytes.indexOf(0);
  return oneLine(new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end), { stream: true }));
}

/** A line break in a name would become a line of the client's saved replay. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").trim();
}

/** The whole answer to a hello: a welcome with the client's number, or the refusal of its version. */
export function writeGreeting(verdict: "welcome" | "tooOld" | "tooNew", number: number): Buffer {
  return Buffer.concat([Buffer.of(ToClient[verdict], number), writeVersion(LIX_VERSION)]);
}

export function writeProfilePacket(type: "joined" | "profile", room: number, number: number, profile: Profile): Buffer {
  const header = writeLongHeader(ToClient[type], [room, number, LONG_HEADER_BYTES + PROFILE_BYTES]);
  return Buffer.concat([header, writeProfile(profile)]);
}

/** In a roster, a person's number and 0. In a room list, the room and its head count. */
export type Entry = readonly [first: number, second: number, profile: Profile];

export function writeList(type: "roster" | "roomList", room: number, own: number, entries: readonly Entry[]): Buffer {
  const parts = entries.flatMap(([first, second, profile]) => {
    const numbers = Buffer.alloc(ENTRY_BYTES - PROFILE_BYTES);
    numbers.writeUInt16BE(first, 0);
    numbers.writeUInt16BE(second, 2);
    return [numbers, writeProfile(profile)];
  });
  const header = writeLongHeader(ToClient[type], [room, own, LONG_HEADER_BYTES, entries.length, ENTRY_BYTES]);
  return Buffer.concat([header, ...parts]);
}

export function writeMovedAway(number: number): Buffer {
  return Buffer.of(ToClient.movedAway, number, 0);
}

/** As many packets as the text needs: a long one freezes the client. */
export function writeChat(number: number, text: string): Buffer[] {
  const packets: Buffer[] = [];
  for (let rest = oneLine(text); rest !== ""; ) {
    const { read } = new TextEncoder().encodeInto(rest, new Uint8Array(CHAT_BYTES_MAX));
    const space = rest.lastIndexOf(" ", read);
    const end = read < rest.length && space > read / 2 ? space : read;
    packets.push(Buffer.concat([Buffer.of(ToClient.chat, number), Buffer.from(`${rest.slice(0, end)}\0`)]));
    rest = rest.slice(end).trimStart();
  }
  return packets;
}

export function writeLevel(chooser: number, file: Uint8Array): Buffer {
  return Buffer.concat([Buffer.of(ToClient.level, chooser), file]);
}

export function writeStart(permutation: readonly number[]): Buffer {
  return Buffer.of(ToClient.start, 0, ...permutation);
}

export function writePly({ tick, player, action }: Input<LixAction>): Buffer {
  const bytes = Buffer.alloc(PLY_BYTES);
  bytes.set([ToClient.ply, player, Verb[action.type === "nuke" ? "nuke" : (action.facing ?? "assign")]]);
  bytes.writeInt32BE(tick, 4);
  if (action.type === "assign") {
    bytes[3] = ACTIVITIES.indexOf(action.skill);
    bytes.writeInt32BE(action.lix, 8);
  }
  return bytes;
}

export function writeClock(own: number, milliseconds: number): Buffer {
  const bytes = Buffer.of(ToClient.clock, own, 0, 0, 0, 0);
  bytes.writeInt32BE(Math.round(milliseconds), 2);
  return bytes;
}

function writeVersion(version: Version): Buffer {
  const bytes = Buffer.alloc(12);
  for (const [index, part] of version.entries()) bytes.writeInt32BE(part, 4 * index);
  return bytes;
}

function writeLongHeader(id: number, fields: readonly number[]): Buffer {
  const bytes = Buffer.alloc(LONG_HEADER_BYTES);
  bytes[0] = id;
  for (const [index, field] of fields.entries()) bytes.writeUInt16BE(field, 2 + 2 * index);
  return bytes;
}

function writeProfile({ name, color, mood, handicap }: Profile): Buffer {
  const bytes = Buffer.alloc(PROFILE_BYTES);
  bytes.set([...writeVersion(LIX_VERSION), RED + PLAYER_COLORS.indexOf(color), MOODS[mood]]);
  bytes.set([...handicap.lix, ...handicap.skills], 24);
  bytes.writeInt16BE(handicap.delay, 30);
  bytes.set(handicap.score, 32);
  // It writes whole characters only.
  bytes.write(oneLine(name), 40, NAME_BYTES_MAX);
  return bytes;
}
