import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as shapes from "../../shared/lix/terrain/shapes.js";
import { PROJECT_ROOT } from "../support/cli.js";

const bothWays = (name, shape) => ({ [`${name}Right`]: shape.right, [`${name}Left`]: shape.left });

const SHAPES = {
  ...bothWays("bashRound", shapes.ROUND_BASH),
  ...bothWays("bashSquare", shapes.SQUARE_BASH),
  ...bothWays("mine", shapes.MINE),
  ...bothWays("brick", shapes.BRICK),
  ...bothWays("longPlank", shapes.LONG_PLANK),
  ...bothWays("shortPlank", shapes.SHORT_PLANK),
  ...Object.fromEntries(shapes.CUBE_STAGES.map((shape, stage) => [`cubeFrame${stage + 2}`, shape])),
  implosion: shapes.IMPLOSION,
  explosion: shapes.EXPLOSION,
};

/** A pixel outside the box lengthens a row or throws. */
function draw(shape, { left, top, width, height }) {
  const picture = Array.from({ length: height }, () => Array(width).fill("."));
  for (const { dx, dy, rows, testedRows } of shape) {
    for (let row = 0; row < 32; row++) {
      if ((rows >> row) & 1) picture[dy + row - top][dx - left] = (testedRows >> row) & 1 ? "#" : "+";
    }
  }
  return picture.map((row) => Object.values(row).join(""));
}

describe("the shapes that lix dig and build", () => {
  const { masks, additions } = JSON.parse(readFileSync(join(PROJECT_ROOT, "docs/rules/masks.json"), "utf8"));

  test.each(Object.entries({ ...masks, ...additions }))("%s", (name, mask) => {
    expect(draw(SHAPES[name], mask)).toEqual(mask.rows ?? Array(mask.height).fill("#".repeat(mask.width)));
  });
});
