import { existsSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";

export const LIX_VERSION = "0.10.33";

/** Where `lixrace get-lix` puts Lix's maps: in the user's folder for data, so that all installations share them. */
export function fetchedLixFolder(): string {
  return join(process.env.LIXRACE_DOWNLOADS || envPaths("lixrace", { suffix: "" }).data, `lix-${LIX_VERSION}`);
}

/** The folder that counts where none is given: that of `LIXRACE_LIX`, else the fetched one if it is there. */
export function defaultLixFolder(): string | undefined {
  return process.env.LIXRACE_LIX || [fetchedLixFolder()].find(existsSync);
}
