import { expect, test } from "vitest";
import { joinMany } from "../../../shared/text/join.js";

test.each([0, 1, 999, 1000, 1001, 3000])("%i items join as they do in one go", (length) => {
  const items = Array.from({ length }, (_, index) => index);
  expect(joinMany(items, String, ", ")).toBe(items.join(", "));
});
