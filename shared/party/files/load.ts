import { hasErrors, type Problem } from "../../race/problem.js";
import type { World } from "../world.js";
import { Atlas } from "./atlas.js";
import { classesOf, WorldBuilder } from "./build.js";
import { checkWorld } from "./checks.js";
import { LIMITS } from "./limits.js";
import { parseWorld } from "./parse.js";
import type { Report } from "./report.js";
import type { WorldFile } from "./schema.js";
import { warnAboutRoutes } from "./warnings.js";

export interface LoadedWorld {
  /** By line. */
  readonly problems: readonly Problem[];
  /** Absent if a problem is an error. */
  readonly world?: World;
}

function checkCounts(file: WorldFile, report: Report): void {
  const grids = Object.values(file.places).map(({ grid }) => [...grid.replace(/\s/g, "")].length);
  const counts = [
    ["places", "places", grids.length, LIMITS.places],
    ["places", "tiles", grids.reduce((sum, tiles) => sum + tiles, 0), LIMITS.worldTiles],
    ["terrains", "terrains", Object.keys(file.terrains).length, LIMITS.terrains],
    ["terrains", "terrain classes", classesOf(file).length, LIMITS.classes],
  ] as const;
  for (const [key, what, count, limit] of counts) {
    if (count > limit) report.error("too-big", [key], `the world has ${count} ${what}, and may have ${limit}`);
  }
}

const byLine = (problems: readonly Problem[]): Problem[] => problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));

/** Reads and checks a world file, and never throws. The search for routes (L8) only warns, and takes longest. */
export function loadWorld(bytes: Uint8Array, { searchRoutes = true } = {}): LoadedWorld {
  const parsed = parseWorld(bytes);
  if (!parsed.file) return { problems: byLine(parsed.problems) };
  const { file, report } = parsed;
  checkCounts(file, report);
  if (hasErrors(report.problems)) return { problems: report.problems };
  const atlas = new Atlas(file, report);
  const world = new WorldBuilder(file, atlas, report).build();
  checkWorld({ world, drawings: atlas.drawings, report });
  if (hasErrors(report.problems)) return { problems: byLine(report.problems) };
  if (searchRoutes) warnAboutRoutes(world, report);
  return { problems: byLine(report.problems), world };
}
