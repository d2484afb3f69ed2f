import type { Color } from "../../sdk/index.js";
import { COLOR_LOOKS, MARK_SIZE } from "../theme.js";
import type { Context2D } from "./viewport.js";

export const INK = "#14101f";
export const PAPER = "#fffaf0";
export const GOLD = "#ffc53d";
export const TURN = 2 * Math.PI;

const FONT = "Fredoka, system-ui, sans-serif";
const paths = new Map<string, Path2D>();

export function blankContext(width: number, height: number): Context2D {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d") as Context2D;
}

/** A picture that never changes. A browser draws such a one with far less work than it does a canvas. */
export function stillPicture(width: number, height: number, draw: (ctx: Context2D) => void): ImageBitmap {
  const canvas = new OffscreenCanvas(width, height);
  // The two kinds of context differ in nothing that is used here.
  draw(canvas.getContext("2d") as unknown as Context2D);
  return canvas.transferToImageBitmap();
}

export function channelsOf(color: string): number[] {
  return [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
}

/** Both colors and the result are `#rrggbb`. */
export function mix(color: string, other: string, share: number): string {
  const others = channelsOf(other);
  const channels = channelsOf(color).map((channel, index) => Math.round(channel + (others[index] - channel) * share));
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

export const lighter = (color: string, share: number): string => mix(color, "#ffffff", share);
export const darker = (color: string, share: number): string => mix(color, INK, share);

/** The outline that sets a color off from any ground. */
export function rimOf(color: Color): string {
  return color === "black" ? "#aaa3c4" : INK;
}

/** Fills and outlines a fixed SVG path. */
export function shape(ctx: Context2D, outline: string, fill: string | undefined, rim?: string, rimWidth = 0.7): void {
  const path = paths.get(outline) ?? new Path2D(outline);
  paths.set(outline, path);
  if (fill) {
    ctx.fillStyle = fill;
    ctx.fill(path);
  }
  if (!rim) return;
  setStroke(ctx, rim, rimWidth);
  ctx.stroke(path);
}

export function setStroke(ctx: Context2D, color: string, width: number): void {
  ctx.strokeStyle = color;
  ctx.lineWidth = width;
  ctx.lineCap = "round";
  ctx.lineJoin = "round";
}

export function oval(
  ctx: Context2D,
  x: number,
  y: number,
  across: number,
  down: number,
  fill: string,
  rim?: string,
): void {
  ctx.beginPath();
  ctx.ellipse(x, y, across, down, 0, 0, TURN);
  if (rim) {
    setStroke(ctx, rim, 1.1);
    ctx.stroke();
  }
  ctx.fillStyle = fill;
  ctx.fill();
}

export function line(ctx: Context2D, color: string, width: number, ...points: (readonly [number, number])[]): void {
  ctx.beginPath();
  for (const [x, y] of points) ctx.lineTo(x, y);
  setStroke(ctx, color, width);
  ctx.stroke();
}

/** Draws with the origin moved, turned and scaled. */
export function placed(ctx: Context2D, x: number, y: number, angle: number, scale: number, draw: () => void): void {
  ctx.save();
  ctx.translate(x, y);
  ctx.rotate(angle);
  ctx.scale(scale, scale);
  draw();
  ctx.restore();
}

/** The shape that tells a color apart without its hue. */
function drawMark(ctx: Context2D, color: Color, x: number, y: number, size: number): void {
  const { mark, ink } = COLOR_LOOKS[color];
  placed(ctx, x - size / 2, y - size / 2, 0, size / MARK_SIZE, () => shape(ctx, mark, ink));
}

/** A color with its mark on it. */
export function drawBadge(ctx: Context2D, color: Color, x: number, y: number, size: number): void {
  placed(ctx, x, y, 0, size / 10, () => {
    shape(ctx, "M-5-5H5V2Q5 5 0 7Q-5 5-5 2Z", COLOR_LOOKS[color].fill, rimOf(color), 0.9);
    drawMark(ctx, color, 0, 0, 6.6);
  });
}

/** Centered text with a dark rim. */
export function drawLabel(ctx: Context2D, text: string, x: number, y: number, size: number, fill = PAPER): void {
  ctx.font = `600 ${size}px ${FONT}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  setStroke(ctx, INK, size * 0.3);
  ctx.strokeText(text, x, y);
  ctx.fillStyle = fill;
  ctx.fillText(text, x, y);
}

/** Four corners around the origin. */
export function drawBrackets(ctx: Context2D, across: number, down: number, color: string, width: number): void {
  const arm = Math.min(across, down) * 0.5;
  ctx.beginPath();
  for (const x of [-1, 1]) {
    for (const y of [-1, 1]) {
      ctx.moveTo(x * (across - arm), y * down);
      ctx.lineTo(x * across, y * down);
      ctx.lineTo(x * across, y * (down - arm));
    }
  }
  setStroke(ctx, INK, width * 2);
  ctx.stroke();
  setStroke(ctx, color, width);
  ctx.stroke();
}

/** A bobbing arrow with a word, in CSS pixels, whose tip is at the origin. It comes from above unless `fromBelow`. */
export function drawPointer(ctx: Context2D, color: Color, word: string, now: number, fromBelow = false): void {
  const way = fromBelow ? -1 : 1;
  ctx.translate(0, -way * (4 + 5 * Math.abs(Math.sin(now / 220))));
  placed(ctx, 0, 0, fromBelow ? Math.PI : 0, 1, () => {
    const arrow = "M0 0L-19-19H-11V-40H11V-19H19Z";
    shape(ctx, arrow, undefined, INK, 7);
    shape(ctx, arrow, COLOR_LOOKS[color].fill, PAPER, 2.5);
  });
  drawMark(ctx, color, 0, -way * 24, 14);
  drawLabel(ctx, word, 0, -way * 54, 16);
}
