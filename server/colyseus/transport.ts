import type { IncomingMessage, Server } from "node:http";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { WebSocket } from "ws";
import { TokenBucket } from "../match/index.js";
import { ownTurn } from "../rooms/own-turn.js";
import { showsTicket } from "../rooms/seat-keys.js";
import { GuardedSocket } from "./socket.js";

const MESSAGE_BYTES_MAX = 4096;

// Colyseus reads the global, which Node 20 lacks.
globalThis.WebSocket ??= WebSocket as unknown as typeof globalThis.WebSocket;

export interface SocketRules {
  /** A client that sends more than this for long is dropped. */
  readonly messagesPerSecond: number;
  allowsOrigin(request: IncomingMessage): boolean;
}

export function createTransport(server: Server, { messagesPerSecond, allowsOrigin }: SocketRules): WebSocketTransport {
  class GuardedTransport extends WebSocketTransport {
    protected override onConnection(
      ...[socket, request, ...rest]: Parameters<WebSocketTransport["onConnection"]>
    ): Promise<void> {
      if (socket instanceof GuardedSocket) {
        socket.stream = request.socket;
        socket.rate = new TokenBucket(2 * messagesPerSecond, messagesPerSecond / 1000);
      }
      return super.onConnection(socket, request, ...rest);
    }
  }

  return new GuardedTransport({
    server,
    perMessageDeflate: false,
    maxPayload: MESSAGE_BYTES_MAX,
    WebSocket: GuardedSocket as unknown as typeof WebSocket,
    verifyClient: ({ req }: { req: IncomingMessage }, decide: (admitted: boolean) => void) => {
      const url = `ws://server${req.url}`;
      if (allowsOrigin(req) && URL.canParse(url) && showsTicket(new URL(url))) void ownTurn().then(() => decide(true));
      else decide(false);
    },
  });
}
