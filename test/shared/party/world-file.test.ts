import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { loadWorld } from "../../../shared/party/files/load.js";
import { worldJsonSchema } from "../../../shared/party/files/schema.js";
import { PartyMap } from "../../../shared/party/map.js";
import { bytesOf, lineupOf, mapOfFile, raceBots, readProjectFile, wilderness, worldYaml } from "./support.js";

const page = readProjectFile("docs/world-authors.md").toString();
const example = page.match(/```yaml\n(.*?)```/s)[1];

test("the authors' example loads as printed, without a warning, and two bots finish it", () => {
  const { world, problems } = loadWorld(bytesOf(example));
  expect(problems).toEqual([]);
  expect(raceBots(new PartyMap(world), lineupOf(2)).statuses).toEqual(["finished", "finished"]);
});

test("the published JSON Schema is current (scripts/world-schema.ts renews it)", () => {
  expect(JSON.parse(readProjectFile("docs/world.schema.json").toString())).toEqual(worldJsonSchema());
});

describe("a world reads the same when saved", () => {
  const text = example.replace("The Ferry", "La Fähre");
  test.each([
    ["with CRLF", bytesOf(text.replaceAll("\n", "\r\n"))],
    ["with CR", bytesOf(text.replaceAll("\n", "\r"))],
    ["with a byte order mark", bytesOf(`\ufeff${text}`)],
    ["as UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["as Windows-1252", Buffer.from(text, "latin1")],
    ["with decomposed accents", bytesOf(text.normalize("NFD"))],
    ["with spaces and tabs at the ends of lines", bytesOf(text.replaceAll("\n", " \t\n"))],
    ["with an empty line after each", bytesOf(text.replaceAll("\n", "\n\n"))],
    ["with no-break spaces", bytesOf(text.replaceAll(" ", "\u00a0"))],
    ["with document markers, and no last line end", bytesOf(`%YAML 1.1\n---\n${text}...`)],
    ["without quotes around the tilde", bytesOf(text.replace('"~"', "~"))],
    ["by a formatter", bytesOf(stringify(parse(text), { indent: 4 }))],
    ["as JSON", bytesOf(JSON.stringify(parse(text)))],
  ])("%s", (_how, bytes) => {
    expect(mapOfFile(bytes).pack()).toEqual(mapOfFile(bytesOf(text)).pack());
  });
});

test("terrains without a look get one from their names, word by word", () => {
  const terrains = {
    grass: { class: "land", color: "#ABCDEF", glyph: "," },
    street: { class: "land" },
    road: { class: "land" },
    sea: { class: "water" },
    wall: { class: "rock" },
  };
  const [grass, street, road, sea] = mapOfFile(bytesOf(worldYaml({ terrains, places: { w: wilderness(".") } }))).world
    .data.terrains;
  expect([grass.color, grass.glyph, street.color, sea.glyph]).toEqual(["#abcdef", ",", road.color, "~"]);
});

describe("a file is refused, with its cause", () => {
  const levels = Array.from(
    { length: 9 },
    (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`)}]`,
  );
  const rows = (width, height) => Array(height).fill(".".repeat(width)).join(" ");
  const places = (count, grid) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [index || "w", wilderness(grid)]));
  test.each([
    ["empty", "", "not-a-world", "format: 1"],
    ["a list", "- 1", "not-a-world", "format: 1"],
    ["indented with tabs", example.replaceAll("\n  ", "\n\t"), "bad-yaml", "Tabs are not allowed"],
    ["with a number in quotes", example.replace("players: 2", 'players: "2"'), "bad-value", 'not the text "2"'],
    ["with an empty title", example.replace("The Ferry", ""), "bad-value", "title has no value"],
    ["with a key twice", `${example}title: Again`, "bad-yaml", "must be unique"],
    ["with two documents", `${example}---\n${example}`, "bad-yaml", "a file holds one world"],
    [
      "with a color that YAML takes for a comment",
      example.replace("  wall: { class: rock }", "  wall:\n    class: rock\n    color: #333333"),
      "bad-value",
      "a color in quotes",
    ],
    ["with a folded grid", example.replace("grid: |", "grid: >"), "unknown-symbol", 'below "grid: |"'],
    ["an alias bomb", ["l0: &l0 [x]", ...levels].join("\n"), "bad-yaml", "alias count"],
    ["too many aliases", `a: &a 1\nb: [${Array(101).fill("*a")}]`, "too-big", "more than 100 aliases"],
    ["deep brackets", "[".repeat(100_000), "too-big", "nested"],
    ["deep blocks", "- ".repeat(10_000), "bad-yaml", ""],
    ["a flood of keys", Array.from({ length: 20_000 }, (_, key) => `k${key}: 1`).join("\n"), "too-big", "tokens"],
    ["too many bytes", "#".repeat(256 * 1024 + 1), "too-big", "256 KiB"],
    ["too wide", worldYaml({ places: places(1, rows(129, 1)) }), "bad-grid", "1 to 128"],
    ["too many tiles", worldYaml({ places: places(3, rows(128, 128)) }), "too-big", "may have 40000"],
    ["too many places", worldYaml({ places: places(64, ".") }), "too-big", "65 places"],
  ])("%s", (_what, text, code, message) => {
    const { world, problems } = loadWorld(bytesOf(text));
    expect(world).toBeUndefined();
    expect(problems).toContainEqual(
      expect.objectContaining({ code: `world/${code}`, message: expect.stringContaining(message) }),
    );
  });
});

describe("fuzzing: a damaged world loads or gets a clear error", () => {
  const numRuns = Number(process.env.PARTY_FUZZ_RUNS ?? 120);

  function expectSoundAnswer(text) {
    const { world, problems } = loadWorld(bytesOf(text), { searchRoutes: false });
    expect(world === undefined).toBe(problems.some(({ severity }) => severity === "error"));
    for (const { message } of problems) expect(message).not.toMatch(/\p{Cc}|undefined|NaN|Invalid input/u);
    if (world) raceBots(new PartyMap(world), lineupOf(1), { ticksMax: 40 });
  }

  test("damage to its text", () => {
    const piece = fc.constantFrom(...'\n\t :-#&*![]{}|>"~.09\u001bé😀', "", "__proto__", "999999999999", "*a", "&a ");
    const edits = fc.array(fc.tuple(fc.nat(example.length), fc.nat(3), piece), { minLength: 1, maxLength: 3 });
    const damage = (text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut);
    fc.assert(
      fc.property(edits, (list) => expectSoundAnswer(list.reduce(damage, example))),
      { seed: 1, numRuns },
    );
  });

  test("damage to its values", () => {
    const pathsIn = (value) =>
      typeof value === "object"
        ? Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])])
        : [];
    const values = fc.constantFrom(
      undefined,
      null,
      true,
      -1,
      0,
      1,
      7,
      1.5,
      "",
      "cave",
      "meadow",
      "town",
      "combat",
      "constructor",
      [],
      {},
      ["cave", 3, 1],
    );
    const edits = fc.array(fc.tuple(fc.constantFrom(...pathsIn(parse(example))), values), {
      minLength: 1,
      maxLength: 2,
    });
    const original = JSON.stringify(parse(example));
    const check = (list) => {
      const world = JSON.parse(original);
      for (const [path, value] of list) {
        const owner = path.slice(0, -1).reduce((inner, key) => inner?.[key], world);
        if (owner instanceof Object) owner[path.at(-1)] = structuredClone(value);
      }
      expectSoundAnswer(JSON.stringify(world));
    };
    fc.assert(fc.property(edits, check), { seed: 1, numRuns });
  });
});
