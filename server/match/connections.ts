import { type Client, ClientState, getMessageBytes, Protocol } from "@colyseus/core";
import { type FrameSink, frameOf } from "../http/sockets.js";

/** The present connection of each session in a room. Colyseus lets one id in twice. */
export class Connections extends Map<string, Client> {
  /** A message is encoded and framed once, however many it goes to. */
  send(to: readonly string[], type: string, payload: unknown): void {
    if (to.length === 0) return;
    const bytes = getMessageBytes.raw(Protocol.ROOM_DATA, type, payload);
    const frame = frameOf(bytes);
    for (const id of to) {
      const client = this.get(id);
      // Colyseus holds a joining client's messages back until its first state has gone out.
      if (client?.state === ClientState.JOINED) (client.ref as unknown as FrameSink).sendFrame(frame);
      else client?.enqueueRaw(bytes);
    }
  }
}
