import type { Command } from "commander";
import { restore } from "../store/backup.js";
import { defineCopy } from "./copy-database.js";
import { count } from "./terminal.js";

export function define(command: Command): void {
  command.description("fill an empty database from a backup").argument("<FILE>", "a file that `backup` wrote");
  defineCopy(command, async (driver, file, options) => {
    const { rows, takenAt } = await restore(driver, file, options);
    return `Restored ${count(rows, "row")}, saved at ${takenAt}, into ${driver.name}.`;
  });
}
