import { AIR, type Rectangle, STEEL } from "../level.js";
import type { LixState } from "../lix-state.js";
import type { LixWorld } from "../world.js";

/** A lix walks up a step of this height, and down one of that (WAL4, WAL5). */
const STEP_UP_PIXELS_MAX = 12;
const STEP_DOWN_PIXELS_MAX = 6;
/** The ground's top row is this far below a standing lix's foot. */
export const GROUND_OFFSET = 2;

export type Direction = 1 | -1;

export const directionOf = (facing: LixState["facing"]): Direction => (facing === "right" ? 1 : -1);

/** What stops a walk. `x` and `y` are the last place where the lix stands, `distance` pixels from where it is. */
export interface Obstacle {
  readonly kind: "wall" | "edge";
  readonly distance: number;
  readonly x: number;
  readonly y: number;
}

export interface Fall {
  /** As far as it was followed. */
  readonly pixels: number;
  /** It ends in water or fire, or nowhere. No floater helps. */
  readonly isHopeless: boolean;
}

const FALL_PIXELS_MAX = 640;

/** Reads the live terrain as a person does: a little way ahead of one lix. */
export class Scout {
  constructor(private readonly world: LixWorld) {}

  isSolid(x: number, y: number): boolean {
    const { terrain } = this.world;
    return terrain.at(x, y) !== AIR || terrain.at(x + 1, y) !== AIR;
  }

  isSteel(x: number, y: number): boolean {
    const { terrain } = this.world;
    return terrain.at(x, y) === STEEL || terrain.at(x + 1, y) === STEEL;
  }

  /** The height of the solid column that stands at a foot's level, up to `most`. */
  wallHeight(x: number, y: number, most: number): number {
    let height = 0;
    while (height < most && this.isSolid(x, y + 1 - height)) height++;
    return height;
  }

  /** The rows of air under a foot, up to `most`. */
  airBelow(x: number, y: number, most: number): number {
    let rows = 0;
    while (rows < most && !this.isSolid(x, y + GROUND_OFFSET + rows)) rows++;
    return rows;
  }

  /** The first obstacle of a lix that walks in this direction, if there is one within `range`. */
  ahead(lix: LixState, direction: Direction, range: number): Obstacle | undefined {
    let { x, y } = lix;
    for (let distance = 0; distance < range; distance += 2) {
      const next = x + 2 * direction;
      const up = this.wallHeight(next, y, STEP_UP_PIXELS_MAX + 1);
      if (up > STEP_UP_PIXELS_MAX) return { kind: "wall", distance, x, y };
      const down = up > 0 ? 0 : this.airBelow(next, y, STEP_DOWN_PIXELS_MAX + 1);
      if (down > STEP_DOWN_PIXELS_MAX) return { kind: "edge", distance, x, y };
      x = next;
      y += down - up;
    }
    return undefined;
  }

  /** What becomes of a lix whose foot drops from here. */
  fall(x: number, y: number): Fall {
    const { level } = this.world.map;
    const most = level.torusY ? FALL_PIXELS_MAX : Math.min(FALL_PIXELS_MAX, level.height - y);
    const pixels = this.airBelow(x, y, most);
    const isInTheWay = ({ trigger }: { trigger: Rectangle }): boolean => {
      const [right, down] = [this.offsetX(trigger.x, x), this.offsetY(y, trigger.y)];
      return right >= 0 && right < trigger.width && down > -trigger.height && down <= pixels;
    };
    return { pixels, isHopeless: pixels >= most || level.water.some(isInTheWay) || level.fire.some(isInTheWay) };
  }

  /** The shortest way from one x to another, which on a torus may lead over the edge (LM7). */
  offsetX(from: number, to: number): number {
    const { torusX, width } = this.world.map.level;
    return torusX ? shortest(to - from, width) : to - from;
  }

  offsetY(from: number, to: number): number {
    const { torusY, height } = this.world.map.level;
    return torusY ? shortest(to - from, height) : to - from;
  }
}

const shortest = (offset: number, length: number): number => offset - Math.round(offset / length) * length;
