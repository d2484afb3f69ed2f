import { createNanoEvents } from "nanoevents";
import type { NetcodeEvents } from "../../client-sdk/sdk/events.js";
import { Netcode } from "../../client-sdk/sdk/netcode.js";
import { inlineBotService } from "../../server/bots/inline.js";
import { StateWriter } from "../../server/colyseus/state-writer.js";
import type { LoadedMap } from "../../server/maps/loaded-map.js";
import { lineupOf } from "../../server/match/header.js";
import {
  type GroupRecord,
  type Joiner,
  Match,
  type MatchServices,
  newGroup,
  type RoomOptions,
  type Transport,
} from "../../server/match/index.js";
import { Refusal } from "../../server/refusal.js";
import { ManualClock } from "../../server/rooms/clock.js";
import { drawPermutation, SeededRandom } from "../../shared/race/index.js";
import { MemoryJournal } from "./memory-journal.js";

export const TICK_MS = 1000 / 15;
/** Time moves in frames of a quarter tick. */
const FRAME_MS = TICK_MS / 4;

export interface SimulationOptions {
  seed?: number;
  rules?: Partial<RoomOptions>;
  timing?: Partial<MatchServices["timing"]>;
  otherMaps?: LoadedMap[];
  record?: GroupRecord;
  services?: Partial<MatchServices>;
}

/** The real match logic and the SDK's real netcode, on a simulated clock, network and disk. */
export class Simulation {
  readonly clock = new ManualClock();
  readonly journal = new MemoryJournal();
  readonly random: SeededRandom;
  readonly clients: SimulatedClient[] = [];
  readonly rematches: GroupRecord[] = [];
  readonly services: MatchServices;
  match: Match;
  writer = new StateWriter();
  closed: string | undefined;
  patches = 0;
  /** The chance that a frame ends with the journal's writes done. */
  diskSpeed = 1;
  /** The group, as the store has it. */
  stored: GroupRecord | undefined;
  private groupIsChanged = false;
  private frames = 0;
  private isAwake = false;

  constructor(
    readonly map: LoadedMap,
    { seed = 1, rules, timing, otherMaps = [], record, services }: SimulationOptions = {},
  ) {
    this.random = new SeededRandom(seed);
    const loadMap = async (id: string) => {
      const found = [map, ...otherMaps].find(({ ref }) => ref.id === id);
      if (!found) throw new Refusal("map/unknown", `No map has the id "${id}".`);
      return found;
    };
    this.services = {
      clock: this.clock,
      journal: this.journal,
      bots: inlineBotService(),
      timing: { countdownTicks: 15, absentTicks: 1800, matchTicksMax: 27_000, idleTicks: 13_500, ...timing },
      observer: { inputAccepted() {}, rejected() {}, desync() {}, phaseChanged() {}, person() {} },
      dateNow: () => this.nowMs,
      cpuMs: () => 0,
      isOverloaded: () => false,
      drawPermutation: (count) => drawPermutation(count, (limit) => this.random.below(limit)),
      drawSeed: () => this.random.below(2 ** 31),
      loadMap,
      checkMap: loadMap,
      openNextRoom: async (next) => `room-${this.rematches.push(JSON.parse(JSON.stringify(next))) + 1}`,
      report: async () => {},
      ...services,
    };
    const options = record?.options ?? { private: false, solo: false, grace: 3, loadTest: false, ...rules };
    const group = record?.group ?? newGroup("ABCDEF");
    const setup = { matchId: `match-${group.round}`, roomId: "room-1", map, options, group };
    this.match = new Match(setup, this.services, this.transport);
  }

  get course() {
    return this.match.progress!.course;
  }

  get lineup() {
    return lineupOf(this.journal.header!);
  }

  /** As a ping would tell it. */
  get matchClock() {
    const { phases } = this.match as unknown as { phases: { readTime(): void; clock: number } };
    phases.readTime();
    return phases.clock;
  }

  get nowMs() {
    return this.frames * FRAME_MS;
  }

  /** The synchronized state, as it would be patched now. */
  get state() {
    this.writer.update(this.match);
    return this.writer.state;
  }

  join(id: string, joiner: Partial<Joiner> = {}, delayMs: () => number = () => 0) {
    const client = new SimulatedClient(this, id, { name: id, ...joiner }, delayMs);
    // The server may answer at once, so the client is on the list first.
    this.clients.push(client);
    try {
      client.connect(joiner.returning === true);
    } catch (error) {
      this.clients.pop();
      throw error;
    }
    return client;
  }

  frame() {
    this.frames++;
    this.clock.advance(1 / 4);
    for (const client of this.clients) client.deliverToServer();
    if (this.random.chance(this.diskSpeed)) this.writeToDisk();
    const isDue = this.frames % 4 === 0 && this.match.dueAt <= this.clock.now();
    if (!this.closed && (isDue || this.isAwake)) {
      this.isAwake = false;
      if (this.match.advance()) this.isAwake = true;
    }
    for (const client of this.clients) client.deliverToClient(this.frames % 8 === 0);
  }

  /** The server does nothing for a while, and its clients go on. */
  stall(ticks: number) {
    for (let frame = 0; frame < ticks * 4; frame++) {
      this.frames++;
      this.clock.advance(1 / 4);
      for (const client of this.clients) client.deliverToClient(this.frames % 8 === 0);
    }
  }

  pass(ticks: number) {
    for (let frame = 0; frame < ticks * 4; frame++) this.frame();
  }

  passUntil(condition: () => boolean, ticksMax = 40_000) {
    for (let frame = 0; !condition(); frame++) {
      if (frame > ticksMax * 4)
        throw new Error(`still waiting after ${ticksMax} ticks, in the phase ${this.match.phase}`);
      this.frame();
    }
  }

  /** Readies everyone and runs to the start. Waits a turn too, as replicas get their map by a promise. */
  async start() {
    for (const client of this.clients) if (client.isPlayer) client.send("ready", { ready: true });
    this.passUntil(() => this.match.phase === "running", 100);
    this.pass(1);
    await Promise.resolve();
  }

  /** Kills the server and starts another on the same journal, if that holds a match. */
  crash() {
    if (!this.journal.header || this.journal.outcome) return;
    const saved = this.journal.recover()!;
    for (const client of this.clients) client.cut();
    const group = this.stored?.group.match ? this.stored.group : saved.header.group;
    this.writer = new StateWriter();
    this.match = new Match({ ...saved.header, group, map: this.map }, this.services, this.transport);
    Array.from(this.match.rebuild(saved));
  }

  private writeToDisk() {
    if (this.groupIsChanged && !this.journal.fault) {
      this.stored = JSON.parse(JSON.stringify(this.match.record));
      this.groupIsChanged = false;
    }
    this.journal.flush();
  }

  followedState() {
    const { phase, tick, grace, checksumTick, checksum, overtime } = this.state;
    return {
      phase,
      tick,
      grace,
      checksumTick,
      checksum,
      overtime: { state: overtime.state, ticksLeft: overtime.ticksLeft },
    };
  }

  private readonly transport: Transport = {
    send: (to, type, payload) => {
      for (const client of this.clients) if (to.includes(client.id)) client.queueMessage(type, payload);
      return 0;
    },
    groupChanged: () => {
      this.groupIsChanged = true;
    },
    publish: () => {
      this.patches++;
      const state = this.followedState();
      for (const client of this.clients) client.queuePatch(state);
    },
    wake: () => {
      this.isAwake = true;
    },
    disconnect: (id, why) => {
      const client = this.clients.find((each) => each.id === id);
      client?.cut();
      client?.got("closed").push(why);
    },
    close: (why) => {
      this.closed = why;
    },
  };
}

/** One direction of a socket: late, but in order. */
class Pipe {
  private queue: { dueMs: number; arrive: () => void }[] = [];

  push(dueMs: number, arrive: () => void) {
    this.queue.push({ dueMs, arrive });
  }

  deliver(nowMs: number) {
    while (this.queue.length > 0 && this.queue[0].dueMs <= nowMs) this.queue.shift()?.arrive();
  }

  clear() {
    this.queue = [];
  }
}

export class SimulatedClient {
  readonly events = createNanoEvents<NetcodeEvents>();
  readonly stats = { rollbacks: 0, checksums: 0, desyncs: 0 };
  readonly netcode: Netcode;
  connected = false;
  // biome-ignore lint/suspicious/noExplicitAny: messages of every type
  private readonly messages: Record<string, any[]> = {};
  private readonly up = new Pipe();
  private readonly down = new Pipe();
  /** As in Colyseus: until a join is acknowledged, patches are skipped and messages wait behind the first state. */
  private heldBack: (() => void)[] | undefined;

  constructor(
    private readonly simulation: Simulation,
    readonly id: string,
    private readonly joiner: Partial<Joiner>,
    private readonly delayMs: () => number,
  ) {
    // Each client's own time starts somewhere else.
    const offsetMs = simulation.random.below(1_000_000);
    this.netcode = new Netcode({
      now: () => simulation.nowMs + offsetMs,
      send: (type, payload) => this.send(type, payload),
      loadMap: joiner.view === "thin" ? undefined : async () => simulation.match.map.course,
      events: this.events,
      stats: this.stats,
    });
  }

  get isPlayer() {
    return this.simulation.match.status.members.find(({ id }) => id === this.id)?.spectator === false;
  }

  got(type: string) {
    this.messages[type] ??= [];
    return this.messages[type];
  }

  connect(returning = true) {
    const { simulation } = this;
    const heldBack: (() => void)[] = [];
    this.heldBack = heldBack;
    this.connected = true;
    try {
      const { id: sessionId, joiner } = this;
      const name = returning ? undefined : joiner.name;
      simulation.match.join({ sessionId, token: `token of ${sessionId}`, view: "replica", ...joiner, name, returning });
    } catch (error) {
      this.connected = false;
      throw error;
    }
    this.up.push(simulation.nowMs + this.delayMs() + this.delayMs(), () => {
      this.heldBack = undefined;
      this.queuePatch(simulation.followedState());
      for (const arrive of heldBack) this.down.push(simulation.nowMs + this.delayMs(), arrive);
    });
  }

  /** The socket dies with all that is in it. */
  cut() {
    this.connected = false;
    this.up.clear();
    this.down.clear();
    this.netcode.disconnected();
  }

  drop(onPurpose = false) {
    this.cut();
    this.simulation.match.leave(this.id, onPurpose);
  }

  send(type: string, payload?: unknown) {
    if (!this.connected) return;
    const { simulation } = this;
    this.up.push(simulation.nowMs + this.delayMs(), () => simulation.match.receive(this.id, type, payload));
  }

  /** Sends a message, lets one frame pass, and returns the refusal's code if there was one. */
  tell(type: string, payload?: unknown): string | undefined {
    const before = this.got("rejected").length;
    this.send(type, payload);
    this.simulation.frame();
    return this.got("rejected")[before]?.code;
  }

  queueMessage(type: string, payload: unknown) {
    if (!this.connected) return;
    const arrive = () => {
      this.got(type).push(payload);
      if (!["chat", "moved", "notice", "lastResult", "done"].includes(type)) this.netcode.receive(type, payload);
    };
    if (this.heldBack) this.heldBack.push(arrive);
    else this.down.push(this.simulation.nowMs + this.delayMs(), arrive);
  }

  queuePatch(state: ReturnType<Simulation["followedState"]>) {
    if (!this.connected || this.heldBack) return;
    this.down.push(this.simulation.nowMs + this.delayMs(), () => this.netcode.receiveState(state));
  }

  deliverToServer() {
    this.up.deliver(this.simulation.nowMs);
  }

  deliverToClient(poll: boolean) {
    this.down.deliver(this.simulation.nowMs);
    if (poll && this.connected) this.netcode.poll();
  }
}
