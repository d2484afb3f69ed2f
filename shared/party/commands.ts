import type { Nuke, ParsedAction } from "../race/course.js";
import { DIRECTIONS, type Direction } from "./grid.js";

export const CONTROL_MODES = ["follow", "solo", "round-robin"] as const;
export type ControlMode = (typeof CONTROL_MODES)[number];

/** The payload of a `command` message. */
export type Command =
  | { readonly verb: "step" | "attack" | "turn"; readonly direction: Direction }
  /** Without a side, a portal; with one, the town that stands on this tile. */
  | { readonly verb: "enter"; readonly side?: Direction }
  | { readonly verb: "board" | "leave-vehicle" | "wait" }
  /** The whole party, by the teleport of this name. */
  | { readonly verb: "teleport"; readonly name: string }
  /** The acting member alone, within a dungeon room. */
  | { readonly verb: "blink"; readonly x: number; readonly y: number }
  /** `member` is the one who acts next in `solo` or `round-robin`. */
  | { readonly verb: "mode"; readonly mode: ControlMode; readonly member?: number };

export type CommandAction = { readonly type: "command" } & Command;
export type PartyAction = CommandAction | Nuke;

export const NAME_LENGTH_MAX = 40;

interface Field {
  readonly expected: string;
  accepts(value: unknown): boolean;
}

const oneOf = (choices: readonly unknown[]): Field => ({
  expected: `one of ${choices.join(", ")}`,
  accepts: (value) => choices.includes(value),
});
const optional = (field: Field): Field => ({ ...field, accepts: (value) => value == null || field.accepts(value) });

const direction = oneOf(DIRECTIONS);
const index: Field = {
  expected: "a whole number from 0 to 999",
  accepts: (value) => typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= 999,
};
const name: Field = {
  expected: `a text of up to ${NAME_LENGTH_MAX} characters`,
  accepts: (value) => typeof value === "string" && value.length <= NAME_LENGTH_MAX,
};

const FIELDS: Readonly<Record<Command["verb"], Readonly<Record<string, Field>>>> = {
  step: { direction },
  attack: { direction },
  turn: { direction },
  enter: { side: optional(direction) },
  board: {},
  "leave-vehicle": {},
  wait: {},
  teleport: { name },
  blink: { x: index, y: index },
  mode: { mode: oneOf(CONTROL_MODES), member: optional(index) },
};
const verb = oneOf(Object.keys(FIELDS));

export function parseCommand(payload: Readonly<Record<string, unknown>>): ParsedAction<CommandAction> {
  if (!verb.accepts(payload.verb)) return { error: `"verb" must be ${verb.expected}` };
  const fields = FIELDS[payload.verb as Command["verb"]];
  const keys = ["verb", ...Object.keys(fields)];
  if (Object.keys(payload).some((key) => !keys.includes(key))) {
    return { error: `a ${payload.verb} command takes only ${keys.map((key) => `"${key}"`).join(" and ")}` };
  }
  for (const [key, field] of Object.entries(fields)) {
    if (!field.accepts(payload[key])) return { error: `"${key}" must be ${field.expected}` };
  }
  return { action: { type: "command", ...plainCommand(payload as Command) } };
}

/** Just the command's own fields, in a fixed order, so that equal commands are equal as JSON. */
export function plainCommand(command: Command): Command {
  const entries = ["verb", ...Object.keys(FIELDS[command.verb])].map((key) => [key, Reflect.get(command, key)]);
  return Object.fromEntries(entries.filter(([, value]) => value != null));
}
