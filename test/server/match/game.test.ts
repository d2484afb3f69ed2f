import { beforeAll, describe, expect, test } from "vitest";
import type { LoadedMap } from "../../../server/maps/loaded-map.js";
import { SeededRandom, standings } from "../../../shared/race/index.js";
import { KINDS, loadBundled, playThroughReplayFile } from "../../support/kinds.js";
import { type SimulatedClient, Simulation, type SimulationOptions } from "../../support/simulation.js";

describe.each(KINDS)("a running $kind match", ({ map: id, randomAction }) => {
  let map: LoadedMap;
  beforeAll(async () => {
    [map] = await loadBundled(id);
  });

  const { type, ...action } = randomAction(new SeededRandom(1));

  /** Two players, at the moment when the clock shows `tick`. */
  async function matchAt(tick: number, options?: SimulationOptions) {
    const room = new Simulation(map, options);
    const [ann, bo] = [room.join("ann"), room.join("bo")];
    await room.start();
    room.passUntil(() => room.matchClock >= tick);
    return { room, ann, bo };
  }

  function give(client: SimulatedClient, stamp: object) {
    return client.tell(type, { ...action, ...stamp }) ?? client.got("accepted").at(-1).tick;
  }

  function finish(room: Simulation) {
    room.passUntil(() => room.match.phase === "finished");
    const { played, outcome } = room.journal;
    const replayed = playThroughReplayFile(map, { lineup: room.lineup, inputs: played });
    expect([replayed.race.tick, standings(replayed.race)]).toEqual([outcome!.finalTick, outcome!.standings]);
    return played;
  }

  test.each([0, 3, 8])("is confirmed %i ticks behind the clock", async (grace) => {
    const { room } = await matchAt(1000, { rules: { grace } });
    expect(room.state.tick).toBe(1000 - grace);
  });

  test.each([
    { stamp: 98, lands: 98 },
    { stamp: 97, lands: 98 },
    { stamp: 0, lands: 98 },
    { stamp: undefined, lands: 98 },
    { stamp: 115, lands: 115 },
    { stamp: 116, lands: "input/too-early" },
    { stamp: 99.5, lands: "message/malformed" },
  ])("at clock 100, an input stamped $stamp gives $lands", async ({ stamp, lands }) => {
    const { ann, bo } = await matchAt(100);
    expect(give(ann, { tick: stamp })).toBe(lands);
    expect(bo.got("input")).toEqual(typeof lands === "number" ? [[lands, 0, { type, ...action }]] : []);
  });

  test("answers a repeated seq as it did at first, also on a new connection, and counts it once", async () => {
    const { room, ann } = await matchAt(100, { timing: { matchTicksMax: 200 } });
    expect([give(ann, { seq: 5, tick: 101 }), give(ann, { seq: 6, tick: 999 })]).toEqual([101, "input/too-early"]);
    ann.drop();
    room.pass(30);
    ann.connect();
    room.frame();
    expect(ann.got("seat").at(-1).lastSeq).toBe(6);
    expect([5, 6, 4].map((seq) => give(ann, { seq }))).toEqual([101, "input/too-early", "input/stale-seq"]);
    expect(finish(room).filter((input) => input.action.type === type)).toHaveLength(1);
  });

  test("takes no input from a spectator, and none that names another color", async () => {
    const { room, ann } = await matchAt(100);
    const watcher = room.join("watcher");
    room.frame();
    expect([give(watcher, {}), watcher.tell("nuke", {})]).toEqual(["seat/spectator", "seat/spectator"]);
    expect([give(ann, { color: "orange" }), ann.tell("nuke", { player: 1 })]).toEqual([
      "message/malformed",
      "message/malformed",
    ]);
  });

  test("slows a flood of inputs down", async () => {
    const { room, ann } = await matchAt(100);
    for (let count = 0; count < 100; count++) ann.send(type, action);
    room.frame();
    expect([ann.got("accepted").length, ann.got("rejected")[0].code]).toEqual([60, "message/too-fast"]);
  });

  test("hurries the journal one tick before it needs an input, and at once for a late one", async () => {
    const { room, ann } = await matchAt(100);
    room.diskSpeed = 0;
    give(ann, { tick: 101 });
    const hurriesByClock = [101, 102, 103].map(() => {
      room.pass(1);
      return room.journal.hurries;
    });
    expect(hurriesByClock).toEqual([0, 0, 1]);
    give(ann, { tick: 0 });
    expect(room.journal.hurries).toBe(2);
  });

  test("confirms no tick before its inputs are durable, and no result before it is stored", async () => {
    const { room, ann } = await matchAt(100);
    room.diskSpeed = 0;
    give(ann, { tick: 103 });
    room.pass(20);
    expect([room.state.tick, give(ann, {})]).toEqual([102, 104]);
    room.diskSpeed = 1;
    ann.tell("end");
    room.passUntil(() => room.course.isOver);
    room.diskSpeed = 0;
    room.pass(20);
    expect([room.state.phase, ann.got("result")]).toEqual(["running", []]);
    room.diskSpeed = 1;
    room.pass(1);
    expect([room.state.phase, ann.got("result").length]).toEqual(["finished", 1]);
  });

  test("pauses with the store's reason, and goes on from there after a countdown", async () => {
    const { room, ann } = await matchAt(100);
    room.journal.fault = "The disk is full.";
    room.pass(500);
    expect(room.state).toMatchObject({ phase: "paused", pauseReason: "The disk is full.", tick: 97 });
    expect(give(ann, {})).toBe("phase/not-running");
    room.journal.fault = undefined;
    room.pass(2);
    expect(room.state).toMatchObject({ phase: "countdown", pauseReason: "", tick: 97 });
    room.passUntil(() => room.match.phase === "running");
    expect(room.state.tick).toBe(98);
  });

  test("catches up with a slow disk in bounded bursts, and skips no tick", async () => {
    const { room, ann } = await matchAt(100);
    room.diskSpeed = 0;
    give(ann, {});
    room.pass(70);
    room.journal.flush();
    const ticks = [1, 2, 3].map(() => [room.match.advance(), room.state.tick]);
    expect(ticks).toEqual([
      [true, 127],
      [true, 157],
      [false, 167],
    ]);
  });

  test("catches up after a short stall", async () => {
    const { room } = await matchAt(100);
    room.stall(10);
    room.pass(1);
    expect(room.state).toMatchObject({ phase: "running", tick: 108 });
  });

  test("goes on after a long stall from the tick that its players last saw", async () => {
    const { room } = await matchAt(100);
    room.stall(300);
    room.pass(1);
    expect(room.state).toMatchObject({ phase: "countdown", tick: 97 });
    room.passUntil(() => room.match.phase === "running");
    expect([Math.floor(room.matchClock), room.state.tick]).toEqual([100, 97]);
  });

  test("skips no tick in a restart for an input that was stamped ahead", async () => {
    const { room, ann } = await matchAt(100, { timing: { matchTicksMax: 200 } });
    expect(give(ann, { tick: 115 })).toBe(115);
    room.pass(1);
    room.crash();
    expect(room.state).toMatchObject({ phase: "paused", tick: 101 });
    ann.connect();
    expect(finish(room)[0]).toMatchObject({ tick: 115, action: { type } });
  });

  test("gives a stranger who watches no power, however long the players stay away", async () => {
    const { room, ann } = await matchAt(100);
    room.crash();
    const stranger = room.join("stranger");
    room.pass(700);
    expect([stranger.tell("kick", { player: "ann" }), stranger.tell("end")]).toEqual([
      "seat/not-host",
      "seat/not-host",
    ]);
    ann.connect();
    expect(room.state.players.get("ann")?.host).toBe(true);
  });

  test("lets a player at the input limit resign", async () => {
    const { room, ann } = await matchAt(100);
    room.match.game.window.inputsLeft[0] = 1;
    expect([give(ann, {}), give(ann, {}), ann.tell("nuke", {})]).toEqual([98, "input/limit", undefined]);
  });

  test("is ended with a notice when its ticks keep costing too much", async () => {
    let cpuMs = 0;
    const { room, ann } = await matchAt(100, { services: { cpuMs: () => cpuMs } });
    const step = room.course.step.bind(room.course);
    room.course.step = (inputs) => {
      cpuMs += 17;
      room.clock.advance(1 / 4);
      return step(inputs);
    };
    finish(room);
    expect([room.journal.outcome?.ending, ann.got("notice")[0].text]).toEqual([
      "limit",
      expect.stringContaining("time"),
    ]);
  });

  test("is not ended for ticks that are slow only because the machine is busy", async () => {
    const { room } = await matchAt(100);
    const step = room.course.step.bind(room.course);
    room.course.step = (inputs) => {
      room.clock.advance(1 / 4);
      return step(inputs);
    };
    room.pass(100);
    expect(room.match.status.group.match?.interruption).toBeUndefined();
  });

  test("is patched every third tick", async () => {
    const { room } = await matchAt(100);
    const before = room.patches;
    room.pass(90);
    expect(room.patches - before).toBe(30);
  });

  test("is patched every ninth tick while its process is overloaded", async () => {
    const { room } = await matchAt(100, { services: { isOverloaded: () => true } });
    const before = room.patches;
    room.pass(90);
    expect(room.patches - before).toBe(10);
  });

  test("goes on with nobody connected, and nukes each color 1,800 ticks after its last player left", async () => {
    const { room, ann, bo } = await matchAt(100);
    ann.drop();
    room.pass(50);
    bo.drop(true);
    expect(finish(room).map(({ tick, player, action }) => [tick, player, action.type])).toEqual([
      [97 + 1800, 0, "nuke"],
      [147 + 1800, 1, "nuke"],
    ]);
    bo.connect();
    room.frame();
    expect(bo.got("result")).toHaveLength(1);
  });

  test("nukes all colors at the last tick", async () => {
    const { room } = await matchAt(100, { timing: { matchTicksMax: 400 } });
    expect(finish(room).map(({ tick }) => tick)).toEqual([400, 400]);
  });

  test("is rebuilt from its journal, waits for its players, and keeps what was confirmed", async () => {
    const { room, ann, bo } = await matchAt(100);
    const confirmed = ann.netcode.submit({ type, ...action });
    room.pass(8);
    room.diskSpeed = 0;
    const provisional = ann.netcode.submit({ type, ...action });
    room.frame();
    room.crash();
    room.diskSpeed = 1;
    room.pass(100);
    expect(room.state).toMatchObject({ phase: "paused", tick: 101 });
    ann.connect();
    room.pass(100);
    expect(room.state.phase).toBe("paused");
    bo.connect();
    room.passUntil(() => room.state.tick > 130);
    ann.tell("end");
    const landed = finish(room).flatMap((input) => (input.action.type === type ? [input.tick] : []));
    expect(landed).toEqual([101, 109]);
    expect(await Promise.all([confirmed, provisional])).toMatchObject([{ tick: 101 }, { tick: 109 }]);
  });
});
