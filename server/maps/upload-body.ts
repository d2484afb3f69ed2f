import { z } from "zod";
import { decodeText } from "../../shared/text/decode.js";
import type { MapFormat } from "./format.js";
import { formatOfContent, formatOfMapName, MAP_EXTENSIONS } from "./formats.js";

const TILE_COUNT_MAX = 2000;
const NAME_LENGTH_MAX = 256;

interface Upload {
  /** Absent if the file is of no known kind. */
  readonly format?: MapFormat;
  readonly file: Uint8Array;
  readonly tiles: Readonly<Record<string, Uint8Array>>;
}

export interface Malformed {
  readonly malformed: string;
}

const base64 = z
  .string()
  .transform((text) => text.replace(/\s/g, ""))
  // One character class: a repeated group overflows the stack on a few megabytes.
  .refine((text) => /^[\w+/-]*={0,2}$/.test(text), "expected base64")
  .transform((text) => new Uint8Array(Buffer.from(text, "base64")));

const mapUpload = z.strictObject({
  name: z
    .string()
    .max(NAME_LENGTH_MAX)
    .refine(formatOfMapName, `expected a name that ends in ${MAP_EXTENSIONS.join(" or ")}`),
  file: base64,
  tiles: z
    .record(z.string().min(1).max(NAME_LENGTH_MAX), base64)
    .refine((tiles) => Object.keys(tiles).length <= TILE_COUNT_MAX, `expected at most ${TILE_COUNT_MAX} files`)
    .default({}),
});

/** The body is a `MapUpload` or the map file itself. Only its bytes tell which, since curl calls any file a form. */
export function parseUpload(body: Uint8Array): Upload | Malformed {
  const { text } = decodeText(body);
  const format = formatOfContent(body);
  // A map file may be JSON too.
  const isWrapped = /^\s*\{/.test(text) && (/"file"\s*:/.test(text) || !format?.describe(body));
  if (!isWrapped) return { format, file: body, tiles: {} };
  try {
    return unwrap(JSON.parse(text));
  } catch (error) {
    if (error instanceof SyntaxError) return malformed(error.message);
    throw error;
  }
}

function unwrap(json: unknown): Upload | Malformed {
  const parsed = mapUpload.safeParse(json);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    return malformed(path.length > 0 ? `${path.join(".")}: ${message}` : message);
  }
  const { name, file, tiles } = parsed.data;
  const withForwardSlashes = Object.entries(tiles).map(([path, bytes]) => [path.replaceAll("\\", "/"), bytes]);
  return { format: formatOfMapName(name), file, tiles: Object.fromEntries(withForwardSlashes) };
}

function malformed(cause: string): Malformed {
  return { malformed: `expected a map file, or JSON with "name", "file" and "tiles" (${cause})` };
}
