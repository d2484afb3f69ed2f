#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { explainProblem } from "../../shared/race/problem.js";
import { defaultLixFolder } from "../maps/fetched-lix.js";
import { Refusal } from "../refusal.js";
import { VERSION } from "../version.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";

interface CommandModule {
  /** Describes the command and gives it its arguments and its action. */
  define(command: Command): void;
}

const COMMANDS: Readonly<Record<string, () => Promise<CommandModule>>> = {
  serve: () => import("./serve.js"),
  demo: () => import("./demo.js"),
  check: () => import("./check.js"),
  solve: () => import("./solve.js"),
  verify: () => import("./verify.js"),
  trace: () => import("./trace.js"),
  backup: () => import("./backup.js"),
  restore: () => import("./restore.js"),
  "get-lix": () => import("./get-lix.js"),
  gateway: () => import("./gateway.js"),
  bots: () => import("./bots.js"),
  bench: () => import("./bench.js"),
};

const program = new Command("lixrace")
  .description("An authoritative race server that plays Lix's maps tick for tick.")
  .version(VERSION)
  .showHelpAfterError("Add --help to see how to call it.")
  .exitOverride();

// Importing the server's packages takes most of a second, so only the command that is called gets loaded.
const called = process.argv[2];
for (const name of Object.hasOwn(COMMANDS, called) ? [called] : Object.keys(COMMANDS)) {
  const command = program
    .command(name)
    .option("--lix <DIR>", "a folder with Lix's levels and images (LIXRACE_LIX)", defaultLixFolder())
    .option("--maps <DIR>", "a folder with maps of your own (LIXRACE_MAPS)", process.env.LIXRACE_MAPS || undefined);
  (await COMMANDS[name]()).define(command);
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_CALL;
  } else if (error instanceof CommandFailure || error instanceof Refusal) {
    console.error(`lixrace: ${error.message}`);
    const problems = error instanceof Refusal ? (error.problems ?? []) : [];
    for (const problem of problems) console.error(explainProblem("map", problem));
    process.exitCode = error instanceof CommandFailure ? error.status : EXIT_FAILED;
  } else {
    throw error;
  }
}
