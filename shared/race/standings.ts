import type { Color } from "./colors.js";
import { compareFractions } from "./fraction.js";
import type { Race } from "./race.js";

export interface Standing {
  readonly color: Color;
  readonly points: number;
  /** Points after the handicap, as a float for display. */
  readonly score: number;
  /** From 1, by the exact scores. A tie shares its rank (EN5). */
  readonly rank: number;
}

export function displayScore(race: Race, team: number): number {
  const [numerator, denominator] = race.score(team);
  return numerator / denominator;
}

/** Best first, and within a tie in color order. */
export function standings(race: Race): Standing[] {
  const scores = race.setup.teams.map((_, team) => race.score(team));
  return race.setup.teams
    .map(({ color }, team) => ({
      color,
      points: race.points(team),
      score: displayScore(race, team),
      rank: 1 + scores.filter((other) => compareFractions(other, scores[team]) > 0).length,
    }))
    .sort((a, b) => a.rank - b.rank);
}
