import { isDeepStrictEqual } from "node:util";
import type { Client } from "@colyseus/core";
import type { RoomEntry } from "../../shared/protocol/http.js";
import type { ConnectionLimit } from "../rooms/limits.js";
import { type Admission, BaseRoom, type Receiver } from "./base-room.js";
import { Connections } from "./connections.js";
import { refusedJoin } from "./refusals.js";

const REFRESH_MS = 500;

export interface ListOptions {
  readonly limit: ConnectionLimit;
  publicRooms(): Promise<RoomEntry[]>;
}

/** The live list of rooms, with the messages of Colyseus's `LobbyRoom`. Each process has one. */
export class ListRoom extends BaseRoom {
  private readonly connections = new Connections();
  private options!: ListOptions;
  private rooms = new Map<string, RoomEntry>();
  private refreshing: Promise<void> | undefined;

  override onCreate(options: ListOptions): void {
    this.options = options;
    this.stopTimers();
    this.setTimestep(() => this.connections.size > 0 && void this.refresh(), REFRESH_MS);
  }

  override async onJoin(client: Client, _options: unknown, admission: Admission): Promise<void> {
    try {
      this.takeIn(client, admission, this.options.limit);
    } catch (error) {
      throw refusedJoin(error);
    }
    if (this.connections.size === 0) await this.refresh();
    this.connections.set(client.sessionId, client);
    this.connections.send([client.sessionId], "rooms", [...this.rooms.values()]);
  }

  override onLeave({ sessionId }: Client): void {
    this.connections.delete(sessionId);
  }

  tellAll(type: string, payload: unknown): void {
    this.connections.send([...this.connections.keys()], type, payload);
  }

  protected receiverFor(client: Client): Receiver {
    return () => client.send("rejected", { code: "message/unknown", message: "The list of rooms takes no message." });
  }

  /** While the directory cannot be read, the list stays as it was. */
  private refresh(): Promise<void> {
    this.refreshing ??= this.options
      .publicRooms()
      .then(
        (entries) => this.show(entries),
        () => {},
      )
      .finally(() => {
        this.refreshing = undefined;
      });
    return this.refreshing;
  }

  private show(entries: readonly RoomEntry[]): void {
    const before = this.rooms;
    this.rooms = new Map(entries.map((entry) => [entry.roomId, entry]));
    for (const roomId of before.keys()) {
      if (!this.rooms.has(roomId)) this.tellAll("-", roomId);
    }
    for (const [roomId, entry] of this.rooms) {
      if (!isDeepStrictEqual(entry, before.get(roomId))) this.tellAll("+", [roomId, entry]);
    }
  }
}
