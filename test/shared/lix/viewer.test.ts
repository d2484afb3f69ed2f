import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../../support/cli.js";
import { firstDifference, pixelsOf, randomGame } from "../../support/lix-levels.js";
import { ThinLix, viewedFields } from "../../support/thin-lix.js";

function firings(world, gadget, list) {
  const entries = list.map((_, index) => [index, world.lastFiring(gadget, index)]);
  return new Map(entries.filter(([, tick]) => tick !== undefined));
}

const SEEDS = Array.from({ length: 16 }, (_, index) => 500 + index);

test.each(SEEDS)("thin clients rebuild the world, whenever they join (seed %i)", (seed) => {
  const { level, world, step } = randomGame(seed);
  const viewer = world.createViewer();
  const [early, returning] = [0, 1].map(() => new ThinLix(level.width, level.terrain));
  for (const client of [early, returning]) client.apply(viewer.whole());
  while (world.race.tick < 350 && !world.isOver) {
    step(world);
    const changes = viewer.changes();
    for (const client of [early, returning]) client.apply(changes);
    if (world.race.tick % 90 === 0) returning.apply(viewer.whole());
    const lix = JSON.stringify(world.allLix().map(viewedFields));
    for (const client of [early, returning]) expect(JSON.stringify(client.lix.map(viewedFields))).toBe(lix);
  }
  const [pixels, builders] = [pixelsOf(world.terrain, "at"), pixelsOf(world.terrain, "builderAt")];
  for (const client of [early, returning]) {
    expect(client.tick).toBe(world.race.tick);
    expect(firstDifference(client.terrain, pixels)).toBe(-1);
    expect(firstDifference(client.builders, builders)).toBe(-1);
    expect(client.traps).toEqual(firings(world, "trap", level.traps));
    expect(client.catapults).toEqual(firings(world, "catapult", level.catapults));
  }
});

test("the page's example decodes as the page says", () => {
  const page = readFileSync(join(PROJECT_ROOT, "docs/thin-view.md"), "utf8");
  const client = new ThinLix(160, new Uint8Array(160 * 160));
  for (const [line] of page.matchAll(/^\{ "tick".*$/gm)) {
    const view = JSON.parse(line);
    client.apply({ ...view, lix: view.lix.map((hex) => Buffer.from(hex.replaceAll(" ", ""), "hex")) });
  }
  expect(client.lix).toMatchObject([
    { color: "red", number: 1, activity: "walker", x: 102, y: 98, frame: 6, facing: "right", canClimb: true },
    { color: "blue", number: 0, activity: "faller" },
  ]);
  expect(client.builders.filter((builder) => builder === 0)).toHaveLength(24);
  expect(client.traps).toEqual(new Map([[0, 201]]));
});
