import { area, boundingBox, type Point } from "./geometry.js";
import { type Budget, LIMITS } from "./limits.js";
import { blankMask, paint, solidBox } from "./raster.js";
import { fullBox, type Placement, type TileGroup } from "./tiles.js";

export interface BuiltGroup {
  readonly group: TileGroup;
  /** Of its solid pixels, among the members' own coordinates. */
  readonly corner: Point;
}

/** TL19, TL20. Undefined if no solid pixel is left. */
export function buildGroup(members: readonly Placement[], budget: Budget, line: number): BuiltGroup | undefined {
  const drawn = members.filter(({ dark }) => !dark);
  if (drawn.length === 0) return undefined;
  const bounds = boundingBox(drawn.map(fullBox));
  budget.charge(LIMITS.groupPixels, area(bounds), line);
  chargePainting(members, budget);

  const plane = blankMask(bounds.width, bounds.height);
  for (const member of seenFrom(bounds, members)) paint(plane, member.tile.mask, member);
  const solid = solidBox(plane);
  if (area(solid) === 0) return undefined;

  const mask = blankMask(solid.width, solid.height);
  paint(mask, plane, { x: 0 - solid.x, y: 0 - solid.y });
  const corner = { x: bounds.x + solid.x, y: bounds.y + solid.y };
  const depth = 1 + members.reduce((deepest, { tile }) => Math.max(deepest, tile.type === "group" ? tile.depth : 0), 0);
  return {
    group: { type: "group", mask, solidBox: { ...solid, x: 0, y: 0 }, members: seenFrom(corner, members), depth },
    corner,
  };
}

export function chargePainting(placements: readonly Placement[], budget: Budget): void {
  for (const { tile, line } of placements) budget.charge(LIMITS.pixelsDrawn, area(tile.mask), line);
}

function seenFrom(origin: Point, members: readonly Placement[]): Placement[] {
  return members.map((member) => ({ ...member, x: member.x - origin.x, y: member.y - origin.y }));
}

/** The name by which a placement would mean a group: Lix skips six bytes without looking at them (LF27). */
export function groupNameIn(tileName: string): string | undefined {
  let bytes = 0;
  let index = 0;
  for (const character of tileName) {
    if (bytes >= "Group-".length) break;
    bytes += character < "\u0080" ? 1 : new TextEncoder().encode(character).length;
    index += character.length;
  }
  return bytes === "Group-".length ? tileName.slice(index) : undefined;
}
