import { zlibSync } from "fflate";
import { PNG } from "pngjs";
import { gatherTiles, loadSource } from "../../../../server/maps/lix/load.js";

const COLORS = {
  ".": [255, 0, 255, 255],
  _: [9, 9, 9, 0],
  "#": [120, 80, 40, 255],
  "+": [0, 255, 0, 255],
  b: [0, 0, 255, 255],
  "~": [255, 0, 0, 128],
};

export const utf8 = (text: string) => new TextEncoder().encode(text);

/** A PNG from rows joined by `/`. `.` is pink, `_` has alpha 0, `~` has alpha 128, and `#`, `+` and `b` are colors. */
export function png(rows: string) {
  const lines = rows.split("/");
  const data = Buffer.from([...lines.join("")].flatMap((pixel) => COLORS[pixel]));
  return PNG.sync.write(Object.assign(new PNG(), { width: lines[0].length, height: lines.length, data }));
}

export const block = (width: number, height: number, pixel = "#") =>
  png(Array(height).fill(pixel.repeat(width)).join("/"));

export function chunk(type: string, data: Uint8Array | number[]) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), Buffer.from(data), Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  let crc = -1;
  for (const byte of bytes.subarray(4, -4)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  bytes.writeInt32BE(~crc, bytes.length - 4);
  return bytes;
}

export function headerChunk({ width, height, depth = 8, colorType = 0, interlaced = false }) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, 0, 0, Number(interlaced)]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return chunk("IHDR", header);
}

/** A PNG of any form, also a wrong one. Each row of `data` starts with its filter byte. */
export function rawPng(header: Parameters<typeof headerChunk>[0], data: Uint8Array | number[], ...chunks: Buffer[]) {
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    headerChunk(header),
    ...chunks,
    chunk("IDAT", zlibSync(Uint8Array.from(data))),
    chunk("IEND", []),
  ]);
}

/** A large black PNG, made quickly. */
export const slab = (width: number, height: number) =>
  rawPng({ width, height, depth: 1 }, new Uint8Array(height * (1 + Math.ceil(width / 8))));

export const TILES: Record<string, Uint8Array> = {
  "t/dot.png": png("#"),
  "t/block.png": block(4, 4),
  "t/plate.S.png": block(4, 4, "b"),
  "t/ell.png": png("#../###"),
  "t/margin.png": png("..../..../..##/..##"),
  "t/Café wall.png": block(2, 6),
  "t/Hatch.H.png": block(32, 32),
  "t/Goal.G.png": block(32, 32),
  "t/water.W.png": block(32, 32, "b"),
  "t/jaws.T.png": png("++++++++++/+#.+b.++++/+##+bb++++/++++++++++/+#.+b.+#b+/+##+bb+##+/++++++++++"),
};

/** Four lines, which make a playable level of 160 by 160 pixels. */
export const BASE = "#SIZE_X 160\n#SIZE_Y 160\n:t/Hatch.H: 100 50\n:t/Goal.G: 100 100\n";

export function tileFiles(own: Record<string, Uint8Array | string> = {}) {
  const files = { ...TILES, ...own };
  const read = (path: string) => (typeof files[path] === "string" ? utf8(files[path]) : files[path]);
  return { paths: Object.keys(files), read };
}

export function sourceOf(level: string | Uint8Array, own?: Parameters<typeof tileFiles>[0]) {
  return gatherTiles(typeof level === "string" ? utf8(level) : level, tileFiles(own));
}

export function load(...call: Parameters<typeof sourceOf>) {
  const loaded = loadSource(sourceOf(...call), tileFiles(call[1]));
  return { ...loaded, level: loaded.level && { ...loaded.level, terrain: loaded.planes.toPixels() } };
}

/** Each problem as `line severity code`. */
export function summarize(problems) {
  return problems.map(({ line, severity, code }) => `${line ?? "-"} ${severity} ${code}`);
}

/** A part of the terrain as rows joined by `/`, with `.` for air, `#` for earth and `S` for steel. */
export function terrainAt(level, x: number, y: number, width: number, height: number) {
  const row = (down: number) => level.terrain.subarray((y + down) * level.width + x).subarray(0, width);
  return Array.from({ length: height }, (_, down) => [...row(down)].map((pixel) => ".#S"[pixel]).join("")).join("/");
}
