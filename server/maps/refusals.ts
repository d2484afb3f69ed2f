import type { RefusalCode } from "../../shared/protocol/refusals.js";
import { Refusal } from "../refusal.js";
import { firstError } from "./checking.js";
import type { Broken } from "./jobs.js";

const QUOTED_LENGTH_MAX = 200;

export function unknownMap(id: string): Refusal {
  return new Refusal("map/unknown", `no map has the id ${quoted(id)}`);
}

/** Lets a job's result through, unless it is the checker's report. */
export function unlessBroken<T extends object>(
  result: T | Broken,
  subject: string,
  code: RefusalCode = "map/broken",
): T {
  if (!isBroken(result)) return result;
  throw new Refusal(code, `${subject} cannot be played: ${firstError(result.problems)}`, { problems: result.problems });
}

export function quoted(text: string): string {
  return JSON.stringify(text.length > QUOTED_LENGTH_MAX ? `${text.slice(0, QUOTED_LENGTH_MAX)}…` : text);
}

function isBroken(result: object): result is Broken {
  return "problems" in result;
}
