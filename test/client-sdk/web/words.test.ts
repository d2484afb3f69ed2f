import fc from "fast-check";
import { expect, test } from "vitest";
import type { MapEntry } from "../../../client-sdk/sdk/index.js";
import { verdictOf } from "../../../client-sdk/web/hud/verdict.js";
import { EVERY_MAP, foldersBelow, searchMaps } from "../../../client-sdk/web/maps/search.js";
import { groupCodeIn, hashOf, parseRoute } from "../../../client-sdk/web/route.js";
import { exactTime, handicapText } from "../../../client-sdk/web/words.js";

test("any map's id survives the address bar", () => {
  const survives = fc.property(fc.string({ unit: "grapheme" }), (subject) => {
    const { hash } = new URL(hashOf("playtest", subject), "http://localhost/");
    expect(parseRoute(hash)).toEqual({ screen: "playtest", subject });
  });
  fc.assert(survives, { seed: 1 });
});

test.each([
  { hash: "", screen: "home", subject: "" },
  { hash: "#/constructor/x", screen: "home", subject: "" },
  { hash: "#/playtest/local/100%", screen: "playtest", subject: "local/100%" },
])("the address $hash leads to $screen", ({ hash, ...route }) => {
  expect(parseRoute(hash)).toEqual(route);
});

test.each([
  "ABC234",
  " abc-234 ",
  "https://race.example.org/lix/#/room/ABC234/",
  "Come and play: http://192.168.1.20:2567/#/room/abc234.",
  "<https://race.example.org/#/room/ABC234?from=chat>",
])("the room's code is found in %s", (text) => {
  expect(groupCodeIn(text)).toBe("ABC234");
});

test.each(["", "ABC23", "https://race.example.org/#/room/ABC2345"])("there is no room's code in '%s'", (text) => {
  expect(groupCodeIn(text)).toBeUndefined();
});

test.each([
  { ticks: 0, text: "0:00.00" },
  { ticks: 14, text: "0:00.93" },
  { ticks: 901, text: "1:00.07" },
])("$ticks ticks are $text", ({ ticks, text }) => {
  expect(exactTime(ticks)).toBe(text);
});

test("a handicap names only what is given up", () => {
  expect(handicapText({ lix: "1/1", skills: "1/1", delay: 0, score: "1/1" }, "lix")).toBe("");
  expect(handicapText({ lix: "1/2", skills: "1/1", delay: 75, score: "2/3" }, "lix")).toBe(
    "1/2 lix, 5 s late, 2/3 score",
  );
});

test.each([
  { points: [2, 1], ranks: [1, 2], verdict: "Ada wins!" },
  { points: [0, 1], ranks: [2, 1], verdict: "Team Blue wins!" },
  { points: [1, 1], ranks: [1, 1], verdict: "Ada and Team Blue tie" },
  { points: [0, 0], ranks: [1, 1], verdict: "Nobody scored" },
])("$verdict", ({ points, ranks, verdict }) => {
  const players = [
    { name: "Ada", color: "red" },
    { name: "Bob", color: "blue" },
    { name: "Cy", color: "blue" },
  ] as const;
  const standings = points.map((score, team) => ({
    color: players[team].color,
    points: score,
    score,
    rank: ranks[team],
  }));
  expect(verdictOf({ standings }, players, false)).toBe(verdict);
});

test("a winner with a namesake is told by the tag, and one who was deleted has no name", () => {
  const standings = (["red", "blue"] as const).map((color, place) => ({ color, points: 1, score: 1, rank: place + 1 }));
  const verdict = (winner: string, loser: string) => {
    const players = [winner, loser].map((name, place) => ({ name, tag: `TAG${place}`, color: standings[place].color }));
    return verdictOf({ standings }, players, false);
  };
  expect([verdict("Ada", "Bob"), verdict("Ada", "ADÀ"), verdict("", "Bob")]).toEqual([
    "Ada wins!",
    "Ada #TAG0 wins!",
    "A former player wins!",
  ]);
});

const usual = { kind: "lix", author: "", players: 4, overtimeSeconds: 0 };
const MAPS = [
  { ...usual, id: "lixrace/vale", title: "Vale", kind: "party" },
  { ...usual, id: "network/races/geoo/cafe", title: "Café Noir" },
  { ...usual, id: "network/2p/simon/duel", title: "Duel", author: "Simon's dog", players: 2, overtimeSeconds: 30 },
] as MapEntry[];

test.each([
  { search: {}, titles: ["Vale", "Café Noir", "Duel"] },
  { search: { words: " NOIR  cafe " }, titles: ["Café Noir"] },
  { search: { words: "simon", players: 4 }, titles: [] },
  { search: { style: "Battle" }, titles: ["Duel"] },
  { search: { folder: "network/races" }, titles: ["Café Noir"] },
  { search: { folder: "network/race" }, titles: [] },
  { search: { words: "simon’s" }, titles: ["Duel"] },
])("the search $search finds $titles", ({ search, titles }) => {
  expect(searchMaps(MAPS, { ...EVERY_MAP, ...search }).map(({ title }) => title)).toEqual(titles);
});

test("folders keep the order of the list", () => {
  const below = (folder: string) => [...foldersBelow(folder, MAPS)].map(([path, maps]) => `${path} ${maps.length}`);
  expect(below("")).toEqual(["lixrace 1", "network 2"]);
  expect(below("network")).toEqual(["network/races 1", "network/2p 1"]);
  expect(below("lixrace")).toEqual([]);
});
