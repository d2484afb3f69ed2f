import { SAFE_FALL_PIXELS } from "../jobs/faller.js";
import type { LixState } from "../lix-state.js";
import type { Leg, Move } from "../solver/routes.js";
import { isAbility } from "./hand.js";
import { BRIDGE_END_PIXELS, isShrugging, type Sight } from "./pilot.js";
import { type Direction, directionOf } from "./scout.js";

/** A move is left out once the lix is this far past its best place. */
const LATE_PIXELS_MAX = 18;
/** A lix that has just turned at a wall is left to walk this far. */
const WALL_ROOM_PIXELS = 12;
/** The room that a walker's jump takes on level ground, with its head (JUM1). */
const HOP = { length: 54, heights: [15, 25, 34], probeSpacing: 12 };

export const contains = ({ area: [left, top, width, height] }: Leg, x: number, y: number): boolean =>
  x >= left && x < left + width && y >= top && y < top + height;

/** A person sees these coming and needs no time to think: to wait would cost the lix. */
export const isUrgent = ({ skill, at }: Move): boolean =>
  at === "edge" || skill === "floater" || (skill === "jumper" && typeof at === "number");

/** Whether it is time to give a lix the move's skill. */
export function isDue(sight: Sight, lix: LixState, leg: Leg, move: Move): boolean {
  if (move.at === undefined && isAbility(move.skill)) return true;
  if (leg.heading && leg.heading !== lix.facing) return false;
  if (move.at === undefined) return true;
  if (move.at === "flat") return canHop(sight, lix, leg);
  const before = move.before ?? 0;
  const lead = Math.max(sight.hand.leadPixels(lix, move.skill), isShrugging(lix) ? BRIDGE_END_PIXELS : 0);
  const distance = distanceTo(sight, lix, leg, move, directionOf(lix.facing), before + lead);
  return distance < before + lead && distance >= before - LATE_PIXELS_MAX;
}

/** Whether a lix that walks the wrong way would, if it turned now, still have the leg's moves ahead of it. */
export function hasRunUp(sight: Sight, lix: LixState, leg: Leg): boolean {
  const direction = lix.facing === "left" ? 1 : -1;
  if (sight.scout.ahead(lix, direction, WALL_ROOM_PIXELS)?.kind === "wall") return false;
  return areMovesBeyond(sight, lix, leg, direction, sight.hand.recoveryPixels(lix));
}

/** Whether the lix is about to walk off an edge to its death. */
export function isInDanger({ scout, hand }: Sight, lix: LixState): boolean {
  const direction = directionOf(lix.facing);
  const edge = scout.ahead(lix, direction, hand.leadPixels(lix) + BRIDGE_END_PIXELS);
  const fall = edge && scout.fall(edge.x + 2 * direction, edge.y);
  return fall !== undefined && (fall.isHopeless || fall.pixels > SAFE_FALL_PIXELS);
}

/** How far it is to the place of a move. A wall or an edge is looked for only within `range`. */
function distanceTo(sight: Sight, lix: LixState, leg: Leg, move: Move, direction: Direction, range: number): number {
  if (typeof move.at === "number") return sight.scout.offsetX(lix.x, move.at) * direction;
  if (move.at !== "wall" && move.at !== "edge") return Infinity;
  const obstacle = sight.scout.ahead(lix, direction, range);
  return obstacle?.kind === move.at && contains(leg, obstacle.x, obstacle.y) ? obstacle.distance : Infinity;
}

function areMovesBeyond(sight: Sight, lix: LixState, leg: Leg, direction: Direction, pixels: number): boolean {
  return leg.moves.every((move) => {
    const room = (move.before ?? 0) + pixels;
    return move.shortcut || distanceTo(sight, lix, leg, move, direction, room) >= room;
  });
}

function canHop(sight: Sight, lix: LixState, leg: Leg): boolean {
  const { scout, hand } = sight;
  const direction = directionOf(lix.facing);
  const length = HOP.length + hand.leadPixels(lix);
  if (lix.canRun || !contains(leg, lix.x + length * direction, lix.y)) return false;
  for (let along = 0; along < length; along += HOP.probeSpacing) {
    if (HOP.heights.some((height) => scout.isSolid(lix.x + along * direction, lix.y - height))) return false;
  }
  return (
    !scout.ahead(lix, direction, length) && areMovesBeyond(sight, lix, leg, direction, length + hand.leadPixels(lix))
  );
}
