import fc from "fast-check";
import { expect, test } from "vitest";
import { blankMask, paint, paintPlanes } from "../../../shared/lix/files/raster.js";
import { Planes } from "../../../shared/lix/terrain/planes.js";
import { SeededRandom } from "../../../shared/race/index.js";

const side = fc.integer({ min: 1, max: 100 });
const position = fc.integer({ min: -120, max: 120 });
const stroke = fc.record({
  width: side,
  height: side,
  seed: fc.nat(),
  x: position,
  y: position,
  turns: fc.nat(3),
  flipped: fc.boolean(),
  dark: fc.boolean(),
});
const space = fc.record({ width: side, height: side, torusX: fc.boolean(), torusY: fc.boolean() });

test("tiles painted 32 rows at a time give the pixels that painting them as bytes does", () => {
  const property = fc.property(space, fc.array(stroke, { minLength: 1, maxLength: 6 }), (space, strokes) => {
    const planes = new Planes(space.width, space.height);
    const bytes = blankMask(space.width, space.height);
    for (const { width, height, seed, ...stroke } of strokes) {
      const random = new SeededRandom(seed);
      const tile = { width, height, pixels: new Uint8Array(width * height).map(() => random.below(3)) };
      paintPlanes(planes, tile, stroke, space);
      paint(bytes, tile, stroke, space);
    }
    expect(planes.toPixels().join("")).toBe(bytes.pixels.join(""));
    expect(planes.materialAt(space.width - 1, space.height - 1)).toBe(bytes.pixels.at(-1));
  });
  fc.assert(property, { seed: 18, numRuns: 300 });
});
