import type { AdminRoom, Ban } from "../../shared/protocol/admin.js";
import type { GroupRecord, Joiner } from "../match/index.js";
import { type Directory, type Listing, MemoryDirectory } from "./directory.js";

export interface NewRoom {
  readonly record: GroupRecord;
  /** The group's room before. Absent for a new group. */
  readonly fromRoomId?: string;
  /** Whose limits it counts against. */
  readonly address?: string;
}

/** What a client needs to open its socket, in the form that Colyseus's SDKs read. */
export interface Reservation {
  readonly name: string;
  readonly roomId: string;
  readonly sessionId: string;
  readonly processId: string;
  readonly publicAddress?: string;
}

/**
 * What a process does with its rooms, for itself or for another. Arguments and results are plain JSON. A call rejects
 * with a `Refusal`, which is `room/unavailable` if the process does not answer.
 */
export interface RoomHost {
  /** Undefined if another room has the group, or another group the code. It takes as long as its map does. */
  open(room: NewRoom): Promise<Listing | undefined>;
  /** Undefined if the room has closed, or if it has no seat for this quick match. */
  reserve(roomId: string, joiner: Joiner, isQuickMatch: boolean): Promise<Reservation | undefined>;
  /** All rooms, or one. */
  describe(roomId?: string): Promise<AdminRoom[]>;
  shut(roomId: string): Promise<void>;
  notify(text: string): Promise<void>;
  /** A mute that has expired lifts the one in force. */
  enforce(ban: Ban): Promise<void>;
  rename(playerId: string, name: string): Promise<void>;
}

/** This process, as the cluster sees it. */
export interface OwnHost extends RoomHost {
  readonly roomsInUse: number;
  readonly takesRooms: boolean;
  /** The directory has lost this process's listings, or failed to write one. Lists each room that is still its own. */
  listAgain(): Promise<void>;
}

/** The processes of one service. */
export interface Cluster {
  readonly processId: string;
  readonly directory: Directory;
  /** Why rooms cannot be found or joined just now. */
  readonly fault: string | undefined;
  /** The one with the fewest rooms among those that take more. With none, this one, which then refuses. */
  pickHost(): RoomHost;
  hostOf(processId: string): RoomHost;
  /** All that live, this one too. */
  hosts(): RoomHost[];
  /** Comes before any call of the three above. */
  join(own: OwnHost): Promise<void>;
  leave(): Promise<void>;
}

export class SoleProcess implements Cluster {
  readonly processId = "main";
  readonly directory = new MemoryDirectory();
  readonly fault = undefined;
  private own!: RoomHost;

  pickHost(): RoomHost {
    return this.own;
  }

  hostOf(): RoomHost {
    return this.own;
  }

  hosts(): RoomHost[] {
    return [this.own];
  }

  async join(own: OwnHost): Promise<void> {
    this.own = own;
  }

  async leave(): Promise<void> {}
}
