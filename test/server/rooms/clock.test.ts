import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "../../../server/rooms/clock.js";

test("the system clock ticks 15 times a second for an hour, though timers count whole milliseconds", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const clock = systemClock();
  const ticks: number[] = [];
  const stop = clock.onTick(() => ticks.push(clock.now()));
  vi.advanceTimersByTime(3_600_010);
  stop();
  vi.advanceTimersByTime(1000);
  expect(ticks).toHaveLength(54_000);
  expect(ticks.filter((time, index) => Math.floor(time) !== index + 1 || time % 1 > 0.05)).toEqual([]);
});
