import { clouds, speckle, stones } from "./noise.js";
import { BRASS, CREAM, SCARLET, WOOD } from "./palette.js";
import { type Paint, Picture, shade } from "./picture.js";
import { BACKDROP_WIDTH, GROUND_SIZE, type Theme } from "./theme.js";

const SKY = 0x4c7fb0;
const RIM = 0x26150f;
const SOIL = [0x38211a, 0x4c2d1f, 0x623b25, 0x7a4c2d, 0x946139, 0xb07c4b];
const PEBBLE = [0x43342f, 0x635046, 0x857062, 0xa89482];
const GRASS = [0x1b4a26, 0x2a6e2c, 0x439632, 0x6dbd3c, 0xa9e05a];

const clods = stones(11, 16, 8, GROUND_SIZE);
const pebbles = stones(15, 16, 16, GROUND_SIZE);
const strata = clouds(12, 64, 16, GROUND_SIZE);
const tufts = clouds(13, 2, 16, 16);
const leaves = clouds(14, 3, 2, 1536);
const ridges = [clouds(21, 64, 64, BACKDROP_WIDTH), clouds(26, 128, 64, BACKDROP_WIDTH)];
const treetops = clouds(23, 4, 4, BACKDROP_WIDTH);

function ground(x: number, y: number): number {
  const pebble = pebbles(x, y);
  const fromCenter = Math.sqrt(pebble.offsetX ** 2 + 2 * pebble.offsetY ** 2) / (0.14 + pebble.tone * 0.5);
  if (pebble.tone < 0.3 && fromCenter < 1) return shade(PEBBLE, 0.5 - pebble.offsetY * 3.5 - pebble.offsetX, x, y);
  if (pebble.tone < 0.3 && fromCenter < 1.35 && pebble.offsetY > 0) return SOIL[0];
  const clod = clods(x, y);
  const crack = clod.margin < 0.1 ? 0.17 : 0;
  const crumb = speckle(16, x, y) > 0.97 ? 0.2 : 0;
  return shade(SOIL, 0.22 + strata(x, y) * 0.3 + clod.tone * 0.12 - clod.offsetY * 0.2 - crack + crumb, x, y);
}

function top(along: number, depth: number): Paint {
  const length = 4 + Math.round(tufts(along, 0) * 3 + speckle(17, along) * 2);
  if (depth < length) return shade(GRASS, 1.02 - (depth / length) * 0.85 - speckle(18, along) * 0.15, along, depth);
  if (depth === length) return GRASS[0];
  return [RIM, 0.5 - (depth - length) * 0.12];
}

function trinket(variant: number): Picture {
  const picture = new Picture(16, 16);
  for (let blade = 0; blade < 6; blade++) {
    const x = 3 + blade * 2;
    picture.line(x, 15, x + (blade - 2.5) * 0.7, 13 - speckle(variant, blade) * 4, GRASS[1 + (blade % 3)]);
  }
  if (variant === 0) return picture;
  for (const [x, y] of [
    [4, 7],
    [11, 9],
  ]) {
    picture.line(x + 1, 15, x, y, GRASS[2]).ball(x, y, 2.2, 2.2, variant === 1 ? CREAM.slice(2) : SCARLET.slice(2));
    picture.dot(x, y, BRASS[3]);
  }
  return picture;
}

function tree(): Picture {
  const picture = new Picture(64, 80, (x, y) => {
    const across = (x - 32 - Math.sin(y / 9) * 1.5) / (3.5 + Math.max(0, y - 70) ** 2 / 22);
    if (y < 36 || Math.abs(across) > 1) return undefined;
    return shade(WOOD, 0.25 - across * 0.25 + speckle(19, x, y >> 2) * 0.25 - Math.max(0, 58 - y) / 30, x, y);
  });
  for (const [x, y, radius] of [
    [32, 16, 15],
    [17, 26, 13],
    [47, 27, 13],
    [32, 31, 14],
    [15, 40, 11],
    [48, 41, 11],
    [31, 43, 10],
  ]) {
    picture.ball(x, y, radius, radius * 0.8, GRASS, leaves);
  }
  return picture.outline(GRASS[0]).fade(SKY, 0.33);
}

function cloud(): Picture {
  const picture = new Picture(64, 32);
  const vapor = [0x6f9cc6, 0x86afd3, 0xa2c3df, 0xbcd6ea];
  picture.ball(28, 14, 13, 10, vapor).ball(43, 18, 11, 8, vapor).ball(14, 21, 11, 6, vapor);
  return picture.ball(52, 23, 10, 4, vapor).ball(31, 22, 17, 5, vapor);
}

export const MEADOW: Theme = {
  name: "meadow",
  sky: SKY,
  masonry: [0x3d3a3c, 0x6a645f, 0x968d80, 0xbfb6a2, 0xe6dfc8],
  glow: [0x7a3d12, 0xd0791c, 0xf7b93a, 0xffe680, 0xffffe8],
  rim: RIM,
  ground,
  top,
  side: (along, depth) => {
    if (depth <= (speckle(20, along >> 1) > 0.6 ? 1 : 0)) return RIM;
    return [SOIL[5], 0.55 - depth * 0.07 - speckle(24, along >> 1) * 0.15];
  },
  fringe: (along, depth) => (depth < tufts(along + 5, 0) * 4 + speckle(25, along) * 2 - 2 ? SOIL[0] : undefined),
  block: () => {
    const crate = new Picture(16, 16).slab(0, 0, 16, 16, WOOD, () => 0.72);
    crate.box(3, 3, 10, 10, (x, y) => (y === 3 || x % 3 === 0 ? WOOD[0] : WOOD[1]));
    return crate.line(3, 12, 12, 3, WOOD[3]).line(4, 12, 12, 4, WOOD[2]).line(3, 11, 11, 3, WOOD[4]);
  },
  beam: () =>
    new Picture(16, 8)
      .slab(0, 0, 16, 8, WOOD, (x, y) => 0.45 + speckle(27, x >> 2, y) * 0.35)
      .dot(2, 3, WOOD[0])
      .dot(12, 3, WOOD[0]),
  backdrop: (x, y) => {
    if (y > 60 + ridges[1](x, 0) * 50 + treetops(x, 0) * 5) return [0x0c4a3c, 0.24];
    if (y > ridges[0](x, 0) * 70) return [0x143c68, 0.15];
    return [0xdcecf4, Math.floor(y / 6) * 0.012];
  },
  trinket,
  landmark: tree,
  ornament: cloud,
};
