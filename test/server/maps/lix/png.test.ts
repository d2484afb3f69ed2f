import { describe, expect, test } from "vitest";
import { decodePng } from "../../../../server/maps/lix/png.js";
import { rgba } from "../../../../shared/lix/files/raster.js";
import { chunk, headerChunk, rawPng } from "./kit.js";

const pair = { width: 2, height: 1 };
const PALETTE = chunk("PLTE", [255, 0, 255, 1, 2, 3]);
const COLOR = rgba(1, 2, 3);
const rgb = (...chunks: Buffer[]) => rawPng({ ...pair, colorType: 2 }, [0, 255, 0, 255, 1, 2, 3], ...chunks);

describe("decoding (TL5)", () => {
  test.each([
    { form: "gray", file: rawPng(pair, [0, 0, 9]), pixels: [rgba(0, 0, 0), rgba(9, 9, 9)] },
    { form: "RGB with pink", file: rgb(), pixels: [0, COLOR] },
    { form: "RGB with a transparent color", file: rgb(chunk("tRNS", [0, 1, 0, 2, 0, 3])), pixels: [0, 0] },
    {
      form: "a palette of 1 bit",
      file: rawPng({ ...pair, colorType: 3, depth: 1 }, [0, 0x40], PALETTE),
      pixels: [0, COLOR],
    },
    {
      form: "a palette with alpha, where half-clear pink is solid",
      file: rawPng({ ...pair, colorType: 3 }, [0, 0, 1], PALETTE, chunk("tRNS", [254, 0])),
      pixels: [rgba(255, 0, 255, 254), 0],
    },
    {
      form: "16 bits",
      file: rawPng({ ...pair, colorType: 2, depth: 16 }, [0, 255, 255, 0, 0, 255, 255, 1, 1, 2, 2, 3, 3]),
      pixels: [0, COLOR],
    },
    {
      form: "interlacing",
      file: rawPng({ ...pair, colorType: 3, interlaced: true }, [0, 0, 0, 1], PALETTE),
      pixels: [0, COLOR],
    },
    {
      form: "gamma and private chunks",
      file: rgb(chunk("gAMA", [0, 0, 1, 0]), chunk("PRVT", [1])),
      pixels: [0, COLOR],
    },
    {
      form: "16 bits, of which the high 8 count",
      file: rawPng({ ...pair, colorType: 2, depth: 16 }, [0, 255, 0, 0, 255, 255, 0, 1, 255, 2, 255, 3, 255]),
      pixels: [0, COLOR],
    },
    {
      form: "more alphas than the palette has colors, which are ignored",
      file: rawPng({ ...pair, colorType: 3 }, [0, 0, 1], PALETTE, chunk("tRNS", [9, 0, 0])),
      pixels: [0, COLOR],
    },
    {
      form: "a color past the palette's end",
      file: rawPng({ ...pair, colorType: 3 }, [0, 7, 1], PALETTE),
      pixels: [rgba(0, 0, 0), COLOR],
    },
    { form: "a row too many", file: rawPng(pair, [0, 0, 9, 0, 5, 5]), pixels: [rgba(0, 0, 0), rgba(9, 9, 9)] },
    { form: "bytes after the end", file: Buffer.concat([rgb(), Buffer.from("\r\n")]), pixels: [0, COLOR] },
    { form: "a second, huge header", file: rgb(headerChunk({ width: 60_000, height: 60_000 })), pixels: [0, COLOR] },
  ])("$form", ({ file, pixels }) => {
    expect([...decodePng(file).pixels]).toEqual(pixels);
  });

  test.each([
    { fault: "another format", file: Buffer.from("GIF89a".repeat(9)), cause: "not a PNG" },
    { fault: "no width", file: rawPng({ width: 0, height: 1 }, [0]), cause: "not a PNG" },
    { fault: "a cut file", file: rgb().subarray(0, 50), cause: "cut short" },
    { fault: "a changed byte", file: rgb().fill(7, 29, 30), cause: "IHDR is damaged" },
    { fault: "too little data", file: rawPng(pair, [0, 1]), cause: "does not fit its size of 2 by 1" },
    { fault: "a bomb", file: rawPng({ ...pair, interlaced: true }, new Uint8Array(2 ** 20)), cause: "does not fit" },
  ])("refuses $fault", ({ file, cause }) => {
    expect(() => decodePng(file)).toThrow(cause);
  });
});
