import type { Rectangle } from "../level.js";
import { type Point, type Space, spansOnAxis } from "./geometry.js";

/** Pixels row by row. 0 is always air, or transparent. */
export interface Raster<Pixels extends Uint8Array | Uint32Array = Uint8Array | Uint32Array> {
  readonly width: number;
  readonly height: number;
  readonly pixels: Pixels;
}

/** `AIR`, `EARTH` or `STEEL` for each pixel. */
export type Mask = Raster<Uint8Array>;
/** Each pixel as `rgba` makes it. */
export type Picture = Raster<Uint32Array>;

/** Where and how one raster is painted on another (LF20). */
export interface Stroke extends Point {
  readonly flipped?: boolean;
  /** Quarter turns clockwise, 0 to 3, after the flip. */
  readonly turns?: number;
  readonly dark?: boolean;
}

export type Wrapping = Pick<Space, "torusX" | "torusY">;

const FLAT: Wrapping = { torusX: false, torusY: false };
const LEAST_VISIBLE = 0x01000000;
const OPAQUE = 0xff000000;

export function rgba(red: number, green: number, blue: number, alpha = 255): number {
  return (red | (green << 8) | (blue << 16) | (alpha << 24)) >>> 0;
}

export function blankMask(width: number, height: number): Mask {
  return { width, height, pixels: new Uint8Array(width * height) };
}

export function blankPicture(width: number, height: number): Picture {
  return { width, height, pixels: new Uint32Array(width * height) };
}

/** Paints the source's solid pixels, or erases them if the stroke is dark (TL24 to TL27). */
export function paint<B extends Raster>(target: B, source: B, stroke: Stroke, wrapping = FLAT): void {
  const { origin, across, down, width, height } = orient(source, stroke);
  const columns = spansOnAxis(stroke.x, width, target.width, wrapping.torusX);
  const paintRun = stroke.dark ? eraseRun : target.pixels instanceof Uint8Array ? copyRun : blendRun;
  for (const rows of spansOnAxis(stroke.y, height, target.height, wrapping.torusY)) {
    for (let row = 0; row < rows.length; row++) {
      for (const { offset, start, length } of columns) {
        const from = origin + (rows.offset + row) * down + offset * across;
        paintRun(target.pixels, (rows.start + row) * target.width + start, source.pixels, from, across, length);
      }
    }
  }
}

/** The turned raster's size, and how to walk the original so as to read the turned one (TL24). */
function orient(
  { width, height }: Raster,
  { flipped, turns = 0 }: Stroke,
): { origin: number; across: number; down: number; width: number; height: number } {
  const lastRow = (height - 1) * width;
  let walk = { origin: flipped ? lastRow : 0, across: 1, down: flipped ? -width : width, width, height };
  for (let turn = 0; turn < turns; turn++) {
    const bottomLeft = walk.origin + (walk.height - 1) * walk.down;
    walk = { origin: bottomLeft, across: -walk.down, down: walk.across, width: walk.height, height: walk.width };
  }
  return walk;
}

type Pixels = Raster["pixels"];

function copyRun(target: Pixels, to: number, source: Pixels, from: number, step: number, length: number): void {
  for (const end = to + length; to < end; to++, from += step) {
    if (source[from] !== 0) target[to] = source[from];
  }
}

function eraseRun(target: Pixels, to: number, source: Pixels, from: number, step: number, length: number): void {
  for (const end = to + length; to < end; to++, from += step) {
    if (source[from] !== 0) target[to] = 0;
  }
}

function blendRun(target: Pixels, to: number, source: Pixels, from: number, step: number, length: number): void {
  for (const end = to + length; to < end; to++, from += step) {
    const pixel = source[from];
    if (pixel >= OPAQUE) target[to] = pixel;
    else if (pixel >= LEAST_VISIBLE) target[to] = blend(pixel, target[to]);
  }
}

/** One color over another. The result is at least as opaque as either, so solid land stays visible (TL29). */
export function blend(over: number, under: number): number {
  const overAlpha = over >>> 24;
  const underAlpha = ((under >>> 24) * (255 - overAlpha)) / 255;
  const alpha = overAlpha + underAlpha;
  const mix = (shift: number): number =>
    Math.round((((over >>> shift) & 255) * overAlpha + ((under >>> shift) & 255) * underAlpha) / alpha);
  return rgba(mix(0), mix(8), mix(16), Math.round(alpha));
}

/** The smallest rectangle around the solid pixels. It has no area if there are none. */
export function solidBox({ width, height, pixels }: Mask): Rectangle {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    let first = 0;
    while (first < width && pixels[y * width + first] === 0) first++;
    if (first === width) continue;
    let end = width;
    while (pixels[y * width + end - 1] === 0) end--;
    left = Math.min(left, first);
    right = Math.max(right, end);
    top = Math.min(top, y);
    bottom = y + 1;
  }
  return bottom === 0
    ? { x: 0, y: 0, width: 0, height: 0 }
    : { x: left, y: top, width: right - left, height: bottom - top };
}
