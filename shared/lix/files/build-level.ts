import type { LevelOutline } from "../compiled-level.js";
import { Planes } from "../terrain/planes.js";
import { checkLevel } from "./checks.js";
import { listGadgets } from "./gadgets.js";
import { chargePainting } from "./groups.js";
import { type GadgetPlacement, Layout } from "./layout.js";
import { parseLevel } from "./level-text.js";
import { Budget } from "./limits.js";
import { resolveNoOverwrite } from "./no-overwrite.js";
import { paintPlanes } from "./raster.js";
import type { Report } from "./report.js";
import { TileFinder, type TileSupply } from "./tile-finder.js";
import type { Placement } from "./tiles.js";

export interface BuiltLevel {
  readonly level: LevelOutline;
  readonly planes: Planes;
  /** In the order of painting. */
  readonly terrainList: readonly Placement[];
  readonly gadgets: readonly GadgetPlacement[];
  readonly hasMissingTiles: boolean;
}

/** Runs to the end whatever is wrong, so that all problems are reported together (LF32). Only a limit stops it. */
export function buildLevel(file: Uint8Array, supply: TileSupply, report: Report): BuiltLevel {
  const { settings, statements } = parseLevel(file, report);
  const budget = new Budget();
  const layout = new Layout(statements, new TileFinder(supply, report), budget, report);
  const terrainList = resolveNoOverwrite(layout.terrain, settings, budget);
  chargePainting(terrainList, budget);

  const planes = new Planes(settings.width, settings.height);
  for (const placement of terrainList) paintPlanes(planes, placement.tile.mask, placement, settings);
  const level = { ...settings, ...listGadgets(layout.gadgets, settings) };
  checkLevel(level, planes, layout, report);
  return { level, planes, terrainList, gadgets: layout.gadgets, hasMissingTiles: layout.hasMissingTiles };
}
