import { rating as newStrength, rate } from "openskill";
import type { Color, Standing } from "../../shared/race/index.js";

/** What openskill believes of a player: the likeliest value, and how unsure that is. */
export interface Strength {
  readonly mu: number;
  readonly sigma: number;
}

export const FIRST_STRENGTH: Strength = newStrength();
const FIRST_RATING = 1500;
const POINTS_PER_MU = 40;
const PROVISIONAL_MATCHES = 10;

/** The number that players see. It leaves sigma out, which would let a rating rise with a loss. */
export function ratingOf({ mu }: Pick<Strength, "mu">): number {
  return Math.round(FIRST_RATING + (mu - FIRST_STRENGTH.mu) * POINTS_PER_MU);
}

export function isProvisional(ratedMatches: number): boolean {
  return ratedMatches < PROVISIONAL_MATCHES;
}

export interface Finisher {
  readonly color: Color;
  readonly forfeited: boolean;
}

/** A player's color's rank. Whoever forfeited comes after every color. */
function placeOf({ color, forfeited }: Finisher, standings: readonly Standing[]): number {
  return (!forfeited && standings.find((standing) => standing.color === color)?.rank) || standings.length + 1;
}

/** A win takes a rival, and no rival ahead. A tie for first is one too, unless nobody scored. */
export function hasWon(player: Finisher, all: readonly Finisher[], standings: readonly Standing[]): boolean {
  const place = placeOf(player, standings);
  const rivals = all.filter(({ color }) => color !== player.color).map((rival) => placeOf(rival, standings));
  if (player.forfeited || rivals.length === 0 || rivals.some((rival) => rival < place)) return false;
  const scored = standings.some(({ color, points }) => color === player.color && points > 0);
  return scored || rivals.every((rival) => rival > place);
}

/**
 * Each player's strength after a match. A color has the same runners however many play it, so it is as strong as its
 * players' mean, not their sum: each player is rated alone against the means of the other colors.
 */
export function strengthsAfter(players: readonly (Finisher & Strength)[], standings: readonly Standing[]): Strength[] {
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
  const colors = [...new Set(players.map(({ color }) => color))].map((color) => {
    const team = players.filter((player) => player.color === color);
    const strength = {
      mu: mean(team.map(({ mu }) => mu)),
      sigma: Math.sqrt(mean(team.map(({ sigma }) => sigma ** 2))),
    };
    return { color, team, strength, place: Math.min(...team.map((player) => placeOf(player, standings))) };
  });
  const rated = (sides: readonly { strength: Strength; place: number }[]): Strength[] =>
    rate(
      sides.map(({ strength }) => [strength]),
      { rank: sides.map(({ place }) => place) },
    ).flat();
  const ofColors = rated(colors);
  return players.map((player) => {
    const own = colors.findIndex(({ color }) => color === player.color);
    if (colors[own].team.length === 1) return ofColors[own];
    const alone = { strength: { mu: player.mu, sigma: player.sigma }, place: placeOf(player, standings) };
    return rated(colors.with(own, { ...colors[own], ...alone }))[own];
  });
}
