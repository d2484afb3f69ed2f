import { z } from "zod";
import { BOT_LEVELS, type Fraction, HANDICAP_DELAYS, HANDICAP_FRACTIONS, ONE, PLAYER_COLORS } from "../race/index.js";
import {
  CHAT_LENGTH_MAX,
  GRACE_TICKS_DEFAULT,
  GRACE_TICKS_MAX,
  NAME_LENGTH_MAX,
  PLAYLIST_LENGTH_MAX,
} from "./messages.js";

const MAP_ID_LENGTH_MAX = 500;

/** Control characters, lone surrogates and direction overrides, which would let text spill out of its line. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu;
/** The blank Braille pattern counts as a symbol, and shows nothing all the same. */
const VISIBLE = /[^\p{Default_Ignorable_Code_Point}\p{Cf}\p{M}\p{Z}\u2800]/u;

/** Text that stays on one line. The pipe keeps zod from measuring a value that is no string. */
export const line = (lengthMax: number): z.ZodType<string, string> =>
  z
    .string()
    .pipe(z.string().max(lengthMax))
    .transform((text) => text.replace(UNPRINTABLE, " ").trim());

/** May be empty, which asks for the usual name. */
export const NAME = line(NAME_LENGTH_MAX).refine(
  (name) => name === "" || VISIBLE.test(name),
  "A name needs a character that can be seen",
);

const key = (lengthMax: number): z.ZodType<string, string> => z.string().pipe(z.string().min(1).max(lengthMax));
export const MAP_ID = key(MAP_ID_LENGTH_MAX);

const fractions = new Map(HANDICAP_FRACTIONS.map((fraction) => [fraction.join("/"), fraction]));
const fraction = z
  .enum([...fractions.keys()])
  .optional()
  .transform((text): Fraction => fractions.get(text ?? "") ?? ONE);
const handicap = z.strictObject({
  lix: fraction,
  skills: fraction,
  delay: z.literal<readonly number[]>(HANDICAP_DELAYS).default(0),
  score: fraction,
});
const color = z.enum(PLAYER_COLORS);
const sessionId = z.string();

const CREATE_OPTIONS = z.strictObject({
  /** A map's id. */
  map: MAP_ID.optional(),
  private: z.boolean().default(false),
  grace: z.int().min(0).max(GRACE_TICKS_MAX).default(GRACE_TICKS_DEFAULT),
  /** A time trial. */
  solo: z.boolean().default(false),
});

const JOIN_OPTIONS = z.strictObject({
  name: NAME.optional(),
  color: color.optional(),
  handicap: handicap.optional(),
  spectator: z.boolean().default(false),
  view: z.enum(["replica", "thin"]).default("replica"),
  /** True for a client that shows no running match from the state, and has many sockets to read. */
  batchPatches: z.boolean().optional(),
  /** True for a seat beside the one that this identity is connected to, false to take that one over. */
  secondSeat: z.boolean().optional(),
  /** The token of a seat to come back to. */
  seat: key(200).optional(),
  /** A player's token. */
  identity: z.string().pipe(z.string().max(1000)).optional(),
  protocol: z.int().optional(),
});

/** The body of a matchmaking request. */
export const MATCHMAKE_OPTIONS = CREATE_OPTIONS.extend(JOIN_OPTIONS.shape);

/** What a client may send besides inputs. */
export const REQUESTS = {
  ready: z.strictObject({ ready: z.boolean() }),
  color: z.strictObject({ color }),
  handicap,
  spectate: z.strictObject({ spectator: z.boolean() }),
  chat: z.strictObject({ text: line(CHAT_LENGTH_MAX).refine((text) => text !== "", "Say something") }),
  ping: z.strictObject({ sent: z.number() }),
  snapshot: z.strictObject({ desync: z.boolean().optional(), played: z.boolean().optional() }),
  rematch: z.strictObject({ map: MAP_ID.optional() }),
  map: z.strictObject({ map: MAP_ID }),
  addBot: z.strictObject({ level: z.enum(BOT_LEVELS).default("normal"), color: color.optional() }),
  kick: z.strictObject({ player: sessionId }),
  moveToSpectators: z.strictObject({ player: sessionId }),
  end: z.strictObject({}),
  lock: z.strictObject({ locked: z.boolean() }),
  unbar: z.strictObject({ player: sessionId }),
  playlist: z.strictObject({ maps: z.array(MAP_ID).pipe(z.array(z.string()).max(PLAYLIST_LENGTH_MAX)) }),
  /** Says only that its sender is at work, as a host who looks through the maps is. */
  active: z.strictObject({}),
  report: z.strictObject({ player: sessionId, reason: line(CHAT_LENGTH_MAX).default("") }),
};

export type RequestType = keyof typeof REQUESTS;
/** Each request as a client writes it. */
export type Requests = { [T in RequestType]: Readonly<z.input<(typeof REQUESTS)[T]>> };
/** A request once it is checked, with its defaults. */
export type RequestBody<T extends RequestType> = z.output<(typeof REQUESTS)[T]>;
export type MatchmakeOptions = z.output<typeof MATCHMAKE_OPTIONS>;

export interface CreateOptions extends Readonly<z.input<typeof CREATE_OPTIONS>> {}
export interface JoinOptions extends Readonly<z.input<typeof JOIN_OPTIONS>> {}
/** A handicap as a client asks for it. Fractions are written `2/3`, and a part left out is no handicap. */
export interface HandicapWish extends Readonly<z.input<typeof handicap>> {}

export function isRequestType(type: string): type is RequestType {
  return Object.hasOwn(REQUESTS, type);
}
