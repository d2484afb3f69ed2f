import { describe, expect, test } from "vitest";
import { Camera } from "../../../../client-sdk/web/stage/camera.js";
import { LixControls } from "../../../../client-sdk/web/stage/lix/controls.js";
import { crowdsOf } from "../../../../client-sdk/web/stage/lix/crowds.js";
import { doorplatesOf } from "../../../../client-sdk/web/stage/lix/doorplates.js";
import { gadgetFrame } from "../../../../client-sdk/web/stage/lix/gadget-frames.js";
import { ANIMATIONS } from "../../../../client-sdk/web/stage/lix/poses.js";
import { soundOf } from "../../../../client-sdk/web/stage/lix/reactions.js";
import { ACTIVITIES, LixMap } from "../../../../shared/index.js";
import { everySkill, FLOOR_Y, hatchAt, lineupOf, makeLevel, randomGame } from "../../../support/lix-levels.js";

/** Red's lix 0 walks right and its lix 1 left, and they are about to meet under the mouse. */
function meeting() {
  const hatches = [hatchAt(150, FLOOR_Y), hatchAt(164, FLOOR_Y, true)];
  const skills = { ...everySkill(5), cuber: 0 };
  const world = new LixMap(makeLevel({ hatches, skills, initial: 2, spawnInterval: 1 })).start(lineupOf("red"));
  while (world.race.tick < 63) world.step([]);
  const camera = new Camera();
  camera.area = world.map.level;
  camera.resize({ width: 320, height: 160 }, 1);
  const sent = [];
  const controls = new LixControls(
    { camera, preferences: { isOn: () => false }, play() {}, act: (action) => sent.push(action) },
    "exploder",
  );
  const pointer = { x: world.lix(0, 0).x, y: FLOOR_Y - 7 };
  const show = (changes = {}) => controls.advance({ team: 0, plays: true, pointer, held: [], ...changes }, world);
  return { world, controls, sent, pointer, show };
}

describe("what a click sends", () => {
  test.each([
    {
      rule: "a builder goes with the facing seen",
      key: "builder",
      sends: { lix: 0, skill: "builder", facing: "right" },
    },
    { rule: "a digger has no facing", key: "digger", sends: { lix: 0, skill: "digger" } },
    { rule: "one key gives the map's ploder", key: "ploder", sends: { lix: 0, skill: "exploder" } },
    {
      rule: "forcing picks the lix that faces so",
      key: "digger",
      held: ["forceLeft"],
      sends: { lix: 1, skill: "digger", facing: "left" },
    },
    {
      rule: "the later of two forces wins",
      key: "digger",
      held: ["forceLeft", "forceRight"],
      sends: { lix: 0, skill: "digger", facing: "right" },
    },
    { rule: "a skill that is used up sends nothing", key: "cuber" },
    { rule: "a watcher sends nothing", key: "digger", plays: false },
  ])("$rule", ({ key, held = [], plays = true, sends }) => {
    const { controls, sent, pointer, show } = meeting();
    controls.command(key);
    show({ held, plays });
    controls.assignAt(pointer, false);
    expect(sent).toStrictEqual(sends ? [{ type: "assign", ...sends }] : []);
  });

  test("a working lix comes first, unless the priority is inverted", () => {
    const { world, controls, sent, pointer, show } = meeting();
    world.step([{ tick: 64, player: 0, action: { type: "assign", lix: 1, skill: "digger" } }]);
    controls.command("floater");
    for (const held of [[], ["invert"]]) {
      show({ held });
      controls.assignAt(pointer, false);
    }
    expect(sent.map(({ lix }) => lix)).toEqual([1, 0]);
  });

  test("it goes to the lix that was shown, even if the world has moved on since", () => {
    const { world, controls, sent, pointer, show } = meeting();
    controls.command("miner");
    show();
    for (let ticks = 0; ticks < 3; ticks++) world.step([]);
    controls.assignAt({ x: pointer.x + 1, y: pointer.y }, false);
    show();
    expect(controls.aim.lix.number).toBe(1);
    expect(sent).toEqual([{ type: "assign", lix: 0, skill: "miner", facing: "right" }]);
  });

  test("a skill chosen after the last frame is the one that is given", () => {
    const { controls, sent, pointer, show } = meeting();
    show();
    controls.command("digger");
    controls.assignAt(pointer, false);
    expect(sent).toEqual([{ type: "assign", lix: 0, skill: "digger" }]);
  });

  test("a finger reaches farther than a mouse", () => {
    const { controls, pointer, show } = meeting();
    show({ pointer: undefined });
    const beside = { x: pointer.x - 20, y: pointer.y };
    expect([controls.assignAt(beside, false), controls.assignAt(beside, true)]).toEqual([false, true]);
  });
});

test("rivals who walk in step peek out from behind the player's own lix, which keep their place", () => {
  const world = new LixMap(makeLevel()).start(lineupOf("red", "green", "blue"));
  while (world.race.tick < 70) world.step([]);
  const { x } = world.lix(1, 0);
  expect(crowdsOf(world, 1).map(([lix]) => [lix.color, lix.x - x])).toEqual([
    ["blue", -5],
    ["red", -3],
    ["green", 0],
  ]);
});

test("every frame that the rules reach has a pose", () => {
  const seen = new Set();
  for (let seed = 0; seed < 12; seed++) {
    const { world, step } = randomGame(seed);
    for (let ticks = 0; ticks < 300; ticks++) {
      step(world);
      for (const { activity, frame } of world.allLix())
        seen.add(frame < ANIMATIONS[activity][0] ? activity : `${activity} ${frame}`);
    }
  }
  expect(seen.size).toBeGreaterThan(18);
  expect(ACTIVITIES).toEqual(expect.arrayContaining([...seen]));
});

test.each([
  { rule: "a goal loops through all rows", kind: "goal", tick: 13, frame: [1, 1] },
  { rule: "a hatch is shut at first", kind: "hatch", tick: 10, frame: [0, 0] },
  { rule: "a hatch shows its opening frame in tick 55", kind: "hatch", tick: 55, frame: [2, 0] },
  { rule: "a hatch stays open", kind: "hatch", tick: 900, frame: [3, 1] },
  { rule: "a ready trap loops through its first row", kind: "trap", tick: 7, frame: [1, 0] },
  { rule: "a busy trap plays its second row", kind: "trap", tick: 103, fired: 100, frame: [3, 1] },
  { rule: "a catapult that has rested begins anew", kind: "catapult", tick: 104, fired: 100, frame: [0, 0] },
])("TL31: $rule", ({ kind, tick, fired, frame }) => {
  const gadget = { kind, openingFrame: 2, busyTicks: 4, sheet: { columns: 4, rows: 2, rowLengths: [3, 4] } };
  expect(gadgetFrame(gadget, tick, fired)).toEqual(frame);
});

test.each([
  [{ type: "assigned", color: "red" }, "assign"],
  [{ type: "assigned", color: "blue" }, undefined],
  [{ type: "lastBricks", color: "red" }, "lastBricks"],
  [{ type: "died", color: "red", cause: "splat" }, "death"],
  [{ type: "scored", color: "blue", scorers: ["red"] }, "score"],
  [{ type: "scored", color: "red", scorers: ["blue"] }, "rivalScore"],
])("red hears %j as %s", (event, sound) => {
  expect(soundOf(event, "red")).toBe(sound);
});

test("hatches on one spot show all their colors together", () => {
  const owners = [["black"], ["red"], ["green"], ["red"]] as const;
  const hatches = [100, 98, 200, 100].map((spawnX, index) => ({ kind: "hatch", index, spawnX, spawnY: 50 }));
  const plates = doorplatesOf(hatches as never, ({ index }) => [...owners[index]]);
  expect(plates.map(({ colors }) => colors)).toEqual([["red", "black"], ["green"]]);
});
