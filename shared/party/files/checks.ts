import { DIRECTIONS, NONE } from "../grid.js";
import { placeOf, type Spot, spotAt, tileOf, type World } from "../world.js";
import type { Drawing } from "./atlas.js";
import { checkCombatMaps } from "./combat-checks.js";
import { LIMITS } from "./limits.js";
import { nameSpot, type Path, type Report } from "./report.js";

/** A world that may still have faults. Tiles that could not be found are `NONE`, and have been reported. */
export interface Draft {
  readonly world: World;
  readonly drawings: readonly Drawing[];
  readonly report: Report;
}

/** L1 to L7, as far as finding the names has not settled them. */
export function checkWorld(draft: Draft): void {
  checkParty(draft);
  checkEntryZones(draft);
  checkOccupants(draft);
  checkRoomNpcs(draft);
  checkCombatMaps(draft);
  const { world, report } = draft;
  if (world.data.starts.length === 0) report.error("no-start", ["starts"], "a world needs at least one start");
  for (const [index, { name }] of world.data.teleports.entries()) {
    if (world.data.teleports.findIndex((other) => other.name === name) < index) {
      report.error("bad-value", ["teleports", index], `two teleports are named "${name}"`);
    }
  }
}

/** The party fits the world's size, and each member's mask holds the party's (L1, L2). */
function checkParty({ world, report }: Draft): void {
  const { members, largestParty, partyMask, classes } = world.data;
  if (members.length > largestParty) {
    const message = `the party has ${members.length} members, and the largest party size is ${largestParty}`;
    report.error("party-too-large", ["party", "largest"], message);
  }
  for (const [index, { name, mask }] of members.entries()) {
    const lacking = classes.filter((_, bit) => partyMask & ~mask & (1 << bit));
    if (lacking.length === 0) continue;
    const message = `the mask of ${name} lacks ${lacking.join(" and ")}, which the party mask holds`;
    report.error("member-mask", ["party", "members", index, "mask"], message);
  }
}

export interface EntryZone {
  readonly place: number;
  readonly tiles: readonly number[];
  /** Where it is grown from. */
  readonly origin: Spot;
  readonly name: string;
  /** The portal or teleport that leads there. Undefined for the zone of a side. */
  readonly path?: Path;
}

/** L3 and L4. A zone that has no room is short. */
export function entryZones(world: World): EntryZone[] {
  const { places, portals, teleports, partyMask, largestParty } = world.data;
  const sides = places.flatMap(({ kind, width }, place) =>
    (width > 0 && (kind === "dungeon" || kind === "combat") ? DIRECTIONS : []).map((side) => {
      const tiles = world.grids[place].zoneOnSide(side, partyMask, largestParty);
      return {
        place,
        tiles,
        origin: spotAt(place, tiles[0] ?? world.grids[place].side(side)[0]),
        name: `the ${side} side`,
      };
    }),
  );
  const arrivals = [
    ...portals.map(({ to }, index) => ({ to, name: "the portal", path: ["portals", index, "to"] })),
    ...teleports.map(({ to, name }, index) => ({ to, name: `the teleport ${name}`, path: ["teleports", index, "to"] })),
  ].filter(({ to }) => to !== NONE && world.isInRoom(to));
  return [
    ...sides,
    ...arrivals.map(({ to, ...rest }) => ({ place: placeOf(to), tiles: world.entryZone(to), origin: to, ...rest })),
  ];
}

/** Each way into a combat map or a room has an entry zone, free of auto portals (L3 to L5). */
function checkEntryZones({ world, drawings, report }: Draft): void {
  const { largestParty, portals } = world.data;
  for (const { place, tiles, origin, name, path } of entryZones(world)) {
    if (!drawings[place].isSound) continue;
    const zone = `the entry zone of ${name} at ${nameSpot(world, origin)}`;
    if (tiles.length < largestParty) {
      const message = `${zone} has room for ${tiles.length} of ${largestParty} members; open more tiles to the party mask there`;
      report.error("no-entry-zone", path ?? drawings[place].rowLines[world.positionOf(origin).y], message);
    }
    for (const [index, { from, auto }] of portals.entries()) {
      if (!auto || placeOf(from) !== place || !tiles.includes(tileOf(from))) continue;
      report.error(
        "portal-in-entry-zone",
        ["portals", index, "from"],
        `the auto portal at ${nameSpot(world, from)} lies in ${zone}`,
      );
    }
  }
}

interface Occupant {
  readonly name: string;
  readonly spot: Spot;
  readonly path: Path;
}

/** L7, and the other things that cannot share a tile. */
function checkOccupants({ world, report }: Draft): void {
  const { data } = world;
  const list = (key: string, things: readonly Omit<Occupant, "path">[]): Occupant[] =>
    things.map(({ name, spot }, index) => ({ name, spot, path: [key, index] }));
  const towns = data.places.map(({ name, parent }) => ({
    name: `the town ${name}`,
    spot: parent,
    path: ["places", name, "parent"],
  }));
  const npcs = list("npcs", data.npcs);
  const vehicles = list("vehicles", data.vehicles).map((vehicle) => ({ ...vehicle, name: `the ${vehicle.name}` }));
  const portals = list(
    "portals",
    data.portals.map(({ from }) => ({ name: "a portal", spot: from })),
  );
  const starts = list(
    "starts",
    data.starts.map((spot) => ({ name: "a start", spot })),
  );
  const exits = list(
    "exits",
    data.exits.map((spot) => ({ name: "an exit", spot })),
  );
  const keepApart = (code: string, things: readonly Occupant[], others: readonly Occupant[]): void => {
    for (const thing of things.filter(({ spot }) => spot !== NONE)) {
      const other = others.find(({ spot }) => spot === thing.spot);
      if (!other || other === thing) continue;
      report.error(code, thing.path, `${thing.name} cannot share ${nameSpot(world, thing.spot)} with ${other.name}`);
    }
  };
  const tokens = [...npcs, ...vehicles];
  keepApart("on-parent-tile", tokens, towns);
  for (const things of [towns, tokens, portals]) keepApart("shared-tile", things, things);
  keepApart("shared-tile", starts, [...npcs, ...exits]);
}

function checkRoomNpcs({ world, drawings, report }: Draft): void {
  const counts = new Map<number, number>();
  for (const [index, { name, spot, characters }] of world.data.npcs.entries()) {
    if (spot === NONE) continue;
    const isInRoom = world.isInRoom(spot);
    const count = characters.length + (counts.get(placeOf(spot)) ?? 0);
    if (isInRoom) counts.set(placeOf(spot), count);
    const who = `${name} at ${nameSpot(world, spot)}`;
    if (count > LIMITS.characters) {
      report.error(
        "too-big",
        ["npcs", index],
        `${who} makes ${count} characters, and a party or room may have ${LIMITS.characters}`,
      );
    } else if (isInRoom && drawings[placeOf(spot)].isSound) {
      const grid = world.gridAt(spot);
      const fits = characters.every(
        ({ mask }, before) => grid.zoneFrom(tileOf(spot), mask, before + 1).length > before,
      );
      if (!fits)
        report.error("no-room-for-npcs", ["npcs", index], `${who} has too few tiles that its characters can pass`);
    }
  }
}
