// Lix's client as docs/rules/lix-network.md describes it. It shares no code with the gateway but the rules of the game.
import { isUtf8 } from "node:buffer";
import { lixFormat } from "../../../server/maps/lix/format.js";
import { indexTiles } from "../../../server/maps/tile-index.js";
import { HANDICAP_DELAYS, HANDICAP_FRACTIONS } from "../../../shared/race/index.js";

export const MOOD = { notReady: 0, ready: 2, observing: 4 };
const COLORS = ["garden", "", "", "red", "orange", "yellow", "green", "blue", "purple", "grey", "black"];
// biome-ignore format: the table of NET13
const SKILLS = {
  walker: 9, runner: 10, climber: 11, floater: 13, imploder: 14, exploder: 15, blocker: 16, builder: 17,
  platformer: 19, basher: 21, miner: 22, digger: 23, jumper: 24, batter: 25, cuber: 26,
};
const FACINGS = { 4: "left", 5: "right" };
const NO_HANDICAP = { lix: [1, 1], skills: [1, 1], delay: 0, score: [1, 1] };
/** By id: the length of a packet, or with a plus its least length (NET8). */
// biome-ignore format: a table
const LENGTHS = {
  101: "14", 102: "14", 103: "14", 110: "16+", 111: "104", 112: "16+", 113: "3", 114: "2+", 120: "104",
  130: "3+", 131: "2+", 140: "3+", 141: "12+", 142: "6+",
};
const FRAMES_PER_TICK = 4;

export interface StandInOptions {
  name: string;
  /** Its `images` folders. */
  images: string[];
  color?: string;
  version?: number[];
  /** Each ply leaves this many ticks after the click. */
  lateTicks?: number;
}

export class StandIn {
  /** Whatever would have ended the real client, or led it astray (NET57 to NET59). */
  readonly faults: string[] = [];
  readonly chat: string[] = [];
  /** Those that it has played to their end. */
  readonly games: Game[] = [];
  /** Set while it is on the game screen. */
  game: Game | undefined;
  refusal: "too old" | "too new" | undefined;
  own: number | undefined;
  room = 0;
  roster = new Map();
  /** Undefined while there is no list, and so no button for a new room. */
  rooms: { room: number; count: number; name: string }[] | undefined;
  level: { file: Buffer; map? } | undefined;
  private color: string;
  private readonly version: number[];
  private late: { due: number; packet: Buffer }[] = [];

  constructor(
    private readonly options: StandInOptions,
    private readonly send: (packet: Buffer) => void,
  ) {
    this.color = options.color ?? "red";
    this.version = options.version ?? [0, 10, 33];
  }

  get me() {
    return this.roster.get(this.own);
  }

  /** Whether the lobby screen has that button (NET26). */
  get offersReady() {
    const mayPlay = this.room !== 0 && this.roster.size >= 2 && this.me?.mood !== MOOD.observing;
    return !this.game && mayPlay && this.level?.map !== undefined;
  }

  person(name: string) {
    return [...this.roster.values()].find((profile) => profile.name === name);
  }

  /** Reads all that has arrived, and only then changes screens (NET37). */
  readFrame(packets: Buffer[], roundTripMs = 0) {
    let permutation: number[] | undefined;
    for (const packet of packets) {
      const length = LENGTHS[packet[0]] ?? "";
      const fits = length.endsWith("+") ? packet.length >= Number.parseInt(length, 10) : packet.length === +length;
      if (!fits) this.faults.push(`packet ${packet[0]} with ${packet.length} bytes`);
      else if (this.survives(packet) && packet[0] === 140 && !this.game) permutation = [...packet.subarray(2)];
      if (fits) this.read(packet, roundTripMs);
    }
    if (permutation) this.startGame(permutation);
  }

  /** One pass of the main loop. */
  playFrame() {
    const { game } = this;
    if (!game) return;
    game.playFrame();
    while (this.late[0]?.due <= game.tick) this.send(this.late.shift().packet);
    if (!game.isOver) return;
    this.games.push(game);
    this.leaveGame();
  }

  /** It sends nothing (NET51). */
  leaveGame() {
    this.game = undefined;
    this.late = [];
  }

  hello() {
    const packet = Buffer.alloc(48);
    packet[0] = 2;
    for (const [index, part] of this.version.entries()) packet.writeInt32BE(part, 2 + 4 * index);
    packet[15] = COLORS.indexOf(this.color);
    Buffer.from(this.options.name).copy(packet, 17, 0, 30);
    this.send(packet);
  }

  enter(room: number) {
    this.sendFromLobby(Buffer.of(10, 0, room));
  }

  newRoom() {
    if (!this.rooms) throw new Error("there is no button for a new room");
    this.sendFromLobby(Buffer.of(11, 0));
  }

  /** Builds on the profile that it was last sent (NET24). */
  wish(change: { color?: string; mood?: number; handicap?: object }) {
    if (change.mood === MOOD.ready && !this.offersReady) throw new Error("there is no button for ready");
    const { color, mood, name } = { ...this.me, ...change };
    const { lix, skills, delay, score } = { ...this.me.handicap, ...change.handicap };
    this.color = color;
    const packet = Buffer.alloc(104);
    packet.set([20, 0, 0, this.room, 0, this.own, 0, 104]);
    for (const [index, part] of this.version.entries()) packet.writeInt32BE(part, 16 + 4 * index);
    packet.set([COLORS.indexOf(color), mood], 28);
    packet.set([...lix, ...skills, 0, 0, delay >> 8, delay & 255, ...score], 40);
    packet.write(name, 56, 47);
    this.sendFromLobby(packet);
  }

  say(text: string) {
    this.send(Buffer.concat([Buffer.of(30, 0), Buffer.from(text).subarray(0, 300), Buffer.of(0)]));
  }

  chooseLevel(file: string | Buffer) {
    this.sendFromLobby(Buffer.concat([Buffer.of(31, 77), Buffer.from(file)]));
  }

  /** Stamps a ply with the next tick and its own number, and applies it without waiting (NET38). */
  click(action: { type: string; skill?: string; lix?: number; facing?: string }, tick = this.game.tick + 1) {
    const packet = Buffer.alloc(12);
    const verb = action.type === "nuke" ? 6 : { left: 4, right: 5 }[action.facing];
    packet.set([40, this.own, verb ?? 3, SKILLS[action.skill] ?? 0]);
    packet.writeInt32BE(tick, 4);
    packet.writeInt32BE(action.lix ?? 0, 8);
    this.game.add(readPly(packet));
    if (this.options.lateTicks) this.late.push({ due: tick + this.options.lateTicks, packet });
    else this.send(packet);
    return tick;
  }

  private sendFromLobby(packet: Buffer) {
    if (this.game) throw new Error("the game screen has no such button");
    this.send(packet);
  }

  /** False for a packet that would end the program (NET57). */
  private survives([id, who]: Buffer) {
    const before = this.faults.length;
    if ([111, 113, 114, 120, 131, 140].includes(id) && !this.me) this.faults.push(`packet ${id} without an own entry`);
    if ([113, 114].includes(id) && who === this.own) this.faults.push("told of its own leaving");
    if (id === 140 && !this.game && !this.level?.map) this.faults.push("a start without a playable level");
    return this.faults.length === before;
  }

  private read(packet: Buffer, roundTripMs: number) {
    const [id, who] = packet;
    if (id === 101) {
      this.own = who;
      this.roster.set(who, { name: this.options.name, color: this.color, mood: 0, handicap: NO_HANDICAP });
    } else if (id === 102 || id === 103) {
      this.refusal = id === 102 ? "too old" : "too new";
    } else if (id === 110) {
      this.rooms = this.readEntries(packet).map(([room, count, { name }]) => ({ room, count, name }));
    } else if (id === 112) {
      this.roster = new Map(this.readEntries(packet).map(([number, , profile]) => [number, profile]));
      this.room = packet[3];
      this.rooms = undefined;
    } else if (id === 111 || id === 120) {
      const profile = this.readProfile(packet.subarray(16));
      const terms = (some) => JSON.stringify({ ...some, mood: some?.mood === MOOD.observing });
      if (id === 111 || terms(this.roster.get(packet[5])) !== terms(profile)) this.clearReady();
      this.roster.set(packet[5], profile);
    } else if (id === 113 || id === 114) {
      this.roster.delete(who);
      this.clearReady();
    } else if (id === 130) {
      const text = this.readText(packet.subarray(2), 300);
      this.chat.push(`${this.roster.get(who)?.name ?? "?"}: ${text}`);
    } else if (id === 131 && isUtf8(packet.subarray(2))) {
      const file = packet.subarray(2);
      this.level = { file, map: lixFormat.check(lixFormat.gather(file, indexTiles(this.options.images))).map };
      this.clearReady();
    } else if (id === 140) {
      this.clearReady();
    } else if (id === 141) {
      this.game?.add(readPly(packet));
    } else if (id === 142) {
      this.game?.setClock(packet.readInt32BE(2) + roundTripMs);
    }
  }

  /** The players are all of the roster who do not observe (NET34 to NET36). */
  private startGame(permutation: number[]) {
    const players = [...this.roster]
      .filter(([, { mood }]) => mood !== MOOD.observing)
      .map(([number, { name, color, handicap }]) => ({ number, name, color, handicap }))
      .sort((a, b) => a.number - b.number);
    const positions = [...new Set(players.map(({ color }) => color))].map((_, position) => position);
    if (`${permutation.toSorted()}` !== `${positions}`) this.faults.push(`the permutation ${permutation}`);
    else this.game = new Game(this.level.map, { players, permutation }, this.own);
  }

  /** No packet says so (NET25). */
  private clearReady() {
    for (const profile of this.roster.values()) if (profile.mood === MOOD.ready) profile.mood = MOOD.notReady;
  }

  private readEntries(packet: Buffer) {
    const [start, count, length] = [6, 8, 10].map((offset) => packet.readInt16BE(offset));
    return Array.from({ length: count }, (_, index) => {
      const entry = packet.subarray(start + index * length);
      return [entry[1], entry.readInt16BE(2), this.readProfile(entry.subarray(8))];
    });
  }

  private readProfile(bytes: Buffer) {
    const [lix, skills, score] = [24, 26, 32].map((offset) => [bytes.readInt8(offset), bytes.readInt8(offset + 1)]);
    const delay = bytes.readInt16BE(30);
    const isOffered = (fraction) => HANDICAP_FRACTIONS.some((offered) => `${offered}` === `${fraction}`);
    if (bytes[12] < 3 || bytes[12] > 10) this.faults.push(`the color ${bytes[12]}`);
    if (![lix, skills, score].every(isOffered) || !HANDICAP_DELAYS.includes(delay) || bytes.readInt16BE(28) !== 0) {
      this.faults.push("a handicap that no lobby offers");
    }
    const name = this.readText(bytes.subarray(40, 88), 47);
    return { name, color: COLORS[bytes[12]], mood: bytes[13], handicap: { lix, skills, delay, score } };
  }

  /** Notes text that would lead the client astray (NET58). */
  private readText(field: Buffer, bytesMax: number) {
    const bytes = field.subarray(0, field.indexOf(0));
    if (!field.includes(0) || bytes.length > bytesMax) this.faults.push(`a text of over ${bytesMax} bytes`);
    if (!isUtf8(bytes)) this.faults.push("a text that is not UTF-8");
    if (/[\n\v\f\r\u0085\u2028\u2029]/.test(`${bytes}`)) this.faults.push("a text with a line break");
    return `${bytes}`;
  }
}

export function readPly(packet: Buffer) {
  const skill = Object.keys(SKILLS).find((name) => SKILLS[name] === packet[3]);
  const facing = FACINGS[packet[2]];
  const assign = { type: "assign", lix: packet.readInt32BE(8), skill, ...(facing && { facing }) };
  return { tick: packet.readInt32BE(4), player: packet[1], action: packet[2] === 6 ? { type: "nuke" } : assign };
}

/** The game screen: it plays every ply that it holds, and goes back for one that is late (NET39). */
export class Game {
  readonly plies = [];
  world;
  /** The color that it commands, if any. */
  readonly color: string | undefined;
  private readonly firstTick: number;
  private mustGoBack = false;
  private framesInTick = 0;
  private debtFrames = 0;

  constructor(
    readonly map,
    readonly lineup,
    own: number,
  ) {
    this.world = map.start(lineup);
    this.firstTick = this.tick;
    this.color = lineup.players.find(({ number }) => number === own)?.color;
  }

  get tick(): number {
    return this.world.race.tick;
  }

  get isOver(): boolean {
    return this.world.isOver;
  }

  /** The plies that have an effect, in the order of play (NET42, NET43). */
  get inputs() {
    return this.plies
      .filter(({ player }) => this.lineup.players.some(({ number }) => number === player))
      .toSorted((a, b) => a.tick - b.tick || a.player - b.player);
  }

  add(ply) {
    this.plies.push(ply);
    this.mustGoBack ||= ply.tick <= this.tick;
  }

  /** The new debt replaces any earlier one (NET44). */
  setClock(milliseconds: number) {
    const framesPlayed = (this.tick - this.firstTick) * FRAMES_PER_TICK + this.framesInTick;
    this.debtFrames = Math.round((milliseconds * 60) / 1000) - framesPlayed;
  }

  /** It never jumps and never stops (NET45). */
  playFrame() {
    const saved = Math.sign(this.debtFrames) * (Math.abs(this.debtFrames) > 20 ? 2 : 1);
    if (++this.framesInTick < FRAMES_PER_TICK - saved) return;
    this.framesInTick = 0;
    this.debtFrames -= saved;
    const { inputs } = this;
    const next = this.tick + 1;
    if (this.mustGoBack) this.world = this.map.start(this.lineup);
    this.mustGoBack = false;
    while (this.tick < next && !this.isOver) this.world.step(inputs.filter(({ tick }) => tick === this.tick + 1));
  }
}
