import { randomBytes, randomUUID } from "node:crypto";
import type { AdminRoom, Ban } from "../../shared/protocol/admin.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import type { Joiner, SavedMatch } from "../match/index.js";
import type { Store } from "../store/store.js";
import type { NewRoom, OwnHost, Reservation } from "./cluster.js";
import type { Listing } from "./directory.js";
import { peopleOf } from "./listing.js";
import { Room, type RoomParts } from "./room.js";
import { readRecord, writeRecord } from "./stored-groups.js";

export interface HostParts extends Omit<RoomParts, "onClosed"> {
  /** What an operator knows the process by. */
  readonly name: string;
  readonly moderation: Store["moderation"];
  /** Tells those who watch the list of rooms. */
  notifyList(text: string): void;
}

export function newRoomId(): string {
  return randomBytes(9).toString("base64url");
}

/** The rooms of this process. */
export class LocalHost implements OwnHost {
  private readonly rooms = new Map<string, Room>();
  private readonly roomParts: RoomParts;

  constructor(private readonly parts: HostParts) {
    this.roomParts = { ...parts, onClosed: (room) => this.rooms.get(room.id) === room && this.rooms.delete(room.id) };
  }

  get roomsInUse(): number {
    return this.parts.scheduler.roomsInUse;
  }

  get takesRooms(): boolean {
    return this.parts.scheduler.refusal === undefined;
  }

  get clientCount(): number {
    return [...this.rooms.values()].reduce((sum, { clientCount }) => sum + clientCount, 0);
  }

  get maps(): LoadedMap[] {
    return [...this.rooms.values()].map(({ match }) => match.map);
  }

  /** The store decides which room has a group, so two processes that open the same one cannot both succeed. */
  async open({ record, fromRoomId, address }: NewRoom): Promise<Listing | undefined> {
    const { scheduler, services, groups } = this.parts;
    return scheduler.admit(async () => {
      const map = await services.loadMap(record.mapId, address);
      const [{ options, group }, roomId, json] = [record, newRoomId(), writeRecord(record)];
      const isOurs = await (fromRoomId === undefined
        ? groups.create(group.code, roomId, json)
        : groups.move(group.code, fromRoomId, roomId, json));
      if (!isOurs) return undefined;
      const room = new Room({ matchId: randomUUID(), roomId, map, options, group }, this.roomParts, address, json);
      await this.add(room);
      return room.listing;
    });
  }

  /** The stored group knows who has come, gone or been removed since the header was written. */
  async rebuild(saved: SavedMatch, map: LoadedMap): Promise<void> {
    const { matchId, roomId, options, group: atStart } = saved.header;
    const row = await this.parts.groups.find(atStart.code);
    const stored = row && readRecord(atStart.code, row.state, this.parts.logger)?.group;
    const group = stored?.match?.id === matchId ? stored : atStart;
    await this.rooms.get(roomId)?.shutDown();
    await this.add(new Room({ matchId, roomId, map, options, group }, this.roomParts), saved);
  }

  async reserve(roomId: string, joiner: Joiner, isQuickMatch: boolean): Promise<Reservation | undefined> {
    const room = this.rooms.get(roomId);
    const playerId = room?.match.playerIdOf(joiner);
    // A seat's token stands for its player even without their identity, which the matchmaker has then not checked.
    const isUnchecked = playerId !== undefined && playerId !== joiner.playerId;
    const bans = isUnchecked ? await this.parts.moderation.bans().catch(() => []) : [];
    return room?.reserve(joiner, isQuickMatch, bans);
  }

  async describe(roomId?: string): Promise<AdminRoom[]> {
    const { name: process, scheduler } = this.parts;
    const latenessMs = Math.round(scheduler.latenessMs);
    const rooms = roomId === undefined ? [...this.rooms.values()] : [this.rooms.get(roomId) ?? []].flat();
    return rooms.map(({ listing: { entry }, match }) => ({
      ...entry,
      private: match.status.options.private,
      reserved: entry.reserved === true,
      process,
      latenessMs,
      people: peopleOf(match),
    }));
  }

  async shut(roomId: string): Promise<void> {
    this.rooms.get(roomId)?.shut();
  }

  async notify(text: string): Promise<void> {
    for (const room of this.rooms.values()) room.guard((match) => match.notify(text));
    this.parts.notifyList(text);
  }

  async enforce(ban: Ban): Promise<void> {
    for (const room of this.rooms.values()) room.enforce(ban);
  }

  async rename(playerId: string, name: string): Promise<void> {
    for (const room of this.rooms.values()) room.guard((match) => match.rename(playerId, name));
  }

  async listAgain(): Promise<void> {
    for (const room of [...this.rooms.values()]) await room.listAgain();
  }

  async shutDown(): Promise<void> {
    await Promise.all([...this.rooms.values()].map((room) => room.shutDown()));
  }

  /** A room can be found from the moment that it is listed, which is before `open` is done. */
  private async add(room: Room, saved?: SavedMatch): Promise<void> {
    this.rooms.set(room.id, room);
    try {
      await room.open(saved);
    } catch (error) {
      this.rooms.delete(room.id);
      throw error;
    }
  }
}
