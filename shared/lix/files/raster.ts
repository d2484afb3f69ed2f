import { LRUCache } from "lru-cache";
import type { Rectangle } from "../level.js";
import { Planes, type Span, type Walk } from "../terrain/planes.js";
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
const EACH_BYTE = 0x01010101;
const TURNED_BYTES_MAX = 8 * 2 ** 20;

/** Keeps what `make` gives for each flip and turn. A raster does not change once it is painted from. */
function byOrientation<Source extends Raster, Turned>(
  make: (raster: Source, walk: Walk) => Turned,
  bytesOf: (turned: Turned) => number,
): (raster: Source, stroke: Stroke) => Turned {
  const cache = new LRUCache<Source, Turned[]>({
    maxSize: TURNED_BYTES_MAX,
    sizeCalculation: (known, { pixels }) => known.reduce((sum, turned) => sum + bytesOf(turned), pixels.byteLength + 1),
  });
  return (raster, stroke) => {
    const orientation = (stroke.turns ?? 0) + (stroke.flipped ? 4 : 0);
    const known = cache.get(raster) ?? [];
    if (known[orientation]) return known[orientation];
    const turned = make(raster, orient(raster, stroke));
    cache.set(raster, Object.assign(known.slice(), { [orientation]: turned }));
    return turned;
  };
}

const turnedRaster = byOrientation(copyAlong, ({ pixels }) => pixels.byteLength);
const turnedPlanes = byOrientation(
  ({ pixels }: Mask, walk) => Planes.of(pixels, walk),
  ({ solid, steel }) => solid.byteLength + steel.byteLength,
);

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
  const turned = stroke.turns || stroke.flipped ? turnedRaster(source, stroke) : source;
  const dark = stroke.dark ?? false;
  const allColumns = spansOnAxis(stroke.x, turned.width, target.width, wrapping.torusX);
  for (const rows of spansOnAxis(stroke.y, turned.height, target.height, wrapping.torusY)) {
    for (const columns of allColumns) {
      if (target.pixels instanceof Uint8Array) paintMask(target as Mask, turned as Mask, columns, rows, dark);
      else paintPicture(target as Picture, turned as Picture, columns, rows, dark);
    }
  }
}

/** The same for a level's terrain. */
export function paintPlanes(target: Planes, source: Mask, stroke: Stroke, wrapping: Wrapping): void {
  const turned = turnedPlanes(source, stroke);
  const allColumns = spansOnAxis(stroke.x, turned.width, target.width, wrapping.torusX);
  for (const rows of spansOnAxis(stroke.y, turned.height, target.height, wrapping.torusY)) {
    for (const columns of allColumns) target.paint(turned, columns, rows, stroke.dark ?? false);
  }
}

function wordsOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** A level may have groups of many million pixels, so it goes four pixels at a time. */
function paintMask(target: Mask, source: Mask, columns: Span, rows: Span, dark: boolean): void {
  const targetWords = wordsOf(target.pixels);
  const words = wordsOf(source.pixels);
  const kept = dark ? 0 : -1;
  for (let row = 0; row < rows.length; row++) {
    let from = (rows.offset + row) * source.width + columns.offset;
    let to = (rows.start + row) * target.width + columns.start;
    const end = to + columns.length;
    for (; to + 4 <= end; to += 4, from += 4) {
      const four = words.getInt32(from, true);
      const solid = Math.imul((four | (four >> 1)) & EACH_BYTE, 0xff);
      targetWords.setInt32(to, (targetWords.getInt32(to, true) & ~solid) | (four & kept), true);
    }
    for (; to < end; to++, from++) if (source.pixels[from] !== 0) target.pixels[to] = source.pixels[from] & kept;
  }
}

function paintPicture(target: Picture, source: Picture, columns: Span, rows: Span, dark: boolean): void {
  const { pixels } = target;
  for (let row = 0; row < rows.length; row++) {
    let from = (rows.offset + row) * source.width + columns.offset;
    let to = (rows.start + row) * target.width + columns.start;
    for (const end = to + columns.length; to < end; to++, from++) {
      const pixel = source.pixels[from];
      if (pixel < LEAST_VISIBLE) continue;
      pixels[to] = dark ? 0 : pixel >= OPAQUE ? pixel : blend(pixel, pixels[to]);
    }
  }
}

function copyAlong(raster: Raster, { origin, across, down, width, height }: Walk): Raster {
  const turned = (raster.pixels instanceof Uint8Array ? blankMask : blankPicture)(width, height);
  for (let row = 0, to = 0; row < height; row++) {
    for (let column = 0, from = origin + row * down; column < width; column++, from += across) {
      turned.pixels[to++] = raster.pixels[from];
    }
  }
  return turned;
}

/** The turned raster's size, and how to walk the original so as to read the turned one (TL24). */
function orient({ width, height }: Raster, { flipped, turns = 0 }: Stroke): Walk {
  const lastRow = (height - 1) * width;
  let walk = { origin: flipped ? lastRow : 0, across: 1, down: flipped ? -width : width, width, height };
  for (let turn = 0; turn < turns; turn++) {
    const bottomLeft = walk.origin + (walk.height - 1) * walk.down;
    walk = { origin: bottomLeft, across: -walk.down, down: walk.across, width: walk.height, height: walk.width };
  }
  return walk;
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
