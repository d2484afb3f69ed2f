import { z } from "zod";
import {
  CHAT_LENGTH_MAX,
  GRACE_TICKS_DEFAULT,
  GRACE_TICKS_MAX,
  NAME_LENGTH_MAX,
} from "../../shared/protocol/messages.js";
import type { RefusalCode } from "../../shared/protocol/refusals.js";
import {
  type Action,
  BOT_LEVELS,
  type CourseKind,
  type Fraction,
  HANDICAP_DELAYS,
  HANDICAP_FRACTIONS,
  NUKE,
  ONE,
  PLAYER_COLORS,
} from "../../shared/race/index.js";
import { Refusal } from "../refusal.js";

const MAP_ID_LENGTH_MAX = 500;
const EXPLANATION_LENGTH_MAX = 300;

/** Control characters, lone surrogates and direction overrides, which would let text spill out of its line. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu;

const line = (lengthMax: number): z.ZodType<string, string> =>
  z
    .string()
    .max(lengthMax)
    .transform((text) => text.replace(UNPRINTABLE, " ").trim());

const fractions = new Map(HANDICAP_FRACTIONS.map((fraction) => [fraction.join("/"), fraction]));
const fraction = z
  .enum([...fractions.keys()])
  .optional()
  .transform((text): Fraction => fractions.get(text ?? "") ?? ONE);
const handicap = z.strictObject({
  lix: fraction,
  skills: fraction,
  delay: z.literal(HANDICAP_DELAYS).default(0),
  score: fraction,
});
const color = z.enum(PLAYER_COLORS);
const mapId = z.string().min(1).max(MAP_ID_LENGTH_MAX);
const player = z.strictObject({ player: z.string() });

export const ROOM_OPTIONS = z.strictObject({
  map: mapId.optional(),
  private: z.boolean().default(false),
  grace: z.int().min(0).max(GRACE_TICKS_MAX).default(GRACE_TICKS_DEFAULT),
  solo: z.boolean().default(false),
  name: line(NAME_LENGTH_MAX).optional(),
  color: color.optional(),
  handicap: handicap.optional(),
  spectator: z.boolean().default(false),
  view: z.enum(["replica", "thin"]).default("replica"),
  seat: z.string().min(1).max(200).optional(),
  identity: z.string().max(1000).optional(),
  protocol: z.int().optional(),
});

export type RoomOptions = z.output<typeof ROOM_OPTIONS>;

export const REQUESTS = {
  ready: z.strictObject({ ready: z.boolean() }),
  color: z.strictObject({ color }),
  handicap,
  spectate: z.strictObject({ spectator: z.boolean() }),
  chat: z.strictObject({ text: line(CHAT_LENGTH_MAX).refine((text) => text !== "", "Say something") }),
  ping: z.strictObject({ sent: z.number() }),
  snapshot: z.strictObject({ desync: z.boolean().optional() }),
  rematch: z.strictObject({ map: mapId.optional() }),
  map: z.strictObject({ map: mapId }),
  addBot: z.strictObject({ level: z.enum(BOT_LEVELS).default("normal"), color: color.optional() }),
  kick: player,
  moveToSpectators: player,
  end: z.strictObject({}),
};

export type RequestType = keyof typeof REQUESTS;
export type RequestBody<T extends RequestType> = z.output<(typeof REQUESTS)[T]>;

export function isRequestType(type: string): type is RequestType {
  return Object.hasOwn(REQUESTS, type);
}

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
