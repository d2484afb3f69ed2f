import type { PartySight } from "../../../sdk/index.js";
import { darker, drawLabel, lighter, line, mix, oval, placed, shape } from "../paint.js";
import type { Context2D } from "../viewport.js";

// How each kind of terrain looks. Each entry draws one tile, from its top left corner.

export const TILE = 32;

export type Terrain = PartySight["terrains"][number];

interface Plot {
  readonly terrain: Terrain;
  /** The same for the same tile and `index`, from 0 to 1. */
  chance(index: number): number;
  /** Whether the tile so far away has the same terrain. */
  isAlike(right: number, down: number): boolean;
}

export interface TileArt {
  /** `natural` ground has round corners, and a `standing` thing stands in the water around it. */
  readonly lie: "water" | "natural" | "built" | "standing";
  draw(ctx: Context2D, plot: Plot): void;
}

const SHADOW = "#14101f38";

function scatter(ctx: Context2D, { chance }: Plot, count: number, draw: (index: number) => void): void {
  for (let index = 0; index < count; index++) {
    placed(ctx, 6 + 20 * chance(2 * index), 6 + (20 * (index + chance(2 * index + 1))) / count, 0, 1, () =>
      draw(index),
    );
  }
}

function box(ctx: Context2D, fill: string, x: number, y: number, width: number, height: number): void {
  ctx.fillStyle = fill;
  ctx.fillRect(x, y, width, height);
}

function waves(ctx: Context2D, plot: Plot): void {
  const crest = lighter(plot.terrain.color, 0.22);
  scatter(ctx, plot, plot.chance(9) < 0.6 ? 1 : 2, () =>
    shape(ctx, "M-5 0Q-2.5 2.5 0 0Q2.5 2.5 5 0", undefined, crest, 1.1),
  );
}

function tufts(ctx: Context2D, plot: Plot): void {
  const { color } = plot.terrain;
  scatter(ctx, plot, 2, (index) => {
    if (plot.chance(10 + index) < 0.07) oval(ctx, 0, 0, 1.3, 1.3, index === 0 ? "#fff3b0" : "#ffd0e6");
    else
      shape(
        ctx,
        "M-2.4-2L-1.2 1M0-3.2V1M2.4-2L1.2 1",
        undefined,
        index === 0 ? darker(color, 0.16) : lighter(color, 0.18),
        1,
      );
  });
}

function pebbles(ctx: Context2D, plot: Plot): void {
  const { color } = plot.terrain;
  scatter(ctx, plot, 3, (index) => oval(ctx, 0, 0, 1.5, 0.9, index === 1 ? lighter(color, 0.25) : darker(color, 0.12)));
}

function trees(ctx: Context2D, { terrain: { color }, chance }: Plot): void {
  for (const [index, [x, y]] of [
    [9, 17],
    [24, 21],
    [14, 30],
  ].entries()) {
    const leaf = mix(color, "#a5d65c", 0.08 + 0.22 * chance(index));
    placed(ctx, x + 3 * chance(3 + index) - 1.5, y, 0, 0.9 + 0.25 * chance(6 + index), () => {
      oval(ctx, 1, 0, 8, 2.6, SHADOW);
      line(ctx, "#5a3d2b", 2.4, [0, 0], [0, -4]);
      shape(ctx, "M-8.5-3L-3.5-9H-6L0-19L6-9H3.5L8.5-3Q0-1-8.5-3Z", leaf, darker(color, 0.55), 0.9);
      shape(ctx, "M0-18L5.2-9.4H2.6L7.6-3.3Q4-2.5 1-2.4Z", darker(leaf, 0.22));
    });
  }
}

function peaks(ctx: Context2D, { terrain: { color, name }, chance }: Plot): void {
  const isHigh = /mountain|peak/i.test(name);
  placed(ctx, 15 + 2 * chance(0), 29, 0, (isHigh ? 1.05 : 0.85) + 0.15 * chance(1), () => {
    const outline = isHigh
      ? "M-16 0L-9-13L-6-11L1-27L8-14L10-16L16 0Z"
      : "M-16-1L-13-12L-7-15L-3-25L6-23L9-14L14-12L16-1Q0 3-16-1Z";
    oval(ctx, 0, -1, 17, 4, isHigh ? SHADOW : "#ffffff38");
    shape(ctx, outline, lighter(color, 0.2), darker(color, 0.55), 1);
    shape(
      ctx,
      isHigh ? "M1-26L8-13.4L10-15L15.3-.5H3L5-9L0-15Z" : "M5.6-22.4L8.6-13.6L13.6-11.6L15.4-1.4L4 .4L5-9L1-15Z",
      darker(color, 0.12),
    );
    if (isHigh && chance(2) < 0.6) shape(ctx, "M1-26.4L5.4-18L2.6-19.4L.4-16.6L-1.2-19.4L-3.2-17.2Z", "#f1f4fa");
  });
}

function hills(ctx: Context2D, { terrain: { color } }: Plot): void {
  for (const [x, y] of [
    [12, 15],
    [20, 27],
  ]) {
    placed(ctx, x, y, 0, 1, () => shape(ctx, "M-11 0Q0-19 11 0", lighter(color, 0.16), darker(color, 0.3), 1.1));
  }
}

function planks(ctx: Context2D, { terrain: { color }, chance, isAlike }: Plot): void {
  // Boards lie across the way.
  if (isAlike(0, 1) || isAlike(0, -1)) ctx.transform(0, 1, 1, 0, 0, 0);
  box(ctx, darker(color, 0.45), 0, 0, TILE, TILE);
  for (let board = 0; board < 4; board++) {
    box(ctx, lighter(color, 0.16 * chance(board)), board * 8 + 0.5, 0.4, 7, TILE - 0.8);
    for (const y of [3, 28]) box(ctx, darker(color, 0.4), board * 8 + 3.5, y, 1, 1);
  }
}

function flagstones(ctx: Context2D, { terrain: { color }, chance }: Plot): void {
  box(ctx, darker(color, 0.22), 0, 0, TILE, TILE);
  const cut = 12 + 8 * Math.round(chance(8));
  const stones = [
    [0, 0, cut],
    [cut, 0, TILE - cut],
    [0, 16, TILE - cut],
    [TILE - cut, 16, cut],
  ];
  for (const [index, [x, y, width]] of stones.entries())
    box(ctx, darker(color, 0.1 * chance(index)), x + 0.5, y + 0.5, width - 1, 15);
}

function walls(ctx: Context2D, { terrain: { color }, chance, isAlike }: Plot): void {
  const rim = lighter(color, 0.16);
  if (!isAlike(0, -1)) box(ctx, rim, 0, 0, TILE, 2);
  if (!isAlike(-1, 0)) box(ctx, rim, 0, 0, 2, TILE);
  if (!isAlike(1, 0)) box(ctx, rim, TILE - 2, 0, 2, TILE);
  if (isAlike(0, 1)) return;
  box(ctx, rim, 0, 12, TILE, 2);
  box(ctx, darker(color, 0.5), 0, 14, TILE, 18);
  for (let row = 0; row < 3; row++) {
    for (const [x, width] of row === 1
      ? [
          [0, 7.5],
          [8.5, 15],
          [24.5, 7.5],
        ]
      : [
          [0.5, 15],
          [16.5, 15],
        ]) {
      box(ctx, lighter(color, 0.2 - row * 0.06 + 0.08 * chance(row + x)), x, 14.5 + row * 6, width, 5);
    }
  }
}

function houses(ctx: Context2D, { terrain: { color }, chance, isAlike }: Plot): void {
  for (let row = 0; row < 4; row++) {
    for (let x = 0; x < TILE; x += 8) {
      placed(ctx, x, row * 8, 0, 1, () =>
        shape(ctx, "M.4 0V4Q4 10 7.6 4V0Z", lighter(color, 0.1 + 0.14 * chance(row + x))),
      );
    }
  }
  const eaves = darker(color, 0.45);
  if (!isAlike(0, -1)) box(ctx, eaves, 0, 0, TILE, 1.5);
  if (!isAlike(0, 1)) {
    box(ctx, "#ead9b5", 0, 17, TILE, 15);
    box(ctx, eaves, 0, 16, TILE, 2.5);
    box(ctx, "#a8946f", 0, 30.5, TILE, 1.5);
    if (chance(0) < 0.3) shape(ctx, "M12 32V24Q16 19 20 24V32Z", "#6b4429");
    else shape(ctx, "M7 22H13V27.5H7ZM19 22H25V27.5H19Z", "#ffd873", "#6b4429", 1);
  }
  if (!isAlike(-1, 0)) box(ctx, eaves, 0, 0, 1.5, TILE);
  if (!isAlike(1, 0)) box(ctx, eaves, TILE - 1.5, 0, 1.5, TILE);
}

function lettered(ctx: Context2D, { terrain }: Plot): void {
  drawLabel(ctx, terrain.glyph, TILE / 2, TILE / 2, 18, lighter(terrain.color, 0.5));
}

const BY_GLYPH: Readonly<Record<string, TileArt>> = {
  "~": { lie: "water", draw: waves },
  "♣": { lie: "natural", draw: trees },
  "▲": { lie: "natural", draw: peaks },
  "∩": { lie: "natural", draw: hills },
  ",": { lie: "natural", draw: tufts },
  "=": { lie: "built", draw: planks },
  "·": { lie: "built", draw: flagstones },
};

const BY_NAME: readonly (readonly [RegExp, TileArt])[] = [
  [/house/i, { lie: "built", draw: houses }],
  [/wall/i, { lie: "built", draw: walls }],
  [/street/i, { lie: "built", draw: flagstones }],
  [/grass|meadow|field|plain/i, { lie: "natural", draw: tufts }],
];

/** The usual glyphs stand for pictures. Any other that an author gives is drawn as it is. */
export function artOf({ glyph, name, class: terrainClass }: Terrain): TileArt {
  if (glyph === "▲" && /reef/i.test(name)) return { lie: "standing", draw: peaks };
  if (glyph !== "") return BY_GLYPH[glyph] ?? { lie: terrainClass === "water" ? "water" : "natural", draw: lettered };
  return BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? { lie: "natural", draw: pebbles };
}
