import type { Input } from "../../race/course.js";
import type { Race } from "../../race/race.js";
import type { LixAction } from "../actions.js";
import { Activity, ADDERS, BLOCKERS, isIn, REMOVERS } from "../activities.js";
import type { LixEvent } from "../events.js";
import { Field, RECORD_LENGTH } from "../lix-record.js";
import { INFINITE } from "../skills.js";
import type { WorldState } from "../state.js";
import { runTick } from "../tick.js";
import { isPersonal, type Order, playerOf } from "./click.js";

const AT_WORK = ADDERS | BLOCKERS | REMOVERS;
/** So many lix count as out that no color is ever done. */
const ENDLESS_CROWD = 1 << 20;
const NO_INPUTS: readonly never[] = [];

/** The chunks of terrain that differ from those that the sandbox began with. */
interface TerrainChanges {
  readonly digest: number;
  readonly indexes: readonly number[];
  readonly chunks: readonly Int32Array[];
}

/** A moment of a sandbox. It is far smaller than a clone, so that a search can keep many thousands. */
export interface Saved {
  readonly tick: number;
  readonly spawned: number;
  /** The records of the lix that are kept, and then when each trap and catapult fired. */
  readonly numbers: readonly number[];
  readonly terrain: TerrainChanges;
}

/**
 * A copy of a world with only the lix that a search steers, and those whose work or orders could affect them. A tick
 * costs the same in any crowd. Lix that only walk can matter at traps and catapults, so a result needs a `Rehearsal`.
 */
export class Sandbox {
  readonly world: WorldState;
  /** What a tick costs. */
  readonly workPerTick: number;
  private readonly player: number;
  private readonly firstRace: Race;
  private readonly firstChunks: Int32Array[];
  private readonly kept: ReadonlySet<number>;
  private readonly spawnLimit: number;
  /** Where the records of the kept lix are, those of rivals too. */
  private readonly places: number[] = [];
  private readonly inputsByTick = new Map<number, Input<LixAction>[]>();
  private changes: TerrainChanges;

  /** @param orders What the team's other lix are told from now on. */
  constructor(
    whole: WorldState,
    private readonly team: number,
    steered: readonly number[],
    orders: readonly Order[],
  ) {
    this.world = whole.clone();
    const { records, counts, firstRecords, race, terrain } = this.world;
    this.player = playerOf(whole, team);
    this.firstRace = race.clone();
    this.firstChunks = terrain.solid.chunks;
    this.changes = { digest: terrain.digest, indexes: [], chunks: [] };
    const kept = new Set([...steered, ...orders.filter(({ skill }) => !isPersonal(skill)).map(({ lix }) => lix)]);
    for (let owner = 0; owner < whole.teamCount; owner++) {
      const spawned = counts.spawned[owner];
      if (owner !== team) counts.spawned[owner] = counts.waiting[owner] = 0;
      for (let number = 0; number < spawned; number++) {
        const at = firstRecords[owner] + number * RECORD_LENGTH;
        if (isIn(AT_WORK, records[at + Field.ACTIVITY]) || records[at + Field.FUSE] > 0) {
          if (owner === team) kept.add(number);
          else counts.spawned[owner] = number + Math.sign(this.places.push(at));
        } else if (owner !== team || !kept.has(number)) records[at + Field.ACTIVITY] = Activity.nothing;
      }
    }
    this.kept = kept;
    this.spawnLimit = Math.max(...kept) + 1;
    counts.spawned[team] = Math.min(counts.spawned[team], this.spawnLimit);
    // The search keeps its own account of skills.
    counts.skills.fill(INFINITE);
    for (const number of kept) this.places.push(firstRecords[team] + number * RECORD_LENGTH);
    for (const order of orders) if (kept.has(order.lix)) this.inputsByTick.set(order.tick, [this.inputOf(order)]);
    this.workPerTick = 0.13 + 0.01 * whole.teamCount + 0.05 * this.places.length + 0.002 * this.spawnLimit;
  }

  get tick(): number {
    return this.world.race.tick;
  }

  /** An order takes the place of whatever was planned for its tick. */
  step(order: Order | undefined): readonly LixEvent[] {
    const { world, team } = this;
    const planned = this.inputsByTick.size > 0 ? this.inputsByTick.get(this.tick + 1) : undefined;
    const next = world.counts.spawned[team];
    runTick(world, order ? [this.inputOf(order)] : (planned ?? NO_INPUTS));
    if (world.counts.spawned[team] > next && !this.kept.has(next)) {
      world.records[world.firstRecords[team] + next * RECORD_LENGTH + Field.ACTIVITY] = Activity.nothing;
    }
    return world.takeEvents();
  }

  save(): Saved {
    const { records, counts, terrain } = this.world;
    const numbers: number[] = [];
    for (const at of this.places) for (let field = 0; field < RECORD_LENGTH; field++) numbers.push(records[at + field]);
    for (const tick of counts.firedTick) numbers.push(tick);
    if (terrain.digest !== this.changes.digest) this.changes = this.findChanges();
    return { tick: this.tick, spawned: counts.spawned[this.team], numbers, terrain: this.changes };
  }

  load({ tick, spawned, numbers, terrain: changes }: Saved): void {
    const { records, counts, terrain, race } = this.world;
    race.rewind(this.firstRace, tick);
    counts.spawned[this.team] = spawned;
    counts.waiting[this.team] = this.spawnLimit - spawned;
    counts.out.fill(ENDLESS_CROWD);
    let read = 0;
    for (const at of this.places)
      for (let field = 0; field < RECORD_LENGTH; field++) records[at + field] = numbers[read++];
    for (let gadget = 0; gadget < counts.firedTick.length; gadget++) counts.firedTick[gadget] = numbers[read++];
    this.changes = changes;
    if (terrain.digest === changes.digest) return;
    terrain.snapshot();
    const chunks = this.firstChunks.slice();
    for (let i = 0; i < changes.indexes.length; i++) chunks[changes.indexes[i]] = changes.chunks[i];
    terrain.solid.chunks = chunks;
    terrain.digest = changes.digest;
  }

  private findChanges(): TerrainChanges {
    // After a snapshot the terrain copies a chunk before it writes there.
    const { solid, digest } = this.world.terrain.snapshot();
    const [{ chunks }, { firstChunks }] = [solid, this];
    const indexes: number[] = [];
    for (let index = 0; index < chunks.length; index++) if (chunks[index] !== firstChunks[index]) indexes.push(index);
    return { digest, indexes, chunks: indexes.map((index) => chunks[index]) };
  }

  private inputOf({ tick, lix, skill }: Order): Input<LixAction> {
    return { tick, player: this.player, action: { type: "assign", lix, skill } };
  }
}
