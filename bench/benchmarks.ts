import { capacity, overload } from "./capacity.js";
import { cluster } from "./cluster.js";
import { gateway } from "./gateway.js";
import { growth } from "./growth.js";
import type { Benchmark } from "./harness.js";
import { firstRoom, verify } from "./loading.js";
import { matchmaking } from "./matchmaking.js";
import { catchUp, memory } from "./memory.js";
import { neighbors } from "./neighbors.js";
import { physics, rollback } from "./physics.js";
import { bandwidth, room } from "./room.js";
import { soak } from "./soak.js";
import { botBattles, botRaces, botRooms, solveBattles, solvePuzzles, solveRaces } from "./solver.js";

/** In the order of a run. `bandwidth` needs two minutes and next to no CPU, so it runs beside `room`. */
export const BENCHMARKS: readonly (readonly Benchmark[])[] = [
  [physics],
  [rollback],
  [verify],
  [firstRoom],
  [room, bandwidth],
  [capacity],
  [overload],
  [memory],
  [catchUp],
  [neighbors],
  [gateway],
  [growth],
  [soak],
  [cluster],
  [matchmaking],
  [solveRaces],
  [solveBattles],
  [solvePuzzles],
  [botRaces],
  [botBattles],
  [botRooms],
];
