import type { Color } from "../../sdk/index.js";
import { COLOR_LOOKS, MARK_SIZE } from "../theme.js";
import type { Pen } from "./lens.js";

export const INK = "#14101f";
export const PAPER = "#fffaf0";
export const GOLD = "#ffc53d";
export const TURN = 2 * Math.PI;

const FONT = "Fredoka, system-ui, sans-serif";
const paths = new Map<string, Path2D>();

export function blankPen(width: number, height: number): Pen {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d") as Pen;
}

/** A picture that never changes. A browser draws such a one with far less work than it does a canvas. */
export function stillPicture(width: number, height: number, draw: (pen: Pen) => void): ImageBitmap {
  const canvas = new OffscreenCanvas(width, height);
  // The two kinds of context differ in nothing that is used here.
  draw(canvas.getContext("2d") as unknown as Pen);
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
export function shape(pen: Pen, outline: string, fill: string | undefined, rim?: string, rimWidth = 0.7): void {
  const path = paths.get(outline) ?? new Path2D(outline);
  paths.set(outline, path);
  if (fill) {
    pen.fillStyle = fill;
    pen.fill(path);
  }
  if (!rim) return;
  setStroke(pen, rim, rimWidth);
  pen.stroke(path);
}

export function setStroke(pen: Pen, color: string, width: number): void {
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.lineCap = "round";
  pen.lineJoin = "round";
}

export function oval(pen: Pen, x: number, y: number, across: number, down: number, fill: string, rim?: string): void {
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, TURN);
  if (rim) {
    setStroke(pen, rim, 1.1);
    pen.stroke();
  }
  pen.fillStyle = fill;
  pen.fill();
}

export function line(pen: Pen, color: string, width: number, ...points: (readonly [number, number])[]): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  setStroke(pen, color, width);
  pen.stroke();
}

/** Draws with the origin moved, turned and scaled. */
export function placed(pen: Pen, x: number, y: number, angle: number, scale: number, draw: () => void): void {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(scale, scale);
  draw();
  pen.restore();
}

/** The shape that tells a color apart without its hue. */
function drawMark(pen: Pen, color: Color, x: number, y: number, size: number): void {
  const { mark, ink } = COLOR_LOOKS[color];
  placed(pen, x - size / 2, y - size / 2, 0, size / MARK_SIZE, () => shape(pen, mark, ink));
}

/** A color with its mark on it. */
export function drawBadge(pen: Pen, color: Color, x: number, y: number, size: number): void {
  placed(pen, x, y, 0, size / 10, () => {
    shape(pen, "M-5-5H5V2Q5 5 0 7Q-5 5-5 2Z", COLOR_LOOKS[color].fill, rimOf(color), 0.9);
    drawMark(pen, color, 0, 0, 6.6);
  });
}

/** Centered text with a dark rim. */
export function drawLabel(pen: Pen, text: string, x: number, y: number, size: number, fill = PAPER): void {
  pen.font = `600 ${size}px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  setStroke(pen, INK, size * 0.3);
  pen.strokeText(text, x, y);
  pen.fillStyle = fill;
  pen.fillText(text, x, y);
}

/** Four corners around the origin. */
export function drawBrackets(pen: Pen, across: number, down: number, color: string, width: number): void {
  const arm = Math.min(across, down) * 0.5;
  pen.beginPath();
  for (const x of [-1, 1]) {
    for (const y of [-1, 1]) {
      pen.moveTo(x * (across - arm), y * down);
      pen.lineTo(x * across, y * down);
      pen.lineTo(x * across, y * (down - arm));
    }
  }
  setStroke(pen, INK, width * 2);
  pen.stroke();
  setStroke(pen, color, width);
  pen.stroke();
}

/** A bobbing arrow with a word, in CSS pixels, whose tip is at the origin. It comes from above unless `fromBelow`. */
export function drawPointer(pen: Pen, color: Color, word: string, now: number, fromBelow = false): void {
  const way = fromBelow ? -1 : 1;
  pen.translate(0, -way * (4 + 5 * Math.abs(Math.sin(now / 220))));
  placed(pen, 0, 0, fromBelow ? Math.PI : 0, 1, () => {
    const arrow = "M0 0L-19-19H-11V-40H11V-19H19Z";
    shape(pen, arrow, undefined, INK, 7);
    shape(pen, arrow, COLOR_LOOKS[color].fill, PAPER, 2.5);
  });
  drawMark(pen, color, 0, -way * 24, 14);
  drawLabel(pen, word, 0, -way * 54, 16);
}
