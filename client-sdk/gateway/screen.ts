import { isDeepStrictEqual } from "node:util";
import { type Input, type Lineup, type LixAction, NO_HANDICAP, type PlayerColor } from "../sdk/index.js";
import type { Peer } from "./enet/peer.js";
import type { LevelFile } from "./level-files.js";
import {
  type Entry,
  type Hello,
  LIX_VERSION,
  type Profile,
  writeChat,
  writeClock,
  writeGreeting,
  writeLevel,
  writeList,
  writeMovedAway,
  writePly,
  writeProfilePacket,
  writeStart,
} from "./packets.js";

/** Others get the numbers below this. No player of a match has one above it. */
const FIRST_SPARE = 238;
const SPARE_COUNT = 16;
const VOICE_NUMBER = 254;
/** A made-up observer, who speaks for the gateway and lets a lone player be ready (NET26). */
export const VOICE: Profile = { name: "lixrace", color: "grey", mood: "observing", handicap: NO_HANDICAP };
const REPEAT_MS_MIN = 1000;

/** Everyone else in the room, by session id. The first ones count if there are too many. */
export type Others = ReadonlyMap<string, Profile>;

interface Person {
  readonly number: number;
  profile: Profile;
}

/**
 * What one Lix client holds and shows. Every packet after the hello goes through here, in an order that the client
 * survives (NET57).
 *
 * The client's own number is always a spare one, so that its plies do nothing in its own game (NET60). It gets a new
 * one where it matters whether a profile from it was sent before or after something else arrived.
 */
export class LixScreen {
  room = 0;
  /** The level that was last sent, and what is known of it. */
  private held: { readonly level: LevelFile; hasArrived: boolean; isPlayable: boolean } | undefined;
  /** False from a start until the client shows that it has left the game screen (NET51). */
  private isInLobby = true;
  private own: Person;
  private others = new Map<string, Person>();
  /** The packets that wait until the client has changed to the game screen (NET37). */
  private waiting: Buffer[] | undefined;
  private lastWarning = { text: "", at: 0 };

  constructor(
    private readonly peer: Peer,
    private readonly hello: Hello,
  ) {
    const { name, color } = hello;
    this.own = { number: FIRST_SPARE, profile: { name, color, mood: "notReady", handicap: NO_HANDICAP } };
    this.send(writeGreeting("welcome", this.own.number));
  }

  get profile(): Profile {
    return this.own.profile;
  }

  get color(): PlayerColor {
    return this.own.profile.color;
  }

  /** The hash of the level that the client has for certain. */
  get levelHash(): string | undefined {
    return this.held?.hasArrived ? this.held.level.hash : undefined;
  }

  /** Whether a start would neither be ignored nor end the program. */
  canStart(hash: string): boolean {
    return this.isInLobby && this.levelHash === hash && this.held?.isPlayable === true;
  }

  /** Takes note of a profile from the client. False if it was sent under another number, or in another room. */
  noteProfile(room: number, number: number, { mood }: Profile): boolean {
    if (room !== this.room || number !== this.own.number) return false;
    this.noteLobby();
    if (mood === "ready" && this.held?.hasArrived) this.held.isPlayable = true;
    return true;
  }

  /** The client has sent what it can send only from the lobby screen. */
  noteLobby(): void {
    if (!this.waiting) this.isInLobby = true;
  }

  enter(room: number, own: Profile, others: Others = new Map()): void {
    const people = [...others].slice(0, FIRST_SPARE);
    this.room = room;
    this.own.profile = own.mood === "ready" ? { ...own, mood: "notReady" } : own;
    this.others = new Map(people.map(([id, profile], number) => [id, { number, profile }]));
    this.sendRoster([this.own, ...this.others.values()]);
  }

  /** Sends what differs from the client's roster. */
  update(own: Profile, everyone: Others): void {
    const others = everyone.size > FIRST_SPARE ? new Map([...everyone].slice(0, FIRST_SPARE)) : everyone;
    for (const [id, { number }] of this.others) {
      if (others.has(id)) continue;
      this.others.delete(id);
      this.send(writeMovedAway(number));
      this.clearReady();
    }
    const wanted = [...others].map(([id, profile]) => [this.others.get(id) ?? this.add(id, profile), profile] as const);
    // The client builds on the profile that it is sent, and its "ready" must prove that it has the tiles.
    wanted.push([this.own, own.mood === "ready" && !this.held?.isPlayable ? { ...own, mood: "notReady" } : own]);
    // A change of terms takes away everyone's ready, so moods come last.
    for (const [person, profile] of wanted) {
      if (hasSameTerms(person.profile, profile)) continue;
      this.clearReady();
      this.sendProfile(person, profile);
    }
    for (const [person, profile] of wanted) {
      if (person.profile.mood !== profile.mood) this.sendProfile(person, profile);
    }
  }

  /** Puts the client's buttons back after a wish that has changed nothing (NET24). */
  repeatProfile(): void {
    this.sendProfile(this.own, this.own.profile);
  }

  showRooms(rooms: readonly Entry[]): void {
    this.send(writeList("roomList", 0, this.own.number, rooms));
  }

  /** Resolves once the level has arrived. */
  async showLevel(level: LevelFile, chooser: string | undefined): Promise<void> {
    // Another release of Lix may lack some of the server's Lix tiles.
    const isPlayable = level.lixTilesOnly && this.hello.version[2] === LIX_VERSION[2];
    const held = { level, hasArrived: false, isPlayable };
    this.held = held;
    this.send(writeLevel(this.numberOf(chooser), level.file));
    this.clearReady();
    // Only "ready" shows that it has the tiles (NET31), and one that is on its way is for the level before.
    if (!isPlayable) this.renumber();
    await this.peer.acknowledged();
    held.hasArrived = true;
  }

  /** `from` is a session id. Without one, or if that person is not in the roster, the gateway speaks. */
  say(text: string, from?: string): void {
    for (const packet of writeChat(this.numberOf(from), text)) this.send(packet);
  }

  sayOwn(text: string): void {
    for (const packet of writeChat(this.own.number, text)) this.send(packet);
  }

  /** For refusals, of which one click can bring many alike. */
  warn(text: string): void {
    const now = performance.now();
    if (text === this.lastWarning.text && now - this.lastWarning.at < REPEAT_MS_MIN) return;
    this.lastWarning = { text, at: now };
    this.say(text);
  }

  lists(id: string): boolean {
    return this.others.has(id);
  }

  /** Starts the game, as `player` or to watch. Resolves once the client is on the game screen. */
  async start({ players, permutation }: Lineup, player: number | undefined): Promise<void> {
    const seats = players.map(({ number, name, color, handicap }): Person => {
      return { number, profile: { name, color: color as PlayerColor, mood: "ready", handicap } };
    });
    const observer: Person = { number: this.own.number, profile: { ...this.own.profile, mood: "observing" } };
    if (player !== undefined) this.send(writeGreeting("welcome", player));
    this.sendRoster(player === undefined ? [...seats, observer] : seats, player);
    this.send(writeStart(permutation));
    this.isInLobby = false;
    const waiting: Buffer[] = [];
    this.waiting = waiting;
    this.renumber();
    await this.peer.acknowledged();
    this.peer.ping();
    await this.peer.acknowledged();
    this.waiting = undefined;
    for (const packet of waiting) this.send(packet);
  }

  showPly(ply: Input<LixAction>): void {
    this.send(writePly(ply));
  }

  showClock(milliseconds: number): void {
    // One that had to wait would be wrong by then.
    if (!this.waiting) this.send(writeClock(this.own.number, milliseconds));
  }

  private send(packet: Buffer): void {
    if (this.waiting) this.waiting.push(packet);
    else this.peer.send(packet);
  }

  private numberOf(id: string | undefined): number {
    return this.others.get(id ?? "")?.number ?? VOICE_NUMBER;
  }

  private renumber(): void {
    this.own = { ...this.own, number: FIRST_SPARE + ((this.own.number + 1 - FIRST_SPARE) % SPARE_COUNT) };
    this.send(writeGreeting("welcome", this.own.number));
    this.sendRoster([this.own, ...this.others.values()]);
  }

  private sendRoster(people: readonly Person[], own: number = this.own.number): void {
    const entries = people.map(({ number, profile }): Entry => [number, 0, profile]);
    this.send(writeList("roster", this.room, own, [...entries, [VOICE_NUMBER, 0, VOICE]]));
  }

  private sendProfile(person: Person, profile: Profile): void {
    person.profile = profile;
    this.send(writeProfilePacket("profile", this.room, person.number, profile));
  }

  private add(id: string, profile: Profile): Person {
    const taken = new Set([...this.others.values()].map(({ number }) => number));
    let number = 0;
    while (taken.has(number)) number++;
    const person = { number, profile };
    this.others.set(id, person);
    this.send(writeProfilePacket("joined", this.room, number, profile));
    this.clearReady();
    return person;
  }

  /** As the client does by itself, with no packet to say so (NET25). */
  private clearReady(): void {
    for (const person of [this.own, ...this.others.values()]) {
      if (person.profile.mood === "ready") person.profile = { ...person.profile, mood: "notReady" };
    }
  }
}

function hasSameTerms(a: Profile, b: Profile): boolean {
  const observeAlike = (a.mood === "observing") === (b.mood === "observing");
  return observeAlike && a.name === b.name && a.color === b.color && isDeepStrictEqual(a.handicap, b.handicap);
}
