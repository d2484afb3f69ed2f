import { randomBytes } from "node:crypto";
import { createSocket } from "node:dgram";
import {
  CONTROL_CHANNEL,
  NO_PEER_ID,
  readDatagram,
  Type,
  writeCommand,
  writeDatagram,
} from "../client-sdk/gateway/enet/datagram.js";
import { Peer } from "../client-sdk/gateway/enet/peer.js";
import { LIX_VERSION } from "../client-sdk/gateway/packets.js";
import { TICK_MS } from "./harness.js";

const MTU = 1392;
const WINDOW_BYTES = 65_536;
/** As libenet waits (ENET19). */
const PING_AFTER_MS = 500;
const BYTES_MAX = 2 ** 24;
const RED = 3;
const WALKER = 9;
const READY = 2;
const PRESS_EVERY_MS = 1000;

/** Sends what Lix's client sends (NET7), pings and acknowledges as it does, and plays no game. */
export class LixSender {
  /** The latest line of chat, which says why if something was refused. */
  lastWords = "";
  private readonly socket = createSocket("udp4");
  private readonly connect = writeCommand(Type.connect, CONTROL_CHANNEL, 1);
  private peer: Peer | undefined;
  private own = { room: 0, number: 0 };
  private hasLevel = false;
  private pressedAt = Number.NEGATIVE_INFINITY;
  /** When the match's clock showed 0. Known from the start on. */
  private startedAt: number | undefined;
  /** By the lix that the ply names. */
  private readonly answers = new Map<number, () => void>();

  constructor(
    private readonly port: number,
    private readonly code: string,
    private readonly colorIndex: number,
  ) {
    this.socket.on("message", (bytes) => this.receive(bytes)).on("error", () => {});
    const { connect } = this;
    for (const [field, value] of [MTU, WINDOW_BYTES, 2].entries()) connect.writeUInt32BE(value, 8 + 4 * field);
    randomBytes(4).copy(connect, 40);
  }

  get plays(): boolean {
    return this.startedAt !== undefined && this.peer?.isOpen === true;
  }

  poll(): void {
    if (this.peer) this.peer.poll(performance.now());
    else this.transmit(writeDatagram({ peerId: NO_PEER_ID, session: 0 }, 0, [this.connect]));
  }

  /** Does nothing until it has a level, and no more often than a person would. */
  pressReady(): void {
    if (!this.hasLevel || performance.now() < this.pressedAt + PRESS_EVERY_MS) return;
    this.pressedAt = performance.now();
    const packet = Buffer.alloc(104);
    packet.set([20, 0, 0, this.own.room, 0, this.own.number]);
    packet.set([RED + this.colorIndex, READY], 28);
    packet.set([1, 1, 1, 1, 0, 0, 0, 0, 1, 1], 40);
    this.peer?.send(packet);
  }

  /** Resolves when the ply has come back. `lix` must tell it from all others of the match. */
  assign(lix: number): Promise<void> {
    const packet = Buffer.alloc(12);
    packet.set([40, this.own.number, 3, WALKER]);
    packet.writeInt32BE(Math.ceil((performance.now() - (this.startedAt ?? 0)) / TICK_MS), 4);
    packet.writeInt32BE(lix, 8);
    this.peer?.send(packet);
    return new Promise((resolve) => this.answers.set(lix, resolve));
  }

  close(): void {
    this.socket.close();
    this.peer = undefined;
  }

  private transmit(datagram: Buffer): void {
    this.socket.send(datagram, this.port, "127.0.0.1");
  }

  private receive(bytes: Buffer): void {
    const datagram = readDatagram(bytes);
    if (!datagram) return;
    if (this.peer) {
      this.peer.receive(datagram);
      return;
    }
    const verify = datagram.commands[0].bytes;
    const peer = new Peer({
      address: "127.0.0.1",
      header: { peerId: verify.readUInt16BE(4), session: verify[7] },
      mtu: MTU,
      windowBytes: WINDOW_BYTES,
      pingAfterMs: PING_AFTER_MS,
      budget: { packetBytesMax: BYTES_MAX, bytesLeft: BYTES_MAX },
      now: () => performance.now(),
      transmit: (out) => this.transmit(out),
    });
    this.peer = peer;
    peer.events.on("packet", (packet) => this.read(packet));
    peer.receive(datagram);
    const hello = Buffer.alloc(48);
    hello[0] = 2;
    for (const [index, part] of LIX_VERSION.entries()) hello.writeInt32BE(part, 2 + 4 * index);
    hello[15] = RED + this.colorIndex;
    hello.write(`Lix ${this.colorIndex}`, 17);
    peer.send(hello);
    peer.send(Buffer.from(`\x1e\0/join ${this.code}\0`));
  }

  /** The ids are those of NET8. */
  private read(packet: Buffer): void {
    const [id] = packet;
    if (id === 112) this.own = { room: packet[3], number: packet[5] };
    if (id === 130) this.lastWords = packet.subarray(2, -1).toString();
    if (id === 131) this.hasLevel = true;
    if (id === 142) this.startedAt = performance.now() - packet.readInt32BE(2);
    if (id === 141) this.answers.get(packet.readInt32BE(8))?.();
  }
}
