export type TextEncoding = "UTF-8" | "UTF-16LE" | "UTF-16BE" | "Windows-1252";

export interface DecodedText {
  /** Without the byte order mark. Line ends are as they were. */
  readonly text: string;
  readonly encoding: TextEncoding;
  readonly hasByteOrderMark: boolean;
}

const BYTE_ORDER_MARKS: readonly (readonly [TextEncoding, readonly number[]])[] = [
  ["UTF-8", [0xef, 0xbb, 0xbf]],
  ["UTF-16LE", [0xff, 0xfe]],
  ["UTF-16BE", [0xfe, 0xff]],
];
const SAMPLE_BYTES = 512;
const strictUtf8 = new TextDecoder("UTF-8", { fatal: true });

/** The text of a file in whichever encoding an editor saved it. Any bytes give some text. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const marked = BYTE_ORDER_MARKS.find(([, mark]) => mark.every((byte, index) => bytes[index] === byte))?.[0];
  const encoding = marked ?? unmarkedUtf16(bytes);
  if (encoding) return { text: new TextDecoder(encoding).decode(bytes), encoding, hasByteOrderMark: !!marked };
  try {
    return { text: strictUtf8.decode(bytes), encoding: "UTF-8", hasByteOrderMark: false };
  } catch {
    // This encoding holds all of Latin-1's letters. Unless it streams, Node gets its quotes and dashes wrong.
    const text = new TextDecoder("Windows-1252").decode(bytes, { stream: true });
    return { text, encoding: "Windows-1252", hasByteOrderMark: false };
  }
}

/** Keys and numbers are ASCII, so in UTF-16 every second byte of them is 0. */
function unmarkedUtf16(bytes: Uint8Array): TextEncoding | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = [0, 0];
  for (let index = sample.indexOf(0); index >= 0; index = sample.indexOf(0, index + 1)) zeros[index % 2]++;
  if (Math.abs(zeros[0] - zeros[1]) <= sample.length / 8) return undefined;
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}
