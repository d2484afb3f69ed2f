import { expect, test } from "vitest";
import { landmarksOf, layOutTags } from "../../../../client-sdk/web/stage/sketch.js";
import { seat } from "../../../../shared/index.js";

const tagsOf = (hatchXs, colors) => {
  const landmarks = landmarksOf(
    seat(hatchXs.length, 1, colors),
    hatchXs.map((x) => ({ x, y: 100 })),
    [{ x: 500, y: 100 }],
  );
  return layOutTags(landmarks, { width: 600, height: 200 });
};

test.each([
  { rule: "a dropped hatch has no tag", xs: [50, 200, 350], colors: 2, texts: ["Start A", "Start B", "Exit AB"] },
  { rule: "hatches on one spot share a tag", xs: [50, 50, 52], colors: 3, texts: ["Start ABC", "Exit ABC"] },
  { rule: "close hatches do without the words", xs: [50, 80], colors: 2, texts: ["A", "B", "AB"] },
])("$rule", ({ xs, colors, texts }) => {
  expect(tagsOf(xs, colors).map(({ text }) => text)).toEqual(texts);
});

test("letters that would still collide take other rows", () => {
  expect(tagsOf([50, 57, 64], 3).map(({ middle }) => middle.y)).toEqual([80, 60, 120, 120]);
});
