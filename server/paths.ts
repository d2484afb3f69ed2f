import { fileURLToPath } from "node:url";

/** True under tsx or vitest, false in the built package, whose files lie one folder deeper. */
export const RUNS_FROM_SOURCE: boolean = import.meta.url.endsWith(".ts");

const packageRoot = new URL(RUNS_FROM_SOURCE ? "../" : "../../", import.meta.url);

/** A file or folder of the package, such as `maps` or `dist/web`. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(relative, packageRoot));
}
