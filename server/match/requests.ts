import { z } from "zod";
import type { RefusalCode } from "../../shared/protocol/refusals.js";
import { type Action, type CourseKind, NUKE } from "../../shared/race/index.js";
import { Refusal } from "../refusal.js";

const EXPLANATION_LENGTH_MAX = 300;

/** Some clients send nothing, or an empty list, for an empty object. */
function orEmpty(payload: unknown): unknown {
  return payload === undefined || payload === null || (Array.isArray(payload) && payload.length === 0) ? {} : payload;
}

export function parse<S extends z.ZodType>(shape: S, payload: unknown, code: RefusalCode): z.output<S> {
  const parsed = shape.safeParse(orEmpty(payload));
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  const explanation = path.length > 0 ? `${path.join(".")}: ${message}` : message;
  throw new Refusal(code, `${explanation.slice(0, EXPLANATION_LENGTH_MAX)}.`);
}

const count = z.int().min(0).optional();
const STAMPED = z.looseObject({ tick: count, seq: count });

/** The `seq` of a message, if it has a proper one, so that even a malformed input's refusal can name it. */
export function seqOf(payload: unknown): number | undefined {
  const seq = typeof payload === "object" && payload !== null && "seq" in payload ? payload.seq : undefined;
  return typeof seq === "number" && Number.isSafeInteger(seq) && seq >= 0 ? seq : undefined;
}

/** Nearly every input passes this, and is spared the cost of zod. */
function isStamped(payload: unknown): payload is z.output<typeof STAMPED> {
  if (seqOf(payload) === undefined) return false;
  const { tick } = payload as { tick?: unknown };
  return typeof tick === "number" && Number.isSafeInteger(tick) && tick >= 0;
}

export function parseInput(kind: CourseKind, type: string, payload: unknown): { action: Action; stamp?: number } {
  const {
    tick: stamp,
    seq: _,
    ...fields
  } = isStamped(payload) ? payload : parse(STAMPED, payload, "message/malformed");
  if (type === NUKE.type) {
    if (Object.keys(fields).length > 0) throw new Refusal("message/malformed", "A nuke takes only tick and seq.");
    return { action: NUKE, stamp };
  }
  const parsed = kind.parseAction(fields);
  if ("error" in parsed) throw new Refusal("message/malformed", parsed.error.slice(0, EXPLANATION_LENGTH_MAX));
  return { action: parsed.action, stamp };
}
