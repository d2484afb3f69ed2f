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
    room.passUntil(() => room.match.run!.clock >= tick);
    return { room, ann, bo };
  }

  function give(client: SimulatedClient, stamp: object) {
    return client.tell(type, { ...action, ...stamp }) ?? client.got("accepted").at(-1).tick;
  }

  function finish(room: Simulation) {
    room.passUntil(() => room.match.phase === "finished");
    const { header, outcome } = room.journal;
    const replayed = playThroughReplayFile(map, { lineup: header!.lineup, inputs: outcome!.inputs });
    expect([replayed.race.tick, standings(replayed.race)]).toEqual([outcome!.finalTick, outcome!.standings]);
    return outcome!.inputs;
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
    room.passUntil(() => room.match.run!.play.course.isOver);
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

  test("catches up after a stall in bounded bursts, and skips no tick", async () => {
    const { room } = await matchAt(100);
    room.clock.advance(70);
    const ticks = [1, 2, 3].map(() => [room.match.advance(), room.state.tick]);
    expect(ticks).toEqual([
      [true, 127],
      [true, 157],
      [false, 167],
    ]);
  });

  test("is patched every third tick", async () => {
    const { room } = await matchAt(100);
    const before = room.patches;
    room.pass(90);
    expect(room.patches - before).toBe(30);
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
