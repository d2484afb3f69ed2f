import { expect, test } from "vitest";
import { TerrainHasher } from "../../../shared/lix/hashes.js";
import { AIR, EARTH, LixMap } from "../../../shared/lix/index.js";
import { SeededRandom } from "../../../shared/race/index.js";
import { firstDifference, lineupOf, makeLevel, pixelsOf, randomLevel } from "../../support/lix-levels.js";

/** TM5 and TM6, pixel by pixel. */
class PlainTerrain {
  constructor(level) {
    Object.assign(this, level, {
      terrain: level.terrain.slice(),
      builders: new Int8Array(level.terrain.length).fill(-1),
    });
  }

  wrapped(x, y) {
    const wrap = (position, length, wraps) => (wraps ? ((position % length) + length) % length : position);
    return [wrap(x, this.width, this.torusX), wrap(y, this.height, this.torusY)];
  }

  at(...position) {
    const [x, y] = this.wrapped(...position);
    return this.terrain[y * this.width + Math.max(0, Math.min(x, this.width - 1))] ?? AIR;
  }

  write(left, top, rows, team) {
    for (let row = 0; row < 32; row++) {
      const [x, y] = this.wrapped(left, top + row);
      const index = y * this.width + x;
      if (!((rows >> row) & 1) || x < 0 || x >= this.width || this.terrain[index] !== (team < 0 ? EARTH : AIR))
        continue;
      this.terrain[index] = team < 0 ? AIR : EARTH;
      this.builders[index] = team;
    }
  }

  hash() {
    const hash = this.terrain.reduce((h, byte) => Math.imul(h ^ byte, 16777619) >>> 0, 0x811c9dc5);
    return hash.toString(16).padStart(8, "0");
  }
}

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  "chunks of bits act like plain pixels, across edges and seams (seed %i)",
  (seed) => {
    const random = new SeededRandom(seed);
    const level = { ...randomLevel(random), torusX: (seed & 1) !== 0, torusY: (seed & 2) !== 0 };
    const plain = new PlainTerrain(level);
    const { terrain } = new LixMap(level).start(lineupOf("red"));
    const hasher = new TerrainHasher(terrain);
    const anywhere = () => [random.below(level.width + 80) - 40, random.below(level.height + 80) - 40];
    for (let round = 0; round < 600; round++) {
      const [x, y] = anywhere();
      const rows = random.below(2 ** 32) | 0;
      const team = random.chance(0.5) ? -1 : random.below(9);
      plain.write(x, y, rows, team);
      if (team < 0) terrain.remove(x, y, rows);
      else terrain.add(x, y, rows, team);
      const cells = Array.from({ length: 32 }, (_, row) =>
        plain.at(x, y + row) || plain.at(x + 1, y + row) ? 1 << row : 0,
      );
      expect(terrain.solid.cellStrip(x, y)).toBe(cells.reduce((strip, bit) => strip | bit));
      expect(terrain.at(x, y)).toBe(plain.at(x, y));
      if (round % 60 === 0) expect(hasher.current()).toBe(plain.hash());
    }
    expect(firstDifference(pixelsOf(terrain, "at"), plain.terrain)).toBe(-1);
    expect(firstDifference(pixelsOf(terrain, "builderAt"), plain.builders)).toBe(-1);
  },
);

test("changedChunks names the squares to redraw, forward and after a rollback", () => {
  const map = new LixMap(makeLevel({ width: 330 }));
  const { terrain } = map.start(lineupOf("red"));
  terrain.remove(40, 125, 1);
  const drawn = terrain.snapshot();
  terrain.add(325, 0, 1, 0);
  const corner = { x: 320, y: 0, width: 10, height: 32 };
  const hole = { x: 32, y: 96, width: 32, height: 32 };
  expect(terrain.changedChunks(drawn)).toEqual([corner]);
  expect(drawn.changedChunks(terrain)).toEqual([corner]);
  expect(terrain.changedChunks(map.terrain)).toEqual([corner, hole]);
  terrain.remove(325, 0, 1);
  expect(terrain.changedChunks(map.terrain)).toEqual([hole]);
  expect(() => terrain.changedChunks(new LixMap(makeLevel()).terrain)).toThrow("another map's");
});
