import { COURSE_KINDS } from "../../shared/courses.js";
import { type Phase, type Rejected, STAMP_LEAD_TICKS_MAX } from "../../shared/protocol/messages.js";
import type { RefusalCode } from "../../shared/protocol/refusals.js";
import { type Action, type CourseKind, NUKE, type ParsedAction } from "../../shared/race/index.js";
import { EXPLANATION_LENGTH_MAX, fieldsOf, isCount, UNREADABLE } from "../parse.js";
import type { InputWindow } from "./input-window.js";
import { type RateLimits, TOO_FAST } from "./rate-limits.js";

export const INPUT_TYPES: ReadonlySet<string> = new Set([NUKE.type, ...COURSE_KINDS.map((kind) => kind.actionType)]);

/** A player who has given all the inputs that a match holds can still resign. */
const SPARE_NUKES = 3;

export interface InputContext {
  readonly kind: CourseKind;
  readonly limits: RateLimits;
  /** The process's time. */
  readonly now: number;
  /** Absent in the lobby. */
  readonly game?: {
    readonly phase: Phase | "over";
    readonly clock: number;
    readonly firstNukeTick: number;
    readonly window: InputWindow;
    /** Absent for a spectator. */
    readonly player?: number;
  };
}

export interface CheckedInput {
  readonly player: number;
  readonly action: Action;
  readonly stamp?: number;
}

const no = (code: RefusalCode, message: string): Rejected => ({ code, message });

/** All that an input must pass. What the rules then make of it is no error. */
export function checkInput(type: string, payload: unknown, context: InputContext): CheckedInput | Rejected {
  const { kind, limits, now, game } = context;
  const isNuke = type === NUKE.type;
  if (!(isNuke ? limits.nukes : limits.inputs).take(now)) return no("message/too-fast", TOO_FAST);
  if (!isNuke && type !== kind.actionType) {
    return no("message/unknown", `A map of the kind "${kind.name}" takes "${kind.actionType}".`);
  }
  const given = fieldsOf(payload);
  if (!given) return no("message/malformed", "An input is an object.");
  const { tick: stamp, seq, ...fields } = given;
  if (stamp !== undefined && !isCount(stamp)) return no("message/malformed", "tick: expected a whole number from 0.");
  if (seq !== undefined && !isCount(seq)) return no("message/malformed", "seq: expected a whole number from 0.");
  const parsed = isNuke ? parseNuke(fields) : parseAction(kind, fields);
  if ("error" in parsed) return no("message/malformed", parsed.error.slice(0, EXPLANATION_LENGTH_MAX));
  if (!game) return no("phase/not-running", "The match takes no input: it has not begun.");
  const { player, phase, window, firstNukeTick } = game;
  if (player === undefined) return no("seat/spectator", "A spectator cannot act for a color.");
  if (phase === "over") return no("phase/not-running", "The match takes no input: it is over.");
  if (phase !== "running") return no("phase/not-running", `The match takes no input: it is in its ${phase} phase.`);
  const clock = Math.floor(game.clock);
  if (stamp !== undefined && stamp > clock + STAMP_LEAD_TICKS_MAX) {
    return no("input/too-early", `Tick ${stamp} is more than ${STAMP_LEAD_TICKS_MAX} ticks past the clock, ${clock}.`);
  }
  if (isNuke && window.landing(stamp) < firstNukeTick) {
    return no("input/too-early", `A time trial takes no nuke before tick ${firstNukeTick}.`);
  }
  if (window.inputsLeft[player] + (isNuke ? SPARE_NUKES : 0) <= 0) {
    return no("input/limit", "You have given all the inputs that one match can hold.");
  }
  return { player, action: parsed.action, stamp };
}

function parseNuke(fields: object): ParsedAction<Action> {
  return Object.keys(fields).length === 0 ? { action: NUKE } : { error: "A nuke takes only tick and seq." };
}

function parseAction(kind: CourseKind, fields: Readonly<Record<string, unknown>>): ParsedAction<Action> {
  try {
    return kind.parseAction(fields);
  } catch {
    return { error: UNREADABLE };
  }
}
