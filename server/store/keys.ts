/** Whether a text from outside could be an id or a hash. No other is looked up: Postgres fails on NUL. */
export function isKey(text: string): boolean {
  return /^[^\p{Cc}\p{Cs}]{1,200}$/u.test(text);
}
