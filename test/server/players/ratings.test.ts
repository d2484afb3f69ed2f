import { expect, test } from "vitest";
import { FIRST_STRENGTH, hasWon, ratingOf, strengthsAfter } from "../../../server/players/ratings.js";
import { PLAYER_COLORS, SeededRandom } from "../../../shared/race/index.js";

const standingsOf = (points: number[]) =>
  points.map((score, n) => ({
    color: PLAYER_COLORS[n],
    points: score,
    score,
    rank: 1 + points.filter((other) => other > score).length,
  }));

/** A player is the number of their color, with `!` if they forfeited. */
test.each([
  { rule: "the better color gains", players: "0 1", points: [5, 3], changes: "+ -", wins: [0] },
  { rule: "leaving is losing", players: "0! 1", points: [5, 3], changes: "- +", wins: [1] },
  { rule: "a tie changes nothing, and both win", players: "0 1", points: [4, 4], changes: "= =", wins: [0, 1] },
  { rule: "nobody wins without a point", players: "0 1", points: [0, 0], changes: "= =", wins: [] },
  { rule: "two who leave have tied", players: "0! 1!", points: [5, 3], changes: "= =", wins: [] },
  { rule: "a teammate who leaves loses alone", players: "0 0! 1", points: [5, 3], changes: "+ - -", wins: [0] },
  { rule: "a larger team is no stronger", players: "0 0 0 1", points: [4, 4], changes: "= = = =", wins: [0, 1, 2, 3] },
])("$rule", ({ players, points, changes, wins }) => {
  const all = players
    .split(" ")
    .map((text) => ({ color: PLAYER_COLORS[Number(text[0])], forfeited: text.endsWith("!"), ...FIRST_STRENGTH }));
  const standings = standingsOf(points);
  const signs = strengthsAfter(all, standings).map((skill) => "-=+"[Math.sign(ratingOf(skill) - 1500) + 1]);
  expect(signs.join(" ")).toBe(changes);
  expect(all.flatMap((player, n) => (hasWon(player, all, standings) ? [n] : []))).toEqual(wins);
});

/**
 * Spearman's correlation of the ratings of 48 players with their strengths. In each round they are shuffled into
 * matches of 2 to 8 colors, with one or two players each. Luck in a match is as wide as the spread of the strengths.
 */
function correlationAfter(matchesEach: number, seed: number) {
  const random = new SeededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  const players = Array.from({ length: 48 }, () => ({ strength: normal(), skill: FIRST_STRENGTH, lot: 0 }));
  for (let round = 0; round < matchesEach; round++) {
    const [colors, size] = [
      [2, 1],
      [2, 1],
      [3, 1],
      [4, 1],
      [8, 1],
      [2, 2],
      [4, 2],
    ][random.below(7)];
    for (const player of players) player.lot = random.next();
    players.sort((a, b) => a.lot - b.lot);
    for (let first = 0; first < players.length; first += colors * size) {
      const seated = players.slice(first, first + colors * size);
      const points = Array.from({ length: colors }, normal);
      for (const [n, { strength }] of seated.entries()) points[n % colors] += strength / size;
      const finishers = seated.map(({ skill }, n) => ({
        ...skill,
        color: PLAYER_COLORS[n % colors],
        forfeited: false,
      }));
      for (const [n, skill] of strengthsAfter(finishers, standingsOf(points)).entries()) seated[n].skill = skill;
    }
  }
  const byStrength = players.toSorted((a, b) => a.strength - b.strength);
  const byRating = players.toSorted((a, b) => ratingOf(a.skill) - ratingOf(b.skill));
  const squares = byRating.reduce((sum, player, place) => sum + (place - byStrength.indexOf(player)) ** 2, 0);
  return 1 - (6 * squares) / (players.length ** 3 - players.length);
}

test.each([1, 2, 3])("200 matches each put players of known strength in nearly the right order, seed %i", (seed) => {
  expect(correlationAfter(1, seed)).toBeLessThan(0.9);
  expect(correlationAfter(200, seed)).toBeGreaterThan(0.9);
});
