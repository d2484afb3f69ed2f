import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

export type Sdk = typeof import("../../client-sdk/sdk/index.js");

/** What record.ts has taken from the release. Nothing in it is ever edited. */
export const RELEASE_DIR = join(import.meta.dirname, "e2f8bb8");

export const unpacked = (name: string) => gunzipSync(readFileSync(join(RELEASE_DIR, `${name}.gz`)));

export const releasedFacts = (name: string) =>
  readFileSync(join(RELEASE_DIR, `${name}.txt`), "utf8")
    .trimEnd()
    .split(/\r?\n/);

/** The release's own `lixrace/client`, on the packages that are installed here. */
export async function importReleasedSdk(): Promise<Sdk> {
  const folder = mkdtempSync(join(tmpdir(), "lixrace-release-"));
  try {
    symlinkSync(join(import.meta.dirname, "../../node_modules"), join(folder, "node_modules"), "junction");
    writeFileSync(join(folder, "sdk.mjs"), unpacked("sdk.mjs"));
    return await import(pathToFileURL(join(folder, "sdk.mjs")).href);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
