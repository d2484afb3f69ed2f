import type { TerrainType } from "../world.js";

type Look = Pick<TerrainType, "color" | "glyph">;

/** By how a word begins in the terrain's name, or else in its class. The first that fits decides. */
const LOOKS: readonly (readonly [RegExp, Look])[] = [
  [/\b(shallow|shoal|ford)/, { color: "#5fa8d3", glyph: "~" }],
  [/\b(water|sea|ocean|river|lake)/, { color: "#2b6cb0", glyph: "~" }],
  [/\b(lava|fire)/, { color: "#d9531e", glyph: "~" }],
  [/\b(forest|tree|wood)/, { color: "#27623a", glyph: "♣" }],
  [/\b(swamp|marsh|bog)/, { color: "#56683f", glyph: "," }],
  [/\b(mountain|peak|rock|cliff|reef)/, { color: "#6f6a66", glyph: "▲" }],
  [/\b(hill)/, { color: "#8c9a52", glyph: "∩" }],
  [/\b(wall|house)/, { color: "#3d3a45", glyph: "" }],
  [/\b(bridge|deck|dock|pier)/, { color: "#a47444", glyph: "=" }],
  [/\b(road|path|street)/, { color: "#c4ab7c", glyph: "" }],
  [/\b(sand|beach|desert)/, { color: "#e0cc8f", glyph: "" }],
  [/\b(snow|ice)/, { color: "#e3edf2", glyph: "" }],
  [/\b(floor|stone|cave)/, { color: "#9c9488", glyph: "·" }],
  [/\b(air|chasm|pit|void)/, { color: "#15131c", glyph: "" }],
  [/\b(grass|land|meadow|field|plain)/, { color: "#6aa84f", glyph: "" }],
];

export function defaultLook(name: string, terrainClass: string, isWalkable: boolean): Look {
  const byWord = (text: string): Look | undefined =>
    LOOKS.find(([words]) => words.test(text.toLowerCase().replaceAll("_", " ")))?.[1];
  return byWord(name) ?? byWord(terrainClass) ?? { color: isWalkable ? "#8fae6b" : "#55505c", glyph: "" };
}
