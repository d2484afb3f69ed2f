import { darker, GOLD, INK, lighter, line, oval, PAPER, placed, shape, TURN } from "../paint.js";
import type { Context2D } from "../viewport.js";
import type { Spot } from "./figure.js";

// What lix hold, and what flies around them. A tool's origin is its grip, and it points right.

const WOOD = "#d9a05b";
const IRON = "#d5dcea";
const DUST = "#d8c9ad";

function drawHandle(ctx: Context2D, from: number, to: number): void {
  line(ctx, INK, 2.1, [from, 0], [to, 0]);
  line(ctx, WOOD, 1.1, [from, 0], [to, 0]);
}

const TOOLS = {
  pick(ctx: Context2D): void {
    drawHandle(ctx, -1.5, 9);
    shape(ctx, "M6.4-5.6Q14 0 6.4 5.6Q9.4 0 6.4-5.6Z", IRON, INK);
  },
  shovel(ctx: Context2D): void {
    drawHandle(ctx, -3, 5);
    shape(ctx, "M4.6-2.5H8Q10.4-1.8 11 0Q10.4 1.8 8 2.5H4.6Z", IRON, INK);
  },
  bat(ctx: Context2D): void {
    shape(ctx, "M-1.5-.7L4-.9L11-1.9Q13.4 0 11 1.9L4 .9L-1.5 .7Z", "#f0c987", INK);
    shape(ctx, "M8.4-1.2V1.2", undefined, "#d8433c", 1);
  },
  glove(ctx: Context2D): void {
    shape(ctx, "M0-2H1.6Q2.4-4 5-3.6Q7.6-3 7.6 0Q7.6 3.4 4.6 3.4Q2.4 3.4 1.6 2H0Z", "#e23a3a", INK);
    shape(ctx, "M-.6-2.1H1.2V2.1H-.6Z", PAPER, INK, 0.5);
    shape(ctx, "M3.6-2.2Q5.4-2.6 6.1-1.2", undefined, "#ffb3a8", 0.8);
  },
  brick(ctx: Context2D, fill: string): void {
    shape(ctx, "M-1-1.1H6V1.1H-1Z", lighter(fill, 0.45), INK, 0.6);
  },
  plank(ctx: Context2D): void {
    shape(ctx, "M-3-.9H7V.9H-3Z", WOOD, INK, 0.6);
  },
  paddle(ctx: Context2D): void {
    oval(ctx, 0, 0, 2.5, 2.5, "#e23a3a", INK);
    line(ctx, PAPER, 1.1, [-1.3, 0], [1.3, 0]);
  },
  hod(ctx: Context2D, fill: string): void {
    for (const y of [-4.4, -2.2, 0]) placed(ctx, -2.5 + y * 0.15, y, 0, 0.9, () => TOOLS.brick(ctx, fill));
  },
};

export function drawTool(ctx: Context2D, tool: keyof typeof TOOLS, [x, y]: Spot, angle: number, fill = PAPER): void {
  placed(ctx, x, y, angle, 1, () => TOOLS[tool](ctx, fill));
}

/** `spread` goes from 0, rolled up, to 1. */
export function drawUmbrella(ctx: Context2D, [x, y]: Spot, angle: number, spread: number): void {
  placed(ctx, x, y, angle, 1, () => {
    line(ctx, INK, 1.7, [0, 1], [0, -15]);
    line(ctx, PAPER, 0.7, [0, 1], [0, -15]);
    ctx.translate(0, -14.4);
    ctx.scale(0.2 + 0.8 * spread, 1.3 - 0.3 * spread);
    shape(ctx, "M-9.5 6Q-8 0 0 0Q8 0 9.5 6Q6.4 4.4 3.4 6Q0 4.4-3.4 6Q-6.4 4.4-9.5 6Z", "#ff8fd0", INK);
    shape(ctx, "M0 .3Q3 2 3.2 5.5Q0 4.1-3.2 5.5Q-3 2 0 .3Z", PAPER);
  });
}

/** Crumbs thrown in an arc. `age` goes from 0 to 1, and outside that nothing is drawn. */
export function drawCrumbs(ctx: Context2D, [x, y]: Spot, [across, up]: Spot, age: number, fill = DUST): void {
  if (age < 0 || age > 1) return;
  for (const share of [0.35, 0.6, 0.8, 1]) {
    const height = up * (1.4 - share) * 4 * age * (1 - age * 0.85);
    oval(ctx, x + across * share * age, y - height, 1.1 - age * 0.5, 1.1 - age * 0.5, fill);
  }
}

/** Stars that circle a dazed head. */
export function drawStars(ctx: Context2D, [x, y]: Spot, phase: number): void {
  for (const share of [0, 1 / 3, 2 / 3]) {
    const angle = (phase + share) * TURN;
    placed(ctx, x + 5 * Math.cos(angle), y + 1.6 * Math.sin(angle), angle, 1, () => {
      shape(ctx, "M0-2L.6-.6L2 0L.6 .6L0 2L-.6 .6L-2 0L-.6-.6Z", GOLD, INK, 0.4);
    });
  }
}

export function drawFlames(ctx: Context2D, size: number, flicker: number): void {
  const flame = "M0 0C-7 0-7-6-4.6-10L-3.4-7C-3.6-12-1-15 1.4-18C1-13 4-12 4.4-8.4L5.6-11C8-5 6 0 0 0Z";
  ctx.save();
  ctx.scale(flicker % 2 === 0 ? size : -size, size);
  shape(ctx, flame, "#f2622ed0");
  placed(ctx, 0, 0, 0, 0.55, () => shape(ctx, flame, GOLD));
  ctx.restore();
}

/** A block that grows around a cuber. */
export function drawBlock(ctx: Context2D, fill: string, width: number, height: number): void {
  ctx.fillStyle = darker(fill, 0.25);
  ctx.fillRect(-1 - width / 2, -height, width, height);
  ctx.fillStyle = lighter(fill, 0.35);
  ctx.fillRect(-width / 2, 1 - height, width - 2, Math.max(0, height - 2));
}
