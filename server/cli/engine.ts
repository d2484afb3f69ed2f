import { setFlagsFromString } from "node:v8";

/**
 * Node 20 optimizes even code that runs once a match, which adds 2 MB to the heap, and never frees the machine code
 * of a function that has gone out of use. This lets it. The flag holds for the whole process, so `startServer` leaves it alone.
 */
export function freeUnusedCode(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--flush-baseline-code");
}
