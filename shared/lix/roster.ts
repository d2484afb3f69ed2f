import { Activity, type ActivitySet } from "./activities.js";
import { RECORD_LENGTH } from "./lix-record.js";
import type { WorldState } from "./state.js";

/** The lix that take part in the present tick, in lix order, so that no pass has to step over the removed ones. */
class Roster {
  /** The first `length` entries say where each one's record is. */
  places = new Int32Array(0);
  length = 0;
  /** Their activities when the roll was called. */
  activities: ActivitySet = 0;

  callRoll(world: WorldState): void {
    const capacity = world.records.length / RECORD_LENGTH;
    if (this.places.length < capacity) this.places = new Int32Array(capacity);
    const { places } = this;
    const lix = world.actor;
    let length = 0;
    let activities = 0;
    for (let team = 0; team < world.teamCount; team++) {
      const end = world.endOfRecords(team);
      for (let at = world.firstRecords[team]; at < end; at += RECORD_LENGTH) {
        lix.at = at;
        if (lix.activity === Activity.nothing) continue;
        places[length++] = at;
        activities |= 1 << lix.activity;
      }
    }
    this.length = length;
    this.activities = activities;
  }
}

/** Scratch space that holds nothing between ticks. Ticks never overlap, so all worlds share it. */
export const roster = new Roster();
