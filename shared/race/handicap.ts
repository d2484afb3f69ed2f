import { compareFractions, type Fraction, ONE } from "./fraction.js";

/** What a player gives up to even a match (HC1). Extra skills are left out: no replay can record them (HC3). */
export interface Handicap {
  /** Scales the number of runners. */
  readonly lix: Fraction;
  /** Scales each finite skill count. */
  readonly skills: Fraction;
  /** Ticks by which the color sets out late. */
  readonly delay: number;
  readonly score: Fraction;
}

export const NO_HANDICAP: Handicap = { lix: ONE, skills: ONE, delay: 0, score: ONE };

/** The fractions and delays that a lobby offers. */
export const HANDICAP_FRACTIONS: readonly Fraction[] = [
  ONE,
  [19, 20],
  [5, 6],
  [2, 3],
  [1, 2],
  [1, 3],
  [1, 5],
  [1, 7],
  [1, 10],
];
export const HANDICAP_DELAYS: readonly number[] = [0, 75, 150, 300, 450, 675, 900, 1350, 1800];

export function isHandicapped({ lix, skills, delay, score }: Handicap): boolean {
  return delay !== 0 || [lix, skills, score].some((part) => compareFractions(part, ONE) !== 0);
}

/** A count under a handicap, rounded up. Negative counts, which mean infinite, stay (HC2). */
export function scaleCount(count: number, [numerator, denominator]: Fraction): number {
  return count < 0 ? count : Math.floor((count * numerator + denominator - 1) / denominator);
}

/** The handicap of a team: each part is the mean of its players' (HC4, HC5). */
export function mergeHandicaps(handicaps: readonly Handicap[]): Handicap {
  if (handicaps.length === 1) return handicaps[0];
  const delays = handicaps.reduce((sum, { delay }) => sum + delay, 0);
  return {
    lix: meanFraction(handicaps.map(({ lix }) => lix)),
    skills: meanFraction(handicaps.map(({ skills }) => skills)),
    delay: Math.floor(delays / handicaps.length),
    score: meanFraction(handicaps.map(({ score }) => score)),
  };
}

type BigFraction = readonly [bigint, bigint];

/** Lix keeps each part of a fraction in a signed byte, and halves a mean until it fits (HC6). */
function meanFraction(fractions: readonly Fraction[]): Fraction {
  const sum = fractions.reduce<BigFraction>(
    ([a, b], [c, d]) => [a * BigInt(d) + BigInt(c) * b, b * BigInt(d)],
    [0n, 1n],
  );
  let mean = cancelSmallPrimes([sum[0], sum[1] * BigInt(fractions.length)]);
  while (mean[0] > 127n || mean[1] > 127n) mean = [mean[0] / 2n, mean[1] / 2n];
  const [numerator, denominator] = cancelSmallPrimes([mean[0], mean[1] || 1n]);
  return [Number(numerator), Number(denominator)];
}

function cancelSmallPrimes([numerator, denominator]: BigFraction): BigFraction {
  for (const prime of [2n, 3n, 5n, 7n, 11n]) {
    while (numerator % prime === 0n && denominator % prime === 0n) {
      numerator /= prime;
      denominator /= prime;
    }
  }
  return [numerator, denominator];
}
