import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fetchProofs } from "../../scripts/reference-data.js";
import { isInstalled } from "../support/cluster.js";
import { describeNeeding } from "../support/reference.js";

describeNeeding(isInstalled("git"), "git", "fetching the proofs", () => {
  const scratch = mkdtempSync(join(tmpdir(), "lixrace-proofs-"));
  const url = join(scratch, "collection");
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", "-C", url, ...args], {
      encoding: "utf8",
    });
  let commit: string;

  beforeAll(() => {
    mkdirSync(join(url, "single/an author"), { recursive: true });
    git("init", "--quiet");
    for (const text of ["pinned\r\n", "later\n"]) {
      for (const name of ["one.txt", "other.txt"]) writeFileSync(join(url, "single/an author", name), text);
      git("-c", "core.autocrlf=false", "add", ".");
      git("commit", "--quiet", "--no-gpg-sign", "-m", text);
      commit ??= git("rev-parse", "--short", "HEAD").trim();
    }
  });
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));

  test("takes just the named replays, byte for byte as the pinned commit has them", () => {
    fetchProofs({ url, commit }, ["an author/one.txt"], join(scratch, "proofs"));
    expect(readdirSync(join(scratch, "proofs/an author"))).toEqual(["one.txt"]);
    expect(readFileSync(join(scratch, "proofs/an author/one.txt"), "utf8")).toBe("pinned\r\n");
  });

  test("leaves nothing behind if a replay or the commit is missing", () => {
    const before = readdirSync(scratch);
    const target = join(scratch, "more");
    expect(() => fetchProofs({ url, commit }, ["an author/one.txt", "lost.txt"], target)).toThrow("has no lost.txt");
    expect(() => fetchProofs({ url, commit: "0000000" }, [], target)).toThrow("0000000");
    expect(readdirSync(scratch)).toEqual(before);
  });
});
