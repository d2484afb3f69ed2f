/** One figure beside its baseline. */
export interface Row {
  /** The benchmark's name. Its further figures add a word: `bandwidth/thin`. */
  readonly name: string;
  readonly value: number;
  readonly baseline: number;
  readonly unit: string;
  readonly target: Target;
  /** What the baseline is, and what else a reader needs to judge the figure. */
  readonly note: string;
  /** Why the row does not hold, whatever its figure. */
  readonly fault?: string;
}

export interface Target {
  readonly of: "ratio" | "value";
  readonly is: ">=" | "<=" | "<";
  readonly limit: number;
}

export const ratioAtLeast = (limit: number): Target => ({ of: "ratio", is: ">=", limit });
export const ratioAtMost = (limit: number): Target => ({ of: "ratio", is: "<=", limit });
export const valueAtLeast = (limit: number): Target => ({ of: "value", is: ">=", limit });
export const valueAtMost = (limit: number): Target => ({ of: "value", is: "<=", limit });
export const valueUnder = (limit: number): Target => ({ of: "value", is: "<", limit });

export function ratioOf({ value, baseline }: Row): number {
  return value === baseline ? 1 : value / baseline;
}

export function holds(row: Row): boolean {
  const { of, is, limit } = row.target;
  const figure = of === "ratio" ? ratioOf(row) : row.value;
  const meets = { ">=": figure >= limit, "<=": figure <= limit, "<": figure < limit };
  return row.fault === undefined && meets[is];
}

/** To three digits, but a whole number stays as it is. */
export function rounded(figure: number): number {
  return Math.abs(figure) >= 100 ? Math.round(figure) : Number(figure.toPrecision(3));
}
