import { pino } from "pino";
import { expect, test } from "vitest";
import { Hall } from "../../../server/match/hall.js";
import type { MatchServices } from "../../../server/match/setup.js";

const TICK_MS = 1000 / 15;

/** A hall whose running rooms each take a millisecond a tick, and which is woken `wakeMs` late. */
function hallWith({ running = 0, lobbies = 0, busyLatenessMs = 33 }) {
  let [now, tick] = [0, () => {}];
  const onTick = (callback: () => void) => {
    tick = callback;
    return () => {};
  };
  const hall = new Hall({
    services: { clock: { now: () => now, rate: 15, onTick } } as MatchServices,
    limits: { roomsMax: 100, busyLatenessMs, connectionsPerAddress: 1 },
    logger: pino({ level: "silent" }),
    onTickWork() {},
    onTickLateness() {},
  });
  for (let room = 0; room < running + lobbies; room++) {
    const advance = () => {
      if (room < running) now += 1 / TICK_MS;
    };
    hall.rooms.add({ phase: room < running ? "running" : "lobby", clientCount: 0, advance });
  }
  return (ticks: number, wakeMs = 0) => {
    for (let count = 0; count < ticks; count++) {
      now = Math.floor(now) + 1 + wakeMs / TICK_MS;
      tick();
    }
    return hall.refusalOfRooms()?.code;
  };
}

test.each([
  { rule: "a light load takes more", running: 10, code: undefined },
  { rule: "a load that leaves no headroom is full", running: 25, code: "server/full" },
  { rule: "rooms that are yet to start count", running: 10, lobbies: 10, code: "server/full" },
  { rule: "a crowd of idle lobbies does not fill it", running: 5, lobbies: 90, code: undefined },
  { rule: "the set number of rooms does", lobbies: 100, code: "server/full" },
  { rule: "0 turns the check of time off", running: 60, busyLatenessMs: 0, code: undefined },
])("$rule", ({ code, ...load }) => {
  expect(hallWith(load)(30)).toBe(code);
});

test("late ticks refuse rooms while they last, and one stall does not", () => {
  const pass = hallWith({ running: 1 });
  expect([pass(30), pass(1, 500), pass(30, 40), pass(30)]).toEqual([undefined, undefined, "server/full", undefined]);
});
