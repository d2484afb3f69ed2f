import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gatherTiles, loadSource } from "../../../../server/maps/lix/load.js";
import { indexTiles } from "../../../../server/maps/tile-index.js";
import { explainProblem, hasErrors } from "../../../../shared/race/index.js";
import { LIX_DIR } from "../../../support/reference.js";

let referenceTiles;

/** One of Lix's levels with its tiles, by its path below `levels` or by an absolute one. */
export function referenceSource(path: string) {
  referenceTiles ??= indexTiles([join(LIX_DIR, "images")]);
  return gatherTiles(readFileSync(resolve(LIX_DIR, "levels", path)), referenceTiles);
}

export function loadReferenceLevel(path: string) {
  const { level, planes, problems } = loadSource(referenceSource(path));
  if (!level || hasErrors(problems))
    throw new Error(problems.map((problem) => explainProblem(path, problem)).join("\n"));
  return { ...level, terrain: planes.toPixels() };
}
