import type { RefusalCode } from "../../shared/protocol/refusals.js";
import { Refusal } from "../refusal.js";
import { type Broken, firstError } from "./checking.js";
import type { Malformed } from "./upload-body.js";

const QUOTED_LENGTH_MAX = 200;

export function unknownMap(id: string): Refusal {
  return new Refusal("map/unknown", `no map has the id ${quoted(id)}`);
}

export function unknownHash(hash: string): Refusal {
  return new Refusal("map/unknown", `no map has the hash ${quoted(hash)}`);
}

export function unlessMalformed<T extends object>(result: T | Malformed): T {
  if ("malformed" in result) throw new Refusal("upload/malformed", result.malformed);
  return result;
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

export function subjectOf(id: string): string {
  return `the map ${quoted(id)}`;
}
