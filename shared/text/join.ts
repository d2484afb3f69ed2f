const BATCH_LENGTH = 1000;

/** As `map` and `join`, but in batches. The pieces of 200,000 lines would take ten times the memory of their text. */
export function joinMany<T>(items: readonly T[], textOf: (item: T) => string, separator: string): string {
  const batches: string[] = [];
  for (let start = 0; start < items.length; start += BATCH_LENGTH) {
    batches.push(
      items
        .slice(start, start + BATCH_LENGTH)
        .map(textOf)
        .join(separator),
    );
  }
  return batches.join(separator);
}
