import type { Course, Input, Viewer } from "../race/course.js";
import { FNV_PRIME, FNV_START } from "../race/fnv.js";
import type { Race } from "../race/race.js";
import type { PartyAction } from "./commands.js";
import type { PartyMap } from "./map.js";
import type { PartyEvent } from "./outcomes.js";
import { type Commons, cloneCommons, cloneParty, livingMembers, type Party, type Situation } from "./state.js";
import { PartyTick } from "./tick.js";
import { createViewer } from "./view.js";

export const SNAPSHOT_VERSION = 1;

export type SavedCourse = readonly [
  version: number,
  race: readonly number[],
  commons: Commons,
  parties: readonly Party[],
];

/** One party race in play. */
export class PartyCourse implements Course<PartyAction, PartyEvent> {
  constructor(
    readonly map: PartyMap,
    readonly race: Race,
    readonly commons: Commons,
    /** By team. */
    readonly parties: readonly Party[],
  ) {}

  /** R5. Once every party is out, every color is done, and so time is up too (OT5). */
  get isOver(): boolean {
    return this.race.timeIsUp;
  }

  step(inputs: readonly Input<PartyAction>[]): readonly PartyEvent[] {
    const events: PartyEvent[] = [];
    if (this.isOver) return events;
    const { race } = this;
    race.beginTick();
    // Asked once for all parties, so that the first to score in a tick does not shut the others out (SC6).
    if (race.timeIsUp) return events;
    const { permutation } = race.setup.lineup;
    for (let position = 0; position < permutation.length; position++) {
      // Within a tick, a vehicle or an NPC party goes to the lower starting position (R3).
      const team = permutation.indexOf(position);
      const tick = new PartyTick(this.situation(team), race, team, events);
      tick.begin();
      for (const input of inputs) if (race.teamOfPlayer(input.player) === team) tick.take(input);
      tick.end();
    }
    return events;
  }

  situation(team: number): Situation {
    return { world: this.map.world, commons: this.commons, party: this.parties[team] };
  }

  clone(): this {
    return new PartyCourse(
      this.map,
      this.race.clone(),
      cloneCommons(this.commons),
      this.parties.map(cloneParty),
    ) as this;
  }

  serialize(): Uint8Array {
    return new TextEncoder().encode(this.snapshotText());
  }

  /** FNV-1a. */
  checksum(): number {
    const text = this.snapshotText();
    let hash = FNV_START;
    for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
    return hash >>> 0;
  }

  waiting(team: number): number {
    return this.parties[team].status === "waiting" ? this.parties[team].hp.length : 0;
  }

  out(team: number): number {
    return this.parties[team].status === "racing" ? livingMembers(this.parties[team]).length : 0;
  }

  skillsLeft(team: number, skill: number): number {
    return this.parties[team].teleports[skill];
  }

  createViewer(): Viewer {
    return createViewer(this);
  }

  private snapshotText(): string {
    return JSON.stringify([SNAPSHOT_VERSION, this.race.save(), this.commons, this.parties] satisfies SavedCourse);
  }
}
