import { randomInt } from "node:crypto";
import {
  CONTROL_CHANNEL,
  type Command,
  type Datagram,
  type Header,
  NO_PEER_ID,
  readAcknowledge,
  readDatagram,
  Type,
  writeCommand,
  writeDatagram,
} from "./datagram.js";
import type { InboxBudget } from "./inbox.js";
import { Peer } from "./peer.js";

const MTU = { least: 576, most: 1392 };
const WINDOW_BYTES = { least: 4096, most: 65_536 };
const DATAGRAM_BYTES_MAX = 4096;
const INBOX_BYTES_MAX = 128 * 1024 * 1024;
/** One more makes the oldest go, so that forged connects cannot lock others out. */
const HANDSHAKES_MAX = 1000;
const HANDSHAKE_MS_MAX = 10_000;
/** libenet waits half as long (ENET19). A client times its round trip by its own pings, and so does not notice. */
const PING_AFTER_MS = 1000;
/** With the handshakes, this leaves peer ids free to draw from. */
export const CONNECTIONS_MAX = 2000;

export interface Remote {
  readonly address: string;
  readonly port: number;
}

export interface EnetHostOptions {
  readonly connectionsMax: number;
  /** Loopback is exempt. */
  readonly connectionsPerAddress: number;
  readonly packetBytesMax: number;
  /** Monotonic, in milliseconds. */
  now(): number;
  transmit(datagram: Buffer, to: Remote): void;
  onConnect(peer: Peer): void;
}

/** All that is known of a connection from its connect on. */
interface Terms {
  readonly remote: Remote;
  readonly key: string;
  readonly incoming: Header;
  readonly outgoing: Header;
  readonly mtu: number;
  readonly windowBytes: number;
}

interface Handshake {
  readonly terms: Terms;
  readonly verify: Buffer;
  /** Random. Its echo proves that the verify reached the address. */
  readonly sendTime: number;
  readonly expiresAt: number;
  /** Bytes received less bytes sent, which never goes below 0: the sender may be forged. */
  credit: number;
}

/** ENet's server side, with no socket and no timer of its own. */
export class EnetHost {
  /** Both by peer id, oldest first. */
  private readonly handshakes = new Map<number, Handshake>();
  private readonly connections = new Map<number, { readonly terms: Terms; readonly peer: Peer }>();
  /** By address, port and connect id, which tell a repeated connect from a new one. */
  private readonly peerIds = new Map<string, number>();
  private readonly perAddress = new Map<string, number>();
  private readonly budget: InboxBudget;

  constructor(private readonly options: EnetHostOptions) {
    this.budget = { packetBytesMax: options.packetBytesMax, bytesLeft: INBOX_BYTES_MAX };
  }

  receive(bytes: Buffer, from: Remote): void {
    const datagram = bytes.length <= DATAGRAM_BYTES_MAX && from.port > 0 ? readDatagram(bytes) : undefined;
    if (!datagram) return;
    const connection = this.connections.get(datagram.peerId);
    if (connection) {
      if (belongsTo(connection.terms, datagram, from)) connection.peer.receive(datagram);
      return;
    }
    const isNew = datagram.peerId === NO_PEER_ID;
    const handshake = isNew ? this.greet(datagram.commands[0], from) : this.handshakes.get(datagram.peerId);
    if (!handshake || !(isNew || belongsTo(handshake.terms, datagram, from))) return;
    if (!isNew && datagram.commands.some((command) => answers(handshake, command))) {
      this.accept(handshake.terms)?.receive(datagram);
      return;
    }
    // The verify needs no timer: the client repeats its connect, or its first packet, until it gets through.
    handshake.credit += bytes.length;
    if (handshake.credit < handshake.verify.length) return;
    handshake.credit -= handshake.verify.length;
    this.options.transmit(handshake.verify, from);
  }

  /** Call it many times a second. */
  poll(): void {
    const now = this.options.now();
    for (const handshake of this.handshakes.values()) {
      if (handshake.expiresAt > now) break;
      this.forget(handshake.terms);
    }
    for (const { peer } of this.connections.values()) peer.poll(now);
  }

  close(): void {
    for (const { peer } of this.connections.values()) peer.close("ended");
  }

  /** A full server does not answer (ENET10). */
  private hasRoomFor(address: string): boolean {
    const { connectionsMax, connectionsPerAddress } = this.options;
    if (this.connections.size >= Math.min(connectionsMax, CONNECTIONS_MAX)) return false;
    return address.startsWith("127.") || (this.perAddress.get(address) ?? 0) < connectionsPerAddress;
  }

  /** Reads a connect and writes its verify (ENET7, ENET8). */
  private greet(connect: Command | undefined, { address, port }: Remote): Handshake | undefined {
    if (connect?.type !== Type.connect || !this.hasRoomFor(address)) return undefined;
    const { bytes } = connect;
    const key = `${address}:${port} ${bytes.readUInt32BE(40)}`;
    const known = this.peerIds.get(key);
    if (known !== undefined) return this.handshakes.get(known);
    if (this.handshakes.size >= HANDSHAKES_MAX) {
      const [oldest] = this.handshakes.values();
      this.forget(oldest.terms);
    }

    const incoming = { peerId: this.drawPeerId(), session: randomInt(4) };
    const outgoing = { peerId: bytes.readUInt16BE(4) & NO_PEER_ID, session: randomInt(4) };
    const mtu = within(MTU, bytes.readUInt32BE(8));
    const windowBytes = within(WINDOW_BYTES, bytes.readUInt32BE(12));
    const command = writeCommand(Type.verify, CONTROL_CHANNEL, 1);
    command.writeUInt16BE(incoming.peerId, 4);
    command.set([outgoing.session, incoming.session], 6);
    const channels = 1;
    for (const [field, value] of [mtu, windowBytes, channels].entries()) command.writeUInt32BE(value, 8 + 4 * field);
    bytes.copy(command, 28, 28, 44);

    const sendTime = randomInt(0x10000);
    const verify = writeDatagram(outgoing, sendTime, [command]);
    const terms: Terms = { remote: { address, port }, key, incoming, outgoing, mtu, windowBytes };
    const handshake = { terms, verify, sendTime, expiresAt: this.options.now() + HANDSHAKE_MS_MAX, credit: 0 };
    this.handshakes.set(incoming.peerId, handshake);
    this.peerIds.set(key, incoming.peerId);
    return handshake;
  }

  private drawPeerId(): number {
    const peerId = randomInt(NO_PEER_ID);
    return this.handshakes.has(peerId) || this.connections.has(peerId) ? this.drawPeerId() : peerId;
  }

  private accept(terms: Terms): Peer | undefined {
    const { remote, incoming, outgoing: header, mtu, windowBytes } = terms;
    const { address } = remote;
    if (!this.hasRoomFor(address)) return undefined;
    const { now, transmit, onConnect } = this.options;
    const peer = new Peer({
      address,
      header,
      mtu,
      windowBytes,
      pingAfterMs: PING_AFTER_MS,
      budget: this.budget,
      now,
      transmit: (out) => transmit(out, remote),
    });
    this.handshakes.delete(incoming.peerId);
    this.connections.set(incoming.peerId, { terms, peer });
    this.count(address, 1);
    peer.events.on("close", () => {
      this.forget(terms);
      this.count(address, -1);
    });
    onConnect(peer);
    return peer;
  }

  private count(address: string, change: number): void {
    const count = (this.perAddress.get(address) ?? 0) + change;
    if (count === 0) this.perAddress.delete(address);
    else this.perAddress.set(address, count);
  }

  private forget({ key, incoming }: Terms): void {
    this.handshakes.delete(incoming.peerId);
    this.connections.delete(incoming.peerId);
    this.peerIds.delete(key);
  }
}

function within({ least, most }: { least: number; most: number }, value: number): number {
  return Math.min(Math.max(value, least), most);
}

function belongsTo({ remote, incoming }: Terms, { session }: Datagram, from: Remote): boolean {
  return remote.address === from.address && remote.port === from.port && session === incoming.session;
}

function answers(handshake: Handshake, command: Command): boolean {
  if (command.type !== Type.acknowledge || command.channel !== CONTROL_CHANNEL) return false;
  const { sequence, sendTime } = readAcknowledge(command);
  return sequence === 1 && sendTime === handshake.sendTime;
}
