import type { LevelOutline } from "../../../shared/lix/compiled-level.js";
import type { BuiltLevel } from "../../../shared/lix/files/build-level.js";
import type { GadgetContent, GadgetSheet, LixMapContent } from "../../../shared/lix/files/content.js";
import { ofKind, toHatch, toTrap } from "../../../shared/lix/files/gadgets.js";
import type { GadgetPlacement } from "../../../shared/lix/files/layout.js";
import { blankPicture, type Picture, paint, rgba } from "../../../shared/lix/files/raster.js";
import type { GadgetTile } from "../../../shared/lix/files/tiles.js";
import { STEEL } from "../../../shared/lix/level.js";
import { encodePng } from "./png.js";
import { cutFrame, DRAWING_ORDER, drawLand } from "./scene.js";

export const STEEL_NAME = "steel.png";
const WHITE = rgba(255, 255, 255);

/** Most maps share their gadgets. */
const encodedSheets = new WeakMap<GadgetTile, Uint8Array>();

/** The files that clients draw a level from, by name, but for the steel mask. */
export function renderContent(built: BuiltLevel): Record<string, Uint8Array> {
  const { level, gadgets } = built;
  const { hatches, goals, traps, water, fire, steam, catapults, ...settings } = level;
  const tilesByName = new Map(gadgets.map(({ name, tile }) => [name, tile]));
  const names = [...tilesByName.keys()];
  // A tile's name is an author's text, and so makes no part of a URL.
  const sheetFile = (name: string): string => `gadget-${names.indexOf(name)}.png`;
  const content: LixMapContent = {
    version: 1,
    kind: "lix",
    ...settings,
    land: "land.png",
    steel: STEEL_NAME,
    gadgets: DRAWING_ORDER.flatMap((kind) =>
      ofKind(kind, gadgets).map((gadget, index) => describeGadget(gadget, index, sheetFile(gadget.name), level)),
    ),
  };
  return {
    "map.json": new TextEncoder().encode(JSON.stringify(content)),
    [content.land]: encodePng(drawLand(built)),
    ...Object.fromEntries([...tilesByName].map(([name, tile]) => [sheetFile(name), encodeSheet(tile)])),
  };
}

function describeGadget(placement: GadgetPlacement, index: number, file: string, level: LevelOutline): GadgetContent {
  const { kind, openingFrame, frames } = placement.tile;
  const { hasGrid, ...frameLayout } = frames;
  const sheet: GadgetSheet = { file, ...frameLayout };
  if (kind === "hatch") return { kind, index, ...toHatch(placement, level), openingFrame, sheet };
  const rests = kind === "trap" || kind === "catapult";
  return { kind, index, ...toTrap(placement), ...(rests ? {} : { busyTicks: 0 }), sheet };
}

export function drawSteel({ planes }: BuiltLevel): Picture {
  const mask = blankPicture(planes.width, planes.height);
  const terrain = planes.toPixels();
  for (let index = 0; index < terrain.length; index++) if (terrain[index] === STEEL) mask.pixels[index] = WHITE;
  return mask;
}

function encodeSheet(tile: GadgetTile): Uint8Array {
  const sheet = encodedSheets.get(tile) ?? encodePng(drawSheet(tile));
  encodedSheets.set(tile, sheet);
  return sheet;
}

function drawSheet(tile: GadgetTile): Picture {
  const { frameWidth, frameHeight, columns, rows } = tile.frames;
  const sheet = blankPicture(columns * frameWidth, rows * frameHeight);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      paint(sheet, cutFrame(tile, column, row), { x: column * frameWidth, y: row * frameHeight });
    }
  }
  return sheet;
}
