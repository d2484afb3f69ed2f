// A backup is gzipped lines of JSON: a head, and then rows in batches. Gzip's checksum shows any damage.
import { createReadStream, createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline as pipe } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { errorCode, failureOf, StoreError } from "./failure.js";

const FORMAT = "lixrace backup";
const HEAD_START = JSON.stringify({ format: FORMAT }).slice(0, -1);

const HEAD = z.object({ schema: z.int().min(1), takenAt: z.string(), rows: z.int() });
const BYTES = z.object({ base64: z.string() }).transform(({ base64 }) => Buffer.from(base64, "base64"));
const BATCH = z.object({
  table: z.string(),
  columns: z.array(z.string()),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.null(), BYTES]))),
});

export type BackupHead = z.output<typeof HEAD>;
export type Row = Readonly<Record<string, unknown>>;

export interface Batch {
  readonly table: string;
  /** One at least. */
  readonly rows: readonly Row[];
}

/** The file appears whole or not at all, and for its owner alone. It replaces nothing but an earlier backup. */
export async function writeBackupFile(
  file: string,
  head: BackupHead,
  batches: AsyncIterable<Batch>,
  signal?: AbortSignal,
): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  if (existing && !(existing.isFile() && (existing.size === 0 || (await isBackup(file))))) {
    throw new StoreError(`${file} exists and is no backup, so it was left as it is. Name another file.`);
  }
  async function* lines(): AsyncGenerator<string> {
    yield `${JSON.stringify({ format: FORMAT, ...head })}\n`;
    for await (const { table, rows } of batches) {
      const values = rows.map((row) => Object.values(row).map(toJson));
      yield `${JSON.stringify({ table, columns: Object.keys(rows[0]), rows: values })}\n`;
    }
  }
  const partial = `${file}.${process.pid}.partial`;
  try {
    await rm(partial, { force: true });
    const output = createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true });
    await pipeline(lines, createGzip({ level: 3 }), output, { signal });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

function toJson(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  return { base64: Buffer.from(value as Uint8Array).toString("base64") };
}

async function isBackup(file: string): Promise<boolean> {
  try {
    await (await openBackupFile(file)).close();
    return true;
  } catch {
    return false;
  }
}

export interface OpenBackup {
  readonly head: BackupHead;
  /** Damage may show as late as after the last of these. */
  readonly batches: AsyncIterable<Batch>;
  close(): Promise<unknown>;
}

/** Whatever is wrong with the file is thrown as a `StoreError`. */
export async function openBackupFile(file: string): Promise<OpenBackup> {
  const lines = linesOf(file);
  const close = (): Promise<unknown> => lines.return(undefined);

  function parse<T>(schema: z.ZodType<T>, line: string): T {
    try {
      return schema.parse(JSON.parse(line));
    } catch {
      throw damaged(file, "a line of it cannot be read");
    }
  }

  async function* batches({ rows: expected }: BackupHead): AsyncGenerator<Batch> {
    let count = 0;
    for await (const line of lines) {
      const { table, columns, rows } = parse(BATCH, line);
      count += rows.length;
      yield { table, rows: rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]]))) };
    }
    if (count !== expected) throw damaged(file, `it has ${count} rows of ${expected}`);
  }

  try {
    const first = await lines.next();
    if (first.done) throw notABackup(file);
    const head = parse(HEAD, first.value);
    return { head, batches: batches(head), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Not by `readline`, which also breaks at U+2028, and reads far ahead. */
async function* linesOf(file: string): AsyncGenerator<string, undefined> {
  let isKnown = false;
  let rest = "";
  try {
    for await (const text of pipe(createReadStream(file), createGunzip(), () => {}).setEncoding("utf8")) {
      if (!isKnown && !text.startsWith(HEAD_START)) throw notABackup(file);
      isKnown = true;
      const lines: string[] = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      yield* lines;
    }
  } catch (error) {
    if (error instanceof StoreError) throw error;
    const { detail } = failureOf(error);
    if (!errorCode(error).startsWith("Z_")) throw new StoreError(`Cannot read ${file}: ${detail}`);
    throw detail === "incorrect header check" && !isKnown ? notABackup(file) : damaged(file, detail);
  }
}

function notABackup(file: string): StoreError {
  return new StoreError(`${file} is not a file that \`lixrace backup\` wrote. Nothing was changed.`);
}

function damaged(file: string, how: string): StoreError {
  return new StoreError(`The backup ${file} is damaged: ${how}. Nothing was changed.`);
}
