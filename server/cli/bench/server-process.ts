// A server under measurement: lixrace as `serve` runs it, or the bare rooms.
import { setTimeout as sleep } from "node:timers/promises";
import { getHeapCodeStatistics } from "node:v8";
import { answerParent } from "../../../client-sdk/load/child.js";
import { noteTime, type Timings } from "../../../client-sdk/load/timings.js";
import { ManualClock, systemClock } from "../../match/clock.js";
import { CONFIRMED_TICKS, type ConfirmedTick } from "../../metrics.js";
import { type RunningServer, startServer } from "../../server.js";
import type { Settings } from "../../settings.js";
import { freeUnusedCode } from "../engine.js";
import { startBareServer } from "./bare-server.js";

const LOOKS = 5;

/** What a server has done since the last sample. */
export interface Sample {
  readonly seconds: number;
  /** Of all its threads. */
  readonly cpuMs: number;
  /** Of all rooms together. */
  readonly ticks: number;
  /** From when a room's tick was due until it was played and sent. */
  readonly lateness: Timings;
}

export interface Holdings {
  /** The heap and the buffers outside it, after collecting garbage. */
  readonly bytes: number;
  /** The part of the heap that is machine code from V8's compilers. */
  readonly codeBytes: number;
  readonly timers: number;
  readonly sockets: number;
}

let server: RunningServer | undefined;
const manualClock = new ManualClock();
const seenRooms = new Set<string>();
let watching: "all" | "noting" | "noted" = "all";
let span = { began: performance.now(), cpu: process.cpuUsage(), ticks: 0, lateness: {} };

function noteTick(room: string, lateSeconds: number): void {
  if (watching === "noting") seenRooms.add(room);
  else if (watching === "noted" && !seenRooms.has(room)) return;
  span.ticks++;
  noteTime(span.lateness, lateSeconds * 1000);
}

const operations = {
  /** Returns the address. A `speed` of 0 is a clock that only `advance` moves. */
  async start(settings: Partial<Settings>, speed: number): Promise<string> {
    CONFIRMED_TICKS.subscribe((message) => {
      const { matchId, lateSeconds } = message as ConfirmedTick;
      noteTick(matchId, lateSeconds);
    });
    server = await startServer({ ...settings, clock: speed === 0 ? manualClock : systemClock(speed) });
    return server.url;
  },

  close: async (): Promise<void> => server?.close(),

  startBare: (): Promise<string> => startBareServer(noteTick),

  advance: (ticks: number): void => manualClock.advance(ticks),

  /** From now on, only the matches that are running already count. */
  async ignoreLaterRooms(): Promise<void> {
    watching = "noting";
    await sleep(500);
    watching = "noted";
  },

  /** If matches are `playing`, a span that a stall has left without a tick goes on a little. */
  async sample(playing: boolean = false): Promise<Sample> {
    for (let waits = 0; playing && span.ticks === 0 && waits < 100; waits++) await sleep(100);
    const { began, cpu, ticks, lateness } = span;
    const { user, system } = process.cpuUsage(cpu);
    span = { began: performance.now(), cpu: process.cpuUsage(), ticks: 0, lateness: {} };
    return { seconds: (span.began - began) / 1000, cpuMs: (user + system) / 1000, ticks, lateness };
  },

  async holdings(): Promise<Holdings> {
    span.lateness = {};
    const looks: Holdings[] = [];
    // Buffers go only in a later round, and a timer may be there just for a moment.
    while (looks.length < LOOKS) {
      await sleep(60);
      globalThis.gc?.();
      const { heapUsed, external } = process.memoryUsage();
      const resources = process.getActiveResourcesInfo();
      const count = (kind: string): number => resources.filter((resource) => resource === kind).length;
      const codeBytes = getHeapCodeStatistics().code_and_metadata_size;
      looks.push({ bytes: heapUsed + external, codeBytes, timers: count("Timeout"), sockets: count("TCPSocketWrap") });
    }
    const least = (what: keyof Holdings): number => Math.min(...looks.map((look) => look[what]));
    const usual = looks.map(({ timers }) => timers).sort((a, b) => a - b)[LOOKS >> 1];
    return { bytes: least("bytes"), codeBytes: least("codeBytes"), timers: usual, sockets: least("sockets") };
  },
};

export type ServerOperations = typeof operations;

freeUnusedCode();
answerParent(operations);
