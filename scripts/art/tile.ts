import { Picture } from "./picture.js";

export interface Tile {
  readonly picture: Picture;
  /** The lines of a gadget's definition file (TL13). */
  readonly definition?: Readonly<Record<string, number>>;
}

/** Tiles by name, with the type suffix. */
export type Tiles = Record<string, Tile>;

const GRID_COLOR = 0x808080;

/** Rows of equally many frames, with Lix's grid lines around them (TL7). */
export function sheet(...rows: readonly (readonly Picture[])[]): Picture {
  const { width, height } = rows[0][0];
  const whole = new Picture(rows[0].length * (width + 1) + 1, rows.length * (height + 1) + 1, GRID_COLOR);
  for (const [row, frames] of rows.entries()) {
    for (const [column, frame] of frames.entries()) {
      for (let y = 0; y < height; y++) {
        const start = (1 + row * (height + 1) + y) * whole.width + 1 + column * (width + 1);
        whole.data.set(frame.data.subarray(y * width * 4, (y + 1) * width * 4), start * 4);
      }
    }
  }
  return whole;
}

export function trigger(x: number, y: number, width: number, height: number): Record<string, number> {
  return {
    TRIGGER_AREA_POSITION_ABSOLUTE_X: x,
    TRIGGER_AREA_POSITION_ABSOLUTE_Y: y,
    TRIGGER_AREA_SIZE_X: width,
    TRIGGER_AREA_SIZE_Y: height,
  };
}

/** Lix has no tile that lix walk past, so scenery is water with an empty trigger area. Its name ends in `.W`. */
export function scenery(picture: Picture): Tile {
  return { picture, definition: trigger(0, 0, 0, 0) };
}
