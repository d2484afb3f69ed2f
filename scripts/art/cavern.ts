import { clouds, speckle, stones } from "./noise.js";
import { INK } from "./palette.js";
import { type Paint, Picture, type Ramp, shade } from "./picture.js";
import { BACKDROP_WIDTH, GROUND_SIZE, type Theme } from "./theme.js";

const SKY = 0x1f2547;
const RIM = 0x130e26;
const ROCK = [0x1f1738, 0x31244f, 0x45336a, 0x5c4585, 0x7a5ea3, 0x9e80c2];
const MOSS = [0x11424f, 0x17707a, 0x22a39b, 0x52d4b4, 0xb0fadc];
const ROSE = [0x5e1a55, 0x9c2d7d, 0xd651a3, 0xf78fc6, 0xffdcf0];
const AMBER = [0x6b3410, 0xab5f17, 0xe09528, 0xf9c650, 0xfff0b0];

const boulders = stones(41, 128 / 6, 16, GROUND_SIZE);
const veins = clouds(42, 32, 32, GROUND_SIZE);
const drips = clouds(43, 4, 16, 16);
const spires = [clouds(44, 16, 16, BACKDROP_WIDTH), clouds(47, 32, 16, BACKDROP_WIDTH)];

function ground(x: number, y: number): number {
  const { tone, offsetX, offsetY, margin } = boulders(x, y);
  if (margin < 0.06) return ROCK[0];
  const gem = Math.abs(offsetX) * 1.5 + Math.abs(offsetY);
  if (tone > 0.88 && gem < 0.2) return (tone > 0.94 ? ROSE : MOSS)[offsetX + offsetY < 0 ? 3 : 1];
  const facet = margin < 0.22 ? -Math.sign(offsetY + offsetX * 0.6) * 0.16 : 0;
  return shade(ROCK, 0.24 + tone * 0.17 + veins(x, y) * 0.2 + facet - offsetY * 0.1, x, y);
}

function top(along: number, depth: number): Paint {
  const length = 3 + Math.round(drips(along, 0) * 4 + speckle(45, along >> 1));
  if (depth < length) return shade(MOSS, 1 - (depth / length) * 0.9, along, depth);
  return depth === length ? MOSS[0] : [MOSS[2], 0.3 - (depth - length) * 0.04];
}

/** A six-sided crystal that grows from the bottom of the picture. `lean` is in pixels across for each one up. */
function crystal(picture: Picture, foot: number, height: number, halfWidth: number, lean: number, ramp: Ramp): void {
  picture.box(0, 0, picture.width, picture.height, (x, y) => {
    const up = picture.height - 1 - y;
    const across = (x - foot - up * lean) / halfWidth;
    const toTip = (height - up) / (halfWidth * 1.6);
    if (Math.abs(across) > Math.min(1, toTip)) return undefined;
    const face = across < -0.35 ? 0.65 : across < 0.35 ? 0.45 : 0.15;
    return shade(ramp, face + (toTip < 1 ? 0.3 : (up / height) * 0.25 - 0.1), x, y);
  });
}

function trinket(variant: number): Picture {
  const picture = new Picture(16, 16);
  if (variant === 2) {
    picture.box(4, 9, 2, 7, ROCK[5]).ball(4.5, 8, 4, 2.4, MOSS).box(11, 12, 1, 4, ROCK[5]).ball(11, 12, 3, 1.8, MOSS);
  } else {
    const ramp = variant === 0 ? ROSE : AMBER;
    crystal(picture, 5, 8, 2, -0.35, ramp);
    crystal(picture, 9, 13, 2.5, 0.15, ramp);
  }
  return picture.fade(SKY, 0.25);
}

function cluster(): Picture {
  const picture = new Picture(64, 80, (x, y) => {
    const reach = Math.sqrt((x - 32) ** 2 + ((y - 56) * 0.7) ** 2);
    return [ROSE[2], Math.floor((32 - reach) / 5) * 0.03];
  });
  crystal(picture, 22, 44, 6, -0.3, ROSE);
  crystal(picture, 41, 50, 6, 0.27, ROSE);
  crystal(picture, 31, 70, 8, 0.03, ROSE);
  crystal(picture, 20, 20, 4, -0.55, MOSS);
  crystal(picture, 41, 24, 5, 0.45, MOSS);
  return picture.outline(INK).fade(SKY, 0.58);
}

function glowworms(): Picture {
  const picture = new Picture(64, 32);
  for (let worm = 0; worm < 7; worm++) {
    const [x, y] = [4 + worm * 9, 3 + Math.floor(speckle(53, worm, worm * worm) * 26)];
    picture.box(x - 2, y - 1, 5, 3, [MOSS[3], 0.12]).box(x - 1, y - 2, 3, 5, [MOSS[3], 0.12]);
    picture.dot(x, y, [MOSS[4], 0.8]);
  }
  return picture;
}

export const CAVERN: Theme = {
  name: "cavern",
  sky: SKY,
  masonry: AMBER,
  glow: ROSE,
  rim: RIM,
  ground,
  top,
  side: (along, depth) => (depth === 0 ? RIM : [ROCK[5], 0.6 - depth * 0.09 - speckle(48, along >> 2) * 0.2]),
  fringe: (along, depth) => {
    const length = speckle(49, along >> 3) * 8 - Math.abs((along & 7) - 3.5) * 2;
    return depth < length ? ROCK[(along & 7) < 4 ? 3 : 1] : undefined;
  },
  block: () => new Picture(16, 16).slab(0, 0, 16, 16, ROSE, (x, y) => ((x + y) % 11 < 2 ? 0.8 : 0.62 - (x + y) / 70)),
  beam: () => new Picture(16, 8).slab(0, 0, 16, 8, MOSS, (x, y) => ((x + y) % 8 < 2 ? 0.75 : 0.45)),
  backdrop: (x, y) => {
    if (y > 190 - spires[1](x, 0) ** 2 * 110) return [INK, 0.28];
    if (y > 165 - spires[0](x, 0) ** 2 * 150) return [INK, 0.16];
    return [MOSS[2], Math.floor(y / 12) * 0.011];
  },
  trinket,
  landmark: cluster,
  ornament: glowworms,
};
