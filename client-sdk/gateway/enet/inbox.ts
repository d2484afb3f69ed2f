import { type Command, dataOf, readFragment, Type } from "./datagram.js";

/** Far more than a window: libenet can fill its window with commands that were turned away, and then time out. */
const EARLY_BYTES_MAX = 1024 * 1024;
const EARLY_COMMANDS_MAX = 1024;
/** Fragments fill the MTU, which is at least 576. Smaller ones would cost more to keep than they count for. */
const FRAGMENT_BYTES_MIN = 512;

/** The memory for unfinished packets and early commands, which all connections of a host share. */
export interface InboxBudget {
  readonly packetBytesMax: number;
  bytesLeft: number;
}

export interface InboxListener {
  packet(packet: Buffer): void;
  /** A packet was over the limit, or there was no memory for it. It has been skipped. */
  skipped(bytes: number): void;
  /** The fragments do not make a packet. */
  broken(): void;
}

/** Puts one channel's commands in order, and its fragments together (ENET13 to ENET16). */
export class Inbox {
  private next = 1;
  private readonly early = new Map<number, Command>();
  private earlyBytes = 0;
  /** `parts` is undefined while the packet is being skipped. */
  private unfinished: { readonly packetBytes: number; bytes: number; parts: Buffer[] | undefined } | undefined;
  private charged = 0;

  constructor(
    private readonly budget: InboxBudget,
    private readonly listener: InboxListener,
  ) {}

  /** False if there is no room for the command, which then must go unacknowledged. */
  add(command: Command): boolean {
    const ahead = (command.sequence - this.next) & 0xffff;
    if (ahead >= 0x8000 || this.early.has(command.sequence)) return true;
    if (ahead > 0) return ahead < EARLY_COMMANDS_MAX && this.hold(command);
    for (let due: Command | undefined = command; due; due = this.takeEarly()) {
      this.next = (this.next + 1) & 0xffff;
      if (due.type === Type.fragment) this.append(due);
      else if (this.unfinished) this.listener.broken();
      else this.listener.packet(dataOf(due));
    }
    return true;
  }

  /** Gives its memory back. */
  clear(): void {
    this.early.clear();
    this.chargeEarly(-this.earlyBytes);
    this.release();
  }

  private hold(command: Command): boolean {
    if (command.bytes.length > Math.min(EARLY_BYTES_MAX - this.earlyBytes, this.budget.bytesLeft)) return false;
    this.chargeEarly(command.bytes.length);
    this.early.set(command.sequence, { ...command, bytes: copyOf(command.bytes) });
    return true;
  }

  private takeEarly(): Command | undefined {
    const command = this.early.get(this.next);
    this.early.delete(this.next);
    if (command) this.chargeEarly(-command.bytes.length);
    return command;
  }

  private chargeEarly(bytes: number): void {
    this.earlyBytes += bytes;
    this.budget.bytesLeft -= bytes;
  }

  private append(fragment: Command): void {
    const { packetBytes, offset } = readFragment(fragment);
    const data = dataOf(fragment);
    this.unfinished ??= { packetBytes, bytes: 0, parts: packetBytes > this.budget.packetBytesMax ? undefined : [] };
    const packet = this.unfinished;
    const end = offset + data.length;
    const fits = end === packetBytes || (end < packetBytes && data.length >= FRAGMENT_BYTES_MIN);
    if (offset !== packet.bytes || packetBytes !== packet.packetBytes || !fits) {
      this.listener.broken();
      return;
    }
    packet.bytes = end;
    if (data.length > this.budget.bytesLeft) packet.parts = undefined;
    if (packet.parts) {
      packet.parts.push(copyOf(data));
      this.charged += data.length;
      this.budget.bytesLeft -= data.length;
    }
    if (end < packetBytes) return;
    this.release();
    if (packet.parts) this.listener.packet(Buffer.concat(packet.parts));
    else this.listener.skipped(packetBytes);
  }

  private release(): void {
    this.budget.bytesLeft += this.charged;
    this.charged = 0;
    this.unfinished = undefined;
  }
}

/** A view would keep its whole datagram alive, and a pooled copy its whole pool. */
function copyOf(bytes: Buffer): Buffer {
  return Buffer.alloc(bytes.length, bytes);
}
