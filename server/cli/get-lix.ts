import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { isFolder } from "../maps/disk.js";
import { fetchedLixFolder, LIX_VERSION } from "../maps/fetched-lix.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";
import { printable, printLines } from "./terminal.js";
import type { FolderOptions } from "./workspace.js";

const REPOSITORY = "https://github.com/SimonN/LixD";
const TAG = `v${LIX_VERSION}`;
const FOLDERS = ["levels", "images"];
const LICENSE = "doc/copying.txt";

export function define(command: Command): void {
  command
    .description(`fetch the maps and tiles of Lix ${LIX_VERSION}, with git, to where every command finds them`)
    .option("--from <URL>", `a git repository of Lix with the tag ${TAG}`, REPOSITORY)
    .action(async ({ from, lix }: FolderOptions & { from: string }) => {
      const to = lix ?? fetchedLixFolder();
      const isNew = await getLix({ from, to });
      const use = command.getOptionValueSource("lix") === "cli" ? "Name it with --lix." : "Every command finds them.";
      printLines([`Lix's maps are ${isNew ? "" : "already "}in ${to}`, `${use} A running server needs a restart.`]);
    });
}

/** The folder appears whole or not at all. False if it has Lix's maps already, which are then left as they are. */
export async function getLix({ from = REPOSITORY, to }: { from?: string; to: string }): Promise<boolean> {
  if (FOLDERS.every((name) => isFolder(join(to, name)))) return false;
  if (existsSync(to) && (!isFolder(to) || readdirSync(to).length > 0)) {
    throw new CommandFailure(`"${printable(to)}" is in the way: it is neither Lix's nor empty`, EXIT_WRONG_CALL);
  }
  const scratch = makeScratchBeside(resolve(to));
  const [clone, fetched] = [join(scratch, "clone"), join(scratch, "lix")];
  try {
    await cloneTag(from, clone);
    const missing = FOLDERS.find((name) => !isFolder(join(clone, name)));
    if (missing) throw new CommandFailure(`${TAG} of "${printable(from)}" has no folder "${missing}"`, EXIT_FAILED);
    mkdirSync(fetched);
    for (const path of [...FOLDERS, LICENSE]) {
      if (existsSync(join(clone, path))) renameSync(join(clone, path), join(fetched, basename(path)));
    }
    if (existsSync(to)) rmdirSync(to);
    renameSync(fetched, to);
    return true;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function makeScratchBeside(folder: string): string {
  try {
    mkdirSync(dirname(folder), { recursive: true });
    return mkdtempSync(`${folder}-partial-`);
  } catch (error) {
    throw new CommandFailure(printable(`cannot write to "${folder}": ${(error as Error).message}`), EXIT_FAILED);
  }
}

/** git shows the progress. Line ends stay as they are, since a map's hash covers its bytes. */
async function cloneTag(from: string, folder: string): Promise<void> {
  const settings = ["-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "advice.detachedHead=false"];
  const clone = ["clone", "--progress", "--no-local", "--depth", "1", "--branch", TAG, "--", from, folder];
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0" };
  const git = spawn("git", [...settings, ...clone], { stdio: ["ignore", "ignore", "inherit"], env });
  // Ctrl-C ends git first, so that what it has fetched is removed.
  const stop = (): void => void git.kill();
  process.on("SIGINT", stop).on("SIGTERM", stop);
  const [status] = await once(git, "close")
    .catch(() => {
      throw new CommandFailure("get-lix needs git; install it, or name a copy of Lix with --lix", EXIT_FAILED);
    })
    .finally(() => process.off("SIGINT", stop).off("SIGTERM", stop));
  if (status !== 0) throw new CommandFailure(`git could not fetch ${TAG} from "${printable(from)}"`, EXIT_FAILED);
}
