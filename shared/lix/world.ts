import type { Course, Input, Viewer } from "../race/course.js";
import type { Race } from "../race/race.js";
import type { Assign, LixAction } from "./actions.js";
import { Activity } from "./activities.js";
import { isAllowed } from "./assignment.js";
import { type Cursor, lixUnderCursor } from "./cursor.js";
import type { FiringGadget, LixEvent } from "./events.js";
import { lastFiring } from "./gadgets.js";
import { type LixState, readLix } from "./lix-state.js";
import type { LixMap } from "./map.js";
import { SKILLS } from "./skills.js";
import { NEVER, type WorldState } from "./state.js";
import type { TerrainView } from "./terrain/terrain.js";
import { matchIsOver, runTick } from "./tick.js";
import { LixViewer } from "./viewer.js";

/** A match on a Lix level. `LixMap.start` makes one. A `team` is an index into `race.setup.teams`. */
export class LixWorld implements Course<LixAction, LixEvent> {
  constructor(
    readonly map: LixMap,
    /** For the solver, which rewinds a world in place. */
    readonly state: WorldState,
  ) {}

  get race(): Race {
    return this.state.race;
  }

  /** It changes with each step. */
  get terrain(): TerrainView {
    return this.state.terrain;
  }

  get isOver(): boolean {
    return matchIsOver(this.state);
  }

  step(inputs: readonly Input<LixAction>[]): readonly LixEvent[] {
    if (!this.isOver) runTick(this.state, inputs);
    return this.state.takeEvents();
  }

  clone(): this {
    return new LixWorld(this.map, this.state.clone()) as this;
  }

  serialize(): Uint8Array {
    return this.state.serialize();
  }

  checksum(): number {
    return this.state.checksum();
  }

  createViewer(): Viewer {
    return new LixViewer(this.state);
  }

  waiting(team: number): number {
    return this.state.counts.waiting[team];
  }

  /** Those that have since been removed count too. */
  spawned(team: number): number {
    return this.state.counts.spawned[team];
  }

  out(team: number): number {
    return this.state.counts.out[team];
  }

  skillsLeft(team: number, skill: number): number {
    return this.state.counts.skills[team * SKILLS.length + skill];
  }

  /** Undefined before it spawns and after it is removed. */
  lix(team: number, number: number): LixState | undefined {
    if (!this.state.hasSpawned(team, number)) return undefined;
    const lix = this.state.actor.select(team, number);
    return lix.activity === Activity.nothing ? undefined : readLix(lix);
  }

  /** A team's lix that are on the map, by rising number. */
  lixOf(team: number): LixState[] {
    const present: LixState[] = [];
    for (let number = 0; number < this.spawned(team); number++) {
      const lix = this.lix(team, number);
      if (lix) present.push(lix);
    }
    return present;
  }

  /** In color order. */
  allLix(): LixState[] {
    return ([] as LixState[]).concat(...this.race.setup.teams.map((_, team) => this.lixOf(team)));
  }

  /** Whether the assignment would count as the first input of the next tick (IN4). */
  canAssign(team: number, assignment: Omit<Assign, "type">): boolean {
    const { race } = this;
    const timeWillBeUp = race.overtimeHasBegun && race.overtimeTicksLeft <= 1;
    return race.takesInput(team) && !timeWillBeUp && isAllowed(this.state, team, assignment);
  }

  /** The lix that a click would go to, by Lix's priorities. If no lix there can take the skill, it is one that cannot. */
  lixUnderCursor(team: number, cursor: Cursor): LixState | undefined {
    const number = lixUnderCursor(this.state, team, cursor);
    return number === undefined ? undefined : this.lix(team, number);
  }

  /** The last tick in which one of the map's traps or catapults fired. */
  lastFiring(gadget: FiringGadget, index: number): number | undefined {
    const tick = lastFiring(this.state, gadget, index);
    return tick === NEVER ? undefined : tick;
  }
}
