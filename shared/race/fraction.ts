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

/** A whole number as it is. Any other stays exact as text: `7/2`. */
export function exactValue(fraction: Fraction): number | string {
  const [numerator, denominator] = lowestTerms(fraction);
  return denominator === 1 ? numerator : `${numerator}/${denominator}`;
}
