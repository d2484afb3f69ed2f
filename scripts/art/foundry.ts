import { clouds, speckle, wrap } from "./noise.js";
import { BRASS, CREAM, FLAME, INK, IRON } from "./palette.js";
import { type Paint, Picture, type Ramp, shade } from "./picture.js";
import { GROUND_SIZE, type Theme } from "./theme.js";

const SKY = 0x3a3044;
const RIM = 0x1d1014;
const BRICK = [0x2f1819, 0x4f2420, 0x6e3126, 0x8c422d, 0xab5a39, 0xc97b4e];
const COPING = [0x4a382e, 0x7d6449, 0xa88a62, 0xcdb180, 0xefd9a6];
const COPPER = [0x3d1f17, 0x73381f, 0xab5c2c, 0xd98a47, 0xf7c184];
const VERDIGRIS = [0x123530, 0x1f5a4d, 0x2f8068, 0x52a885, 0x8fd4ab];

const soot = clouds(31, 32, 32, GROUND_SIZE);

function ground(x: number, y: number): number {
  const row = y >> 3;
  const shifted = wrap(x + (row & 1) * 8, GROUND_SIZE);
  const [u, v] = [shifted & 15, y & 7];
  if (u === 15 || v === 7) return BRICK[0];
  const bevel = v === 0 || u === 0 ? 0.17 : v === 6 || u === 14 ? -0.12 : 0;
  const pit = speckle(32, x, y) > 0.93 ? -0.15 : 0;
  return shade(BRICK, 0.2 + speckle(33, shifted >> 4, row) * 0.27 + soot(x, y) * 0.24 + bevel + pit, x, y);
}

function top(along: number, depth: number): Paint {
  if (depth > 6) return [RIM, 0.65 - (depth - 7) * 0.14];
  if (depth === 6 || (along % 16 === 15 && depth > 0)) return COPING[0];
  return shade(COPING, depth === 0 ? 1 : 0.75 - depth * 0.07 - speckle(34, along, depth) * 0.18, along, depth);
}

/** An upright cylinder, with the light down its left side. */
function cylinder(picture: Picture, left: number, top: number, width: number, height: number, ramp: Ramp): Picture {
  return picture.box(left, top, width, height, (x, y) =>
    shade(ramp, 0.95 - Math.abs((x - left) / width - 0.3) * 1.3, x, y),
  );
}

function gear(picture: Picture, centerX: number, centerY: number, radius: number, ramp: Ramp): Picture {
  return picture.box(0, 0, picture.width, picture.height, (x, y) => {
    const [u, v] = [x - centerX, y - centerY];
    const [reach, angle] = [Math.sqrt(u * u + v * v), Math.atan2(v, u)];
    const inTeeth = reach < radius - (Math.sin(angle * Math.round(radius * 0.8)) > 0 ? 0 : 2.5);
    const betweenSpokes = reach > radius * 0.3 && reach < radius * 0.58 && Math.sin(angle * 5) > -0.3;
    return inTeeth && !betweenSpokes && reach > 1.2 ? shade(ramp, 0.55 - (u + v) / (radius * 5), x, y) : undefined;
  });
}

function trinket(variant: number): Picture {
  const picture = new Picture(16, 16);
  if (variant === 0) picture.slab(2, 12, 12, 4, BRASS).slab(4, 8, 8, 4, BRASS);
  else if (variant === 1) cylinder(picture, 3, 4, 10, 12, VERDIGRIS).box(3, 7, 10, 1, INK).box(3, 12, 10, 1, INK);
  else picture.ball(8, 12, 4, 4, IRON).ball(4, 15, 3, 3, IRON).ball(11, 15, 3.5, 3, IRON);
  return picture.outline(INK).fade(SKY, 0.5);
}

function boiler(): Picture {
  const picture = new Picture(64, 80);
  cylinder(picture, 22, 3, 8, 24, IRON).slab(20, 1, 12, 4, IRON);
  cylinder(picture, 54, 42, 5, 38, VERDIGRIS).slab(46, 40, 14, 6, VERDIGRIS);
  cylinder(picture.ball(27.5, 32, 20, 13, COPPER), 8, 32, 40, 42, COPPER).slab(5, 73, 46, 7, IRON);
  for (const y of [32, 52]) {
    cylinder(picture, 7, y, 42, 3, BRASS);
    for (let x = 10; x < 48; x += 5) picture.dot(x, y + 1, BRASS[0]);
  }
  picture.ball(28, 43, 6, 6, BRASS).ball(28, 43, 4, 4, CREAM).line(28, 43, 30, 40, INK);
  picture.slab(18, 58, 20, 14, IRON);
  picture.box(21, 61, 14, 8, (x, y) => (x % 3 === 2 ? INK : shade(FLAME, (y - 59) / 10, x, y)));
  return picture.outline(INK).fade(SKY, 0.62);
}

function skyline(x: number, y: number): Paint {
  const shed = x >> 5;
  const roof = 118 + Math.floor(speckle(35, shed) * 3) * 12 - (x & 31) / 3;
  const window = y > 150 && y % 20 < 9 && (x & 7) > 3 && speckle(36, x >> 3, Math.floor(y / 20)) > 0.6;
  if (window) return [FLAME[3], 0.2];
  const chimneyTop = 30 + speckle(37, shed) * 70;
  const halfWidth = y < chimneyTop + 4 ? 6 : 4 + (y - chimneyTop) / 45;
  if (y > roof || (shed % 3 === 1 && y > chimneyTop && Math.abs((x & 31) - 16) < halfWidth)) return [INK, 0.3];
  return [FLAME[2], Math.floor(y / 12) * 0.012];
}

export const FOUNDRY: Theme = {
  name: "foundry",
  sky: SKY,
  masonry: VERDIGRIS,
  glow: [0x0f3c5c, 0x1c7fa8, 0x3fc3e0, 0xa0f0f7, 0xf4ffff],
  rim: RIM,
  ground,
  top,
  side: (_, depth) => (depth === 0 ? RIM : [BRICK[5], 0.5 - depth * 0.09]),
  fringe: (along, depth) => (along % 16 > 4 && along % 16 < 11 && depth < 2 ? COPING[1 - depth] : undefined),
  block: () => {
    const stone = new Picture(16, 16).slab(0, 0, 16, 16, COPING, (x, y) => 0.4 + speckle(38, x >> 1, y >> 1) * 0.3);
    return stone.line(9, 2, 7, 6, COPING[1]).line(7, 6, 9, 9, COPING[1]);
  },
  beam: () => {
    const girder = new Picture(16, 8, COPPER[0]).line(0, 6, 7, 1, COPPER[2]).line(8, 1, 15, 6, COPPER[2]);
    return girder.box(0, 0, 16, 2, (_, y) => COPPER[4 - y]).box(0, 6, 16, 2, (_, y) => COPPER[8 - y]);
  },
  backdrop: skyline,
  trinket,
  landmark: boiler,
  ornament: () => gear(gear(new Picture(64, 32), 23, 15.5, 15, COPPER), 45, 19, 10, BRASS).fade(SKY, 0.72),
};
