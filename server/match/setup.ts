import type { LoadedMap } from "../maps/loaded-map.js";
import type { Clock } from "./clock.js";
import type { SavedGroup } from "./group.js";
import type { Journal } from "./journal.js";
import type { EndRules } from "./play.js";

/** What a room was created with. It holds for all of the group's rematches. */
export interface RoomRules {
  readonly private: boolean;
  readonly solo: boolean;
  readonly grace: number;
  /** Created with the operator's token: kept out of lists, history and records. */
  readonly loadTest: boolean;
  /** Stands for the creator's address, whose limit the room counts against. */
  readonly creator: string;
}

/** All that a new room needs. Plain JSON, as it may go to another process. */
export interface RoomPlan {
  readonly mapId: string;
  readonly rules: RoomRules;
  readonly group: SavedGroup;
}

/** What the journal keeps of a room, to rebuild it. A later release must still read this version. */
export interface RoomNotes {
  readonly version: 1;
  readonly rules: RoomRules;
  readonly group: SavedGroup;
  /** The session ids of the lineup, by player number. */
  readonly seats: readonly string[];
  readonly seed: number;
}

export interface MatchTiming extends EndRules {
  readonly countdownTicks: number;
  /** A lobby, or a finished match, closes after this long with no request. */
  readonly idleTicks: number;
}

/** What an operator's figures are made from. */
export interface MatchObserver {
  inputAccepted(late: boolean): void;
  /** With the time since the tick was due, any wait for the journal included. */
  tickConfirmed?(matchId: string, lateSeconds: number): void;
  rejected(code: string): void;
  desync(matchId: string): void;
  phaseChanged(matchId: string, phase: string, reason?: string): void;
}

/** The world outside a match. A test can replace all of it. */
export interface MatchServices {
  readonly clock: Clock;
  readonly journal: Journal;
  readonly timing: MatchTiming;
  readonly observer: MatchObserver;
  /** The starting position of each color, in color order. */
  drawPermutation(colorCount: number): readonly number[];
  drawSeed(): number;
  loadMap(id: string): Promise<LoadedMap>;
  /** Returns the new room's id. */
  openRoom(plan: RoomPlan): Promise<string>;
}
