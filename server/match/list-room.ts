import { isDeepStrictEqual } from "node:util";
import type { Client } from "@colyseus/core";
import type { RoomEntry } from "../../shared/protocol/http.js";
import { type Admission, forClient, GatedRoom } from "./gated-room.js";
import type { Hall } from "./hall.js";
import { publicRooms } from "./listing.js";

const REFRESH_MS = 500;

/**
 * The live list of rooms, with the messages of Colyseus's `LobbyRoom`. That one would send each room's whole
 * metadata, and would never hear of the rooms of a process that died.
 */
export class ListRoom extends GatedRoom {
  private hall!: Hall;
  private rooms = new Map<string, RoomEntry>();

  override async onCreate({ hall }: { hall: Hall }): Promise<void> {
    this.hall = hall;
    this.stopTimers();
    this.setTimestep(() => void this.refresh(), REFRESH_MS);
    this.onMessage("*", (client) => {
      client.send("rejected", { code: "message/unknown", message: "The list of rooms takes no message." });
    });
    await this.refresh();
  }

  override onJoin(client: Client, _options: unknown, admission: Admission): void {
    try {
      this.watch(client, admission, this.hall);
    } catch (error) {
      throw forClient(error);
    }
    client.send("rooms", [...this.rooms.values()]);
  }

  private async refresh(): Promise<void> {
    const entries = await publicRooms().catch((err) => this.hall.logger.warn({ err }, "could not list the rooms"));
    if (!entries) return;
    const before = this.rooms;
    this.rooms = new Map(entries.map((entry) => [entry.roomId, entry]));
    for (const roomId of before.keys()) {
      if (!this.rooms.has(roomId)) this.broadcast("-", roomId);
    }
    for (const [roomId, entry] of this.rooms) {
      if (!isDeepStrictEqual(entry, before.get(roomId))) this.broadcast("+", [roomId, entry]);
    }
  }
}
