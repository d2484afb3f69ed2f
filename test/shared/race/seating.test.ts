import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  drawPermutation,
  exitPositions,
  keptCount,
  NO_HANDICAP,
  PLAYER_COLORS,
  seat,
  setUpRace,
} from "../../../shared/race/index.js";

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

describe("seating", () => {
  test("six colors share three hatches and two exits evenly", () => {
    expect(seat(3, 2, 6).positions.map(({ hatches, exits }) => `h${hatches}e${exits}`)).toEqual(
      "h0e0 h1e1 h2e0 h0e1 h1e0 h2e1".split(" "),
    );
  });

  test.each([
    { colors: 3, kept: [1, 1, 3, 3, 3, 6, 6, 6, 9, 9, 9, 12] },
    { colors: 6, kept: [1, 2, 3, 3, 3, 6, 6, 6, 6, 6, 6, 12] },
    { colors: 8, kept: [1, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8, 8] },
  ])("SE3: what $colors colors keep of 1 to 12", ({ colors, kept }) => {
    expect(upTo(12).map((index) => keptCount(index + 1, colors))).toEqual(kept);
  });

  test("SE4: a map may have no exit", () => {
    expect(seat(1, 0, 2).positions.map(({ exits }) => exits)).toEqual([[], []]);
  });

  test("SE2: the permutation leads from color to position, whatever the players' order", () => {
    const players = (["black", "red", "green"] as const).map((color, number) => ({
      number,
      name: color,
      color,
      handicap: NO_HANDICAP,
    }));
    const layout = { hatchCount: 3, exitCount: 1, overtimeTicks: 0, requiredPoints: 1 };
    const { teams } = setUpRace(layout, { players, permutation: [1, 2, 0] });
    expect(teams.map(({ color, hatches }) => `${color} ${hatches}`)).toEqual(["red 1", "green 2", "black 0"]);
    expect(() => setUpRace(layout, { players, permutation: [1, 1, 0] })).toThrow('"1 1 0" is no permutation');
  });

  test("any 1 to 100 hatches and exits are shared fairly among 1 to 8 colors", () => {
    const listed = fc.integer({ min: 1, max: 100 });
    const colors = fc.integer({ min: 1, max: PLAYER_COLORS.length });
    const property = fc.property(listed, listed, colors, (hatchCount, exitCount, colorCount) => {
      const seating = seat(hatchCount, exitCount, colorCount);
      const divides = (count: number) => count % colorCount === 0 || colorCount % count === 0;
      for (const [kind, count, kept] of [
        ["hatches", hatchCount, seating.hatchesKept],
        ["exits", exitCount, seating.exitsKept],
      ] as const) {
        expect(kept).toBe(upTo(count + 1).findLast(divides));
        const shares = seating.positions.map((position) => position[kind]);
        expect(shares.map((share) => share.length)).toEqual(upTo(colorCount).map(() => Math.max(1, kept / colorCount)));
        const owners = upTo(kept).map((index) => shares.filter((share) => share.includes(index)).length);
        expect(owners).toEqual(upTo(kept).map(() => Math.max(1, colorCount / kept)));
      }
      expect(exitPositions(seating, 0)[0]).toBe(0);
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });

  test("SE1: each sequence of draws gives another permutation, so all are equally likely", () => {
    const orders = upTo(120).map((sequence) => {
      let left = sequence;
      return drawPermutation(5, (limit) => {
        const draw = left % limit;
        left = Math.floor(left / limit);
        return draw;
      });
    });
    expect(new Set(orders.map(String)).size).toBe(120);
    expect(new Set(orders.map((order) => order.toSorted().join("")))).toEqual(new Set(["01234"]));
  });
});
