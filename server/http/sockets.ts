import type { IncomingMessage, Server } from "node:http";
import type { Duplex } from "node:stream";
import { Protocol } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import * as ws from "ws";
import { WebSocket } from "ws";
import { FINAL_CLOSES } from "../../shared/protocol/messages.js";
import { Allowance } from "../match/allowance.js";
import { showsTicket } from "../match/seat-keys.js";
import { ownTurn } from "./turnstile.js";

const MESSAGE_BYTES_MAX = 4096;
/** A client that has left this much unread is dropped. It can come back to its seat. */
const UNREAD_BYTES_MAX = 2 * 1024 * 1024;
const CLOSE_WAIT_MS = 1000;

// Colyseus reads the global, which Node 20 lacks.
globalThis.WebSocket ??= WebSocket as unknown as typeof globalThis.WebSocket;

export interface SocketRules {
  /** A client that sends more than this for long is dropped. */
  readonly messagesPerSecond: number;
  allowsOrigin(request: IncomingMessage): boolean;
}

/** Each socket of this transport. */
export interface FrameSink {
  /** Takes what `frameOf` has made. */
  sendFrame(frame: Buffer): void;
}

// ws exports this, but its types leave it out.
const { Sender } = ws as unknown as { Sender: { frame(data: Buffer, options: typeof BINARY_FRAME): Buffer[] } };
const BINARY_FRAME = { fin: true, opcode: 2, mask: false };

/** A whole WebSocket frame. A server's frames are not masked, so the same bytes suit every client. */
export function frameOf(message: Buffer): Buffer {
  return Buffer.concat(Sender.frame(message, BINARY_FRAME));
}

export function createTransport(server: Server, { messagesPerSecond, allowsOrigin }: SocketRules): WebSocketTransport {
  class GuardedSocket extends WebSocket implements FrameSink {
    stream: Duplex | undefined = undefined;
    private readonly allowance = new Allowance(2 * messagesPerSecond, messagesPerSecond / 1000);
    private expelled = false;

    override emit(event: string | symbol, ...args: unknown[]): boolean {
      if (event !== "message" && event !== "ping" && event !== "pong") return super.emit(event, ...args);
      if (this.expelled) return false;
      try {
        if (this.allowance.take(performance.now())) return super.emit(event, ...args);
      } catch {
        // Colyseus reads a message's head unguarded, and an error there would end the process.
      }
      this.expel();
      return false;
    }

    override send(data: Uint8Array, ...rest: unknown[]): void {
      if (this.dropIfStalled()) return;
      // Colyseus writes the next patch over this one, which a slow client's socket may not have sent by then.
      const isReused = data[0] === Protocol.ROOM_STATE_PATCH || data[0] === Protocol.ROOM_STATE;
      super.send(isReused ? Buffer.from(data) : data, ...(rest as [{ binary: true }]));
    }

    /** Without compression ws queues nothing of its own, so writing past it keeps the order. */
    sendFrame(frame: Buffer): void {
      if (this.readyState === WebSocket.OPEN && !this.dropIfStalled()) this.stream?.write(frame);
    }

    private dropIfStalled(): boolean {
      const isStalled = this.bufferedAmount > UNREAD_BYTES_MAX;
      if (isStalled) this.terminate();
      return isStalled;
    }

    private expel(): void {
      this.expelled = true;
      this.close(FINAL_CLOSES["client/flood"].code);
      this.pause();
      setTimeout(() => this.terminate(), CLOSE_WAIT_MS).unref();
    }
  }

  class GuardedTransport extends WebSocketTransport {
    protected override onConnection(
      ...[socket, request, ...rest]: Parameters<WebSocketTransport["onConnection"]>
    ): Promise<void> {
      if (socket instanceof GuardedSocket) socket.stream = request.socket;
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
