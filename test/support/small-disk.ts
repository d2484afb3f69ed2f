import { execFileSync } from "node:child_process";
import { mkdtempSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Puts a disk that can really fill up in a folder's place. Returns the function that takes it away. */
export function mountSmallDisk(folder: string, megabytes: number) {
  execFileSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "tmpfs", folder], { stdio: "ignore" });
  return () => void execFileSync("umount", ["--lazy", folder]);
}

export function canMountDisk() {
  const folder = mkdtempSync(join(tmpdir(), "lixrace-disk-"));
  try {
    mountSmallDisk(folder, 1)();
    return true;
  } catch {
    return false;
  } finally {
    rmdirSync(folder);
  }
}
