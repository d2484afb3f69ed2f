// ENet's wire format (ENET2 to ENET5).

export const Type = {
  acknowledge: 1,
  connect: 2,
  verify: 3,
  disconnect: 4,
  ping: 5,
  reliable: 6,
  fragment: 8,
} as const;

/** The channel of commands about the connection itself. */
export const CONTROL_CHANNEL = 255;
export const NO_PEER_ID = 4095;
export const HEADER_BYTES = 4;

const HAS_SEND_TIME = 0x8000;
const COMPRESSED = 0x4000;
const ACKNOWLEDGE_THIS = 0x80;
/** By type: the size of a command without its data, and the offset of the data's length. */
const SIZES = [0, 8, 48, 44, 8, 4, 6, 8, 24, 8, 12, 16, 24];
const LENGTH_OFFSETS: Readonly<Record<number, number | undefined>> = { 6: 4, 7: 6, 8: 6, 9: 6, 12: 6 };

export interface Command {
  readonly type: number;
  readonly wantsAcknowledge: boolean;
  readonly channel: number;
  readonly sequence: number;
  /** The whole command, with its data. */
  readonly bytes: Buffer;
}

export interface Header {
  /** The receiver's. */
  readonly peerId: number;
  readonly session: number;
}

export interface Datagram extends Header {
  readonly sendTime: number | undefined;
  readonly commands: readonly Command[];
}

/** Reads up to the first command that is unknown or cut short. Undefined if the header is of no use. */
export function readDatagram(bytes: Buffer): Datagram | undefined {
  if (bytes.length < HEADER_BYTES) return undefined;
  const head = bytes.readUInt16BE(0);
  if (head & COMPRESSED) return undefined;
  const sendTime = head & HAS_SEND_TIME ? bytes.readUInt16BE(2) : undefined;
  const commands: Command[] = [];
  for (let start = sendTime === undefined ? 2 : HEADER_BYTES; start < bytes.length; ) {
    const type = bytes[start] & 0x0f;
    const size = SIZES[type];
    if (!size || start + size > bytes.length) break;
    const lengthOffset = LENGTH_OFFSETS[type];
    const end = start + size + (lengthOffset ? bytes.readUInt16BE(start + lengthOffset) : 0);
    if (end > bytes.length) break;
    commands.push({
      type,
      wantsAcknowledge: (bytes[start] & ACKNOWLEDGE_THIS) !== 0,
      channel: bytes[start + 1],
      sequence: bytes.readUInt16BE(start + 2),
      bytes: bytes.subarray(start, end),
    });
    start = end;
  }
  return { peerId: head & NO_PEER_ID, session: (head >> 12) & 3, sendTime, commands };
}

export function writeDatagram({ peerId, session }: Header, sendTime: number, commands: readonly Buffer[]): Buffer {
  const bytes = Buffer.allocUnsafe(commands.reduce((sum, { length }) => sum + length, HEADER_BYTES));
  bytes.writeUInt16BE(HAS_SEND_TIME | (session << 12) | peerId, 0);
  let end = bytes.writeUInt16BE(sendTime & 0xffff, 2);
  for (const command of commands) end += command.copy(bytes, end);
  return bytes;
}

/** A command whose own fields are still zero. */
export function writeCommand(type: number, channel: number, sequence: number, data?: Buffer): Buffer {
  const size = SIZES[type];
  const bytes = Buffer.allocUnsafe(size + (data?.length ?? 0)).fill(0, 0, size);
  bytes[0] = type === Type.acknowledge ? type : type | ACKNOWLEDGE_THIS;
  bytes[1] = channel;
  bytes.writeUInt16BE(sequence & 0xffff, 2);
  const lengthOffset = LENGTH_OFFSETS[type];
  if (data && lengthOffset) bytes.writeUInt16BE(data.copy(bytes, size), lengthOffset);
  return bytes;
}

export function dataOf({ type, bytes }: Command): Buffer {
  return bytes.subarray(SIZES[type]);
}

export function writeAcknowledge({ channel, sequence }: Command, sendTime: number): Buffer {
  const bytes = writeCommand(Type.acknowledge, channel, sequence);
  bytes.writeUInt16BE(sequence, 4);
  bytes.writeUInt16BE(sendTime, 6);
  return bytes;
}

export function readAcknowledge({ bytes }: Command): { sequence: number; sendTime: number } {
  return { sequence: bytes.readUInt16BE(4), sendTime: bytes.readUInt16BE(6) };
}

/** The commands of channel 0 that carry one packet, numbered from `first` on (ENET15, ENET16). */
export function writePacket(packet: Buffer, first: number, mtu: number): Buffer[] {
  const step = mtu - HEADER_BYTES - SIZES[Type.fragment];
  if (packet.length <= step) return [writeCommand(Type.reliable, 0, first, packet)];
  const count = Math.ceil(packet.length / step);
  return Array.from({ length: count }, (_, index) => {
    const bytes = writeCommand(Type.fragment, 0, first + index, packet.subarray(index * step, (index + 1) * step));
    bytes.writeUInt16BE(first & 0xffff, 4);
    for (const [field, value] of [count, index, packet.length, index * step].entries()) {
      bytes.writeUInt32BE(value, 8 + 4 * field);
    }
    return bytes;
  });
}

export function readFragment({ bytes }: Command): { packetBytes: number; offset: number } {
  return { packetBytes: bytes.readUInt32BE(16), offset: bytes.readUInt32BE(20) };
}
