import type { Duplex } from "node:stream";
import { CloseCode, Protocol } from "@colyseus/core";
import * as ws from "ws";
import { WebSocket } from "ws";
import { FINAL_CLOSES } from "../../shared/protocol/messages.js";
import type { TokenBucket } from "../match/index.js";
import { type Frame, readFrame } from "./frames.js";

const MB = 1024 * 1024;
/** A client that has left this much unread is dropped. It can come back to its seat. */
const UNREAD_BYTES_MAX = 2 * MB;
/** For all clients together. Past it, those who are furthest behind are dropped. */
const UNREAD_TOTAL_BYTES_MAX = 48 * MB;
const UNREAD_BYTES_COUNTED = 4096;
const CLOSE_WAIT_MS = 1000;
/** With one more, the SDK would take the quiet for a lost connection. */
const PATCHES_WAITING_MAX = 3;

// ws exports this, but its types leave it out.
const { Sender } = ws as unknown as { Sender: { frame(data: Uint8Array, options: typeof BINARY_FRAME): Uint8Array[] } };
const BINARY_FRAME = { fin: true, opcode: 2, mask: false };

/**
 * A whole WebSocket frame. A server's frames are not masked, so the same bytes suit every client. It is a copy, as
 * Colyseus writes its next state or patch over this one, which a slow client's socket may not have sent by then.
 */
export function frameOf(message: Uint8Array): Buffer {
  return Buffer.concat(Sender.frame(message, BINARY_FRAME));
}

/** What each socket that is behind had unread when it was last written to. */
const behind = new Map<GuardedSocket, number>();
let unreadTotal = 0;

function noteUnread(socket: GuardedSocket, bytes: number): void {
  unreadTotal += bytes - (behind.get(socket) ?? 0);
  if (bytes > 0) behind.set(socket, bytes);
  else behind.delete(socket);
}

function dropFurthestBehind(): void {
  for (const socket of [...behind.keys()]) noteUnread(socket, socket.unread);
  for (const [socket] of [...behind].sort(([, a], [, b]) => b - a)) {
    if (unreadTotal > UNREAD_TOTAL_BYTES_MAX * 0.75) socket.terminate();
  }
}

/** ws's socket, with bounds on what its client may send and leave unread. Colyseus sees no message but its own. */
export class GuardedSocket extends WebSocket {
  /** These two are set as the socket connects. */
  stream: Duplex | undefined = undefined;
  rate: TokenBucket | undefined = undefined;
  /** Set by the room that has taken the client in. */
  onFrame: ((frame: Extract<Frame, { kind: "message" | "refused" }>) => void) | undefined = undefined;
  /** Set if the client has asked for `batchPatches`: whether this patch may wait for the next message. */
  patchMayWait: (() => boolean) | undefined = undefined;
  private waitingPatches: readonly Buffer[] | undefined = undefined;
  /** What Colyseus keeps for the client until it has acknowledged its join. */
  private heldBack = 0;
  private isExpelled = false;
  private hasSpokenSincePing = false;

  get unread(): number {
    return (this.stream?.writableLength ?? 0) + this.heldBack;
  }

  override emit(event: string | symbol, ...args: unknown[]): boolean {
    if (event === "close") noteUnread(this, 0);
    if (event !== "message" && event !== "ping" && event !== "pong") return super.emit(event, ...args);
    if (this.isExpelled) return false;
    if (!this.rate?.take(performance.now())) return this.expel(FINAL_CLOSES["client/flood"].code);
    const frame = event === "message" ? readFrame(args[0] as Buffer) : undefined;
    if (frame?.kind === "broken") return this.expel(CloseCode.WITH_ERROR);
    if (!frame || frame.kind === "control") return super.emit(event, ...args);
    this.hasSpokenSincePing = true;
    this.onFrame?.(frame);
    return true;
  }

  override send(data: Uint8Array, ...rest: unknown[]): void {
    if (data[0] === Protocol.ROOM_STATE) {
      this.heldBack = 0;
      this.sendFrame(frameOf(data));
      return;
    }
    if (this.waitingPatches) this.sendFrame(Buffer.of());
    if (this.keepsUp()) super.send(data, ...(rest as [{ binary: true }]));
  }

  /** Colyseus asks whether the client is still there. One that has just spoken, and keeps up, need not be asked. */
  override ping(...args: Parameters<WebSocket["ping"]>): void {
    if (this.hasSpokenSincePing && this.unread === 0) super.emit("pong");
    else super.ping(...args);
    this.hasSpokenSincePing = false;
  }

  override terminate(): void {
    noteUnread(this, 0);
    super.terminate();
  }

  /** Takes what `frameOf` has made. Without compression ws queues nothing of its own, so this keeps the order. */
  sendFrame(frame: Buffer): void {
    const waiting = this.waitingPatches;
    this.waitingPatches = undefined;
    if (this.keepsUp()) this.stream?.write(waiting ? Buffer.concat([...waiting, frame]) : frame);
  }

  sendPatch(frame: Buffer): void {
    const mayWait = this.patchMayWait?.() && (this.waitingPatches?.length ?? 0) < PATCHES_WAITING_MAX;
    if (mayWait) this.waitingPatches = [...(this.waitingPatches ?? []), frame];
    else this.sendFrame(frame);
  }

  /** Whether Colyseus may keep so many bytes more for it. */
  holdBack(bytes: number): boolean {
    this.heldBack += bytes;
    return this.keepsUp();
  }

  private keepsUp(): boolean {
    if (this.readyState !== WebSocket.OPEN) return false;
    const { unread } = this;
    if (unread < UNREAD_BYTES_COUNTED) return true;
    noteUnread(this, unread);
    if (unread > UNREAD_BYTES_MAX) this.terminate();
    else if (unreadTotal > UNREAD_TOTAL_BYTES_MAX) dropFurthestBehind();
    return this.readyState === WebSocket.OPEN;
  }

  private expel(code: number): false {
    this.isExpelled = true;
    this.close(code);
    this.pause();
    setTimeout(() => this.terminate(), CLOSE_WAIT_MS).unref();
    return false;
  }
}
