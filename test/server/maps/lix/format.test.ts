import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { lixFormat } from "../../../../server/maps/lix/format.js";
import { indexTiles } from "../../../../server/maps/tile-index.js";
import { PROJECT_ROOT } from "../../../support/cli.js";
import { describeWithReference } from "../../../support/reference.js";
import { BASE, load, png, sourceOf, utf8 } from "./kit.js";
import { loadReferenceLevel, referenceSource } from "./support.js";

const contentOf = (source) => ({ ...lixFormat.render(source), "steel.png": lixFormat.loneFiles["steel.png"](source) });

const open = (file: Uint8Array) => PNG.sync.read(Buffer.from(file));
const pixelAt = (picture: PNG, x: number, y: number) => [
  ...picture.data.subarray((y * picture.width + x) * 4).subarray(0, 4),
];
const BROWN = [120, 80, 40, 255];

/** What a thin client makes of the two pictures. */
function terrainFrom(files: Record<string, Uint8Array>) {
  const [land, steel] = [open(files["land.png"]).data, open(files["steel.png"]).data];
  const pixel = (_, index: number) => Number(land[index * 4 + 3] > 0) + Number(steel[index * 4 + 3] > 0);
  return Buffer.from(new Uint8Array(land.length / 4).map(pixel));
}

test("describe reads a level without its tiles, and knows other text for none", () => {
  const level = `$ENGLISH Two\n$AUTHOR Ann\n#SECONDS 2\n#INTENDED_NUMBER_OF_PLAYERS 3\n${BASE}:t/Hatch.H: 0 0`;
  const info = {
    title: "Two",
    author: "Ann",
    players: 3,
    hatchCount: 2,
    exitCount: 1,
    overtimeTicks: 30,
    requiredPoints: 20,
  };
  expect(lixFormat.describe(utf8(level))).toEqual(info);
  expect(lixFormat.check(sourceOf(level)).map!.info).toEqual(info);
  for (const text of ["", "# Notes\nMy maps.", "$FILENAME a.txt\n! 1 0 NUKE 0"]) {
    expect(lixFormat.describe(utf8(text))).toBeUndefined();
  }
});

test.each([
  [BASE, true],
  ["+PLAYER 0 Red Ann", true],
  ["# A world\ntitle: x", false],
  ['{"a": 1}', false],
])("%j resembles a Lix file: %s", (text, expected) => {
  expect(lixFormat.resembles(utf8(text))).toBe(expected);
});

test("gather takes the images in use, and the definitions of gadgets", () => {
  const { tiles } = sourceOf(`${BASE}:T\\DOT: 0 0\n:t/gone: 0 0`, { "t/Goal.G.txt": "", "t/dot.txt": "" });
  expect(Object.keys(tiles).sort()).toEqual(["t/Goal.G.png", "t/Goal.G.txt", "t/Hatch.H.png", "t/dot.png"]);
});

test.each([
  [BASE, "ok"],
  [":t/Hatch.H: 0 0", "no-goal"],
  [`${BASE}:t/gone: 0 0`, "missing-tiles"],
  [":t/dot: 0 0", "no-hatch"],
  ["", "empty"],
  [`${BASE}#MINER 1.5`, "unreadable"],
  [`${BASE}:t/dot: 99999 0`, "unreadable"],
])("%j has the status %s (LF34)", (level, status) => {
  const { map, columns } = lixFormat.check(sourceOf(level));
  expect([columns().status, map !== undefined]).toEqual([status, ["ok", "no-goal"].includes(status)]);
});

test("the level in the page for map authors is free of problems", () => {
  const page = readFileSync(join(PROJECT_ROOT, "docs/map-authors.md"), "utf8");
  const [level] = /^\$ENGLISH[^`]+/m.exec(page)!;
  const source = lixFormat.gather(utf8(level), indexTiles([join(PROJECT_ROOT, "maps/images")]));
  expect(lixFormat.check(source).problems).toEqual([]);
});

test("the counts and the hash take in the last pixel of a map of odd size", () => {
  const source = sourceOf(`${BASE}#SIZE_X 161\n#SIZE_Y 161\n:t/block: 0 0\n:t/plate.S: 159 160`);
  const hash = load(source.file).level!.terrain.reduce((h, byte) => Math.imul(h ^ byte, 16777619) >>> 0, 0x811c9dc5);
  expect(lixFormat.check(source).columns()).toMatchObject({
    solid_pixels: 18,
    steel_pixels: 2,
    terrain_hash: hash.toString(16).padStart(8, "0"),
  });
});

describe("render", () => {
  const level = `${BASE}:t/jaws.T: 5 6\n:t/plate.S: 0 0\n:t/dot: 1 0\n:t/dot: 2 0 d\n:glass: 3 0\n:t/water.W: 0 99`;
  const own = { "glass.png": png("~~") };
  const files = contentOf(sourceOf(level, own));
  const content = JSON.parse(Buffer.from(files["map.json"]).toString());

  test("the land and the steel mask give the exact terrain", () => {
    expect(terrainFrom(files).equals(load(level, own).level!.terrain)).toBe(true);
  });

  test("the land blends partial alpha, and holds no chunk that alters colors (TL29)", () => {
    expect([1, 2, 3, 4].map((x) => pixelAt(open(files["land.png"]), x, 0))).toEqual([
      BROWN,
      [0, 0, 0, 0],
      [128, 0, 127, 255],
      [255, 0, 0, 128],
    ]);
    expect(Buffer.from(files["land.png"]).toString("latin1")).not.toMatch(/gAMA|iCCP|sRGB|cHRM/);
  });

  test("map.json lists the gadgets in drawing order (TL30)", () => {
    expect(content).toMatchObject({ version: 1, kind: "lix", width: 160, background: [0, 0, 0], ploder: "exploder" });
    expect(content.gadgets.map(({ kind }) => kind)).toEqual(["hatch", "goal", "water", "trap"]);
    expect(content.gadgets[0]).toMatchObject({ spawnX: 116, spawnY: 70, facesLeft: false, openingFrame: 1 });
    expect(content.gadgets[3]).toEqual({
      ...{ kind: "trap", index: 0, tile: "t/jaws.T", x: 5, y: 6, busyTicks: 3 },
      trigger: { x: 4, y: 4, width: 4, height: 6 },
      sheet: { file: "gadget-2.png", frameWidth: 2, frameHeight: 2, columns: 3, rows: 2, rowLengths: [2, 3] },
    });
  });

  test("a sheet has no grid, no pink, and nothing in its blank frames", () => {
    const sheet = open(files["gadget-2.png"]);
    expect(sheet.data).toEqual(open(png("#_b___/##bb__/#_b_#b/##bb##")).data.map((byte) => (byte === 9 ? 0 : byte)));
  });
});

test("a preview fits 320 pixels, with the background, the gadgets and the land in front (TL28)", () => {
  const preview = open(lixFormat.preview(sourceOf(`${BASE}#SIZE_X 640\n#BACKGROUND_GREEN 50\n:t/plate.S: 100 50`)));
  expect([preview.width, preview.height]).toEqual([320, 80]);
  expect([0, 50, 60].map((x) => pixelAt(preview, x, 25))).toEqual([[0, 50, 0, 255], [0, 0, 255, 255], BROWN]);
});

test("the seating picture marks each hatch with its positions' tints, and a dropped one as off", () => {
  const [a, b, c, off] = ["255,214,64,255", "96,208,255,255", "255,128,160,255", "144,24,24,255"];
  const source = sourceOf("#SIZE_X 480\n#SIZE_Y 160\n:t/Hatch.H: 64 60\n:t/Hatch.H: 224 60\n:t/Hatch.H: 384 60");
  const marks = (colorCount: number) => {
    const picture = open(lixFormat.drawSeating(source, colorCount));
    return [0, 160, 320].map((left) => {
      const row = Array.from({ length: 160 }, (_, x) => pixelAt(picture, left + x, 60).join());
      return [a, b, c, off].filter((tint) => row.includes(tint));
    });
  };
  expect(marks(3)).toEqual([[a], [b], [c]]);
  expect(marks(2)).toEqual([[a], [b], [off]]);
  expect(marks(4)).toEqual([[a, c], [b], [off]]);
});

describeWithReference("pictures of Lix's levels", () => {
  test.each(["network/8p/rubix/RubSand03.txt", "single/lemforum/Hopeless/trading.txt"])("%s", (path) => {
    expect(terrainFrom(contentOf(referenceSource(path))).equals(loadReferenceLevel(path).terrain)).toBe(true);
  });
});
