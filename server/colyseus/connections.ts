import { type Client, ClientState, getMessageBytes, Protocol } from "@colyseus/core";
import { frameOf, type GuardedSocket } from "./socket.js";

export function socketOf(client: Client): GuardedSocket {
  return client.ref as unknown as GuardedSocket;
}

interface Connection {
  readonly client: Client;
  /** Set once the client has its first state. Colyseus's own object is too slow to read for every message. */
  joinedSocket: GuardedSocket | undefined;
}

function joinedSocketOf(connection: Connection): GuardedSocket | undefined {
  const { client } = connection;
  connection.joinedSocket ??= client.state === ClientState.JOINED ? socketOf(client) : undefined;
  return connection.joinedSocket;
}

/** The present connection of each session in a room. Colyseus lets one id in twice. */
export class Connections {
  private readonly byId = new Map<string, Connection>();

  get size(): number {
    return this.byId.size;
  }

  get(id: string): Client | undefined {
    return this.byId.get(id)?.client;
  }

  keys(): Iterable<string> {
    return this.byId.keys();
  }

  set(id: string, client: Client): void {
    this.byId.set(id, { client, joinedSocket: undefined });
  }

  delete(id: string): void {
    this.byId.delete(id);
  }

  /** A message is encoded and framed once, however many it goes to. Returns its size. */
  send(to: readonly string[], type: string, payload: unknown): number {
    if (to.length === 0) return 0;
    const bytes = getMessageBytes.raw(Protocol.ROOM_DATA, type, payload);
    const frame = frameOf(bytes);
    for (const id of to) {
      const connection = this.byId.get(id);
      if (!connection) continue;
      const socket = joinedSocketOf(connection);
      if (socket) socket.sendFrame(frame);
      // Colyseus holds a joining client's messages back until its first state has gone out.
      else if (socketOf(connection.client).holdBack(bytes.length)) connection.client.enqueueRaw(bytes);
    }
    return bytes.length;
  }

  /** A client that is still joining needs none: it will get the whole state. */
  sendPatch(patch: Uint8Array): void {
    const frame = frameOf(patch);
    for (const connection of this.byId.values()) joinedSocketOf(connection)?.sendPatch(frame);
  }
}
