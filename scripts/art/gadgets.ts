import { clouds, speckle } from "./noise.js";
import { BRASS, CREAM, FLAME, INK, IRON, SCARLET } from "./palette.js";
import { Picture, series, shade } from "./picture.js";
import { sheet, type Tiles, trigger } from "./tile.js";

const FRAMES = 16;
const TURN = 2 * Math.PI;
const WATER = [0x12306b, 0x19478f, 0x2468b5, 0x3d93d6, 0x7cc8ee, 0xe6f9ff];
const ripples = clouds(61, 8, 2, 32);
const tongues = clouds(62, 4, 8, 32);

/** `time` runs from 0 to 1 in one loop. */
const loop = (draw: (time: number) => Picture): Picture => sheet(series(FRAMES, (frame) => draw(frame / FRAMES)));

function water(time: number): Picture {
  return new Picture(32, 32, (x, y) => {
    const depth = y - 6 - Math.sin((x / 32 + time) * TURN) * 1.4 - Math.sin((x / 16 - time) * TURN) * 0.7;
    if (depth < 0) return undefined;
    const glitter = ripples(x + Math.sin(time * TURN + y) * 2, y) > 0.75 ? 0.17 : 0;
    return depth < 1.2 ? WATER[5] : shade(WATER, 0.7 - Math.sqrt(depth) * 0.135 + glitter, x, y);
  });
}

function fire(time: number): Picture {
  return new Picture(32, 32, (x, y) => {
    const heat = y / 24 + tongues(x + Math.sin(y / 4 + time * TURN), y + time * 32) * 0.9 - 0.82;
    return heat < 0 ? undefined : shade(FLAME, heat * 1.05, x, y);
  });
}

/** `drop` runs from 0, raised, to 1, on the ground. */
function press(drop: number, lampIsOn: boolean): Picture {
  const head = 12 + Math.round(drop * 23);
  const picture = new Picture(32, 48)
    .slab(1, 6, 4, 42, IRON)
    .slab(27, 6, 4, 42, IRON)
    .slab(13, 6, 6, head - 4, BRASS);
  picture.box(6, head, 20, 8, (x, y) => ((x + y) % 8 < 4 ? BRASS[3] : INK)).box(6, head, 20, 1, IRON[4]);
  picture.box(6, head + 8, 20, 5, (x, y) => (Math.abs(((x - 6) % 5) - 2) * 2 < head + 13 - y ? CREAM[2] : undefined));
  picture.slab(1, 2, 30, 8, SCARLET).ball(15.5, 5.5, 2.5, 2.5, lampIsOn ? FLAME.slice(3) : FLAME.slice(0, 2));
  return picture.outline(INK);
}

/** `lift` is how far the cap stands above its place of rest, in pixels. */
function toadstool(lift: number): Picture {
  const cap = 22 - lift;
  const picture = new Picture(32, 32).ball(15.5, cap + 12, 4, 14, CREAM).ball(15.5, cap, 13 - lift / 3, 5.5, SCARLET);
  for (const [x, y] of [
    [9, -1],
    [15, -3],
    [21, 0],
    [14, 2],
  ]) {
    picture.ball(x, cap + y, 1.9, 1.2, CREAM.slice(2));
  }
  return picture.outline(INK);
}

function vent(time: number): Picture {
  const picture = new Picture(32, 64);
  for (let puff = 0; puff < 14; puff++) {
    const age = (puff / 14 + time) % 1;
    const [centerX, centerY] = [15.5 + (speckle(63, puff) - 0.5) * 14 * age, 58 - age * 50];
    picture.box(0, 0, 32, 64, (x, y) =>
      (x - centerX) ** 2 + (y - centerY) ** 2 < (3 + age * 5) ** 2 ? [0xeef6fa, 0.6 * (1 - age)] : undefined,
    );
  }
  return picture.slab(5, 59, 22, 5, BRASS, (x) => (x % 3 === 0 ? 0 : 0.6));
}

export function gadgetTiles(): Tiles {
  const pressStroke = [1, 1, 1, 1, 0.95, 0.85, 0.75, 0.65, 0.55, 0.45, 0.35, 0.25, 0.18, 0.1, 0.05, 0];
  const bounce = [10, 7, -2, 3];
  return {
    "water.W": { picture: loop(water), definition: trigger(0, 14, 32, 18) },
    "fire.F": { picture: loop(fire), definition: trigger(0, 14, 32, 6) },
    "press.T": {
      picture: sheet(
        pressStroke.map((_, frame) => press(0, frame < 8)),
        pressStroke.map((drop) => press(drop, true)),
      ),
      definition: trigger(12, 42, 8, 8),
    },
    "toadstool.T": {
      picture: sheet(
        bounce.map(() => toadstool(0)),
        bounce.map(toadstool),
      ),
      definition: { ...trigger(8, 22, 16, 10), FLING_NONPERMANENT: 1, FLING_SPEED_X: 8, FLING_SPEED_Y: -18 },
    },
    "vent.T": {
      picture: loop(vent),
      definition: { ...trigger(8, 40, 16, 24), FLING_SPEED_X: 4, FLING_SPEED_Y: -18 },
    },
  };
}
