// What the conformance tests need and the repository does not hold: where it lies, and how the proofs get there.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { packagePath } from "../server/paths.js";

/** A clone's own copy, or else one in a folder `shared` beside it, which several clones can use. */
const ownOrShared = (own: string, shared: string): string =>
  [own, `../shared/${shared}`].map(packagePath).find(existsSync) ?? packagePath(own);

/** Lix's `levels` and `images`. */
export const LIX_DIR = ownOrShared("reference/lix", "lix");
export const PROOFS_DIR = ownOrShared("test/recordings/proofs", "conformance/proofs");

export interface Repository {
  readonly url: string;
  readonly commit: string;
}

export const PROOF_COLLECTION: Repository = { url: "https://github.com/SimonN/lemforum-replays", commit: "7411243" };

/** Copies the named replays out of a repository, however deep they lie in it. The target is made whole or not at all. */
export function fetchProofs({ url, commit }: Repository, names: readonly string[], target: string): void {
  const scratch = mkdtempSync(`${target}-`);
  const [clone, picked] = [join(scratch, "clone"), join(scratch, basename(target))];
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "core.autocrlf=false", ...args], { stdio: "inherit" });
  try {
    // A short hash cannot be fetched alone.
    git("clone", "--no-checkout", "--", url, clone);
    git("-C", clone, "checkout", "--quiet", commit, "--");
    const files = readdirSync(clone, { recursive: true, encoding: "utf8" }).map(
      (file) => `/${file.replaceAll(sep, "/")}`,
    );
    for (const name of names) {
      const file = files.find((path) => path.endsWith(`/${name}`));
      if (!file) throw new Error(`${url} has no ${name} at ${commit}`);
      cpSync(join(clone, file), join(picked, name));
    }
    renameSync(picked, target);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
