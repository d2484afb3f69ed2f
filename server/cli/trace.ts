import { once } from "node:events";
import type { Command } from "commander";
import type { LixAction } from "../../shared/lix/actions.js";
import { LixMap } from "../../shared/lix/map.js";
import { traceLix } from "../../shared/lix/trace.js";
import type { Recording } from "../../shared/race/recording.js";
import { CommandFailure, EXIT_WRONG_CALL } from "./exit.js";
import { openReplay } from "./open-replay.js";

export function define(command: Command): void {
  command
    .description("Print every tick of a Lix replay: its hashes, each color's counts and each lix.")
    .argument("<REPLAY>", "a replay file")
    .option("--level <FILE>", "play it on this level, not on the one that it names or carries")
    .action(trace);
}

async function trace(file: string, options: Parameters<typeof openReplay>[1]): Promise<void> {
  const { map, recording } = openReplay(file, options);
  if (!(map instanceof LixMap)) {
    throw new CommandFailure(`only Lix replays can be traced; use "verify" for a ${map.kind} replay`, EXIT_WRONG_CALL);
  }
  for (const block of traceLix(map, recording as Recording<LixAction>)) {
    if (!process.stdout.write(block)) await once(process.stdout, "drain");
  }
}
