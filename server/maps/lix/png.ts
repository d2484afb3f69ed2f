import { crc32, deflateSync, inflateSync } from "node:zlib";
import { process as unfilter } from "pngjs/lib/filter-parse-sync.js";
import { blankPicture, type Picture, rgba } from "../../../shared/lix/files/raster.js";
import { Scratch } from "./scratch.js";

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const HEADER_END = 33;
const PALETTE_COLOR_TYPE = 3;
const RGBA_COLOR_TYPE = 6;
const PALETTE_COLORS = 256;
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

const rowMemory = new Scratch();

export interface PngHeader {
  readonly width: number;
  readonly height: number;
  readonly colorType: number;
  /** The bits of one channel. */
  readonly depth: number;
  readonly channels: number;
  readonly interlaced: boolean;
}

type Pass = Record<"left" | "top" | "across" | "down" | "columns" | "rows" | "rowBytes", number>;
type Chunks = Record<"IHDR" | "PLTE" | "tRNS" | "IDAT" | "IEND", Buffer[]>;
/** The color of the pixel whose channels begin at an index. */
type Coloring = (samples: Uint16Array, at: number) => number;

/** Undefined if the file is no PNG. Nothing is inflated. */
export function readPngHeader(file: Uint8Array): PngHeader | undefined {
  const bytes = asBuffer(file);
  if (bytes.length < HEADER_END || !SIGNATURE.equals(bytes.subarray(0, SIGNATURE.length))) return undefined;
  if (bytes.readUInt32BE(8) !== 13 || bytes.toString("latin1", 12, 16) !== "IHDR") return undefined;
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  const [depth, colorType, compression, filtering, interlacing] = bytes.subarray(24, 29);
  const channels = CHANNELS_BY_COLOR_TYPE[colorType];
  if (width === 0 || height === 0 || !channels || ![1, 2, 4, 8, 16].includes(depth)) return undefined;
  if (compression !== 0 || filtering !== 0 || interlacing > 1) return undefined;
  return { width, height, colorType, depth, channels, interlaced: interlacing === 1 };
}

/**
 * Decodes as Lix does, with pink and all of alpha 0 made 0 (TL5). The caller has checked the header's size.
 * pngjs only undoes the filters. As a whole it would inflate without bound, refuse flaws that Lix bears with, and
 * take nearly twice as long.
 */
export function decodePng(file: Uint8Array): Picture {
  const header = readPngHeader(file);
  if (!header) throw new Error("it is not a PNG file");
  const { width, height, depth, channels, interlaced } = header;
  const chunks = readChunks(asBuffer(file));
  const colorOf = header.colorType === PALETTE_COLOR_TYPE ? byPalette(chunks) : byChannels(header, chunks);
  const filtered = inflateRows(Buffer.concat(chunks.IDAT), header);
  const rows = unfilter(filtered, { width, height, depth, bpp: channels, interlace: interlaced });
  const picture = blankPicture(width, height);
  const samples = new Uint16Array(width * channels);
  let start = 0;
  for (const { left, top, across, down, columns, rowBytes } of passesOf(header)) {
    for (let y = top; y < height; y += down, start += rowBytes) {
      if (depth === 8) samples.set(rows.subarray(start, start + rowBytes));
      else readSamples(rows, start, depth, samples, columns * channels);
      for (let column = 0; column < columns; column++) {
        const color = colorOf(samples, column * channels);
        if (color >>> 24 !== 0 && color !== PINK) picture.pixels[y * width + left + column * across] = color;
      }
    }
  }
  return picture;
}

/** The bodies of those that decide the pixels. What follows the end is no part of the file. */
function readChunks(file: Buffer): Chunks {
  const chunks: Chunks = { IHDR: [], PLTE: [], tRNS: [], IDAT: [], IEND: [] };
  for (let start = SIGNATURE.length; chunks.IEND.length === 0; ) {
    const end = start + CHUNK_FRAME_BYTES + (start + 4 <= file.length ? file.readUInt32BE(start) : 0);
    if (end > file.length) throw new Error("the file is cut short");
    const type = file.toString("latin1", start + 4, start + 8);
    const bodies: Buffer[] | undefined = chunks[type as keyof Chunks];
    const isDamaged = bodies && crc32(file.subarray(start + 4, end - 4)) !== file.readUInt32BE(end - 4);
    if (isDamaged) throw new Error(`its chunk ${type} is damaged`);
    bodies?.push(file.subarray(start + 8, end - 4));
    start = end;
  }
  return chunks;
}

/** A color past the palette's end is black, and a list of alphas that is longer than the palette does not count. */
function byPalette({ PLTE, tRNS }: Chunks): Coloring {
  const given = Buffer.concat(PLTE);
  if (given.length === 0) throw new Error("it has no palette");
  const palette = Buffer.concat([given], PALETTE_COLORS * 3);
  const alphas = Buffer.alloc(PALETTE_COLORS, 255);
  for (const list of tRNS) if (list.length <= given.length / 3) list.copy(alphas);
  const colors = new Uint32Array(PALETTE_COLORS).map((_, at) =>
    rgba(palette[3 * at], palette[3 * at + 1], palette[3 * at + 2], alphas[at]),
  );
  return (samples, at) => colors[samples[at]];
}

/** Of 16 bits, Lix keeps the high 8. */
function byChannels({ depth, channels }: PngHeader, { tRNS }: Chunks): Coloring {
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const hasAlpha = channels % 2 === 0;
  const clear = hasAlpha ? undefined : tRNS.at(-1);
  const [clearRed, clearGreen, clearBlue] = [0, green, blue].map((channel) => clear?.readUInt16BE(2 * channel) ?? -1);
  const [factor, shift] = depth === 16 ? [1, 8] : [255 / ((1 << depth) - 1), 0];
  const byte = (sample: number): number => (sample * factor) >> shift;
  return (samples, at) => {
    if (samples[at] === clearRed && samples[at + green] === clearGreen && samples[at + blue] === clearBlue) return 0;
    const alpha = hasAlpha ? byte(samples[at + channels - 1]) : 255;
    return rgba(byte(samples[at]), byte(samples[at + green]), byte(samples[at + blue]), alpha);
  };
}

function readSamples(rows: Buffer, start: number, depth: number, samples: Uint16Array, count: number): void {
  for (let index = 0, bit = 0; index < count; index++, bit += depth) {
    const at = start + (bit >> 3);
    samples[index] = depth === 16 ? rows.readUInt16BE(at) : (rows[at] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
  }
}

function inflateRows(compressed: Buffer, header: PngHeader): Buffer {
  const bytes = passesOf(header).reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0);
  try {
    const rows = inflateSync(compressed, { maxOutputLength: bytes + SPARE_BYTES_MAX });
    if (rows.length >= bytes) return rows.subarray(0, bytes);
  } catch {
    // Refused below, as data that is too short is.
  }
  throw new Error(`its data is damaged, or does not fit its size of ${header.width} by ${header.height}`);
}

function passesOf({ width, height, depth, channels, interlaced }: PngHeader): Pass[] {
  return (interlaced ? PASSES : [[0, 0, 1, 1]]).flatMap(([left, top, across, down]) => {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
    const rowBytes = Math.ceil((columns * channels * depth) / 8);
    return columns > 0 ? { left, top, across, down, columns, rows, rowBytes } : [];
  });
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
  const rows = rowMemory.take((rowBytes + 1) * height);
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
