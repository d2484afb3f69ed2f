import { expect, test } from "vitest";
import { ManualClock } from "../../../server/rooms/clock.js";
import { Scheduler } from "../../../server/rooms/scheduler.js";

const TICK_MS = 1000 / 15;

function schedulerOn(clock, busyLatenessMs = 33) {
  return new Scheduler({ clock, limits: { roomsMax: 100, busyLatenessMs }, onTickWork() {}, onTickLateness() {} });
}

/** A scheduler whose running rooms each take a millisecond a tick, and which is woken `wakeMs` late. */
function schedulerWith({ running = 0, lobbies = 0, busyLatenessMs = 33 }) {
  let [now, tick] = [0, () => {}];
  const onTick = (callback: () => void) => {
    tick = callback;
    return () => {};
  };
  const scheduler = schedulerOn({ now: () => now, rate: 15, onTick }, busyLatenessMs);
  const advance = () => {
    now += 1 / TICK_MS;
  };
  for (let room = 0; room < running; room++) scheduler.plan({ phase: "running", dueAt: 0, advance });
  for (let room = 0; room < lobbies; room++) scheduler.plan({ phase: "lobby", dueAt: 1e6, advance });
  return (ticks: number, wakeMs = 0) => {
    for (let count = 0; count < ticks; count++) {
      now = Math.floor(now) + 1 + wakeMs / TICK_MS;
      tick();
    }
    return scheduler.refusal?.code;
  };
}

test.each([
  { rule: "a light load takes more", running: 10, code: undefined },
  { rule: "a load that leaves no headroom is full", running: 25, code: "server/full" },
  { rule: "rooms that are yet to start count", running: 14, lobbies: 14, code: "server/full" },
  { rule: "a crowd of idle lobbies does not fill it", running: 9, lobbies: 90, code: undefined },
  { rule: "the set number of rooms does", lobbies: 100, code: "server/full" },
  { rule: "0 turns the check of time off", running: 60, busyLatenessMs: 0, code: undefined },
])("$rule", ({ code, ...load }) => {
  expect(schedulerWith(load)(30)).toBe(code);
});

test("late ticks refuse rooms while they last, and one stall does not", () => {
  const pass = schedulerWith({ running: 9 });
  expect([pass(30), pass(1, 500), pass(30, 40), pass(30)]).toEqual([undefined, undefined, "server/full", undefined]);
});

test("a handful of rooms is never too many, however late the machine wakes them", () => {
  expect(schedulerWith({ running: 8 })(30, 60)).toBeUndefined();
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
