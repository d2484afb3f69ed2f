import { expect, test } from "vitest";
import { searchKey } from "../../../shared/text/search.js";

test.each([
  ["Don’t Stop", "don't stop"],
  ["Don´t", "don't"],
  ["“Crème” – Brûlée…", '"creme" - brulee...'],
  ["Été".normalize("NFD"), "ete"],
])("%s is found as %s", (written, typed) => {
  expect(searchKey(written)).toBe(typed);
});
