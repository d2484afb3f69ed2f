export type Fraction = readonly [numerator: number, denominator: number];

export const ONE: Fraction = [1, 1];

export function lowestTerms([numerator, denominator]: Fraction): Fraction {
  let [a, b] = [Math.abs(numerator), denominator];
  while (b !== 0) [a, b] = [b, a % b];
  return [numerator / a, denominator / a];
}

/** Negative, zero or positive as `a` is less than, equal to or more than `b`, exactly (EN4). */
export function compareFractions(a: Fraction, b: Fraction): number {
  return a[0] * b[1] - b[0] * a[1];
}

/** `3/4`, or just `3` for a whole number. */
export function formatFraction(fraction: Fraction): string {
  const [numerator, denominator] = lowestTerms(fraction);
  return denominator === 1 ? `${numerator}` : `${numerator}/${denominator}`;
}
