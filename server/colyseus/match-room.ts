import { type Client, ClientState, CloseCode, type Serializer } from "@colyseus/core";
import { FINAL_CLOSES, type FinalClose } from "../../shared/protocol/messages.js";
import type { MatchState } from "../../shared/protocol/state.js";
import type { Joiner } from "../match/index.js";
import type { ConnectionLimit } from "../rooms/limits.js";
import type { Room, RoomEnd, RoomSockets } from "../rooms/room.js";
import { BaseRoom, type Receiver } from "./base-room.js";
import { Connections, socketOf } from "./connections.js";
import { refusedJoin } from "./refusals.js";
import { StateWriter } from "./state-writer.js";

const CLOSE_CODES: Readonly<Record<RoomEnd, number>> = {
  "room/closed": FINAL_CLOSES["room/closed"].code,
  "room/failed": FINAL_CLOSES["room/failed"].code,
  lost: CloseCode.MAY_TRY_RECONNECT,
  shutdown: CloseCode.SERVER_SHUTDOWN,
};

/** Gives a `Room` Colyseus's sockets and synchronized state. */
export class MatchRoom extends BaseRoom<{ state: MatchState }> {
  private readonly writer = new StateWriter();
  private readonly connections = new Connections();
  private serializer!: Serializer<MatchState>;
  private room!: Room;
  private limit!: ConnectionLimit;

  /** A client's own options never get this far. */
  override onCreate({ room, limit }: { room: Room; limit: ConnectionLimit }): void {
    [this.room, this.limit] = [room, limit];
    this.stopTimers();
    this.writer.update(room.match);
    this.state = this.writer.state;
  }

  /** Colyseus calls this when the state is set. */
  override setSerializer(serializer: Serializer<MatchState>): void {
    this.serializer = serializer;
    super.setSerializer(serializer);
  }

  get sockets(): RoomSockets {
    const { connections, serializer, writer, room } = this;
    // All get the same patch, so the serializer sees them as one client, and the patch is framed once.
    const everyone = [{ state: ClientState.JOINED, raw: (patch) => connections.sendPatch(patch) } as Client];
    return {
      countClients: () => connections.size,
      reserve: (joiner) => this.reserve(joiner),
      send: (to, type, payload) => connections.send(to, type, payload),
      patch: () => {
        writer.update(room.match);
        serializer.applyPatches(everyone, writer.state);
      },
      disconnect: (id: string, why: FinalClose) => connections.get(id)?.leave(FINAL_CLOSES[why].code),
      close: (why) => this.disconnect(CLOSE_CODES[why]),
    };
  }

  override onJoin(client: Client, _options: unknown, joiner: Joiner): void {
    const { sessionId } = client;
    const older = this.connections.get(sessionId);
    try {
      this.takeIn(client, joiner, this.limit);
      this.connections.set(sessionId, client);
      this.room.join(joiner);
    } catch (error) {
      if (older) this.connections.set(sessionId, older);
      else this.connections.delete(sessionId);
      throw refusedJoin(error);
    }
    if (joiner.batchPatches) socketOf(client).patchMayWait = () => this.writer.keepsRunning;
    // The newcomer's first state should have the newcomer in it.
    this.room.guard((match) => this.writer.update(match));
    older?.leave(FINAL_CLOSES["seat/replaced"].code);
  }

  override onLeave(client: Client, code?: number): void {
    if (this.connections.get(client.sessionId) !== client) return;
    this.connections.delete(client.sessionId);
    this.room.leave(client.sessionId, code === CloseCode.CONSENTED);
  }

  /** Something other than the room, such as Colyseus's monitor, may have ended it. */
  override onDispose(): void {
    void this.room.shutDown();
  }

  protected receiverFor(client: Client): Receiver {
    const { connections, room } = this;
    const { sessionId } = client;
    return (type, payload) => {
      if (connections.get(sessionId) === client) room.receive(sessionId, type, payload);
    };
  }
}
