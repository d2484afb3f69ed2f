import { inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { blankPicture, type Picture, rgba } from "../../../shared/lix/files/raster.js";

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const HEADER_END = 33;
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
  const [width, height, depth] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), bytes[24]];
  const channels = CHANNELS_BY_COLOR_TYPE[bytes[25]];
  if (width === 0 || height === 0 || !channels || ![1, 2, 4, 8, 16].includes(depth)) return undefined;
  return { width, height, bitsPerPixel: depth * channels, interlaced: bytes[28] !== 0 };
}

/** Decodes as Lix does, with pink and all of alpha 0 made 0 (TL5). The caller has checked the header's size. */
export function decodePng(file: Uint8Array): Picture {
  const header = readPngHeader(file);
  if (!header) throw new Error("it is not a PNG file");
  const { width, height, data } = PNG.sync.read(essentialChunks(asBuffer(file), header));
  const picture = blankPicture(width, height);
  for (let index = 0, at = 0; index < picture.pixels.length; index++, at += 4) {
    const pixel = rgba(data[at], data[at + 1], data[at + 2], data[at + 3]);
    if (data[at + 3] !== 0 && pixel !== PINK) picture.pixels[index] = pixel;
  }
  return picture;
}

/**
 * The file with only the chunks that decide its pixels. Left to itself, pngjs would obey a second header,
 * inflate an interlaced image without bound, pad short data, and refuse bytes after the end.
 */
function essentialChunks(file: Buffer, header: PngHeader): Buffer {
  const kept = [file.subarray(0, HEADER_END)];
  const compressed: Buffer[] = [];
  for (let start = HEADER_END, type = ""; type !== "IEND"; ) {
    const end = start + CHUNK_FRAME_BYTES + (start + 4 <= file.length ? file.readUInt32BE(start) : 0);
    if (end > file.length) throw new Error("the file is cut short");
    type = file.toString("latin1", start + 4, start + 8);
    if (["PLTE", "tRNS", "IDAT", "IEND"].includes(type)) kept.push(file.subarray(start, end));
    if (type === "IDAT") compressed.push(file.subarray(start + 8, end - 4));
    start = end;
  }
  if (!inflatesTo(Buffer.concat(compressed), inflatedBytes(header))) {
    throw new Error(`its data is damaged, or does not fit its size of ${header.width} by ${header.height}`);
  }
  return Buffer.concat(kept);
}

function inflatesTo(compressed: Buffer, bytes: number): boolean {
  try {
    return inflateSync(compressed, { maxOutputLength: bytes }).length === bytes;
  } catch {
    return false;
  }
}

function inflatedBytes({ width, height, bitsPerPixel, interlaced }: PngHeader): number {
  return (interlaced ? PASSES : [[0, 0, 1, 1]]).reduce((sum, [left, top, across, down]) => {
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
    return columns > 0 ? sum + rows * (1 + Math.ceil((columns * bitsPerPixel) / 8)) : sum;
  }, 0);
}

/** 8-bit RGBA, with no gamma or profile chunk that could make a browser change a color. */
export function encodePng({ width, height, pixels }: Picture): Uint8Array {
  const png = Object.assign(new PNG(), { width, height, data: Buffer.alloc(pixels.length * 4) });
  const view = new DataView(png.data.buffer, png.data.byteOffset);
  for (let index = 0; index < pixels.length; index++) view.setUint32(index * 4, pixels[index], true);
  // Tiles repeat exactly, and deflate finds that best in unfiltered rows.
  return new Uint8Array(PNG.sync.write(png, { filterType: 0, deflateLevel: 6, deflateStrategy: 0 }));
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
