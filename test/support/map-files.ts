import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PNG } from "pngjs";
import { afterAll } from "vitest";
import { PROJECT_ROOT } from "./cli.js";

export const BUNDLED_DIR = join(PROJECT_ROOT, "maps");

/** One bundled map of each kind, with the replay that solves it and a change that breaks it. */
export const SAMPLES = [
  { kind: "lix", extension: ".txt", replayExtension: ".txt", brokenLine: ":no/such/tile: 0 0" },
  { kind: "party", extension: ".yaml", replayExtension: ".json", brokenLine: "noSuchKey: 1" },
].map((sample) => {
  const file = readdirSync(BUNDLED_DIR).find((name) => name.endsWith(sample.extension)) as string;
  const name = file.slice(0, -sample.extension.length);
  const text = readFileSync(join(BUNDLED_DIR, file), "utf8");
  return {
    ...sample,
    id: `lixrace/${name}`,
    path: join(BUNDLED_DIR, file),
    text,
    solutionPath: join(BUNDLED_DIR, "solutions", name + sample.replayExtension),
    brokenText: `${text}${sample.brokenLine}\n`,
    brokenLineNumber: text.split("\n").length,
    /** The same map with another hash. Both kinds ignore the line. */
    variant: (mark: string) => `${text}# ${mark}\n`,
  };
});

/** Gives a function that makes folders, which all go when the test file ends. Call it at the top level. */
export function scratchFolders() {
  const root = mkdtempSync(join(tmpdir(), "lixrace-maps-"));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (files: Record<string, string | Uint8Array> = {}) => writeFiles(mkdtempSync(join(root, "à part ")), files);
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function solidPng(width: number, height: number, gray = 128) {
  const png = new PNG({ width, height });
  png.data.fill(Buffer.from([gray, gray, gray, 255]));
  return PNG.sync.write(png);
}

/** The tiles of `tinyLevel`, by path below `images`. */
export const TINY_TILES = {
  "tiny/floor.png": solidPng(320, 16),
  "tiny/hatch.H.png": solidPng(32, 16),
  "tiny/goal.G.png": solidPng(16, 32),
  "tiny/goal.G.txt": Buffer.from("#TRIGGER_AREA_SIZE_X 16\n"),
};

export function tinyImages() {
  return Object.fromEntries(Object.entries(TINY_TILES).map(([path, bytes]) => [`images/${path}`, bytes]));
}

/** A floor on which one lix walks from each hatch to the goals on her right. */
export function tinyLevel({ title = "Tiny", hatches = 1, goals = 1, players = 2, seconds = 0 } = {}) {
  return [
    `$ENGLISH ${title}`,
    "$AUTHOR Zoë",
    `#INTENDED_NUMBER_OF_PLAYERS ${players}`,
    "#SIZE_X 320",
    "#SIZE_Y 160",
    "#INITIAL 1",
    "#REQUIRED 1",
    `#SECONDS ${seconds}`,
    ":tiny/floor: 0 120",
    ...Array.from({ length: hatches }, (_, index) => `:tiny/hatch.H: ${8 * index} 40`),
    ...Array.from({ length: goals }, (_, index) => `:tiny/goal.G: ${200 + 20 * index} 88`),
    "",
  ].join("\n");
}
