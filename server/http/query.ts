import type { Request } from "express";
import { z } from "zod";
import { Refusal } from "../refusal.js";
import { isKey } from "../store/keys.js";

export function wholeNumber(max: number, error: string): z.ZodType<number> {
  return z
    .string({ error })
    .regex(/^\d+$/, { error })
    .transform(Number)
    .pipe(z.int({ error }).min(1, { error }).max(max, { error }));
}

export function limit(byDefault: number, max: number): z.ZodType<number> {
  return wholeNumber(max, `must be a whole number from 1 to ${max}`).default(byDefault);
}

export function key(error: string): z.ZodType<string> {
  return z.string({ error }).refine(isKey, { error });
}

/** An empty value counts as none, which is how a form sends a field that was left blank. */
export function parseQuery<T>(schema: z.ZodType<T>, { query }: Request): T {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(query).filter(([, value]) => value !== "")));
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw badQuery(String(path[0]), message);
}

export function badQuery(name: string, message: string): Refusal {
  return new Refusal("http/bad-query", `"${name}" ${message}`);
}
