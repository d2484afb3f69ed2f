import fc from "fast-check";
import { PNG } from "pngjs";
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

  test("any form of up to 8 bits has the colors that pngjs gives it", () => {
    const forms = [
      [0, 1, 1],
      [0, 2, 1],
      [0, 4, 1],
      [0, 8, 1],
      [2, 8, 3],
      [3, 2, 1],
      [3, 8, 1],
      [4, 8, 2],
      [6, 8, 4],
    ];
    const passes = [
      [0, 0, 8, 8],
      [4, 0, 8, 8],
      [0, 4, 4, 8],
      [2, 0, 4, 4],
      [0, 2, 2, 4],
      [1, 0, 2, 2],
      [0, 1, 1, 2],
    ];
    const side = fc.integer({ min: 1, max: 19 });
    const noise = fc.uint8Array({ minLength: 768, maxLength: 768 });
    const agrees = fc.property(
      fc.constantFrom(...forms),
      side,
      side,
      fc.boolean(),
      noise,
      (form, width, height, interlaced, bytes) => {
        const [colorType, depth, channels] = form;
        const data = (interlaced ? passes : [[0, 0, 1, 1]]).flatMap(([left, top, across, down]) => {
          const length = Math.ceil((Math.ceil((width - left) / across) * channels * depth) / 8);
          const row = (_, y) => [bytes[y] % 5, ...bytes.subarray(y * 20, y * 20 + length)];
          return left < width ? Array.from({ length: Math.ceil((height - top) / down) }, row).flat() : [];
        });
        const colors = colorType === 3 ? [chunk("PLTE", bytes), chunk("tRNS", bytes.subarray(0, 9))] : [];
        const file = rawPng({ width, height, colorType, depth, interlaced }, data, ...colors);
        const expected = [...new Uint32Array(Uint8Array.from(PNG.sync.read(file).data).buffer)];
        const isClear = (color) => color >>> 24 === 0 || color === rgba(255, 0, 255);
        expect([...decodePng(file).pixels]).toEqual(expected.map((color) => (isClear(color) ? 0 : color)));
      },
    );
    fc.assert(agrees, { seed: 5, numRuns: 300 });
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
