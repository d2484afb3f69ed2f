import { loadWorld } from "../../../shared/party/files/load.js";
import { CONTROL_MODES, DIRECTIONS, possibleCommands } from "../../../shared/party/index.js";
import { PartyMap } from "../../../shared/party/map.js";
import { SeededRandom } from "../../../shared/race/index.js";
import { arena, bytesOf, enemy, member, monk, portal, room, town, wilderness, worldYaml } from "./support.js";

/** A small, crowded world. Many fail their checks. */
function randomWorld(random) {
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const sizes = { w: [6, 4], port: [3, 3], cave: [5, 4], crypt: [4, 4], field: [4, 3], deck: [4, 3] };
  const rows = (name, symbols) =>
    times(sizes[name][1], () => times(sizes[name][0], () => random.pick([...symbols])).join("")).join(" ");
  const tile = (...names) => {
    const name = random.pick(names);
    return [name, ...sizes[name].map((side) => random.below(side))];
  };
  const outdoors = () => tile("w", "w", "port");
  const anywhere = () => tile("w", "w", "port", "cave", "crypt");
  const mask = () => (random.chance(0.3) ? ["land", "water"] : ["land"]);
  const members = times(1 + random.below(3), (index) =>
    member(`m${index}`, { hp: 1 + random.below(6), mask: mask(), blinks: random.below(2) }),
  );
  const vehicle = () => ({ name: "ship", mask: random.pick([["water"], ["water", "land"]]) });
  const fighters = () => ({ hp: 1 + random.below(2), count: 1 + random.below(2), mask: mask() });
  const starts = times(1 + random.below(2), outdoors);
  return {
    overtimeSeconds: random.pick([0, 20]),
    ticksPerAction: 1 + random.below(2),
    gatherSteps: 2 + random.below(6),
    party: { mask: ["land"], largest: members.length, members },
    terrains: {
      grass: { class: "land", combat: "field" },
      sea: { class: "water", combat: random.pick(["deck", "deck", undefined]) },
      wall: { class: "rock", combat: random.pick(["deck", undefined]) },
    },
    places: {
      w: wilderness(rows("w", "....~~#")),
      port: town(rows("port", "...~#"), tile("w")),
      ...Object.fromEntries(["cave", "crypt"].map((name) => [name, room(rows(name, "..........~#"))])),
      ...Object.fromEntries(["field", "deck"].map((name) => [name, arena(rows(name, ".......~#"))])),
    },
    starts,
    exits: times(1 + random.below(2), outdoors),
    portals: [
      ...times(2 + random.below(3), () => portal(outdoors(), anywhere(), random.chance(0.7))),
      ...["cave", "crypt"].map((name) => portal(tile(name), anywhere(), random.chance(0.3))),
    ],
    teleports: times(random.below(2), () => ({ name: "hop", to: anywhere(), uses: 2 })),
    vehicles: [starts[0], ...times(random.below(4), outdoors)]
      .slice(random.below(2))
      .map((at) => ({ ...vehicle(), at })),
    npcs: [
      ...times(random.below(3), () => enemy(anywhere(), fighters())),
      ...times(random.below(2), () => enemy(outdoors(), fighters(), { vehicle: vehicle() })),
      ...times(random.below(2), () => monk(...anywhere())),
    ],
  };
}

/** The first world of this seed that passes its checks. */
export function generatedMap(seed) {
  const random = new SeededRandom(seed);
  for (;;) {
    const world = randomWorld(random);
    const loaded = loadWorld(bytesOf(worldYaml(world)), { searchRoutes: false }).world;
    if (loaded) return new PartyMap(loaded);
  }
}

/** Mostly a command that works, and otherwise any at all. */
export function randomAction(random, course, team) {
  if (random.chance(0.002)) return { type: "nuke" };
  const direction = random.pick(DIRECTIONS);
  const any = [
    { verb: "step", direction },
    { verb: "step", direction },
    { verb: "attack", direction },
    { verb: "enter", side: direction },
    { verb: random.pick(["enter", "board", "leave-vehicle", "wait"]) },
    { verb: "teleport", name: "hop" },
    { verb: "blink", x: random.below(6), y: random.below(6) },
    { verb: "mode", mode: random.pick(CONTROL_MODES), member: random.below(4) },
  ];
  const possible = random.chance(0.5) ? possibleCommands(course, team).filter(({ verb }) => verb !== "turn") : [];
  const attacks = possible.filter(({ verb }) => verb === "attack");
  return { type: "command", ...random.pick([attacks, possible, any].find(({ length }) => length > 0)) };
}
