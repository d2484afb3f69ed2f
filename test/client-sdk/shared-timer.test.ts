import { expect, onTestFinished, test, vi } from "vitest";
import { SharedTimer } from "../../client-sdk/shared-timer.js";

test("many callbacks share few timers, each is called until it is ended, and the last leaves no timer", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const timer = new SharedTimer(100);
  const calls = Array(150).fill(0);
  const [first, ...others] = calls.map((_, index) => timer.add(() => calls[index]++));
  expect(vi.getTimerCount()).toBe(3);
  vi.advanceTimersByTime(200);
  first();
  vi.advanceTimersByTime(100);
  expect(calls).toEqual([2, ...Array(149).fill(3)]);
  for (const end of others) end();
  expect(vi.getTimerCount()).toBe(0);
});
