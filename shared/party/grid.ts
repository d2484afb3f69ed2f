/** Wherever tiles tie, this order decides. */
export const DIRECTIONS = ["north", "east", "south", "west"] as const;
export type Direction = (typeof DIRECTIONS)[number];

export const OPPOSITE: Readonly<Record<Direction, Direction>> = {
  north: "south",
  east: "west",
  south: "north",
  west: "east",
};

/** Stands for no tile, vehicle or member, and for no path. */
export const NONE = -1;

/** A set of terrain classes, one bit for each. */
export type Mask = number;

type TileTest = (tile: number) => boolean;

/** A rectangle of terrain. A tile is a number: y times the width, plus x. */
export class Grid {
  constructor(
    readonly width: number,
    readonly height: number,
    /** For each tile, an index into the world's terrains. */
    readonly terrain: Uint8Array,
    /** For each terrain, its class. */
    readonly classes: readonly Mask[],
  ) {}

  /** `NONE` outside the grid. */
  tileAt(x: number, y: number): number {
    return x >= 0 && x < this.width && y >= 0 && y < this.height ? y * this.width + x : NONE;
  }

  pointOf(tile: number): { x: number; y: number } {
    return { x: tile % this.width, y: Math.floor(tile / this.width) };
  }

  /** `NONE` over the edge. */
  next(tile: number, direction: Direction): number {
    switch (direction) {
      case "north":
        return tile >= this.width ? tile - this.width : NONE;
      case "east":
        return (tile + 1) % this.width !== 0 ? tile + 1 : NONE;
      case "south":
        return tile + this.width < this.terrain.length ? tile + this.width : NONE;
      case "west":
        return tile % this.width !== 0 ? tile - 1 : NONE;
    }
  }

  neighbors(tile: number): number[] {
    return DIRECTIONS.map((direction) => this.next(tile, direction)).filter((next) => next !== NONE);
  }

  isPassable(tile: number, mask: Mask): boolean {
    return (this.classes[this.terrain[tile]] & mask) !== 0;
  }

  /** The tiles along a side, outward from its midpoint. */
  side(side: Direction): number[] {
    const isRow = side === "north" || side === "south";
    const length = isRow ? this.width : this.height;
    const line = { north: 0, east: this.width - 1, south: this.height - 1, west: 0 }[side];
    const middle = Math.floor(length / 2);
    // East comes before west, and north before south.
    const first = isRow ? 1 : -1;
    const offsets = [middle];
    for (let away = 1; away <= middle; away++) offsets.push(middle + first * away, middle - first * away);
    return offsets
      .map((offset) => (isRow ? this.tileAt(offset, line) : this.tileAt(line, offset)))
      .filter((tile) => tile !== NONE);
  }

  /** Up to `count` connected tiles that `mask` can pass, breadth first from `origin` (L3, L4). */
  zoneFrom(origin: number, mask: Mask, count: number): number[] {
    if (!this.isPassable(origin, mask)) return [];
    // A set's iterator also visits what is added on the way.
    const zone = new Set([origin]);
    for (const tile of zone) {
      if (zone.size >= count) break;
      for (const next of this.neighbors(tile)) if (this.isPassable(next, mask)) zone.add(next);
    }
    return [...zone].slice(0, count);
  }

  /** The entry zone of a side (L3). It is shorter than `count` if there is no room. */
  zoneOnSide(side: Direction, mask: Mask, count: number): number[] {
    const origin = this.side(side).find((tile) => this.isPassable(tile, mask));
    return origin === undefined ? [] : this.zoneFrom(origin, mask, count);
  }

  /** For each tile, the steps to the nearest goal over open tiles, or `NONE`. A goal need not be open itself. */
  stepsTo(goals: readonly number[], isOpen: TileTest): Int16Array {
    const steps = new Int16Array(this.terrain.length).fill(NONE);
    const queue = [...goals];
    for (const goal of goals) steps[goal] = 0;
    for (const tile of queue) {
      for (const direction of DIRECTIONS) {
        const next = this.next(tile, direction);
        if (next === NONE || steps[next] !== NONE || !isOpen(next)) continue;
        steps[next] = steps[tile] + 1;
        queue.push(next);
      }
    }
    return steps;
  }

  /** The length of the way from a tile, which need not be open itself, by a table from `stepsTo`. */
  stepsFrom(tile: number, steps: Int16Array): number {
    if (steps[tile] !== NONE) return steps[tile];
    const onward = this.neighbors(tile).flatMap((next) => (steps[next] === NONE ? [] : [steps[next]]));
    return onward.length === 0 ? NONE : 1 + Math.min(...onward);
  }

  /** The first step of a shortest way by a table from `stepsTo`, onto a tile that is free. */
  firstStep(tile: number, steps: Int16Array, isFree: TileTest = () => true): Direction | undefined {
    const length = this.stepsFrom(tile, steps);
    if (length <= 0) return undefined;
    return DIRECTIONS.find((direction) => {
      const next = this.next(tile, direction);
      return next !== NONE && steps[next] === length - 1 && isFree(next);
    });
  }
}
