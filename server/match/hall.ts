import type { Logger } from "pino";
import { Refusal } from "../refusal.js";
import type { MatchServices } from "./setup.js";

/** The ticks that are looked back on to tell whether the process keeps up. */
const RECENT_TICKS = 30;
/** Inputs cost about as much again as the ticks, and a match gets dearer as its lix come out. */
const WORK_SHARE_OF_LATENESS = 0.45;
/** Lobbies may never start, so at most one of them counts for each match that runs. */
const PROJECTED_GROWTH_MAX = 2;

export interface HallRoom {
  /** Does what is due, and never throws. */
  advance(): void;
  /** Undefined until the room is set up. */
  readonly phase: string | undefined;
  readonly clientCount: number;
}

export interface HallLimits {
  readonly roomsMax: number;
  /** New rooms are refused while half of the recent ticks end later than this, or are about to. 0 turns that off. */
  readonly busyLatenessMs: number;
  readonly connectionsPerAddress: number;
}

export interface HallOptions {
  readonly services: MatchServices;
  readonly limits: HallLimits;
  readonly logger: Logger;
  /** How long a tick of all rooms took. */
  onTickWork(seconds: number): void;
  /** How long after its time a tick was done, for the last room. Called also for each tick that a stall held up. */
  onTickLateness(seconds: number): void;
}

/** The rooms of one process: it ticks them, and decides whether there is room for more. */
export class Hall {
  readonly rooms = new Set<HallRoom>();
  readonly services: MatchServices;
  readonly logger: Logger;
  /** Set when the process is about to stop. */
  draining = false;
  private readonly connections = new Map<string, number>();
  private readonly recent = { latenessMs: new Float64Array(RECENT_TICKS), workMs: new Float64Array(RECENT_TICKS) };
  private lastTick: number;
  readonly stop: () => void;

  constructor(private readonly options: HallOptions) {
    this.services = options.services;
    this.logger = options.logger;
    this.lastTick = Math.floor(this.services.clock.now());
    this.stop = this.services.clock.onTick(() => this.tick());
  }

  /** Matches that have begun and have no result yet. */
  get matchesInPlay(): number {
    return [...this.rooms].filter(({ phase }) => phase && phase !== "lobby" && phase !== "finished").length;
  }

  /** A finished room costs next to nothing, and closes soon. */
  get roomsInUse(): number {
    return [...this.rooms].filter(({ phase }) => phase !== "finished").length;
  }

  /** Why the process takes no new room just now. */
  refusalOfRooms(): Refusal | undefined {
    if (this.draining) return new Refusal("server/stopping", "The server is about to stop, and takes no new rooms.");
    if (this.roomsInUse >= this.options.limits.roomsMax) {
      return new Refusal("server/full", "The server has all the rooms that it can take. Try again in a while.");
    }
    if (this.isBusy) {
      return new Refusal("server/full", "The server is too busy for another room. Try again in a while.");
    }
    return undefined;
  }

  /** Throws a `Refusal` if the address has all its connections. No address stands for one that is exempt. */
  needConnection(address: string | undefined): void {
    const { connectionsPerAddress } = this.options.limits;
    if (address !== undefined && (this.connections.get(address) ?? 0) >= connectionsPerAddress) {
      throw new Refusal("limit/connections", `One address may have ${connectionsPerAddress} connections.`);
    }
  }

  /** Counts a connection against its address, until the returned function is called. */
  countConnection(address: string | undefined): () => void {
    this.needConnection(address);
    if (address === undefined) return () => {};
    this.connections.set(address, (this.connections.get(address) ?? 0) + 1);
    return () => {
      const left = (this.connections.get(address) ?? 1) - 1;
      if (left === 0) this.connections.delete(address);
      else this.connections.set(address, left);
    };
  }

  /** By the time that ticks are late it is too late, so the work of the rooms that are yet to start counts too. */
  private get isBusy(): boolean {
    const { busyLatenessMs } = this.options.limits;
    if (busyLatenessMs === 0) return false;
    const running = [...this.rooms].filter(({ phase }) => phase === "running").length;
    const growth = Math.min(PROJECTED_GROWTH_MAX, this.roomsInUse / Math.max(1, running));
    const [latenessMs, workMs] = [this.recent.latenessMs, this.recent.workMs].map(median);
    return latenessMs > busyLatenessMs || workMs * growth > busyLatenessMs * WORK_SHARE_OF_LATENESS;
  }

  private tick(): void {
    const { clock } = this.services;
    const { onTickWork, onTickLateness } = this.options;
    const began = clock.now();
    for (const room of this.rooms) room.advance();
    const ended = clock.now();
    const workSeconds = (ended - began) / clock.rate;
    onTickWork(workSeconds);
    while (this.lastTick < Math.floor(began)) {
      const seconds = (ended - ++this.lastTick) / clock.rate;
      this.recent.latenessMs[this.lastTick % RECENT_TICKS] = seconds * 1000;
      this.recent.workMs[this.lastTick % RECENT_TICKS] = workSeconds * 1000;
      onTickLateness(seconds);
    }
  }
}

function median(values: Float64Array): number {
  return values.toSorted()[values.length >> 1];
}
