import { drawExit, drawHatch } from "./doors.js";
import { type Paint, Picture, type Ramp, type Rgb, series } from "./picture.js";
import { scenery, type Tiles } from "./tile.js";

/** Maps are laid out in square cells of this many pixels. */
export const CELL = 16;
export const GROUND_SIZE = 128;
export const BACKDROP_WIDTH = 256;
export const BACKDROP_HEIGHT = 192;
/** How many versions there are of each edge, and of the small scenery. */
export const VARIANTS = 3;
const FRINGE_HEIGHT = 6;

/** The paint at `depth` pixels inside the ground, and `along` pixels along its edge. */
type Edge = (along: number, depth: number) => Paint;

/** One landscape. Every theme yields the same tiles, so any map can be built from any of them. */
export interface Theme {
  readonly name: string;
  readonly sky: Rgb;
  /** What hatches and exits are built of, and the light in them. */
  readonly masonry: Ramp;
  readonly glow: Ramp;
  /** The darkest line, around the ground. */
  readonly rim: Rgb;
  /** Must repeat after `GROUND_SIZE` pixels. */
  ground(x: number, y: number): Rgb;
  readonly top: Edge;
  readonly side: Edge;
  /** What hangs from a ceiling: here `depth` counts downward from it. */
  readonly fringe: Edge;
  /** A cell of softer stuff that is set on the ground. */
  block(): Picture;
  /** A cell's width of a thin walkway. */
  beam(): Picture;
  /** Must repeat after `BACKDROP_WIDTH` pixels. */
  backdrop(x: number, y: number): Paint;
  /** Scenery of 16 by 16 pixels. */
  trinket(variant: number): Picture;
  /** Scenery of 64 by 80 pixels that stands on the ground. */
  landmark(): Picture;
  /** Scenery of 64 by 32 pixels for the upper air. */
  ornament(): Picture;
}

/** How far below the surface of a slope that rises to the right a pixel is. */
const depthInSlope = (x: number, y: number, cells: number): number => y - (CELL - 1 - Math.floor(x / cells));

/** How far inside a rounded bottom left corner a pixel is. */
const depthInCorner = (x: number, y: number): number => CELL - Math.sqrt((CELL - 0.5 - x) ** 2 + (y + 0.5) ** 2);

function edges(theme: Theme, variant: number): Tiles {
  const start = variant * CELL;
  const underside = (x: number, y: number): Paint =>
    y < CELL ? shadow(theme, CELL - 1 - y) : theme.fringe(start + x, y - CELL);
  return {
    [`top-${variant}`]: { picture: new Picture(CELL, CELL, (x, y) => theme.top(start + x, y)) },
    [`side-${variant}`]: { picture: new Picture(CELL, CELL, (x, y) => theme.side(start + y, x)) },
    [`underside-${variant}`]: { picture: new Picture(CELL, CELL + FRINGE_HEIGHT, underside) },
    [`trinket-${variant}.W`]: scenery(theme.trinket(variant)),
  };
}

function shadow(theme: Theme, depth: number): Paint {
  return depth < 0 ? undefined : [theme.rim, depth < 1 ? 1 : 0.6 - Math.floor(depth / 2) * 0.12];
}

function slope(theme: Theme, cells: number): Picture {
  return new Picture(cells * CELL, 2 * CELL, (x, y) => {
    const depth = depthInSlope(x, y, cells);
    return depth >= 0 && depth < CELL ? theme.top(x, depth) : undefined;
  });
}

export function themeTiles(theme: Theme): Tiles {
  return {
    ground: { picture: new Picture(GROUND_SIZE, GROUND_SIZE, theme.ground) },
    ...Object.assign({}, ...series(VARIANTS, (variant) => edges(theme, variant))),
    "slope-1": { picture: slope(theme, 1) },
    "slope-2": { picture: slope(theme, 2) },
    corner: { picture: new Picture(CELL, CELL, (x, y) => shadow(theme, depthInCorner(x, y))) },
    block: { picture: theme.block() },
    beam: { picture: theme.beam() },
    "hatch.H": drawHatch(theme.masonry, theme.glow),
    "exit.G": drawExit(theme.masonry, theme.glow),
    "backdrop.W": scenery(new Picture(BACKDROP_WIDTH, BACKDROP_HEIGHT, theme.backdrop)),
    "landmark.W": scenery(theme.landmark()),
    "ornament.W": scenery(theme.ornament()),
  };
}

/** Shapes that maps place dark, to carve their outline from a sheet of ground. */
export function cutterTiles(): Tiles {
  const cutter = (cellsX: number, cellsY: number, cuts: (x: number, y: number) => boolean): Tiles[string] => ({
    picture: new Picture(cellsX * CELL, cellsY * CELL, (x, y) => (cuts(x, y) ? 0x303030 : undefined)),
  });
  return {
    ...Object.fromEntries([1, 2, 4].map((cells) => [`square-${cells}`, cutter(cells, cells, () => true)])),
    "slope-1": cutter(1, 1, (x, y) => depthInSlope(x, y, 1) < 0),
    "slope-2": cutter(2, 1, (x, y) => depthInSlope(x, y, 2) < 0),
    corner: cutter(1, 1, (x, y) => depthInCorner(x, y) < 0),
  };
}
