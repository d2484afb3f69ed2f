import { LixraceError } from "../sdk/index.js";

const PROBLEMS_SHOWN = 2;

/** Something that the gateway itself will not do. The message is for the player. */
export class Declined extends Error {}

/** A refusal in words for the player. Undefined for an error that is a fault of the gateway's. */
export function explain(error: unknown): string | undefined {
  if (error instanceof Declined) return error.message;
  if (!(error instanceof LixraceError)) return undefined;
  // Its message names the server's address behind the gateway.
  if (error.code === "link/unreachable") return "The server does not answer. Try again in a moment.";
  const errors = (error.problems ?? []).filter(({ severity }) => severity === "error").slice(0, PROBLEMS_SHOWN);
  const details = errors
    .filter(({ message }) => !error.message.includes(message))
    .map(({ line, message }) => (line === undefined ? `${message}.` : `Line ${line}: ${message}.`));
  return [error.message, ...details].join(" ");
}
