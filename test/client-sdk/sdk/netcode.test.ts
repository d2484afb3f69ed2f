import { beforeAll, describe, expect, test } from "vitest";
import type { LoadedMap } from "../../../server/maps/loaded-map.js";
import type { AnyEvent } from "../../../shared/courses.js";
import { InputSchedule, NUKE } from "../../../shared/race/index.js";
import { KINDS, loadBundled } from "../../support/kinds.js";
import { Simulation } from "../../support/simulation.js";

describe.each(KINDS)("the netcode in a $kind match", ({ map: id, randomAction }) => {
  let map: LoadedMap;
  beforeAll(async () => {
    [map] = await loadBundled(id);
  });

  async function matchWithDelay(delayMs: number, jitterMs = 0) {
    const room = new Simulation(map, { timing: { countdownTicks: 45 } });
    const delay = () => delayMs + (room.random.next() * 2 - 1) * jitterMs;
    const clients = ["ann", "bo", "cy"].map((name) => room.join(name, {}, delay));
    await room.start();
    room.pass(15);
    return { room, clients };
  }

  test("at 125 ± 25 ms each way, at least 99% of inputs land on their stamp and no replica differs", async () => {
    const { room, clients } = await matchWithDelay(125, 25);
    const answers = [];
    while (answers.length < 1000 && room.match.phase === "running") {
      room.frame();
      for (const { netcode } of clients) {
        netcode.predict();
        if (room.random.chance(0.05)) answers.push(netcode.submit(randomAction(room.random)));
      }
    }
    room.pass(15);
    const accepted = (await Promise.all(answers)).filter((answer) => answer.accepted);
    expect(accepted.length).toBeGreaterThan(100);
    expect(accepted.filter(({ tick, stamp }) => tick === stamp).length / accepted.length).toBeGreaterThanOrEqual(0.99);
    for (const { stats } of clients) {
      expect(stats.desyncs).toBe(0);
      expect(Math.min(stats.checksums, stats.rollbacks)).toBeGreaterThan(10);
    }
  });

  test("shows an own input in the next frame, and a rival's by rolling back", async () => {
    const { room, clients } = await matchWithDelay(100);
    const [ann, bo] = clients;
    const seen = ann.netcode.predict()!.race.tick;
    void ann.netcode.submit(NUKE);
    const { race } = ann.netcode.predict()!;
    expect([race.tick, race.hasNuked(0), ann.netcode.confirmed!.race.hasNuked(0)]).toEqual([seen + 1, true, false]);
    room.pass(2);
    expect(bo.netcode.predict()!.race.hasNuked(0)).toBe(false);
    room.pass(2);
    expect([bo.netcode.predict()!.race.hasNuked(0), bo.netcode.confirmed!.race.hasNuked(0)]).toEqual([true, false]);
    expect(bo.stats.rollbacks).toBe(1);
  });

  test("takes back an input that the server refuses", async () => {
    const { room, clients } = await matchWithDelay(100);
    const [ann] = clients;
    for (let count = 0; count < 100; count++) ann.send("nuke", { tick: "never" });
    const answer = ann.netcode.submit(NUKE);
    room.pass(1);
    expect(ann.netcode.predict()!.race.hasNuked(0)).toBe(true);
    room.pass(4);
    expect(await answer).toMatchObject({ accepted: false, code: "message/too-fast" });
    expect(ann.netcode.predict()!.race.hasNuked(0)).toBe(false);
  });

  test("reports a wrong checksum, takes a snapshot and goes on", async () => {
    const { room, clients } = await matchWithDelay(50);
    const [ann] = clients;
    const desyncs: unknown[] = [];
    ann.events.on("desync", (desync) => desyncs.push(desync));
    ann.netcode.confirmed!.race.pressNuke(1);
    room.pass(100);
    expect([desyncs.length, ann.got("snapshot").length]).toEqual([1, 2]);
    expect(ann.netcode.confirmed!.race.hasNuked(1)).toBe(false);
  });

  test("fires each event once, as the server played it, across rollbacks", async () => {
    const room = new Simulation(map);
    const ann = room.join("ann", {}, () => 300);
    const fired: AnyEvent[] = [];
    const once: string[] = [];
    const types = ["spawned", "assigned", "died", "scored"] as const;
    for (const type of types) ann.events.on(type, (event: AnyEvent) => fired.push(event));
    for (const type of ["overtime", "timeUp", "finished"] as const) ann.events.on(type, () => once.push(type));
    ann.send("addBot", { level: "hard" });
    await room.start();
    while (!ann.netcode.result) {
      room.frame();
      ann.netcode.predict();
      if (room.random.chance(0.02)) void ann.netcode.submit(randomAction(room.random));
    }
    const course = map.course.start(room.lineup);
    const schedule = new InputSchedule(room.journal.played);
    const played = [];
    while (!course.isOver) played.push(...course.step(schedule.at(course.race.tick + 1)));
    expect(fired).toEqual(played.filter(({ type }) => (types as readonly string[]).includes(type)));
    expect(fired.map(({ type }) => type)).toContain("scored");
    expect(once).toEqual(["overtime", "timeUp", "finished"]);
    expect(ann.stats.rollbacks).toBeGreaterThan(5);
  });
});
