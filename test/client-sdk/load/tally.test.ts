import fc from "fast-check";
import { expect, test } from "vitest";
import { kindOfClient, type LoadPlan, spectatorsBefore } from "../../../client-sdk/load/plan.js";
import { reportOf } from "../../../client-sdk/load/report.js";
import { addTally, emptyTally, noteError } from "../../../client-sdk/load/tally.js";
import { noteTime, spreadOf } from "../../../client-sdk/load/timings.js";

test("times pooled from several processes give the percentiles of them all, to three digits", () => {
  const times = fc.array(fc.double({ min: 0, max: 100_000, noNaN: true }), { minLength: 1, maxLength: 300 });
  fc.assert(
    fc.property(fc.array(times, { minLength: 1, maxLength: 4 }), (processes) => {
      const total = emptyTally();
      for (const own of processes) {
        const tally = emptyTally();
        for (const time of own) noteTime(tally.join, time);
        addTally(total, structuredClone(tally));
      }
      const all = processes.flat().sort((a, b) => a - b);
      for (const [name, share] of [
        ["median", 0.5],
        ["p99", 0.99],
        ["worst", 1],
      ] as const) {
        const exact = all[Math.ceil(share * all.length) - 1];
        expect(Math.abs(spreadOf(total.join)![name] - exact)).toBeLessThanOrEqual(Math.max(0.051, exact * 0.0051));
      }
    }),
    { seed: 8 },
  );
});

test("any error code is counted, and fails the test", () => {
  const [total, more] = [emptyTally(), emptyTally()];
  expect(reportOf(total, 1)).toMatchObject({ ok: true, joinMs: null, bytesPerSecond: {} });
  for (const code of ["server/full", "constructor", "server/full"]) noteError(more, code);
  addTally(total, more);
  expect(reportOf(total, 1)).toMatchObject({ ok: false, errors: { "server/full": 2, constructor: 1 } });
});

test.each([
  { lagMs: 5, botsAreBottleneck: false },
  { lagMs: 50, botsAreBottleneck: true },
])("with $lagMs ms of their own lag, the bots are the bottleneck: $botsAreBottleneck", ({ lagMs, ...verdict }) => {
  const tally = emptyTally();
  noteTime(tally.ownLag, lagMs);
  expect(reportOf(tally, 1)).toMatchObject(verdict);
});

test("the shares of clients come out as asked", () => {
  const plan = { players: 8, spectators: 0.2, thin: 0.25, replicas: 0.1 } as LoadPlan;
  const kinds = Array.from({ length: 100 }, (_, client) => kindOfClient(plan, client));
  expect(Math.abs(kinds.filter((kind) => kind === "thin").length - 25)).toBeLessThanOrEqual(1);
  expect(Math.abs(kinds.filter((kind) => kind === "replica").length - 10)).toBeLessThanOrEqual(1);
  expect(spectatorsBefore(plan, 10)).toBe(20);
});
