import { FNV_PRIME, FNV_START, fnvPrimeToThe, hexOfHash } from "../race/fnv.js";
import type { Race } from "../race/race.js";
import { Activity } from "./activities.js";
import { SKILLS } from "./skills.js";
import { CHUNK_SIZE } from "./terrain/grid.js";
import type { Terrain, TerrainView } from "./terrain/terrain.js";
import type { LixWorld } from "./world.js";

// The 32-bit FNV-1a hashes by which a game is compared with a recording of Lix.

const PRIME_POWERS = Int32Array.from({ length: CHUNK_SIZE + 1 }, (_, exponent) => fnvPrimeToThe(exponent));

/** -1 until overtime runs, and then the ticks left. */
export function overtimeNumber(race: Race): number {
  return race.overtimeHasBegun ? race.overtimeTicksLeft : -1;
}

/** Covers the tick, overtime, each color's counts, and each lix's activity, place and facing. */
export function stateHash(world: LixWorld): string {
  const { race } = world;
  let hash = FNV_START;
  const add = (...integers: readonly number[]): void => {
    for (const integer of integers) {
      for (let shift = 0; shift < 32; shift += 8) hash = Math.imul(hash ^ ((integer >> shift) & 0xff), FNV_PRIME);
    }
  };
  add(race.tick, overtimeNumber(race));
  for (const team of race.setup.teams.keys()) {
    add(race.points(team), world.waiting(team), world.spawned(team));
    add(...SKILLS.map((_, skill) => world.skillsLeft(team, skill)));
    for (let number = 0; number < world.spawned(team); number++) {
      const lix = world.lix(team, number);
      if (lix) add(Activity[lix.activity], lix.x, lix.y, lix.facing === "right" ? 1 : -1);
      else add(Activity.nothing);
    }
  }
  return hexOfHash(hash);
}

/**
 * Hashes one world's terrain again and again: a byte for each pixel, row by row.
 *
 * A pixel's byte touches only the hash's two lowest bits, and those never depend on the higher ones. So a run of n
 * pixels takes a hash h to h * prime^n + c, where c depends only on the pixels and on h's two lowest bits. With c
 * remembered for each row of each chunk, only the pixels of changed chunks are read again.
 */
export class TerrainHasher {
  private seen: Terrain;
  private hash: string | undefined;
  /** For each run, its c for each of the four cases, and which of those are known. */
  private readonly addends: Int32Array;
  private readonly known: Uint8Array;

  constructor(private readonly terrain: TerrainView) {
    this.seen = this.snapshot();
    const runCount = this.seen.solid.grid.chunkCount * CHUNK_SIZE;
    this.addends = new Int32Array(4 * runCount);
    this.known = new Uint8Array(runCount);
  }

  current(): string {
    const before = this.seen;
    this.seen = this.snapshot();
    for (const chunk of this.seen.differingChunks(before)) {
      this.known.fill(0, chunk * CHUNK_SIZE, (chunk + 1) * CHUNK_SIZE);
      this.hash = undefined;
    }
    this.hash ??= hexOfHash(this.hashAllRuns());
    return this.hash;
  }

  private snapshot(): Terrain {
    return this.terrain.snapshot() as Terrain;
  }

  private hashAllRuns(): number {
    const { grid } = this.seen.solid;
    let hash = FNV_START;
    for (let y = 0; y < grid.height; y++) {
      for (let x = 0; x < grid.width; x += CHUNK_SIZE) {
        hash = this.hashRun(hash, grid.chunkAt(x, y), y % CHUNK_SIZE, Math.min(CHUNK_SIZE, grid.width - x));
      }
    }
    return hash;
  }

  private hashRun(hash: number, chunk: number, row: number, length: number): number {
    const run = chunk * CHUNK_SIZE + row;
    const lowBits = hash & 3;
    const scaled = Math.imul(hash, PRIME_POWERS[length]);
    if ((this.known[run] >> lowBits) & 1) return (scaled + this.addends[4 * run + lowBits]) | 0;
    const solid = this.seen.solid.chunks[chunk];
    const steel = this.seen.steel.chunks[chunk];
    let next = hash;
    for (let column = 0; column < length; column++) {
      next = Math.imul(next ^ (((solid[column] >> row) & 1) + ((steel[column] >> row) & 1)), FNV_PRIME);
    }
    this.addends[4 * run + lowBits] = next - scaled;
    this.known[run] |= 1 << lowBits;
    return next;
  }
}
