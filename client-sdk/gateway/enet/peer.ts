import { createNanoEvents } from "nanoevents";
import {
  CONTROL_CHANNEL,
  type Command,
  type Datagram,
  HEADER_BYTES,
  type Header,
  readAcknowledge,
  Type,
  writeAcknowledge,
  writeCommand,
  writeDatagram,
  writePacket,
} from "./datagram.js";
import { Inbox, type InboxBudget } from "./inbox.js";

const COMMANDS_PER_DATAGRAM_MAX = 32;
const DATAGRAMS_PER_SECOND_MAX = 2000;
/** libenet ignores numbers that are far ahead of one that it still lacks. */
const COMMANDS_AHEAD_MAX = 1000;
const UNSENT_BYTES_MAX = 2 * 1024 * 1024;
/** What a command costs to keep, beyond its bytes. */
const COMMAND_OVERHEAD_BYTES = 100;
const RESEND_MS_MIN = 50;
const RESEND_MS_MAX = 2000;
/** A slow machine acknowledges nothing while it loads a level (NET4). */
const GIVE_UP_MS = 30_000;

/** `left` is the other end's doing, and `ended` this one's. The last three are limits that it went past. */
export type CloseReason = "left" | "ended" | "timeout" | "backlog" | "malformed";

export interface PeerEvents {
  packet(packet: Buffer): void;
  /** A packet of this many bytes was too large to take. */
  skipped(bytes: number): void;
  close(reason: CloseReason): void;
}

/** What the two ends have agreed on, and the way to the other. */
export interface PeerSetup {
  readonly address: string;
  /** Of the datagrams to the other end. */
  readonly header: Header;
  readonly mtu: number;
  readonly windowBytes: number;
  /** Without an acknowledge for this long, it asks for one. */
  readonly pingAfterMs: number;
  readonly budget: InboxBudget;
  /** Monotonic, in milliseconds. */
  now(): number;
  transmit(datagram: Buffer): void;
}

interface Outgoing {
  readonly bytes: Buffer;
  /** Counts the commands of both channels, and never wraps. */
  readonly ordinal: number;
}

interface InFlight extends Outgoing {
  readonly firstSentAt: number;
  resendAt: number;
  waitMs: number;
}

const keyOf = (channel: number, sequence: number): number => (channel << 16) | sequence;

/** One established connection: reliable packets in order, on channel 0. */
export class Peer {
  readonly events = createNanoEvents<PeerEvents>();
  isOpen = true;
  private readonly inbox: Inbox;
  private acknowledges: Buffer[] = [];
  private readonly unsent: Outgoing[] = [];
  private unsentBytes = 0;
  /** Oldest first. */
  private readonly inFlight = new Map<number, InFlight>();
  private inFlightBytes = 0;
  private readonly waiters: { readonly ordinal: number; resolve(): void }[] = [];
  /** The connect or the verify was number 1 of the control channel. */
  private readonly next = { packet: 1, control: 2, ordinal: 0 };
  private roundTrip: { ms: number; deviation: number } | undefined;
  private lastAcknowledgeAt: number;
  private second = { endsAt: 0, datagrams: 0 };
  private flushIsDue = false;

  constructor(private readonly setup: PeerSetup) {
    this.lastAcknowledgeAt = setup.now();
    this.inbox = new Inbox(setup.budget, {
      packet: (packet) => this.isOpen && this.events.emit("packet", packet),
      skipped: (bytes) => this.isOpen && this.events.emit("skipped", bytes),
      broken: () => this.close("malformed"),
    });
  }

  get address(): string {
    return this.setup.address;
  }

  /** Since the other end last acknowledged anything. */
  get silentMs(): number {
    return this.setup.now() - this.lastAcknowledgeAt;
  }

  /** All packets of one turn of the event loop share their datagrams. */
  send(packet: Buffer): void {
    const commands = writePacket(packet, this.next.packet, this.setup.mtu);
    this.next.packet += commands.length;
    for (const command of commands) this.enqueue(command);
  }

  ping(): void {
    this.enqueue(writeCommand(Type.ping, CONTROL_CHANNEL, this.next.control++));
  }

  /** Resolves once all that has been sent so far is acknowledged, and never if the connection closes first. */
  acknowledged(): Promise<void> {
    return new Promise((resolve) => {
      this.waiters.push({ ordinal: this.next.ordinal, resolve });
      this.wakeWaiters();
    });
  }

  /** Waits until the last words have arrived, as the other end would throw them away (ENET24). */
  async end(): Promise<void> {
    await this.acknowledged();
    this.enqueue(writeCommand(Type.disconnect, CONTROL_CHANNEL, this.next.control++));
    await this.acknowledged();
    this.close("ended");
  }

  /** At once. The other end is told by a single datagram, unless it is the one that left. */
  close(reason: CloseReason): void {
    if (!this.isOpen) return;
    const farewell = reason === "left" ? [] : [writeCommand(Type.disconnect, CONTROL_CHANNEL, this.next.control)];
    this.transmit([...this.acknowledges, ...farewell], this.setup.now());
    this.isOpen = false;
    this.inbox.clear();
    this.events.emit("close", reason);
  }

  receive({ sendTime, commands }: Datagram): void {
    const now = this.setup.now();
    if (now >= this.second.endsAt) this.second = { endsAt: now + 1000, datagrams: 0 };
    if (++this.second.datagrams > DATAGRAMS_PER_SECOND_MAX) return;
    for (const command of commands.slice(0, COMMANDS_PER_DATAGRAM_MAX)) {
      if (!this.isOpen) return;
      const carriesPacket = command.type === Type.reliable || command.type === Type.fragment;
      if (command.type === Type.acknowledge) this.takeAcknowledge(command, now);
      else if (carriesPacket && !(command.channel === 0 && this.inbox.add(command))) continue;
      if (command.wantsAcknowledge && sendTime !== undefined) {
        this.acknowledges.push(writeAcknowledge(command, sendTime));
      }
      if (command.type === Type.disconnect) this.close("left");
    }
    // Not on a timer: Lix adds its round trip to the game's clock (ENET21).
    this.flush(now);
  }

  /** Resends, pings and gives up, as is due. Call it many times a second. */
  poll(now: number): void {
    if (this.inFlight.size === 0) {
      if (now - this.lastAcknowledgeAt >= this.setup.pingAfterMs && this.unsent.length === 0) this.ping();
      return;
    }
    const due = [...this.inFlight.values()].filter(({ resendAt }) => resendAt <= now);
    if (due.some(({ firstSentAt }) => now - firstSentAt >= GIVE_UP_MS)) {
      this.close("timeout");
      return;
    }
    for (const command of due) {
      command.waitMs = Math.min(2 * command.waitMs, RESEND_MS_MAX);
      command.resendAt = now + command.waitMs;
    }
    this.transmit(
      due.map(({ bytes }) => bytes),
      now,
    );
  }

  private get oldestUnacknowledged(): number {
    return (this.inFlight.values().next().value ?? this.unsent.at(0))?.ordinal ?? this.next.ordinal;
  }

  private enqueue(bytes: Buffer): void {
    if (!this.isOpen) return;
    this.unsent.push({ bytes, ordinal: this.next.ordinal++ });
    this.unsentBytes += bytes.length + COMMAND_OVERHEAD_BYTES;
    if (this.flushIsDue) return;
    this.flushIsDue = true;
    queueMicrotask(() => {
      this.flushIsDue = false;
      this.flush(this.setup.now());
      if (this.unsentBytes > UNSENT_BYTES_MAX) this.close("backlog");
    });
  }

  private flush(now: number): void {
    if (this.acknowledges.length === 0 && this.unsent.length === 0) return;
    const { ms = 500, deviation = 0 } = this.roundTrip ?? {};
    const waitMs = Math.min(Math.max(ms + 4 * deviation, RESEND_MS_MIN), RESEND_MS_MAX);
    const ordinalLimit = this.oldestUnacknowledged + COMMANDS_AHEAD_MAX;
    const commands = this.acknowledges;
    this.acknowledges = [];
    let count = 0;
    for (const { bytes, ordinal } of this.unsent) {
      if (ordinal >= ordinalLimit || this.inFlightBytes + bytes.length > this.setup.windowBytes) break;
      const command = { bytes, ordinal, firstSentAt: now, resendAt: now + waitMs, waitMs };
      this.inFlight.set(keyOf(bytes[1], bytes.readUInt16BE(2)), command);
      this.inFlightBytes += bytes.length;
      this.unsentBytes -= bytes.length + COMMAND_OVERHEAD_BYTES;
      commands.push(bytes);
      count++;
    }
    this.unsent.splice(0, count);
    this.transmit(commands, now);
  }

  private transmit(commands: readonly Buffer[], now: number): void {
    const { header, mtu, transmit } = this.setup;
    for (let start = 0; start < commands.length && this.isOpen; ) {
      const limit = Math.min(commands.length, start + COMMANDS_PER_DATAGRAM_MAX);
      let end = start;
      for (let size = HEADER_BYTES; end < limit && size + commands[end].length <= mtu; end++) {
        size += commands[end].length;
      }
      transmit(writeDatagram(header, now, commands.slice(start, end)));
      start = end;
    }
  }

  private takeAcknowledge(acknowledge: Command, now: number): void {
    const { sequence, sendTime } = readAcknowledge(acknowledge);
    const key = keyOf(acknowledge.channel, sequence);
    const command = this.inFlight.get(key);
    if (!command) return;
    this.inFlight.delete(key);
    this.inFlightBytes -= command.bytes.length;
    this.lastAcknowledgeAt = now;
    const sample = Math.max(1, (now - sendTime) & 0xffff);
    const { ms = sample, deviation = sample / 2 } = this.roundTrip ?? {};
    this.roundTrip = { ms: ms + (sample - ms) / 8, deviation: deviation + (Math.abs(sample - ms) - deviation) / 4 };
    this.wakeWaiters();
  }

  private wakeWaiters(): void {
    while (this.waiters.length > 0 && this.waiters[0].ordinal <= this.oldestUnacknowledged) {
      this.waiters.shift()?.resolve();
    }
  }
}
