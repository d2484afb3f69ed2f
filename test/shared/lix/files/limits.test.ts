import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lixFormat } from "../../../../server/maps/lix/format.js";
import { LIMITS } from "../../../../shared/lix/files/limits.js";
import { BASE, rawPng, slab, sourceOf, utf8 } from "../../../server/maps/lix/kit.js";

const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const group = (name: number, members: string) => `$BEGIN_TILE_GROUP ${name}\n${members}\n$END_TILE_GROUP\n`;
const nested = (depth: number) =>
  group(0, ":t/dot: 0 0") +
  repeat(depth - 1, (index) => group(index + 1, `:Group-${index}: 0 0\n:Group-${index}: 1 0`));
const level = (lines: string, own = {}) => lixFormat.check(sourceOf(BASE + lines, own));
const replay = (lines: string) => lixFormat.readReplay(utf8(`+PLAYER 0 Red A\n${lines}`));
const withImage = (image: Uint8Array, lines = ":big: 0 0") => level(lines, { "big.png": image });
const withDefinition = (text: string, lines = "") => level(lines, { "t/Goal.G.txt": text });

const PAST: Record<keyof typeof LIMITS, () => { problems }> = {
  lines: () => level("\n".repeat(LIMITS.lines.max)),
  lineLength: () => level(`$AUTHOR ${"a".repeat(10_000)}`),
  problems: () => level("#WHAT 1\n".repeat(10_001)),
  levelBytes: () => level(" ".repeat(LIMITS.levelBytes.max)),
  settings: () => level("#MINER 1\n".repeat(20_000)),
  placements: () => level(":t/dot: 0 0\n".repeat(50_000)),
  coordinate: () => level(":t/dot: 0 -30001"),
  pixelsDrawn: () => withImage(slab(400, 400), ":big: 0 0\n".repeat(400)),
  groupDepth: () => level(nested(33)),
  groupPixels: () => level(group(0, ":t/dot: -30000 -30000\n:t/dot: 30000 30000")),
  noOverwrite: () => level(":t/block: 0 0\n:t/dot: 0 0 d\n:t/block: 0 0 n\n".repeat(1001)),
  overlapTests: () => level(`${":t/dot: 0 0 d\n".repeat(4000)}:t/block: 0 0 n`),
  gadgets: () => level(":t/jaws.T: 0 0\n".repeat(8000)),
  triggerPixels: () =>
    withDefinition("#TRIGGER_AREA_SIZE_X 2000\n#TRIGGER_AREA_SIZE_Y 2000", ":t/Goal.G: 0 0\n".repeat(2)),
  skillCount: () => level("#MINER 1000001"),
  overtimeSeconds: () => level("#SECONDS 3601"),
  tileNames: () => level(repeat(1000, (index) => `:gone${index}: 0 0`)),
  tileBytes: () => withImage(new Uint8Array(LIMITS.tileBytes.max)),
  imageSide: () => withImage(rawPng({ width: 1, height: 2 ** 31 }, [0])),
  imagePixels: () => withImage(rawPng({ width: 8000, height: 8000 }, [0])),
  definitionBytes: () => withDefinition("\n".repeat(16_385)),
  definitionValue: () => withDefinition("#FLING_SPEED_X -2001"),
  replayBytes: () => lixFormat.readReplay(new Uint8Array(LIMITS.replayBytes.max + 1)),
  playerLines: () => replay("+PLAYER 0 Red A\n".repeat(10_000)),
  ticks: () => replay("! 108001 0 NUKE 0"),
};
const readDoc = (page: string) => readFileSync(new URL(`../../../../docs/${page}.md`, import.meta.url), "utf8");
const documentedRows = (readDoc("map-authors") + readDoc("replays")).matchAll(/`(limit\/[a-z-]+)` *\| *([\d,]+)/g);
const documented = new Map([...documentedRows].map(([, code, figure]) => [code, figure]));

test.each(Object.entries(LIMITS))("past the limit %s a file is refused, as the docs say", (key, { name, max }) => {
  const figure = max.toLocaleString("en-US");
  const refusal = { severity: "error", code: `limit/${name}`, message: expect.stringContaining(figure) };
  expect(PAST[key]().problems).toContainEqual(expect.objectContaining(refusal));
  expect(documented.get(`limit/${name}`)).toBe(figure);
});

test.each([
  { at: "the deepest group, which stands for 2^31 tiles", lines: `${nested(32)}:Group-31: 0 0` },
  { at: "the longest chain of merges", lines: ":t/block: 0 0\n:t/dot: 0 0 d\n:t/block: 0 0 n\n".repeat(1000) },
  { at: "the furthest tile", lines: ":t/Hatch.H: 30000 -30000" },
  { at: "the longest overtime and most skills", lines: "#SECONDS 3600\n#MINER 1000000" },
])("$at still loads and is drawn", ({ lines }) => {
  const source = sourceOf(BASE + lines);
  expect(lixFormat.check(source).map).toBeDefined();
  expect(lixFormat.drawSeating(source, 2).length).toBeGreaterThan(0);
});

test("a replay may have more inputs than a level may have tiles, up to the last tick", () => {
  const { recording, embeddedMap } = replay("! 108000 0 ASSIGN=MINER 0\n".repeat(60_000) + BASE);
  expect(recording!.inputs).toHaveLength(60_000);
  expect(lixFormat.check(sourceOf(embeddedMap!)).problems).toEqual([]);
});

test("a level past a limit is still listed, so that its author sees why", () => {
  expect(lixFormat.describe(new Uint8Array(LIMITS.levelBytes.max + 1))).toMatchObject({ hatchCount: 0 });
});
