const padded = (length: number): number => (length + 3) & ~3;

/**
 * Lays out a version, the number of sections, their lengths in bytes, and then the sections. Each begins on a
 * multiple of four bytes, so that a reader can point typed arrays into it. Numbers are little-endian.
 */
export function joinSections(version: number, sections: readonly ArrayBufferView[]): Uint8Array {
  const header = Int32Array.of(version, sections.length, ...sections.map(({ byteLength }) => byteLength));
  const parts = [header, ...sections];
  const bytes = new Uint8Array(parts.reduce((sum, { byteLength }) => sum + padded(byteLength), 0));
  let offset = 0;
  for (const { buffer, byteOffset, byteLength } of parts) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    offset += padded(byteLength);
  }
  return bytes;
}

/** Reads what `joinSections` wrote, one section after the other. `what` names the whole in errors. */
export class SectionReader {
  private readonly bytes: Uint8Array;
  private readonly lengths: number[];
  private offset: number;

  constructor(
    bytes: Uint8Array,
    version: number,
    private readonly what: string,
  ) {
    // Bytes cut out of a network message may begin anywhere.
    this.bytes = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
    const words = new Int32Array(this.bytes.buffer, this.bytes.byteOffset, bytes.length >> 2);
    if (words.length < 2) throw this.damaged();
    if (words[0] !== version) throw new RangeError(`${what} has format ${words[0]}, and only ${version} can be read`);
    if (words[1] < 0 || words[1] > words.length - 2) throw this.damaged();
    this.lengths = Array.from(words.subarray(2, 2 + words[1]));
    this.offset = 4 * (2 + words[1]);
  }

  next<T>(type: { new (buffer: ArrayBufferLike, offset: number, length: number): T; BYTES_PER_ELEMENT: number }): T {
    const length = this.lengths.shift() ?? -1;
    const start = this.offset;
    if (length < 0 || length % type.BYTES_PER_ELEMENT !== 0 || start + length > this.bytes.length) throw this.damaged();
    this.offset += padded(length);
    return new type(this.bytes.buffer, this.bytes.byteOffset + start, length / type.BYTES_PER_ELEMENT);
  }

  private damaged(): RangeError {
    return new RangeError(`${this.what} is cut short or damaged`);
  }
}

/** Folds a 32-bit number into a digest, so that each bit of either affects all of the result. */
export function mix(digest: number, value: number): number {
  const once = Math.imul(digest ^ value, 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 15), 0xc2b2ae35);
  return ((twice ^ (twice >>> 16)) + 0x9e3779b9) | 0;
}
