import { clouds } from "./noise.js";
import { BRASS, INK, WOOD } from "./palette.js";
import { Picture, type Ramp, series, shade } from "./picture.js";
import { sheet, type Tile } from "./tile.js";

const HATCH_FRAMES = 8;
const EXIT_FRAMES = 16;
const grain = clouds(7, 2, 2);

function hatchFrame(masonry: Ramp, glow: Ramp, opened: number): Picture {
  const picture = new Picture(48, 40).ball(23.5, 11, 15, 9, masonry);
  picture.ball(23.5, 7, 3.5, 3.5, opened > 0 ? glow : masonry.slice(0, 2));
  for (const left of [2, 13, 24, 35]) picture.slab(left, 12, 11, 9, masonry, (x, y) => 0.35 + 0.4 * grain(x, y));
  picture.box(11, 16, 26, 5, (x, y) => shade(glow, opened * (0.3 + (y - 16) / 6), x, y));
  const angle = opened * 1.85;
  for (const [hinge, inward] of [
    [11, 1],
    [36, -1],
  ]) {
    for (let layer = 0; layer < 3; layer += 0.5) {
      const [x, y] = [hinge - inward * layer * Math.sin(angle), 21 + layer * Math.cos(angle)];
      picture.line(x, y, x + inward * 12 * Math.cos(angle), y + 12 * Math.sin(angle), WOOD[4 - Math.floor(layer)]);
    }
    picture.ball(hinge, 21, 1.8, 1.8, BRASS);
  }
  picture.outline(INK);
  return picture.box(13, 22, 22, 18, (_, y) => [glow[3], (opened * (40 - y)) / 60]);
}

/** A trapdoor that swings open and lets its light out. */
export function drawHatch(masonry: Ramp, glow: Ramp): Tile {
  const frames = series(HATCH_FRAMES, (frame) => hatchFrame(masonry, glow, frame / (HATCH_FRAMES - 1)));
  return { picture: sheet(frames), definition: { HATCH_OPENING_FRAME: 3, TRIGGER_AREA_POSITION_ABSOLUTE_Y: 28 } };
}

function exitFrame(masonry: Ramp, glow: Ramp, phase: number): Picture {
  const picture = new Picture(48, 48, (x, y) => {
    const [u, v] = [x - 23.5, Math.min(0, y - 23)];
    const radius = Math.sqrt(u * u + v * v);
    if (radius > 19) return undefined;
    if (radius < 12) {
      const fromEye = Math.sqrt(u * u + (y - 30) ** 2 * 0.6);
      const swirl = Math.sin(2 * Math.atan2(y - 30, u) + fromEye * 0.6 + phase);
      return radius > 11 ? INK : shade(glow, 1.02 - fromEye / 17 + swirl * 0.17, x, y);
    }
    const course = v < 0 ? (Math.atan2(-v, u) * 7) / Math.PI : (y - 23) / 7;
    if (course % 1 < 0.14) return masonry[0];
    return shade(masonry, 0.85 - Math.abs(radius - 16.5) * 0.11 - u / 130 - 0.3 * grain(x, y), x, y);
  });
  for (const left of [2, 35]) picture.slab(left, 42, 11, 6, masonry);
  picture.slab(19, 2, 10, 11, BRASS).ball(23.5, 7, 2.6, 3, glow).outline(INK);
  for (let spark = 0; spark < 5; spark++) {
    const risen = (phase / (2 * Math.PI) + spark * 0.37) % 1;
    picture.dot(15 + spark * 4, 46 - risen * 28, [0xffffff, 1 - risen]);
  }
  return picture;
}

/** An arch with a whirl of light in it. */
export function drawExit(masonry: Ramp, glow: Ramp): Tile {
  return {
    picture: sheet(series(EXIT_FRAMES, (frame) => exitFrame(masonry, glow, (2 * Math.PI * frame) / EXIT_FRAMES))),
  };
}
