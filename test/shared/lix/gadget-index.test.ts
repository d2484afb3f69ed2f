import { expect, test } from "vitest";
import { GadgetIndex } from "../../../shared/lix/gadget-index.js";
import { LixMap } from "../../../shared/lix/index.js";
import { Grid } from "../../../shared/lix/terrain/grid.js";
import { SeededRandom } from "../../../shared/race/index.js";
import { FLOOR_Y, gadgetAt, lineupOf, makeLevel, randomLevel } from "../../support/lix-levels.js";

const JET = { flingX: 3, flingY: -5, fixedDirection: false };

test.each([1, 2, 3, 4, 5, 6, 7, 8])("finds what testing every gadget would, on and off the map (seed %i)", (seed) => {
  const random = new SeededRandom(seed);
  const level = randomLevel(random);
  const size = () => random.pick([0, 1, 7, 32, 70, 400]);
  const some = () =>
    Array.from({ length: 12 }, () => ({
      ...gadgetAt(random.below(300) - 60, random.below(300) - 60, size(), size()),
      ...{ flingX: random.below(9) - 4, flingY: random.below(9) - 4, fixedDirection: random.chance(0.5), busyTicks: 1 },
    }));
  const gadgets = { ...level, traps: some(), catapults: some(), goals: some(), steam: some() };
  const grid = new Grid(level);
  const index = new GadgetIndex(grid, gadgets);
  for (let tries = 0; tries < 400; tries++) {
    const [x, y] = [random.below(level.width + 16) - 8, random.below(level.height + 40) - 8];
    const holds = ({ trigger }) =>
      grid.spansX(trigger.x, trigger.width, x) && grid.spansY(trigger.y, trigger.height, y);
    const found = index.at(x, y);
    for (const kind of ["traps", "catapults", "goals"]) {
      expect([...found[kind]]).toEqual(gadgets[kind].flatMap((gadget, number) => (holds(gadget) ? [number] : [])));
    }
    const jets = gadgets.steam.filter(holds);
    const sum = (part) => jets.reduce((total, jet) => total + part(jet), 0);
    expect(found.steam).toEqual(
      jets.length === 0
        ? undefined
        : {
            rightward: sum((jet) => (jet.fixedDirection ? jet.flingX : 0)),
            forward: sum((jet) => (jet.fixedDirection ? 0 : jet.flingX)),
            downward: sum((jet) => jet.flingY),
          },
    );
  }
});

test("a crowd in thousands of jets has each of them looked at once", () => {
  const steam = Array.from({ length: 2000 }, () => ({ ...gadgetAt(32, FLOOR_Y - 20, 20, 24), ...JET, flingX: 0 }));
  const world = new LixMap(makeLevel({ steam, initial: 200, spawnInterval: 1 })).start(lineupOf("red", "blue"));
  let looks = 0;
  for (const jet of world.map.level.steam) Object.defineProperty(jet, "flingY", { get: () => looks++ * 0 });
  while (world.race.tick < 260) world.step([]);
  expect(world.out(0) + world.out(1)).toBe(400);
  expect(looks).toBe(steam.length);
});

test("stacked catapults all fire for each color, and only the first few are told", () => {
  const catapults = Array.from({ length: 40 }, () => ({ ...gadgetAt(32, FLOOR_Y - 4, 20, 8), ...JET, busyTicks: 9 }));
  const world = new LixMap(makeLevel({ catapults })).start(lineupOf("red", "blue"));
  while (world.race.tick < 59) world.step([]);
  const fired = world.step([]).filter(({ type }) => type === "fired");
  expect(fired.map(({ color }) => color)).toEqual([...Array(16).fill("red"), ...Array(16).fill("blue")]);
  expect(catapults.map((_, index) => world.lastFiring("catapult", index))).toEqual(Array(40).fill(60));
});
