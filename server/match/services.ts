import type { NewReport } from "../../shared/protocol/admin.js";
import type { FinalClose, Phase } from "../../shared/protocol/messages.js";
import type { RefusalCode } from "../../shared/protocol/refusals.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import type { BotService } from "./bots.js";
import type { SavedGroup } from "./group.js";
import type { RoomOptions } from "./header.js";
import type { Journal } from "./journal.js";

/** All that a lobby needs to open. Plain JSON: it is stored, and may go to another process. */
export interface GroupRecord {
  readonly mapId: string;
  readonly options: RoomOptions;
  readonly group: SavedGroup;
}

export interface MatchClock {
  /** Monotonic time in ticks, with a fraction. */
  now(): number;
  /** Ticks in a second of real time. */
  readonly rate: number;
}

export interface MatchTiming {
  readonly countdownTicks: number;
  /** A lobby, or a finished match, closes after this long with no request. */
  readonly idleTicks: number;
  /** A color nukes once all its players have been gone for this long. */
  readonly absentTicks: number;
  /** All colors nuke in this tick. */
  readonly matchTicksMax: number;
}

/** Someone in a room, as the log and an operator see them. */
export interface Person {
  readonly sessionId: string;
  readonly name: string;
  readonly playerId?: string;
  readonly network?: string;
}

/** What an operator's figures and log are made from. */
export interface MatchObserver {
  inputAccepted(late: boolean): void;
  rejected(code: RefusalCode): void;
  desync(matchId: string): void;
  phaseChanged(matchId: string, phase: Phase, reason?: string): void;
  person(matchId: string, event: "joined" | "left" | "dropped" | "removed", person: Person): void;
}

/** The world outside a match. A test can replace all of it. */
export interface MatchServices {
  readonly clock: MatchClock;
  readonly journal: Journal;
  readonly bots: BotService;
  readonly timing: MatchTiming;
  readonly observer: MatchObserver;
  /** The time of day, in milliseconds since 1970. */
  dateNow(): number;
  /** The CPU time that the process has used. */
  cpuMs(): number;
  /** Whether the process's ticks are late, so that a match should spare it what it can. */
  isOverloaded(): boolean;
  /** The starting position of each color, in color order. */
  drawPermutation(colorCount: number): readonly number[];
  drawSeed(): number;
  /** `address` is that of whoever asks, for its limits. */
  loadMap(id: string, address: string | undefined): Promise<LoadedMap>;
  /** Refuses as `loadMap` would for a map that is unknown or broken. */
  checkMap(id: string, address: string | undefined): Promise<unknown>;
  /** Moves a group on from its room to a new one, and returns that room's id. */
  openNextRoom(record: GroupRecord, fromRoomId: string, address: string | undefined): Promise<string>;
  report(report: NewReport): Promise<unknown>;
}

/** A match's way out to its clients and its room. */
export interface Transport {
  /** Returns the size of the message in bytes. */
  send(to: readonly string[], type: string, payload: unknown): number;
  /** Sends what has changed in the state: at once, or with `soon`, together with whatever else changes just now. */
  publish(when: "now" | "soon"): void;
  /** The group has changed, and should be stored. */
  groupChanged(): void;
  /** Asks for a call of `advance` before the next tick, as something that it waited for has happened. */
  wake(): void;
  disconnect(id: string, why: FinalClose): void;
  /** Ends the room. With `lost`, another process runs the match now, and clients should look for it there. */
  close(why: "room/closed" | "lost"): void;
}
