import { createNanoEvents } from "nanoevents";
import type { NetcodeEvents } from "../../client-sdk/sdk/events.js";
import { Netcode } from "../../client-sdk/sdk/netcode.js";
import type { LoadedMap } from "../../server/maps/loaded-map.js";
import type { Outlet } from "../../server/match/audience.js";
import { ManualClock } from "../../server/match/clock.js";
import { newGroup } from "../../server/match/group.js";
import { type Arrival, Match } from "../../server/match/match.js";
import { Mirror } from "../../server/match/mirror.js";
import type { MatchServices, MatchTiming, RoomNotes, RoomPlan, RoomRules } from "../../server/match/setup.js";
import { Refusal } from "../../server/refusal.js";
import { drawPermutation, SeededRandom } from "../../shared/race/index.js";
import { MemoryJournal } from "./memory-journal.js";

export const TICK_MS = 1000 / 15;
/** Time moves in frames of a quarter tick. */
const FRAME_MS = TICK_MS / 4;

export interface SimulationOptions {
  seed?: number;
  rules?: Partial<RoomRules>;
  timing?: Partial<MatchTiming>;
  otherMaps?: LoadedMap[];
  plan?: RoomPlan;
}

/** The real match logic and the SDK's real netcode, on a simulated clock, network and disk. */
export class Simulation {
  readonly clock = new ManualClock();
  readonly journal = new MemoryJournal();
  readonly random: SeededRandom;
  readonly clients: SimulatedClient[] = [];
  readonly rematches: RoomPlan[] = [];
  readonly services: MatchServices;
  match: Match;
  mirror = new Mirror();
  closed: string | undefined;
  patches = 0;
  /** The chance that a frame ends with the journal's writes done. */
  diskSpeed = 1;
  private frames = 0;
  private isAwake = false;

  constructor(
    readonly map: LoadedMap,
    { seed = 1, rules, timing, otherMaps = [], plan }: SimulationOptions = {},
  ) {
    this.random = new SeededRandom(seed);
    this.services = {
      clock: this.clock,
      journal: this.journal,
      timing: { countdownTicks: 15, absentTicks: 1800, matchTicksMax: 27_000, idleTicks: 13_500, ...timing },
      observer: { inputAccepted() {}, rejected() {}, desync() {}, phaseChanged() {} },
      drawPermutation: (count) => drawPermutation(count, (limit) => this.random.below(limit)),
      drawSeed: () => this.random.below(2 ** 31),
      loadMap: async (id) => {
        const found = [map, ...otherMaps].find(({ ref }) => ref.id === id);
        if (!found) throw new Refusal("map/unknown", `No map has the id "${id}".`);
        return found;
      },
      openRoom: async (next) => `room-${this.rematches.push(JSON.parse(JSON.stringify(next))) + 1}`,
    };
    const allRules = plan?.rules ?? { private: false, solo: false, grace: 3, loadTest: false, creator: "", ...rules };
    const setup = {
      matchId: "match",
      roomId: "room-1",
      map,
      rules: allRules,
      group: plan?.group ?? newGroup("ABCDEF"),
    };
    this.match = new Match(setup, this.services, this.outlet);
  }

  get nowMs() {
    return this.frames * FRAME_MS;
  }

  /** The synchronized state, as it would be patched now. */
  get state() {
    this.mirror.update(this.match);
    return this.mirror.state;
  }

  join(id: string, arrival: Partial<Arrival> = {}, delayMs: () => number = () => 0) {
    const client = new SimulatedClient(this, id, { name: id, ...arrival }, delayMs);
    // The server may answer at once, so the client is on the list first.
    this.clients.push(client);
    try {
      client.connect(arrival.returning === true);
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
    if (this.random.chance(this.diskSpeed)) this.journal.flush();
    if (!this.closed && (this.frames % 4 === 0 || this.isAwake)) {
      this.isAwake = false;
      if (this.match.advance()) this.isAwake = true;
    }
    for (const client of this.clients) client.deliverToClient(this.frames % 8 === 0);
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
    const saved = this.journal.recover();
    if (!saved) return;
    for (const client of this.clients) client.cut();
    const notes = saved.header.room as RoomNotes;
    this.mirror = new Mirror();
    this.match = new Match({ ...saved.header, ...notes, map: this.map }, this.services, this.outlet);
    Array.from(this.match.rebuild(saved, notes));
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

  private readonly outlet: Outlet = {
    send: (to, type, payload) => {
      for (const client of this.clients) if (to.includes(client.id)) client.queueMessage(type, payload);
    },
    publish: () => {
      this.patches++;
      const state = this.followedState();
      for (const client of this.clients) client.queuePatch(state);
    },
    wake: () => {
      this.isAwake = true;
    },
    disconnect: (id) => this.clients.find((client) => client.id === id)?.cut(),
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
    private readonly arrival: Partial<Arrival>,
    private readonly delayMs: () => number,
  ) {
    // Each client's own time starts somewhere else.
    const offsetMs = simulation.random.below(1_000_000);
    this.netcode = new Netcode({
      now: () => simulation.nowMs + offsetMs,
      send: (type, payload) => this.send(type, payload),
      loadMap: arrival.view === "thin" ? undefined : async () => simulation.match.map.course,
      events: this.events,
      stats: this.stats,
    });
  }

  get isPlayer() {
    return this.simulation.match.group.members.get(this.id)?.spectator === false;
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
      simulation.match.join(this.id, { token: `token of ${this.id}`, view: "replica", ...this.arrival, returning });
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
      if (type !== "chat" && type !== "moved") this.netcode.receive(type, payload);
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
