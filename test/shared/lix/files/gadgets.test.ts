import { expect, test } from "vitest";
import { BASE, block, load, png, summarize, TILES } from "../../../server/maps/lix/kit.js";

/** A gadget of 32 by 32 pixels at 0,0, in line 5. */
const withGadget = (suffix: string, definition: string | Uint8Array, image = block(32, 32)) =>
  load(`${BASE}:g.${suffix}: 0 0`, { [`g.${suffix}.png`]: image, [`g.${suffix}.txt`]: definition });
const box = (x: number, y: number, width: number, height: number) => ({ trigger: { x, y, width, height } });

test.each([
  ["G", "", "goals", box(10, 24, 12, 12)],
  ["T", "", "traps", { ...box(14, 22, 4, 6), busyTicks: 0 }],
  ["W", "", "water", box(0, 20, 32, 12)],
  ["F", "", "fire", box(0, 0, 32, 44)],
  ["H", "", "hatches", { spawnX: 16, spawnY: 20, facesLeft: false }],
  ["H", "#TRIGGER_AREA_POSITION_ABSOLUTE_X -3", "hatches", { spawnX: -4 }],
  ["F", "#TRIGGER_AREA_POSITION_FROM_CENTER_Y 0\n#TRIGGER_AREA_SIZE_Y 7", "fire", box(0, 13, 32, 19)],
  ["G", "#TRIGGER_AREA_POSITION_FROM_BOTTOM_Y -5 #TRIGGER_AREA_SIZE_X 2", "goals", box(10, 19, 12, 12)],
  ["T", "#TRIGGER_AREA_POSITION_FROM_CENTER_X 2\n#TRIGGER_AREA_SIZE_X -1", "traps", box(18, 22, 0, 6)],
  ["T", "#FLING_SPEED_X -4\n#FLING_IGNORE_X_ORIENTATION", "steam", { flingX: -4, flingY: 0, fixedDirection: true }],
  ["T", "#FLING_NONPERMANENT\n#FLING_SPEED_Y -16", "catapults", { flingY: -16, fixedDirection: false }],
  ["H", "#FLING_SPEED_Y 2", "steam", { flingX: 1, flingY: 2 }],
  ["W", "#HATCH_OPENING_FRAME 3", "hatches", { spawnX: 0, spawnY: 20 }],
])("a .%s with the definition %j joins the %s (TL11 to TL17)", (suffix, definition, list, expected) => {
  expect(withGadget(suffix, definition).level![list].at(-1)).toMatchObject({ tile: `g.${suffix}`, ...expected });
});

test("a turned hatch faces left, and its spawn point wraps (LF21, TL16)", () => {
  const { level } = load(`${BASE}#TORUS_X 1\n#TORUS_Y 1\n:t/Hatch.H: 145 -10 rrrd`);
  expect(level!.hatches[1]).toEqual({ tile: "t/Hatch.H", x: 145, y: 150, spawnX: 158, spawnY: 10, facesLeft: true });
});

test.each([
  { rule: "the length of the second row", image: png("+++++++/+#+#+#+/+++++++/+#+#+++/+++++++"), busyTicks: 2 },
  { rule: "a full second row", image: TILES["t/jaws.T.png"], busyTicks: 3 },
  { rule: "one less than the columns of a single row", image: png("+++++++/+#+#+++/+++++++"), busyTicks: 2 },
  { rule: "0 for a single column", image: png("+++/+#+/+++/+#+/+++"), busyTicks: 0 },
  { rule: "the same with a grid of both transparent kinds", image: png("._._./_#.#_/....."), busyTicks: 1 },
])("a trap's busy time is $rule (TL18)", ({ image, busyTicks }) => {
  expect(withGadget("T", "", image).level!.traps[0].busyTicks).toBe(busyTicks);
});

test("a lone frame keeps its border (TL9)", () => {
  expect(withGadget("F", "", png("++++/+##+/++++")).level!.fire[0]).toMatchObject(box(0, 0, 4, 15));
});

test.each([
  ["#TRIGGER_AREA_SIZE_Y 4\n #TRIGGER_AREA_SIZE_X 2", 12, ["5 warning tile/indented-line"]],
  [" #TRIGGER_AREA_SIZE_X 2\n#TRIGGER_AREA_SIZE_X 4", 4, []],
  ["# wide\n #TRIGGER_AREA_SIZE_Y 4\n\t#TRIGGER_AREA_SIZE_X 2", 2, ["5 warning tile/lix-differs"]],
  ["#trigger_area_size_x 2", 2, ["5 warning tile/lix-differs"]],
  ["#TRIGGER_AREA_SIZE_X\t2\r\n", 2, ["5 warning tile/lix-differs"]],
  [Buffer.from("\ufeff#TRIGGER_AREA_SIZE_X 2", "utf16le"), 2, ["5 warning tile/lix-differs"]],
  ["#TRIGGER_AREA_SIZEX 2\n#TYPE 3", 12, ["5 warning tile/unknown-key"]],
  ["#TRIGGER_AREA_SIZE_X 0", 0, ["5 warning level/goal-without-area"]],
  ["#TRIGGER_AREA_SIZE_X 1.5", 85, ["5 error tile/bad-number"]],
])("a goal defined by %j is %i wide", (definition, width, summary) => {
  const { level, problems } = withGadget("G", definition);
  expect([level!.goals[1].trigger.width, summarize(problems)]).toEqual([width, summary]);
});

test("a definition's problem names its file and line", () => {
  expect(withGadget("G", "\n#TRIGGER_AREA_SIZE_X big").problems[0].message).toMatch(/^"g.G.txt", line 2: /);
});

test("a definition in another letter case than its image is found", () => {
  const { level, problems } = load(BASE, { "t/goal.g.TXT": "#TRIGGER_AREA_SIZE_X 2" });
  expect([level!.goals[0].trigger.width, summarize(problems)]).toEqual([2, ["4 warning level/lix-differs"]]);
});
