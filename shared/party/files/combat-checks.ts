import { DIRECTIONS, NONE } from "../grid.js";
import { placeOf, type Spot, spotAt, type World } from "../world.js";
import type { Draft } from "./checks.js";
import { nameSpot } from "./report.js";

/** Whether a party can ever stand on a tile, judged generously: by its terrain, or by a move that ignores terrain. */
function standingTest(world: World): (spot: Spot) => boolean {
  const { partyMask, vehicles, members, portals, places, starts, npcs } = world.data;
  const union = (masks: readonly { mask: number }[]): number => masks.reduce((all, { mask }) => all | mask, partyMask);
  const [travelers, walkers] = [union(vehicles), union(members)];
  const whateverTheTerrain = new Set([
    ...starts,
    ...portals.filter(({ from }) => from !== NONE && !world.isInRoom(from)).map(({ to }) => to),
    ...places.map(({ parent }) => parent),
    ...[...vehicles, ...npcs.filter(({ vehicle }) => vehicle !== NONE)].map(({ spot }) => spot),
  ]);
  return (spot) =>
    world.isInRoom(spot)
      ? world.isPassable(spot, walkers)
      : whateverTheTerrain.has(spot) || world.isPassable(spot, travelers);
}

/** The tiles whose terrain can make one half of a combat map (C1). */
function combatSpots(world: World): Spot[] {
  const { npcs, portals, teleports, places } = world.data;
  const enemies = npcs
    .filter(({ hostile, spot }) => hostile && spot !== NONE && !world.isInRoom(spot))
    .map(({ spot }) => spot);
  const around = (spot: Spot): Spot[] => DIRECTIONS.map((direction) => world.next(spot, direction));
  const ambushed = portals.filter(({ from, to }) => from !== NONE && enemies.includes(to));
  const anywhere = teleports.some(({ to }) => enemies.includes(to))
    ? places.flatMap(({ kind, width, height }, place) =>
        Array.from({ length: kind === "combat" ? 0 : width * height }, (_, tile) => spotAt(place, tile)),
      )
    : [];
  const footholds = [
    ...enemies.flatMap(around),
    ...ambushed.flatMap(({ from, auto }) => [from, ...(auto ? around(from) : [])]),
    ...anywhere,
  ];
  return [...enemies, ...footholds.filter((spot) => spot !== NONE).filter(standingTest(world))];
}

/** The last part of L6. Any two combat maps may be joined, so all have one size. */
export function checkCombatMaps({ world, drawings, report }: Draft): void {
  const { terrains, combatMaps } = world.data;
  const seen = new Set<number>();
  for (const spot of combatSpots(world)) {
    const terrain = world.terrainAt(spot);
    if (!drawings[placeOf(spot)].isSound || combatMaps[terrain] !== NONE || seen.has(terrain)) continue;
    seen.add(terrain);
    const { name } = terrains[terrain];
    const message = `a combat can begin on ${name} at ${nameSpot(world, spot)}, so that terrain must name a combat map`;
    report.error("no-combat-map", ["terrains", name], message);
  }
  const [first, ...others] = drawings.filter(({ kind, isSound }) => kind === "combat" && isSound);
  for (const { name, width, height } of others) {
    if (width === first.width && height === first.height) continue;
    const sizes = `${name} is ${width} by ${height} tiles and ${first.name} is ${first.width} by ${first.height}`;
    report.error("combat-map-size", ["places", name], `${sizes}; all combat maps must have one size`);
  }
}
