import { crc32, deflateSync, inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { type Picture, rgba } from "../../../shared/lix/files/raster.js";

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const HEADER_END = 33;
const DEPTH_OFFSET = 24;
const COLOR_TYPE_OFFSET = 25;
const PALETTE_COLOR_TYPE = 3;
const RGBA_COLOR_TYPE = 6;
const FULL_PALETTE_BYTES = 256 * 3;
const SPARE_BYTES_MAX = 65_536;
/** A chunk's length, type and checksum. */
const CHUNK_FRAME_BYTES = 12;
const CHANNELS_BY_COLOR_TYPE: Readonly<Record<number, number>> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
/** The seven passes of an interlaced image: first column, first row, and the steps across and down. */
const PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
const PINK = rgba(255, 0, 255);

export interface PngHeader {
  readonly width: number;
  readonly height: number;
  readonly bitsPerPixel: number;
  readonly interlaced: boolean;
}

/** Undefined if the file is no PNG. Nothing is inflated. */
export function readPngHeader(file: Uint8Array): PngHeader | undefined {
  const bytes = asBuffer(file);
  if (bytes.length < HEADER_END || !SIGNATURE.equals(bytes.subarray(0, SIGNATURE.length))) return undefined;
  if (bytes.readUInt32BE(8) !== 13 || bytes.toString("latin1", 12, 16) !== "IHDR") return undefined;
  const [width, height, depth] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), bytes[DEPTH_OFFSET]];
  const channels = CHANNELS_BY_COLOR_TYPE[bytes[COLOR_TYPE_OFFSET]];
  if (width === 0 || height === 0 || !channels || ![1, 2, 4, 8, 16].includes(depth)) return undefined;
  return { width, height, bitsPerPixel: depth * channels, interlaced: bytes[28] !== 0 };
}

/** Decodes as Lix does, with pink and all of alpha 0 made 0 (TL5). The caller has checked the header's size. */
export function decodePng(file: Uint8Array): Picture {
  const header = readPngHeader(file);
  if (!header) throw new Error("it is not a PNG file");
  // pngjs would round a 16-bit channel, where Lix keeps its high byte.
  const skipRescale = file[DEPTH_OFFSET] === 16;
  const { width, height, data } = PNG.sync.read(tidied(asBuffer(file), header), { skipRescale, checkCRC: false });
  const { buffer, byteOffset } = skipRescale ? Uint8Array.from(data, (channel) => channel >> 8) : new Uint8Array(data);
  const pixels = new Uint32Array(buffer, byteOffset, width * height);
  for (let index = 0; index < pixels.length; index++) {
    if (pixels[index] >>> 24 === 0 || pixels[index] === PINK) pixels[index] = 0;
  }
  return { width, height, pixels };
}

/**
 * The file with only the chunks that decide its pixels, and without the flaws that Lix's image library bears with.
 * Left to itself, pngjs would obey a second header, inflate an interlaced image without bound, pad short data, and
 * refuse bytes after the end, a short palette or spare data.
 */
function tidied(file: Buffer, header: PngHeader): Buffer {
  const bodies: Record<string, Buffer[]> = { IHDR: [], PLTE: [], tRNS: [], IDAT: [], IEND: [] };
  for (let start = SIGNATURE.length, type = ""; type !== "IEND"; ) {
    const end = start + CHUNK_FRAME_BYTES + (start + 4 <= file.length ? file.readUInt32BE(start) : 0);
    if (end > file.length) throw new Error("the file is cut short");
    type = file.toString("latin1", start + 4, start + 8);
    const isDamaged = type in bodies && crc32(file.subarray(start + 4, end - 4)) !== file.readUInt32BE(end - 4);
    if (isDamaged) throw new Error(`its chunk ${type} is damaged`);
    bodies[type]?.push(file.subarray(start + 8, end - 4));
    start = end;
  }
  const hasPalette = file[COLOR_TYPE_OFFSET] === PALETTE_COLOR_TYPE;
  const palette = Buffer.concat(bodies.PLTE);
  const alphas = bodies.tRNS.filter(({ length }) => !hasPalette || length <= palette.length / 3);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", bodies.IHDR[0]),
    ...(palette.length > 0 ? [chunk("PLTE", Buffer.concat([palette], FULL_PALETTE_BYTES))] : []),
    ...alphas.map((body) => chunk("tRNS", body)),
    // Stored, so that pngjs need not inflate it a second time.
    chunk("IDAT", deflateSync(inflateRows(Buffer.concat(bodies.IDAT), header), { level: 0 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function inflateRows(compressed: Buffer, header: PngHeader): Buffer {
  const bytes = inflatedBytes(header);
  try {
    const rows = inflateSync(compressed, { maxOutputLength: bytes + SPARE_BYTES_MAX });
    if (rows.length >= bytes) return rows.subarray(0, bytes);
  } catch {
    // Refused below, as data that is too short is.
  }
  throw new Error(`its data is damaged, or does not fit its size of ${header.width} by ${header.height}`);
}

function inflatedBytes({ width, height, bitsPerPixel, interlaced }: PngHeader): number {
  return (interlaced ? PASSES : [[0, 0, 1, 1]]).reduce((sum, [left, top, across, down]) => {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
    return columns > 0 ? sum + rows * (1 + Math.ceil((columns * bitsPerPixel) / 8)) : sum;
  }, 0);
}

/**
 * 8-bit RGBA, with no gamma or profile chunk that could make a browser change a color. A lobby waits for this, and
 * pngjs takes three times as long, as it copies the rows byte by byte.
 */
export function encodePng({ width, height, pixels }: Picture): Uint8Array {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, RGBA_COLOR_TYPE, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  // Each row begins with a 0 for "no filter": tiles repeat exactly, and deflate finds that best in unfiltered rows.
  const rowBytes = width * 4;
  const rows = new Uint8Array((rowBytes + 1) * height);
  for (let y = 0; y < height; y++) {
    rows.set(new Uint8Array(pixels.buffer, pixels.byteOffset + y * rowBytes, rowBytes), y * (rowBytes + 1) + 1);
  }
  const data = chunk("IDAT", deflateSync(rows, { level: 3 }));
  return new Uint8Array(Buffer.concat([SIGNATURE, chunk("IHDR", header), data, chunk("IEND", Buffer.alloc(0))]));
}

function chunk(type: string, body: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body], body.length + CHUNK_FRAME_BYTES);
  bytes.writeUInt32BE(body.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
