import { FNV_PRIME, FNV_START } from "../race/fnv.js";
import { GROUP_CODE_ALPHABET } from "./messages.js";

const TAG_LENGTH = 4;

/** A few characters that tell namesakes apart, from a player's id or, without one, a session id. */
export function tagOf(id: string): string {
  const hash = [...id].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), FNV_PRIME), FNV_START) >>> 0;
  const base = GROUP_CODE_ALPHABET.length;
  const letterAt = (place: number): string => GROUP_CODE_ALPHABET[Math.floor(hash / base ** place) % base];
  return Array.from({ length: TAG_LENGTH }, (_, place) => letterAt(place)).join("");
}
