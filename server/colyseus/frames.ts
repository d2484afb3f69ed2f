// Colyseus hands a message's bytes to msgpackr as they come, where an extension of 300 bytes can cost seconds. So the
// frames of a client are read here, after one pass has shown that they hold plain values alone.
import { Protocol } from "@colyseus/core";
import { Unpackr } from "msgpackr";

/** Far more than any message has: a playlist's are about 25. */
const VALUES_MAX = 256;
/** msgpackr may compile a reader for each. */
const RECORD_SHAPES_MAX = 8;
const CODE_MASK = 0x1f;
const FIXEXT_1 = 0xd4;
const EXTENSIONS = { undefined: 0, recordShape: 0x72 };

/** By MessagePack's first byte: how many bytes follow it. */
const FIXED_SIZES = new Map<number, number>([
  ...[0xc0, 0xc2, 0xc3].map((head) => [head, 0] as const),
  ...[4, 8, 1, 2, 4, 8, 1, 2, 4, 8].map((size, index) => [0xca + index, size] as const),
]);
/** How many bytes give the length of a text or of bytes. */
const LENGTH_SIZES = new Map<number, number>(
  [1, 2, 4].flatMap((size, i) => [[0xc4 + i, size] as const, [0xd9 + i, size]]),
);
/** How many bytes give the count of a list or a map. */
const COUNT_SIZES = new Map<number, number>([2, 4, 2, 4].map((size, index) => [0xdc + index, size]));

export type Frame =
  | { readonly kind: "message"; readonly type: string; readonly payload: unknown }
  /** One that Colyseus can be trusted with. */
  | { readonly kind: "control" }
  /** Well formed, but nothing that a room takes. */
  | { readonly kind: "refused"; readonly why: string }
  | { readonly kind: "broken" };

const BROKEN: Frame = { kind: "broken" };
const refused = (why: string): Frame => ({ kind: "refused", why });
const unpackr = new Unpackr({ mapsAsObjects: true, int64AsType: "number" });

/** Never throws, and takes time in proportion to the length. */
export function readFrame(bytes: Buffer): Frame {
  const code = bytes[0] & CODE_MASK;
  if (code === Protocol.JOIN_ROOM || code === Protocol.LEAVE_ROOM || code === Protocol.PING) return { kind: "control" };
  if (code !== Protocol.ROOM_DATA) return refused("A room takes only what `send` sends.");
  const head = bytes[1];
  const [start, length] = head === 0xd9 ? [3, bytes[2]] : [2, head - 0xa0];
  // No message has a number or a long text for its name.
  if (head !== 0xd9 && !(length >= 0 && length < 32)) return { kind: "message", type: "", payload: undefined };
  if (!(start + length <= bytes.length)) return BROKEN;
  const body = bytes.subarray(start + length);
  try {
    const type = bytes.toString("utf8", start, start + length);
    return faultOf(body) ?? { kind: "message", type, payload: body.length > 0 ? unpackr.unpack(body) : undefined };
  } catch {
    return BROKEN;
  }
}

/** Throws if the bytes end within a value's head. */
function faultOf(body: Buffer): Frame | undefined {
  let shapes = 0;
  for (let at = 0, values = 1; at < body.length; values++) {
    const head = body[at++];
    const [lengthSize, countSize] = [LENGTH_SIZES.get(head), COUNT_SIZES.get(head)];
    const count = countSize ? body.readUIntBE(at, countSize) : 0;
    if (values + count > VALUES_MAX) return refused(`A message may hold ${VALUES_MAX} values.`);
    if (head >= 0xa0 && head < 0xc0) {
      at += head - 0xa0;
    } else if (lengthSize) {
      at += lengthSize + body.readUIntBE(at, lengthSize);
    } else if (head === FIXEXT_1 && body[at] === EXTENSIONS.undefined) {
      at += 2;
    } else if (head === FIXEXT_1 && body[at] === EXTENSIONS.recordShape && ++shapes <= RECORD_SHAPES_MAX) {
      at += 2;
    } else if (head >= 0xc0 && head < 0xe0) {
      const size = countSize ?? FIXED_SIZES.get(head);
      if (size === undefined) return refused("A message may hold no extension of MessagePack.");
      at += size;
    }
    if (at > body.length) return BROKEN;
  }
  return undefined;
}
