import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decodePng } from "../../../server/maps/lix/png.js";
import { findFrames } from "../../../shared/lix/files/frames.js";
import { EARTH, LixMap } from "../../../shared/lix/index.js";
import { gadgetAt, hatchAt, lineupOf, makeLevel } from "../../support/lix-levels.js";

const PAGE = readFileSync("docs/map-design.md", "utf8");
const TILES = "maps/images/lixrace";
const [EDGE_X, FLOOR_Y] = [100, 100];

/** Whether some moment for the skills takes a lix from the floor's edge to a floor that is so far across and up. */
function passes(across: number, up: number, skills: string[]) {
  const [x, y] = [EDGE_X + across, FLOOR_Y - up];
  const map = new LixMap(
    makeLevel({ height: 260, hatches: [hatchAt(10, FLOOR_Y - 2)], goals: [gadgetAt(x + 80, y - 8, 20, 12)] }, [
      [0, FLOOR_Y, EDGE_X, 260, EARTH],
      [x, y, 320, 260, EARTH],
    ]),
  );
  for (let from = 20; from <= EDGE_X; from += 2) {
    const [world, left] = [map.start(lineupOf("red")), [...skills]];
    while (!world.isOver && world.race.tick < 600) {
      const action = { type: "assign", lix: 0, skill: left[0] };
      const isDue = left[0] === "runner" || (left.length > 0 && (world.lix(0, 0)?.x ?? 0) >= from);
      const isGiven = isDue && world.canAssign(0, action) && left.shift();
      world.step(isGiven ? [{ tick: world.race.tick + 1, player: 0, action }] : []);
    }
    if (world.race.solvedTick !== undefined) return true;
  }
  return false;
}

test("each gap, wall and fall on the authors' page is the largest that a lix passes", () => {
  const rows = [...PAGE.matchAll(/^\| ([a-z, ]+?) +\| (\d+) +\| (\d+) +\|$/gm)];
  expect(rows).toHaveLength(5);
  for (const [, names, gap, wall] of rows) {
    const skills = names === "no skill" ? [] : names.split(", ");
    const tries = [passes(+gap, 0, skills), passes(+gap + 2, 0, skills), passes(0, +wall, skills)];
    expect([...tries, passes(0, +wall + 1, skills)], names).toEqual([true, false, true, false]);
  }
  const fall = Number(/a fall of (\d+)/.exec(PAGE)![1]);
  expect([passes(0, -fall, []), passes(0, -fall - 1, [])]).toEqual([true, false]);
});

test("the authors' page lists every bundled tile with its size", () => {
  const listed = [...PAGE.matchAll(/^\| (`.*`) +\| (\d+ × \d+)/gm)].flatMap(([, names, size]) =>
    names
      .replaceAll("`", "")
      .split(", ")
      .flatMap((name) => (name.includes("/") ? [name] : ["meadow", "foundry", "cavern"].map((at) => `${at}/${name}`)))
      .map((name) => `${name}.png ${size}`),
  );
  const files = readdirSync(TILES, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".png"));
  const found = files.map((name) => {
    const picture = decodePng(readFileSync(`${TILES}/${name}`));
    const { frameWidth, frameHeight } = findFrames(picture);
    const [width, height] = /\.[HGTWF]\.png$/.test(name) ? [frameWidth, frameHeight] : [picture.width, picture.height];
    return `${name.replaceAll("\\", "/")} ${width} × ${height}`;
  });
  expect(listed.sort()).toEqual(found.sort());
});
