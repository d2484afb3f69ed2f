import { levelText } from "../../shared/lix/files/level-writer.js";
import { speckle } from "../art/noise.js";
import { series } from "../art/picture.js";
import { SIGN_HEIGHT, SIGN_WIDTH } from "../art/signs.js";
import { BACKDROP_HEIGHT, BACKDROP_WIDTH, CELL } from "../art/theme.js";
import { cover, Grid, place } from "./grid.js";
import { landLines, variantAt } from "./land.js";
import type { Cell, Plan } from "./plan.js";

/** Fixed, so that making a map again changes neither its file nor its hash. */
export const BUILT = "2026-12-25 00:00:00";
const TRINKET_SHARE = 0.3;

/** Places a picture of the given size so that it stands on the middle of the cell's floor. */
function stand(tile: string, cell: Cell, width: number, height: number, modifiers = ""): string {
  return place(tile, cell, modifiers, [(CELL - width) / 2, CELL - height]);
}

function settingsOf(plan: Plan, grid: Grid): Record<string, string | number> {
  const { sky } = plan.theme;
  const skills = Object.entries(plan.skills).map(([skill, count]) => [
    skill === "exploder" ? "EXPLODER2" : skill.toUpperCase(),
    count,
  ]);
  const numbers = {
    INTENDED_NUMBER_OF_PLAYERS: plan.players,
    SIZE_X: grid.columns * CELL,
    SIZE_Y: grid.rows * CELL,
    TORUS_X: plan.torusX ? 1 : 0,
    TORUS_Y: plan.torusY ? 1 : 0,
    BACKGROUND_RED: sky >> 16,
    BACKGROUND_GREEN: (sky >> 8) & 255,
    BACKGROUND_BLUE: sky & 255,
    SECONDS: plan.overtimeSeconds,
    INITIAL: plan.lix,
    REQUIRED: plan.required,
    SPAWN_INTERVAL: plan.spawnInterval,
  };
  const counts = [...Object.entries(numbers), ...skills].map(([key, value]) => [`#${key}`, value]);
  return { $BUILT: BUILT, $AUTHOR: "lixrace", $ENGLISH: plan.title, ...Object.fromEntries(counts) };
}

function doorLines(plan: Plan, grid: Grid): string[] {
  const hatches = [..."0123"].flatMap((digit, hatch) => {
    const turn = plan.hatchesFacingLeft?.includes(hatch) ? "r" : "";
    return grid.find(digit).map((cell) => stand(`${plan.theme.name}/hatch.H`, cell, 48, 40, turn));
  });
  const exits = [..."abcd"].flatMap((letter) => grid.find(letter));
  return [...hatches, ...exits.map((cell) => stand(`${plan.theme.name}/exit.G`, cell, 48, 48))];
}

function sceneryLines(plan: Plan, grid: Grid): string[] {
  const theme = plan.theme.name;
  // The backdrop ends in a hard edge, which only the bottom of a map can hide.
  const backdrops = plan.torusY ? 0 : Math.ceil((grid.columns * CELL) / BACKDROP_WIDTH);
  const isBare = ([column, row]: Cell): boolean =>
    grid.is(column, row + 1, "#") && [-1, 1].every((side) => !grid.is(column + side, row, "abcdLPTV"));
  const trinkets = grid.find(".").filter((cell) => isBare(cell) && speckle(2, ...cell) < TRINKET_SHARE);
  return [
    ...series(backdrops, (i) =>
      place(`${theme}/backdrop.W`, [0, grid.rows], "", [i * BACKDROP_WIDTH, -BACKDROP_HEIGHT]),
    ),
    ...grid.find("*").map((cell) => stand(`${theme}/ornament.W`, cell, 64, 32)),
    ...grid.find("L").map((cell) => stand(`${theme}/landmark.W`, cell, 64, 80)),
    ...trinkets.map((cell) => place(`${theme}/trinket-${variantAt(...cell)}.W`, cell)),
    ...Object.entries(plan.signs ?? {}).map(([name, cell]) => stand(`sign/${name}.W`, cell, SIGN_WIDTH, SIGN_HEIGHT)),
  ];
}

function hazardLines(grid: Grid): string[] {
  return [
    ...cover(grid.find("~"), [[2, 2]]).map(({ cell }) => place("gadget/water.W", cell)),
    ...cover(grid.find("^"), [[2, 1]]).map(({ cell }) => place("gadget/fire.F", cell, "", [0, -CELL])),
    ...grid.find("P").map((cell) => stand("gadget/press.T", cell, 32, 48)),
    ...grid.find("T").map((cell) => stand("gadget/toadstool.T", cell, 32, 32)),
    ...grid.find("V").map((cell) => stand("gadget/vent.T", cell, 32, 64)),
  ];
}

/** The text of a plan's level, in Lix's format. */
export function makeLevelFile(plan: Plan): string {
  const grid = new Grid(plan);
  const gadgets = [...doorLines(plan, grid), ...sceneryLines(plan, grid), ...hazardLines(grid)];
  return levelText(settingsOf(plan, grid), gadgets, landLines(grid, plan.theme.name));
}
