// What `backup` and `restore` share.
import { SingleBar } from "cli-progress";
import type { Command } from "commander";
import { flagOf, readSettings, SETTINGS, SettingError, variableOf } from "../settings.js";
import type { CopyOptions } from "../store/backup.js";
import { StoreError } from "../store/failure.js";
import { type Driver, driverOf } from "../store/sql/open.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";
import { printLines } from "./terminal.js";

const NAMES = ["data", "databaseUrl"] as const;

/** Gives a command the flags that name a database, and runs `copy`, whose answer it prints. */
export function defineCopy(
  command: Command,
  copy: (driver: Driver, file: string, options: CopyOptions) => Promise<string>,
): void {
  for (const name of NAMES) {
    command.option(`${flagOf(name)} <VALUE>`, `${SETTINGS.shape[name].description} (${variableOf(name)})`);
  }
  command.action(async (file: string, flags: Record<string, unknown>) => {
    const given = NAMES.map((name) => [name, flags[name] ?? (process.env[variableOf(name)] || undefined)]);
    const stopping = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopping.abort());
    // Without a terminal, as in a container's log, it writes a line every two seconds.
    const bar = new SingleBar({ format: "{step} {bar} {value} of {total} rows", noTTYOutput: true, linewrap: true });
    const onProgress: CopyOptions["onProgress"] = (step, rows, total) => {
      if (bar.isActive) bar.update(rows, { step });
      else bar.start(total, rows, { step });
    };
    try {
      const { data, databaseUrl } = readSettings(Object.fromEntries(given));
      const driver = await driverOf({ dataDir: data, databaseUrl });
      printLines([await copy(driver, file, { onProgress, signal: stopping.signal }).finally(() => bar.stop())]);
    } catch (error) {
      if (error instanceof SettingError) throw new CommandFailure(error.message, EXIT_WRONG_CALL);
      throw error instanceof StoreError ? new CommandFailure(error.message, EXIT_FAILED) : error;
    }
  });
}
