import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lixKind } from "../../../shared/lix/index.js";
import { plainLineup } from "../../../shared/race/index.js";
import { BUNDLED, bundled } from "./bot/matches.js";

const { map, routes } = bundled("first-steps");

function firstRun(text: string | undefined, on = map) {
  const solver = lixKind.createSolver(on.start(plainLineup(2)), { color: "red", routes: text });
  while (!solver.best && solver.work < 1_000_000) solver.advance(200);
  return { inputs: solver.best?.inputs, work: solver.work };
}

describe("a routes file", () => {
  test("shortens the search", () => {
    const work = (usesRoutes: boolean) =>
      BUNDLED.reduce((sum, { map, routes }) => sum + firstRun(usesRoutes ? routes : undefined, map).work, 0);
    expect(work(true)).toBeLessThan(work(false));
  });

  test.each([
    { what: "as committed", text: routes },
    { what: "saved on Windows", text: `\uFEFF${routes.replaceAll("\n", "\r\n")}` },
    { what: "with a field from a later release", text: routes.replace('"exit"', '"note":"x","exit"') },
  ])("is known $what", ({ text }) => {
    expect(lixKind.botsKnowRoute(text)).toBe(true);
  });

  test.each([
    { what: "that is missing", text: undefined },
    { what: "that is empty", text: "" },
    { what: "that is cut short", text: routes.slice(0, 100) },
    { what: "that holds null", text: "null" },
    { what: "of another version", text: routes.replace('"version":1', '"version":2') },
    { what: "with no route", text: '{"version":1,"routes":[]}' },
    { what: "with an unknown skill", text: routes.replace("digger", "teleporter") },
    { what: "with half an area", text: routes.replace(/"area":\[\d+,\d+,/, '"area":[') },
    { what: "that would scan for miles", text: routes.replace('"at":"wall"', '"at":"wall","before":1000000000') },
  ])("$what counts as none", ({ text }) => {
    expect(lixKind.botsKnowRoute(text)).toBe(false);
    expect(firstRun(text)).toEqual(firstRun(undefined));
  });

  test("with any one number changed still lets the solver find a way", () => {
    const numbers = [...routes.matchAll(/\d+/g)];
    fc.assert(
      fc.property(fc.constantFrom(...numbers), fc.integer({ min: -5, max: 900 }), ({ 0: old, index }, number) => {
        const changed = routes.slice(0, index) + number + routes.slice(index + old.length);
        expect(firstRun(changed).inputs).toBeDefined();
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});
