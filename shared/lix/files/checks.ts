import type { LevelOutline } from "../compiled-level.js";
import { AIR, EARTH, type Rectangle, STEEL } from "../level.js";
import type { Planes } from "../terrain/planes.js";
import { ofKind } from "./gadgets.js";
import { area, forEachPixel } from "./geometry.js";
import type { Layout } from "./layout.js";
import type { Report } from "./report.js";

/** From this area on, Lix warns that its own graphics may be slow (LF34). */
const LARGE_AREA_PIXELS = 2_936_012;

export function isTooLarge(level: LevelOutline): boolean {
  return area(level) >= LARGE_AREA_PIXELS;
}

/** Reports what would spoil a match on the finished map. */
export function checkLevel(level: LevelOutline, planes: Planes, layout: Layout, report: Report): void {
  const { gadgets, terrain, hasMissingTiles } = layout;
  const { width, height, hatches, goals } = level;
  // A hatch or goal whose tile is missing has been reported as that.
  if (hatches.length === 0 && !layout.lacksTileOfType("H")) {
    const isEmpty = gadgets.length + terrain.length === 0 && !hasMissingTiles;
    const cause = isEmpty ? "the level is empty and has no hatch" : "there is no hatch";
    report.error("no-hatch", undefined, `${cause}; place a tile whose name ends in .H`);
  }
  if (goals.length === 0 && !layout.lacksTileOfType("G")) {
    report.warn("no-goal", undefined, "there is no goal, so nobody can score; place a tile whose name ends in .G");
  }
  if (isTooLarge(level)) {
    report.warn(
      "too-large",
      undefined,
      `at ${width} by ${height} pixels, Lix warns its players that the map is too large`,
    );
  }
  if (width % 2 === 1) report.warn("odd-width", undefined, `the width ${width} is odd; lix move in steps of 2 pixels`);

  for (const [index, { line }] of ofKind("hatch", gadgets).entries()) checkHatch(level, planes, index, line, report);
  for (const [index, { line }] of ofKind("goal", gadgets).entries()) checkGoal(level, planes, index, line, report);
}

function checkHatch(level: LevelOutline, planes: Planes, index: number, line: number, report: Report): void {
  const { spawnX: x, spawnY: y } = level.hatches[index];
  const materials = materialsIn({ x, y, width: 2, height: 1 }, level, planes);
  const subject = `hatch ${index} drops its lix at ${x},${y}`;
  if (materials.size === 0) report.warn("hatch-off-map", line, `${subject}, which is off the map`);
  else if (materials.has(EARTH) || materials.has(STEEL)) {
    report.warn("hatch-buried", line, `${subject}, which is buried in ${materials.has(STEEL) ? "steel" : "earth"}`);
  }
}

function checkGoal(level: LevelOutline, planes: Planes, index: number, line: number, report: Report): void {
  const { trigger } = level.goals[index];
  const materials = materialsIn(trigger, level, planes);
  const subject = `the trigger area of goal ${index}, at ${trigger.x},${trigger.y},`;
  if (area(trigger) === 0) report.warn("goal-without-area", line, `${subject} has no size, so no lix can enter`);
  else if (materials.size === 0) report.warn("goal-off-map", line, `${subject} is off the map, so no lix can enter`);
  else if (!materials.has(AIR)) {
    const effect = materials.has(EARTH) ? "earth, so lix must dig to it" : "steel, so no lix can dig to it";
    report.warn("goal-buried", line, `${subject} is buried in ${effect}`);
  }
}

function materialsIn(box: Rectangle, level: LevelOutline, planes: Planes): Set<number> {
  const materials = new Set<number>();
  forEachPixel(box, level, (x, y) => materials.add(planes.materialAt(x, y)));
  return materials;
}
