import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ManualClock, watchIdle } from "../../../server/rooms/clock.js";
import { Scheduler } from "../../../server/rooms/scheduler.js";

const TICK_MS = 1000 / 15;

function schedulerOn(clock, { busyLatenessMs = 33, msWithoutIdle = () => 0 } = {}) {
  const limits = { roomsMax: 100, busyLatenessMs };
  return new Scheduler({ clock, limits, msWithoutIdle, onTickWork() {}, onTickLateness() {} });
}

/** A scheduler whose running rooms each take a millisecond a tick, of which `patchMs` is the mean for their patches. */
function schedulerWith({ running = 0, lobbies = 0, patchMs = 0, ...options }) {
  let [now, tick] = [0, () => {}];
  const onTick = (callback: () => void) => {
    tick = callback;
    return () => {};
  };
  const scheduler = schedulerOn({ now: () => now, rate: 15, onTick }, options);
  const spend = (ms: number) => {
    now += ms / TICK_MS;
  };
  const advance = () => {
    spend(1 - patchMs);
    scheduler.soon(() => spend(scheduler.isOverloaded ? patchMs / 3 : patchMs));
  };
  const rooms = Array.from({ length: running }, () => ({ phase: "running", dueAt: 0, advance }));
  for (const room of rooms) scheduler.plan(room);
  for (let room = 0; room < lobbies; room++) scheduler.plan({ phase: "lobby", dueAt: 1e6, advance });
  /** With each tick woken `wakeMs` late. */
  const pass = (ticks: number, wakeMs = 0) => {
    for (let count = 0; count < ticks; count++) {
      now = Math.floor(now) + 1 + wakeMs / TICK_MS;
      tick();
    }
    return scheduler.refusal?.code;
  };
  return { scheduler, rooms, pass };
}

test.each([
  { rule: "a light load takes more", running: 10, code: undefined },
  { rule: "a load that leaves no headroom is full", running: 30, code: "server/full" },
  { rule: "rooms that are yet to start count", running: 14, lobbies: 14, code: "server/full" },
  { rule: "a crowd of idle lobbies does not fill it", running: 9, lobbies: 90, code: undefined },
  { rule: "the set number of rooms does", lobbies: 100, code: "server/full" },
  { rule: "so does work that piles up", running: 9, msWithoutIdle: () => 1500, code: "server/full" },
  { rule: "but not with a handful of matches", running: 8, msWithoutIdle: () => 1500, code: undefined },
  { rule: "0 turns the check of time off", running: 60, busyLatenessMs: 0, code: undefined },
])("$rule", ({ code, ...load }) => {
  expect(schedulerWith(load).pass(30)).toBe(code);
});

test("matches that have just begun count as dearer than they are", () => {
  const { scheduler, pass } = schedulerWith({ running: 25 });
  expect([pass(30), scheduler.isOverloaded, pass(1800)]).toEqual(["server/full", false, undefined]);
});

test("late ticks refuse rooms while they last, and one stall does not", () => {
  const { pass } = schedulerWith({ running: 9 });
  expect([pass(30), pass(1, 500), pass(30, 40), pass(30)]).toEqual([undefined, undefined, "server/full", undefined]);
});

test("a handful of rooms is never too many, however late the machine wakes them", () => {
  const { scheduler, pass } = schedulerWith({ running: 8 });
  expect([pass(30, 60), scheduler.isOverloaded]).toEqual([undefined, false]);
});

test("an overload lasts until matches end, and the patches that it spares make no room for more", () => {
  const { scheduler, rooms, pass } = schedulerWith({ running: 32, patchMs: 0.6 });
  pass(30);
  for (let tick = 0; tick < 1800; tick++) expect([pass(1), scheduler.isOverloaded]).toEqual(["server/full", true]);
  expect(scheduler.latenessMs).toBeCloseTo(32 * 0.6);
  for (const room of rooms.slice(20)) scheduler.remove(room);
  expect([pass(90), scheduler.isOverloaded]).toEqual([undefined, false]);
});

test("a thread's time without a pause grows while it works, and starts again after one", async () => {
  const msWithoutIdle = watchIdle();
  await sleep(20);
  msWithoutIdle();
  for (const end = performance.now() + 30; performance.now() < end; );
  expect(msWithoutIdle()).toBeGreaterThanOrEqual(30);
  const before = performance.now();
  for (const idle = performance.nodeTiming.idleTime; performance.nodeTiming.idleTime < idle + 2; ) await sleep(20);
  expect(msWithoutIdle()).toBeLessThan(performance.now() - before);
});

test("a room that waits costs nothing until it is due, and follows its latest plan", () => {
  const clock = new ManualClock();
  const scheduler = schedulerOn(clock);
  const advancedAt: number[] = [];
  const room = { phase: "lobby", dueAt: 40, advance: () => advancedAt.push(clock.now()) };
  scheduler.plan(room);
  scheduler.plan(Object.assign(room, { dueAt: 50.5 }));
  clock.advance(60);
  scheduler.plan(Object.assign(room, { phase: "running", dueAt: 0 }));
  clock.advance(2);
  expect([advancedAt, scheduler.counts.lobby, scheduler.matchesInPlay]).toEqual([[51, 61, 62], 0, 1]);
  scheduler.remove(room);
  clock.advance(2);
  expect([advancedAt.length, scheduler.roomsInUse]).toEqual([3, 0]);
});

test("what a room puts off in a tick is done after the last room has played, and within the tick", () => {
  const clock = new ManualClock();
  const scheduler = schedulerOn(clock);
  const steps: string[] = [];
  for (const name of ["a", "b"]) {
    const advance = () => {
      steps.push(`play ${name}`);
      scheduler.soon(() => steps.push(`patch ${name}`));
    };
    scheduler.plan({ phase: "running", dueAt: 0, advance });
  }
  clock.advance(1);
  expect(steps).toEqual(["play a", "play b", "patch a", "patch b"]);
});
