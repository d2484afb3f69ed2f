import type { LevelSettings, Rectangle } from "../level.js";
import type { Span } from "../terrain/planes.js";

/** A map's size, and which of its edges join. */
export type Space = Pick<LevelSettings, "width" | "height" | "torusX" | "torusY">;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export function mod(value: number, size: number): number {
  return ((value % size) + size) % size;
}

export function wrapPoint({ x, y }: Point, space: Space): Point {
  return { x: space.torusX ? mod(x, space.width) : x, y: space.torusY ? mod(y, space.height) : y };
}

/** Where one side of a box lands: in pieces if the axis wraps, and cut off if it does not (TL27). */
export function spansOnAxis(position: number, length: number, size: number, wraps: boolean): Span[] {
  if (!wraps) {
    const start = Math.max(position, 0);
    const end = Math.min(position + length, size);
    return start < end ? [{ offset: start - position, start, length: end - start }] : [];
  }
  const spans: Span[] = [];
  for (let offset = 0; offset < length; ) {
    const start = mod(position + offset, size);
    const span = { offset, start, length: Math.min(length - offset, size - start) };
    spans.push(span);
    offset += span.length;
  }
  return spans;
}

/** Calls `visit` with each of the map's pixels that a box covers. */
export function forEachPixel(box: Rectangle, space: Space, visit: (x: number, y: number) => void): void {
  const columns = spansOnAxis(box.x, box.width, space.width, space.torusX);
  for (const rows of spansOnAxis(box.y, box.height, space.height, space.torusY)) {
    for (let y = rows.start; y < rows.start + rows.length; y++) {
      for (const { start, length } of columns) {
        for (let x = start; x < start + length; x++) visit(x, y);
      }
    }
  }
}

export function overlap(a: Rectangle, b: Rectangle, space: Space): boolean {
  return (
    overlapOnAxis(b.x - a.x, a.width, b.width, space.width, space.torusX) &&
    overlapOnAxis(b.y - a.y, a.height, b.height, space.height, space.torusY)
  );
}

function overlapOnAxis(gap: number, firstLength: number, secondLength: number, size: number, wraps: boolean): boolean {
  if (firstLength === 0 || secondLength === 0) return false;
  if (!wraps) return gap < firstLength && -gap < secondLength;
  const ahead = mod(gap, size);
  return ahead < firstLength || size - ahead < secondLength;
}

/** The smallest rectangle around one or more boxes. */
export function boundingBox(boxes: readonly Rectangle[]): Rectangle {
  let { x: left, y: top, x: right, y: bottom } = boxes[0];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function area({ width, height }: Pick<Rectangle, "width" | "height">): number {
  return width * height;
}
