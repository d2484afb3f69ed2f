import type { Emitter } from "nanoevents";
import type { AnyEvent } from "../../shared/courses.js";
import {
  type Accepted,
  type MatchResult,
  type Notices,
  type Phase,
  type Rejected,
  type Snapshot,
  STAMP_LEAD_TICKS_MAX,
  type WireInput,
} from "../../shared/protocol/messages.js";
import type { RefusalCode } from "../../shared/protocol/refusals.js";
import type { Action, Course, CourseMap } from "../../shared/race/index.js";
import { ClockSync } from "./clock-sync.js";
import { asLixraceError } from "./error.js";
import type { NetcodeEvents, View } from "./events.js";
import { type InputAnswer, Outbox } from "./outbox.js";
import { Replica, type ReplicaListener } from "./replica.js";

export const PING_EVERY_MS = 4000;
/** A running match is never this quiet, so ask whether the server is still there. */
const QUIET_MS = 1000;
const RETRY_MS = 1000;
/** Without news from the server, the prediction stops this far ahead. */
const PREDICTED_TICKS_MAX = 45;
/** An input is shown at once by running ahead of the clock, but a flurry of them only this far. */
const AHEAD_OF_CLOCK_TICKS_MAX = 3;
/** A course that was handed out longer ago than this is not what the player is looking at. */
const FRAME_AGE_MS_MAX = 250;

/** The fields of the state that the netcode follows. */
export interface FollowedState {
  readonly phase: string;
  readonly tick: number;
  readonly grace: number;
  readonly checksumTick: number;
  readonly checksum: number;
  readonly overtime: { readonly state: string; readonly ticksLeft: number };
}

type FollowedMessage = "seat" | "snapshot" | "input" | "accepted" | "rejected" | "pong" | "view" | "result";

export interface NetcodeStats {
  rollbacks: number;
  checksums: number;
  desyncs: number;
}

export interface NetcodeHost {
  /** Monotonic, in milliseconds. */
  now(): number;
  send(type: string, payload: unknown): void;
  /** Absent for a client that does not run the rules. */
  loadMap?(kind: string, hash: string): Promise<CourseMap>;
  readonly events: Emitter<NetcodeEvents>;
  readonly stats: NetcodeStats;
}

/** A client's side of one match, with no socket and no timer of its own. */
export class Netcode {
  result: MatchResult | undefined;
  readonly sync = new ClockSync();
  private readonly outbox = new Outbox();
  private replica: Replica | undefined;
  /** This client's number in the lineup. */
  private player: number | undefined;
  private map: CourseMap | undefined;
  private phase: Phase | undefined;
  private serverClock = 0;
  private overtime = "idle";
  /** False from a drop until the next `seat` message. */
  private seated = false;
  private lastPingAt = Number.NEGATIVE_INFINITY;
  private lastHeardAt = 0;
  private mapRetryAt = Number.POSITIVE_INFINITY;
  private snapshotRetryAt = Number.POSITIVE_INFINITY;
  /** The course that was last handed out, and the tick that the next must reach to show the latest input. */
  private frame = { tick: 0, at: Number.NEGATIVE_INFINITY, leastTick: 0 };
  private firedThrough = { confirmed: 0, predicted: 0 };

  constructor(private readonly host: NetcodeHost) {}

  get confirmed(): Course | undefined {
    return this.replica?.confirmed;
  }

  /** The match clock in ticks, with a fraction. */
  get clock(): number {
    return this.sync.clockAt(this.host.now()) ?? this.serverClock;
  }

  predict(): Course | undefined {
    const { replica, frame } = this;
    if (!replica?.confirmed) return undefined;
    const confirmedTick = replica.confirmed.race.tick;
    const wanted = this.phase === "running" ? Math.max(Math.floor(this.clock), frame.leastTick) : confirmedTick;
    const tick = Math.max(confirmedTick, Math.min(wanted, confirmedTick + PREDICTED_TICKS_MAX));
    const player = this.player ?? -1;
    const own = this.outbox.unanswered.map(({ stamp, action }) => ({ tick: stamp, player, action }));
    const course = replica.predict(tick, own);
    this.frame = { tick, at: this.host.now(), leastTick: tick };
    return course;
  }

  /** Without a `tick`, the input is stamped with the one after that which the player sees. */
  submit(action: Action, tick?: number): Promise<InputAnswer> {
    if (!this.seated) return this.refuse("link/down", "The connection is down.");
    if (this.phase !== "running") return this.refuse("phase/not-running", "The match is not running.");
    const clock = Math.floor(this.clock);
    const stamp = tick ?? 1 + (this.host.now() - this.frame.at <= FRAME_AGE_MS_MAX ? this.frame.tick : clock);
    this.frame.leastTick = Math.max(this.frame.leastTick, Math.min(stamp, clock + AHEAD_OF_CLOCK_TICKS_MAX));
    const answer = this.outbox.add(action, stamp);
    this.replica?.revise(stamp);
    this.flush();
    return answer;
  }

  /** Call several times a second while connected. */
  poll(): void {
    if (!this.seated) return;
    const now = this.host.now();
    const isQuiet = this.phase === "running" && now - Math.max(this.lastHeardAt, this.lastPingAt) >= QUIET_MS;
    const isSettling = this.sync.isSettling && (this.phase === "countdown" || this.phase === "running");
    if (isSettling || isQuiet || now - this.lastPingAt >= PING_EVERY_MS) this.ping();
    if (now >= this.mapRetryAt) this.attachMap();
    if (now >= this.snapshotRetryAt) this.askForSnapshot(false);
    this.flush();
  }

  disconnected(): void {
    this.seated = false;
  }

  /** Nothing more will come from the server. */
  abandon(code: RefusalCode, message: string): void {
    this.seated = false;
    this.outbox.abandon(code, message);
  }

  receiveState(state: FollowedState): void {
    const { events } = this.host;
    const phase = state.phase as Phase;
    const before = { phase: this.phase, overtime: this.overtime };
    this.lastHeardAt = this.host.now();
    this.phase = phase;
    this.serverClock = state.tick + state.grace;
    // Overtime never goes back, though a state rebuilt after a crash may.
    if (before.overtime !== "over" && state.overtime.state !== "idle") this.overtime = state.overtime.state;
    if (phase !== before.phase && !(phase === "running" && before.phase === "countdown")) this.resetClock();
    // A connection's first state comes ahead of its snapshot and of the inputs since, so it confirms nothing.
    if (this.seated) {
      this.replica?.expectChecksum(state.checksumTick, state.checksum);
      this.confirm(state.tick);
      this.flush();
    }
    if (phase !== before.phase) events.emit("phase", phase);
    if (before.overtime === "idle" && this.overtime !== "idle") events.emit("overtime", state.overtime.ticksLeft);
    if (before.overtime !== "over" && this.overtime === "over") events.emit("timeUp");
  }

  /** Takes the messages of play. One of another type is a course's, for this player alone. */
  receive(type: string, payload: unknown): void {
    this.lastHeardAt = this.host.now();
    const handler = Object.hasOwn(this.handlers, type) ? this.handlers[type as FollowedMessage] : undefined;
    if (handler) handler(payload as never);
    else this.fire(type, payload);
  }

  private readonly handlers: {
    [Type in FollowedMessage]: (body: Notices[Type]) => void;
  } = {
    seat: ({ lastSeq = 0 }) => {
      this.seated = true;
      this.outbox.rejoin(lastSeq);
      this.resetClock();
      this.ping();
    },
    snapshot: (snapshot) => this.follow(snapshot),
    input: (input) => this.addInput(input),
    accepted: (accepted) => this.takeAnswer(accepted),
    rejected: (rejected) => {
      this.takeAnswer(rejected);
      this.host.events.emit("rejected", rejected);
    },
    pong: (pong) => this.sync.notePong(pong, this.host.now()),
    view: (view) => this.host.events.emit("view", view as View),
    result: (result) => {
      if (this.seated) this.confirm(result.finalTick);
      this.outbox.abandon("phase/not-running", "The match is over.");
      if (this.result) return;
      this.result = result;
      this.host.events.emit("finished", result);
    },
  };

  private readonly listener: ReplicaListener = {
    confirmedEvents: (events, tick) => {
      if (tick <= this.firedThrough.confirmed) return;
      this.firedThrough.confirmed = tick;
      // An event with a recipient comes from the server, to that player alone.
      for (const event of events) if (event.recipient === undefined) this.fire(event.type, event);
    },
    predictedEvents: (events, tick) => {
      if (tick <= this.firedThrough.predicted) return;
      this.firedThrough.predicted = tick;
      for (const event of events) this.host.events.emit("predicted", event as AnyEvent);
    },
    checked: (tick, expected, actual) => {
      this.host.stats.checksums++;
      if (expected === actual || this.snapshotRetryAt !== Number.POSITIVE_INFINITY) return;
      this.host.stats.desyncs++;
      this.askForSnapshot(true);
      this.host.events.emit("desync", { tick, expected, actual });
    },
    rolledBack: () => void this.host.stats.rollbacks++,
  };

  /** A later server may send types that this SDK does not know, and nobody listens for. */
  private fire(type: string, event: unknown): void {
    this.host.events.emit(type as AnyEvent["type"], event as never);
  }

  private refuse(code: RefusalCode, message: string): Promise<InputAnswer> {
    return Promise.resolve({ accepted: false, code, message });
  }

  private resetClock(): void {
    this.sync.reset();
    this.frame = { tick: 0, at: Number.NEGATIVE_INFINITY, leastTick: 0 };
  }

  private ping(): void {
    this.lastPingAt = this.host.now();
    this.sync.notePing();
    this.host.send("ping", { sent: this.lastPingAt });
  }

  private askForSnapshot(desync: boolean): void {
    this.snapshotRetryAt = this.host.now() + 2 * RETRY_MS;
    this.host.send("snapshot", { desync });
  }

  private flush(): void {
    if (!this.seated || this.phase !== "running" || this.outbox.isEmpty) return;
    // Half the window, so that an error in the clock's estimate cannot get an input refused.
    for (const { action, stamp, seq } of this.outbox.takeDue(this.clock + STAMP_LEAD_TICKS_MAX / 2)) {
      const { type, ...payload } = action;
      this.host.send(type, Object.assign(payload, { tick: stamp, seq }));
    }
  }

  private confirm(tick: number): void {
    const { replica, outbox } = this;
    outbox.confirm(tick);
    if (!replica) return;
    const tickBefore = replica.confirmed?.race.tick;
    // An input that is overdue was predicted on the first open tick, which has now moved on.
    if (outbox.unanswered.some(({ stamp }) => stamp <= tick)) replica.revise(0);
    replica.confirm(tick);
    if (replica.confirmed && replica.confirmed.race.tick !== tickBefore) {
      this.host.events.emit("confirmed", replica.confirmed);
    }
  }

  private takeAnswer(answer: Accepted | Rejected): void {
    const input = this.outbox.answer(answer);
    const { player } = this;
    if (!input || input.inSnapshot || player === undefined) return;
    this.replica?.revise(input.stamp);
    if ("tick" in answer) this.addInput([answer.tick, player, input.action]);
  }

  private addInput(input: WireInput): void {
    const [tick, player, action] = input;
    this.replica?.add(input);
    this.host.events.emit("input", { tick, player, action });
  }

  private follow(snapshot: Snapshot): void {
    this.player = snapshot.player;
    this.host.events.emit("snapshot", snapshot);
    if (!this.host.loadMap) return;
    this.snapshotRetryAt = Number.POSITIVE_INFINITY;
    this.replica = new Replica(snapshot, this.listener);
    this.attachMap();
  }

  private async attachMap(): Promise<void> {
    const { replica, host } = this;
    this.mapRetryAt = Number.POSITIVE_INFINITY;
    if (!replica || replica.confirmed) return;
    try {
      this.map ??= await host.loadMap?.(replica.snapshot.kind, replica.snapshot.mapHash);
    } catch (error) {
      this.mapRetryAt = host.now() + RETRY_MS;
      host.events.emit("error", asLixraceError(error, "map/unreadable"));
    }
    if (!this.map || replica !== this.replica || replica.confirmed) return;
    try {
      replica.restore(this.map);
    } catch (error) {
      this.snapshotRetryAt = host.now() + RETRY_MS;
      host.events.emit("error", asLixraceError(error, "map/unreadable"));
    }
    replica.catchUp();
    if (replica.confirmed) host.events.emit("confirmed", replica.confirmed);
  }
}
