import { type Client, ClientState, getMessageBytes, Protocol } from "@colyseus/core";
import { frameOf, type GuardedSocket } from "./socket.js";

export function socketOf(client: Client): GuardedSocket {
  return client.ref as unknown as GuardedSocket;
}

/** The present connection of each session in a room. Colyseus lets one id in twice. */
export class Connections extends Map<string, Client> {
  /** A message is encoded and framed once, however many it goes to. Returns its size. */
  send(to: readonly string[], type: string, payload: unknown): number {
    if (to.length === 0) return 0;
    const bytes = getMessageBytes.raw(Protocol.ROOM_DATA, type, payload);
    const frame = frameOf(bytes);
    for (const id of to) {
      const client = this.get(id);
      // Colyseus holds a joining client's messages back until its first state has gone out.
      if (client?.state === ClientState.JOINED) socketOf(client).sendFrame(frame);
      else if (client && socketOf(client).holdBack(bytes.length)) client.enqueueRaw(bytes);
    }
    return bytes.length;
  }
}
