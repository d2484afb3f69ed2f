import type { z } from "zod";
import type { RefusalCode } from "../shared/protocol/refusals.js";
import { Refusal } from "./refusal.js";

export const EXPLANATION_LENGTH_MAX = 300;
/** Given when a check throws, as turning an object into text does if a client has set its `toString`. */
export const UNREADABLE = "A field holds something that cannot be read.";

/** A payload's fields, or undefined if it is no object. Some clients send nothing, or an empty list, for `{}`. */
export function fieldsOf(payload: unknown): Readonly<Record<string, unknown>> | undefined {
  if (payload === undefined || payload === null) return {};
  if (Array.isArray(payload)) return payload.length === 0 ? {} : undefined;
  return typeof payload === "object" && !ArrayBuffer.isView(payload) ? (payload as Record<string, unknown>) : undefined;
}

export function isCount(value: unknown): value is number {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0;
}

/** Checks what a client has sent. It throws nothing but a `Refusal`, which names the first wrong field. */
export function parse<S extends z.ZodType>(shape: S, payload: unknown, code: RefusalCode): z.output<S> {
  let parsed: z.ZodSafeParseResult<z.output<S>>;
  try {
    parsed = shape.safeParse(fieldsOf(payload) ?? payload);
  } catch {
    throw new Refusal(code, UNREADABLE);
  }
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  const explanation = path.length > 0 ? `${path.join(".")}: ${message}` : message;
  throw new Refusal(code, `${explanation.slice(0, EXPLANATION_LENGTH_MAX)}.`);
}
