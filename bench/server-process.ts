// A server under measurement: lixrace as `serve` runs it, or the bare rooms.
import { setTimeout as sleep } from "node:timers/promises";
import { getHeapCodeStatistics } from "node:v8";
import { answerParent } from "../client-sdk/load/child.js";
import { noteTime, type Timings } from "../client-sdk/load/timings.js";
import {
  type Clock,
  ManualClock,
  type RunningServer,
  type Settings,
  startServer,
  systemClock,
} from "../server/index.js";
import { putTicksFirst } from "../server/priority.js";
import { startBareServer } from "./bare-server.js";

const LOOKS = 5;

/** What a server has done since the last sample. */
export interface Sample {
  readonly seconds: number;
  /** Of all its threads. */
  readonly cpuMs: number;
  /** From when a tick was due until the last room had played and sent it. */
  readonly lateness: Timings;
  /** How long each tick of all rooms took. */
  readonly tickMs: readonly number[];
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
const newSpan = (): { began: number; cpu: NodeJS.CpuUsage; lateness: Timings; tickMs: number[] } => ({
  began: performance.now(),
  cpu: process.cpuUsage(),
  lateness: {},
  tickMs: [],
});
let span = newSpan();

/** The system's clock, which notes how late each tick is done. Ticks that a stall has held up each count. */
function timedClock(speed: number): Clock {
  const clock = systemClock(speed);
  const onTick = (callback: () => void): (() => void) => {
    let lastTick = Math.floor(clock.now());
    return clock.onTick(() => {
      const due = Math.floor(clock.now());
      const began = performance.now();
      callback();
      span.tickMs.push(performance.now() - began);
      while (lastTick < due) noteTime(span.lateness, ((clock.now() - ++lastTick) / clock.rate) * 1000);
    });
  };
  return { ...clock, onTick };
}

const operations = {
  /** Returns the address. A `speed` of 0 is a clock that only `advance` moves. */
  async start(settings: Partial<Settings>, speed: number): Promise<string> {
    putTicksFirst();
    server = await startServer({ ...settings, clock: speed === 0 ? manualClock : timedClock(speed) });
    return server.url;
  },

  close: async (): Promise<void> => server?.close(),

  startBare(): Promise<string> {
    putTicksFirst();
    return startBareServer(timedClock(1));
  },

  advance: (ticks: number): void => manualClock.advance(ticks),

  /** A stall goes on until the ticks that it has held up are done, so a span ends only after the timers' turn. */
  async sample(): Promise<Sample> {
    await sleep(1);
    const { began, cpu, lateness, tickMs } = span;
    const { user, system } = process.cpuUsage(cpu);
    span = newSpan();
    return { seconds: (span.began - began) / 1000, cpuMs: (user + system) / 1000, lateness, tickMs };
  },

  async holdings(): Promise<Holdings> {
    span = newSpan();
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

answerParent(operations);
