import type { Command } from "commander";
import { backUp } from "../store/backup.js";
import { defineCopy } from "./copy-database.js";
import { count } from "./terminal.js";

export function define(command: Command): void {
  command.description("save the database to one file, while matches run").argument("<FILE>", "the file to write");
  defineCopy(command, async (driver, file, options) => {
    const { rows } = await backUp(driver, file, options);
    return `Saved ${count(rows, "row")} of ${driver.name} to ${file}.`;
  });
}
