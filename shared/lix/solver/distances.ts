import FlatQueue from "flatqueue";
import type { Work } from "../../race/solver.js";
import { AIR, EARTH, STEEL } from "../level.js";
import type { Skill } from "../skills.js";
import type { WorldState } from "../state.js";
import { topRows } from "../terrain/bitmap.js";
import type { Grid } from "../terrain/grid.js";
import { FIRE_MARK, FLINGER_MARK, WATER_MARK } from "../terrain/marks.js";

/** Larger maps get larger squares, so that the table takes a bounded time. */
const SQUARES_MAX = 50_000;
const SIDE_PIXELS_MIN = 8;
const SIDE_PIXELS_MAX = 30;
const DEADLY = 3;
const UPDRAFT = 4;
const JUMP_PIXELS = 40;
const SQUARES_PER_PAUSE = 4096;
const WORK_PER_SQUARE = 0.2;

/** A rough price in ticks for each pixel of a way, given the skills in stock. */
function pricesFor(has: (skill: Skill) => boolean): Record<string, number> {
  const lays = has("builder") || has("platformer");
  const blasts = has("exploder") || has("imploder") ? 12 : 60;
  return {
    walk: 0.5,
    fall: 0.2,
    jump: has("jumper") ? 1 : Infinity,
    cross: lays ? 2 : 5,
    climb: has("climber") ? 1.2 : Infinity,
    rise: has("builder") ? 5 : has("cuber") || has("platformer") ? 12 : 20,
    bash: has("basher") ? 2.5 : has("miner") ? 5 : blasts,
    dig: has("digger") || has("miner") ? 4 : blasts,
    breakUp: has("basher") && has("builder") ? 15 : 3 * blasts,
    barred: 200,
  };
}

/**
 * A guess at the ticks from each place to the nearest of some exits. It knows earth, steel, water, steam and the skills in
 * stock, but no physics. It only orders a search, so a wrong guess costs time and never a solution.
 */
export class Distances {
  private readonly side: number;
  private readonly across: number;
  private readonly down: number;
  private readonly ticks: Float32Array;

  private constructor(private readonly grid: Grid) {
    const side = Math.ceil(Math.sqrt((grid.width * grid.height) / SQUARES_MAX));
    this.side = Math.min(Math.max(side, SIDE_PIXELS_MIN), SIDE_PIXELS_MAX);
    this.across = Math.ceil(grid.width / this.side);
    this.down = Math.ceil(grid.height / this.side);
    this.ticks = new Float32Array(this.across * this.down).fill(Infinity);
  }

  static *measure(world: WorldState, team: number, exits: readonly number[]): Work<Distances> {
    const distances = new Distances(world.compiled.grid);
    yield* distances.fill(world, team, exits);
    return distances;
  }

  /** The middle of a foot's own square may lie in a wall or slope, so those beside and above it count too. */
  at(x: number, y: number): number {
    const { ticks, side } = this;
    const half = side / 2;
    const beside = Math.min(ticks[this.squareAt(x - half, y - half)], ticks[this.squareAt(x + half, y - half)]);
    return Math.min(beside, ticks[this.squareAt(x, y - half - side)]);
  }

  private squareAt(x: number, y: number): number {
    const { grid, side } = this;
    const row = Math.min(Math.max(grid.wrapY(y | 0), 0), grid.height - 1);
    return Math.floor(row / side) * this.across + Math.floor(grid.columnRead(x | 0) / side);
  }

  /** The square next to one, or -1 past an edge that does not wrap. */
  private neighbor(square: number, right: number, below: number): number {
    const { across, down, grid } = this;
    const column = (square % across) + right;
    const row = Math.floor(square / across) + below;
    if ((!grid.torusX && (column < 0 || column >= across)) || (!grid.torusY && (row < 0 || row >= down))) return -1;
    return ((row + down) % down) * across + ((column + across) % across);
  }

  /** For each square: what is at its middle, what lies between that and the middle below, and how high it is up. */
  private *survey({ terrain, compiled }: WorldState): Work<Record<"middles" | "floors" | "heights", Uint8Array>> {
    const { side, across, ticks } = this;
    const [middles, floors, heights] = [0, 1, 2].map(() => new Uint8Array(ticks.length));
    const floorRows = topRows(side) << 1;
    for (let square = ticks.length - 1; square >= 0; square--) {
      const x = (square % across) * side + (side >> 1);
      const y = Math.floor(square / across) * side + (side >> 1);
      const solid = terrain.solid.strip(x, y);
      const steel = solid === 0 ? 0 : terrain.steel.strip(x, y);
      const marks = compiled.marks.at(x, y);
      const kills = marks & (FIRE_MARK | WATER_MARK);
      const lifts = marks & FLINGER_MARK && (compiled.gadgets.at(x, y).steam?.downward ?? -1) < 0;
      middles[square] = kills ? DEADLY : steel & 1 ? STEEL : solid & 1 ? EARTH : lifts ? UPDRAFT : AIR;
      floors[square] = steel & floorRows ? STEEL : solid & floorRows ? EARTH : AIR;
      const under = square + across < ticks.length ? heights[square + across] : 255;
      heights[square] = floors[square] === AIR ? Math.min(255, under + side) : 0;
      if (square % SQUARES_PER_PAUSE === 0) yield SQUARES_PER_PAUSE * WORK_PER_SQUARE * 0.3;
    }
    return { middles, floors, heights };
  }

  /** Dijkstra's search, backward from the exits. */
  private *fill(world: WorldState, team: number, exits: readonly number[]): Work<void> {
    const { ticks, side } = this;
    const { middles, floors, heights } = yield* this.survey(world);
    const price = pricesFor((skill) => world.skillsLeft(team, skill) !== 0);
    const queue = new FlatQueue();
    const reach = (square: number, total: number): void => {
      if (square < 0 || Math.fround(total) >= ticks[square]) return;
      ticks[square] = total;
      queue.push(square, ticks[square]);
    };
    const isSolid = (square: number): boolean => middles[square] === EARTH || middles[square] === STEEL;
    const sideways = (to: number): number => {
      if (middles[to] === UPDRAFT) return price.walk;
      if (middles[to] !== AIR) return middles[to] === EARTH ? price.bash : price.barred;
      if (heights[to] <= side) return price.walk;
      return Math.min(price.cross, heights[to] <= JUMP_PIXELS ? price.jump : 3 * price.jump);
    };
    const downward = (from: number, to: number): number => {
      if (floors[from] === STEEL || middles[to] === DEADLY) return price.barred;
      return floors[from] === EARTH ? price.dig : price.fall;
    };
    const upward = (from: number, to: number): number => {
      if (floors[to] === STEEL || middles[to] === DEADLY) return price.barred;
      if (floors[to] === EARTH) return isSolid(to) || isSolid(from) ? price.breakUp : price.rise;
      if (middles[from] === UPDRAFT) return price.fall;
      const byWall = isSolid(this.neighbor(from, -1, 0)) || isSolid(this.neighbor(from, 1, 0));
      if (byWall && heights[from] === 0) return price.walk;
      return Math.min(price.rise, byWall ? price.climb : Infinity, heights[to] <= JUMP_PIXELS ? price.jump : Infinity);
    };
    for (const exit of exits) {
      const { x, y, width, height } = world.compiled.level.goals[exit].trigger;
      for (const top of [y - side / 2, y + height / 2]) reach(this.squareAt(x + width / 2, top), 0);
    }
    for (let count = 1; queue.length > 0; count++) {
      const total = queue.peekValue() as number;
      const to = queue.pop() as number;
      if (count % SQUARES_PER_PAUSE === 0) yield SQUARES_PER_PAUSE * WORK_PER_SQUARE;
      if (total > ticks[to]) continue;
      const [above, below] = [this.neighbor(to, 0, -1), this.neighbor(to, 0, 1)];
      reach(this.neighbor(to, -1, 0), total + side * sideways(to));
      reach(this.neighbor(to, 1, 0), total + side * sideways(to));
      if (above >= 0) reach(above, total + side * downward(above, to));
      if (below >= 0) reach(below, total + side * upward(below, to));
    }
  }
}
