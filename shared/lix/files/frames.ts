import type { Point } from "./geometry.js";
import type { Picture } from "./raster.js";

/** How a gadget's image divides into frames (TL7 to TL10). */
export interface Frames {
  /** False if the whole image is the one frame. */
  readonly hasGrid: boolean;
  readonly frameWidth: number;
  readonly frameHeight: number;
  readonly columns: number;
  readonly rows: number;
  readonly rowLengths: readonly number[];
}

/** All transparent pixels of the picture must be 0, so that they compare as the same. */
export function findFrames({ width, height, pixels }: Picture): Frames {
  const whole = { hasGrid: false, frameWidth: width, frameHeight: height, columns: 1, rows: 1, rowLengths: [1] };
  const isGrid = (x: number, y: number): boolean => pixels[y * width + x] === pixels[0];
  if (width < 2 || height < 2 || !isGrid(1, 0) || !isGrid(0, 1) || isGrid(1, 1)) return whole;

  const frameWidth = frameSize(width, (x) => isGrid(x, 1));
  const frameHeight = frameSize(height, (y) => isGrid(1, y));
  const columns = Math.max(1, Math.floor((width - 1) / (frameWidth + 1)));
  const rows = Math.max(1, Math.floor((height - 1) / (frameHeight + 1)));
  if (columns === 1 && rows === 1) return whole;

  const grid = { hasGrid: true, frameWidth, frameHeight, columns, rows };
  const rowLengths = Array.from({ length: rows }, (_, row) => {
    // Lix takes every frame of a single column for blank.
    if (columns === 1) return 0;
    for (let column = 0; column < columns; column++) {
      const { x, y } = frameCorner(grid, column, row);
      if (isGrid(x, y)) return column;
    }
    return columns;
  });
  return { ...grid, rowLengths };
}

function frameSize(imageSize: number, isGrid: (position: number) => boolean): number {
  for (let position = 2; position < imageSize; position++) if (isGrid(position)) return position - 1;
  return imageSize;
}

export function frameCorner(frames: Omit<Frames, "rowLengths">, column: number, row: number): Point {
  if (!frames.hasGrid) return { x: 0, y: 0 };
  return { x: 1 + column * (frames.frameWidth + 1), y: 1 + row * (frames.frameHeight + 1) };
}

/** The ticks for which a trap or catapult rests (TL18). */
export function busyTicks({ rows, columns, rowLengths }: Frames): number {
  return rows > 1 ? rowLengths[1] : columns - 1;
}
