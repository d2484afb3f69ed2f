import { LRUCache } from "lru-cache";

/** So that a row which every page of a list meets is named once an hour, not each time. */
const named = new LRUCache<string, true>({ max: 1000, ttl: 3_600_000 });
let listener = (_table: string, _key: string): void => {};

export function onDamage(hear: typeof listener): void {
  listener = hear;
}

/** What `read` makes of a row. If it throws or gives nothing, the row is reported as damaged, and costs no other. */
export function readRow<T>(table: string, key: string | number, read: () => T | undefined): T | undefined {
  try {
    const value = read();
    if (value !== undefined) return value;
  } catch {
    // Reported below.
  }
  if (!named.has(`${table} ${key}`)) listener(table, String(key));
  named.set(`${table} ${key}`, true, { noUpdateTTL: true });
  return undefined;
}
