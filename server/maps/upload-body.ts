import { z } from "zod";
import { decodeText } from "../../shared/text/decode.js";
import type { MapFormat } from "./format.js";
import { formatOfContent, formatOfMapName, formatOfReplayName, MAP_EXTENSIONS, REPLAY_EXTENSIONS } from "./formats.js";

const TILE_COUNT_MAX = 2000;
const NAME_LENGTH_MAX = 256;

export interface UploadBody {
  readonly bytes: Uint8Array;
  /** By its content type. */
  readonly isJson: boolean;
}

interface Upload {
  /** Absent if the file is of no known kind. */
  readonly format?: MapFormat;
  readonly file: Uint8Array;
  readonly ownTiles: Readonly<Record<string, Uint8Array>>;
  readonly known: boolean;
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

function uploadSchema(extensions: readonly string[], formatOfName: (name: string) => MapFormat | undefined) {
  return z.strictObject({
    name: z
      .string()
      .max(NAME_LENGTH_MAX)
      .refine(formatOfName, `expected a name that ends in ${extensions.join(" or ")}`)
      .transform(formatOfName),
    file: base64,
    tiles: z
      .record(z.string().min(1).max(NAME_LENGTH_MAX), base64)
      .refine((tiles) => Object.keys(tiles).length <= TILE_COUNT_MAX, `expected at most ${TILE_COUNT_MAX} files`)
      .default({}),
    known: z.boolean().default(false),
  });
}

const SCHEMAS = {
  map: uploadSchema(MAP_EXTENSIONS, formatOfMapName),
  replay: uploadSchema(REPLAY_EXTENSIONS, formatOfReplayName),
};

/**
 * A JSON body is a `MapUpload`, and any other the file itself. Version 0.1.0 took either under any content type, so
 * an object with `file` is always the former, and a JSON body that reads as a map or replay is the latter.
 */
export function parseUpload({ bytes, isJson }: UploadBody, what: keyof typeof SCHEMAS): Upload | Malformed {
  const malformed = (cause: string): Malformed => ({
    malformed: `expected a ${what} file, or JSON with "name", "file" and "tiles" (${cause})`,
  });
  const { json, error } = parseJson(bytes);
  if (!Object.hasOwn(json ?? {}, "file")) {
    const format = formatOfContent(bytes);
    const isFile = !isJson || (format && (what === "replay" || format.describe(bytes)));
    if (isFile) return { format, file: bytes, ownTiles: {}, known: false };
  }
  if (error !== undefined) return malformed(error);
  const parsed = SCHEMAS[what].safeParse(json);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    return malformed(path.length > 0 ? `${path.join(".")}: ${message}` : message);
  }
  const { name: format, file, tiles, known } = parsed.data;
  const withForwardSlashes = Object.entries(tiles).map(([path, bytes]) => [path.replaceAll("\\", "/"), bytes]);
  return { format, file, ownTiles: Object.fromEntries(withForwardSlashes), known };
}

function parseJson(bytes: Uint8Array): { json?: object; error?: string } {
  try {
    return { json: JSON.parse(decodeText(bytes).text) };
  } catch (error) {
    return { error: (error as SyntaxError).message };
  }
}
