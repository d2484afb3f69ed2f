/** How often each time occurred, by milliseconds to three digits. Plain JSON, so that processes can pool theirs. */
export type Timings = Record<number, number>;

export interface Spread {
  readonly median: number;
  readonly p99: number;
  readonly worst: number;
}

export function noteTime(timings: Timings, milliseconds: number): void {
  const step = milliseconds < 100 ? 0.1 : 10 ** (Math.floor(Math.log10(milliseconds)) - 2);
  const rounded = Math.round(Math.round(Math.max(0, milliseconds) / step) * step * 10) / 10;
  timings[rounded] = (timings[rounded] ?? 0) + 1;
}

/** Undefined if nothing was timed. */
export function spreadOf(timings: Timings): Spread | undefined {
  const sorted = Object.entries(timings)
    .map(([milliseconds, count]) => ({ milliseconds: Number(milliseconds), count }))
    .sort((a, b) => a.milliseconds - b.milliseconds);
  const total = sorted.reduce((sum, { count }) => sum + count, 0);
  const at = (share: number): number => {
    let seen = 0;
    for (const { milliseconds, count } of sorted) {
      seen += count;
      if (seen >= share * total) return milliseconds;
    }
    return 0;
  };
  return total === 0 ? undefined : { median: at(0.5), p99: at(0.99), worst: at(1) };
}
