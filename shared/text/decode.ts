import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const NAMES = {
  "utf-8": "UTF-8",
  "utf-16le": "UTF-16LE",
  "utf-16be": "UTF-16BE",
  "windows-1252": "Windows-1252",
} as const;

type Label = keyof typeof NAMES;

export interface DecodedText {
  /** Without the byte order mark. Line ends are as they were. */
  readonly text: string;
  readonly encoding: (typeof NAMES)[Label];
  readonly hasByteOrderMark: boolean;
}

const SAMPLE_BYTES = 512;
const strictUtf8 = new TextDecoder("UTF-8", { fatal: true });

/** The text of a file in whichever encoding an editor saved it. Any bytes give some text. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const marked = getBOMEncoding(bytes);
  const encoding = marked ?? unmarkedEncoding(bytes);
  return { text: legacyHookDecode(bytes, encoding), encoding: NAMES[encoding], hasByteOrderMark: !!marked };
}

/** A rule and no statistical guess, since a stored map must read the same for ever. */
function unmarkedEncoding(bytes: Uint8Array): Label {
  // Keys and numbers are ASCII, so in UTF-16 every second byte of them is 0.
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const lean = sample.reduce((sum, byte, index) => (byte === 0 ? sum + (index % 2 ? 1 : -1) : sum), 0);
  if (Math.abs(lean) > sample.length / 8) return lean > 0 ? "utf-16le" : "utf-16be";
  try {
    strictUtf8.decode(bytes);
    return "utf-8";
  } catch {
    return "windows-1252";
  }
}
