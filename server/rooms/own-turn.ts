import { setImmediate as nextTurn } from "node:timers/promises";

let last: Promise<void> = Promise.resolve();

/** Lets one caller through in each turn of the event loop, so that ticks and inputs come between a crowd's joins. */
export function ownTurn(): Promise<void> {
  last = last.then(() => nextTurn());
  return last;
}
