import { area, type Point, wrapPoint } from "./geometry.js";
import { buildGroup, groupNameIn } from "./groups.js";
import type { Statement, TileLine } from "./level-text.js";
import { type Budget, enforce, LIMITS } from "./limits.js";
import { quote, type Report } from "./report.js";
import type { TextSetting } from "./settings.js";
import type { TileFinder } from "./tile-finder.js";
import type { GadgetTile, Placement, TerrainTile, TileGroup, TileSuffix } from "./tiles.js";

export interface GadgetPlacement extends Point {
  readonly name: string;
  readonly tile: GadgetTile;
  /** Only a hatch takes notice (LF21). */
  readonly facesLeft: boolean;
  readonly line: number;
}

/** Sorts a level's tile lines into groups, the terrain list and gadgets (LF19 to LF31). */
export class Layout {
  readonly terrain: Placement[] = [];
  readonly gadgets: GadgetPlacement[] = [];
  /** Undefined for a group with no solid pixel. */
  private readonly groups = new Map<string, TileGroup | undefined>();
  private open?: { readonly name: string; readonly line: number; readonly members: Placement[] };
  private placesEmptyGroupAsTile = false;

  constructor(
    statements: readonly Statement[],
    private readonly tiles: TileFinder,
    private readonly budget: Budget,
    private readonly report: Report,
  ) {
    for (const statement of statements) {
      if (statement.type === "tile") this.place(statement);
      else if (statement.type === "text" && statement.key === "$BEGIN_TILE_GROUP") this.begin(statement);
      else if (statement.key === "$END_TILE_GROUP") this.end(statement.line);
    }
    this.discardOpenGroup();
  }

  get hasMissingTiles(): boolean {
    return this.tiles.missingSuffixes.size > 0 || this.placesEmptyGroupAsTile;
  }

  lacksTileOfType(suffix: TileSuffix): boolean {
    return this.tiles.missingSuffixes.has(suffix);
  }

  private begin({ text: name, line }: TextSetting): void {
    this.discardOpenGroup();
    if (name !== "") this.open = { name, line, members: [] };
    else this.report.warn("bad-group", line, "this group has no name, so its tiles go straight onto the map");
  }

  private end(line: number): void {
    const { name = "", members = [] } = this.open ?? {};
    if (!this.open) this.report.warn("bad-group", line, "no group is open here");
    this.open = undefined;
    const group = buildGroup(members, this.budget, line)?.group;
    enforce(LIMITS.groupDepth, group?.depth ?? 0, line);
    this.groups.set(name, group);
  }

  private discardOpenGroup(): void {
    if (!this.open) return;
    const message = `group ${quote(this.open.name)} has no $END_TILE_GROUP, so its tiles are lost`;
    this.report.warn("bad-group", this.open.line, message);
    this.open = undefined;
  }

  private place(tileLine: TileLine): void {
    const { name, line, x, y } = tileLine;
    enforce(LIMITS.coordinate, Math.max(Math.abs(x), Math.abs(y)), line);
    const groupName = groupNameIn(name);
    if (groupName !== undefined && (this.groups.has(groupName) || name.startsWith("Group-"))) {
      this.placeGroup(groupName, tileLine);
      return;
    }
    const found = this.tiles.find(name, line);
    if (found?.tile.type === "gadget") this.placeGadget(found.name, found.tile, tileLine);
    else if (found) this.placeTerrain(found.tile, tileLine);
  }

  private placeGroup(groupName: string, tileLine: TileLine): void {
    const { name, line } = tileLine;
    const group = this.groups.get(groupName);
    if (group) {
      this.placeTerrain(group, tileLine);
      return;
    }
    const cause = this.groups.has(groupName) ? "has no solid pixel" : "is not defined above this line";
    if (name.startsWith("Group-")) {
      this.report.warn("bad-group", line, `group ${quote(groupName)} ${cause}, so nothing is placed`);
    } else {
      this.placesEmptyGroupAsTile = true;
      this.report.error("missing-tile", line, `Lix takes ${quote(name)} for group ${quote(groupName)}, which ${cause}`);
    }
  }

  private placeTerrain(tile: TerrainTile | TileGroup, tileLine: TileLine): void {
    const { modifiers, line, space } = tileLine;
    const { x, y } = this.open ? tileLine : wrapPoint(tileLine, space);
    const [flipped, dark, noOverwrite] = ["f", "d", "n"].map((letter) => countOf(letter, modifiers) % 2 === 1);
    const turns = countOf("r", modifiers) % 4;
    (this.open?.members ?? this.terrain).push({ tile, x, y, flipped, turns, dark, noOverwrite, line });
  }

  private placeGadget(name: string, tile: GadgetTile, tileLine: TileLine): void {
    const { modifiers, line, space } = tileLine;
    this.budget.charge(LIMITS.gadgets, 1, line);
    this.budget.charge(LIMITS.triggerPixels, area(tile.trigger), line);
    this.budget.charge(LIMITS.pixelsDrawn, tile.frames.frameWidth * tile.frames.frameHeight, line);
    this.gadgets.push({
      name,
      tile,
      ...wrapPoint(tileLine, space),
      facesLeft: countOf("r", modifiers) % 2 === 1,
      line,
    });
  }
}

function countOf(letter: string, modifiers: string): number {
  let count = 0;
  for (const modifier of modifiers) if (modifier === letter) count++;
  return count;
}
