import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lixBotsKnowRoute } from "../../../../shared/lix/bot/index.js";
import { botMatch, bundled } from "./matches.js";

const { map, routes } = bundled("first-steps");

describe("a routes file", () => {
  const improvised = botMatch({ map }, ["hard", "hard"]).inputs;

  test.each([
    { what: "as committed", text: routes },
    { what: "saved on Windows", text: `\uFEFF${routes.replaceAll("\n", "\r\n")}` },
    { what: "with a field from a later release", text: routes.replace('"exit"', '"note":"x","exit"') },
  ])("is known $what", ({ text }) => {
    expect(lixBotsKnowRoute(text)).toBe(true);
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
  ])("$what makes bots improvise", ({ text }) => {
    expect(lixBotsKnowRoute(text)).toBe(false);
    expect(botMatch({ map, routes: text }, ["hard", "hard"]).inputs).toEqual(improvised);
  });

  test("with any one number changed still lets a match end", () => {
    const numbers = [...routes.matchAll(/\d+/g)];
    fc.assert(
      fc.property(fc.constantFrom(...numbers), fc.integer({ min: -5, max: 900 }), ({ 0: old, index }, number) => {
        const changed = routes.slice(0, index) + number + routes.slice(index + old.length);
        expect(botMatch({ map, routes: changed }, ["hard", "easy"]).world.isOver).toBe(true);
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});
