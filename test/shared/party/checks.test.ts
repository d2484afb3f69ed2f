import { describe, expect, test } from "vitest";
import { loadWorld } from "../../../shared/party/files/load.js";
import {
  arena,
  bytesOf,
  enemy,
  member,
  monk,
  pair,
  partyOf,
  portal,
  room,
  ship,
  town,
  w,
  wilderness,
  worldYaml,
} from "./support.js";

const world = (rest = {}, places = {}) => ({
  places: { w: wilderness(".... ...."), ...places },
  exits: [w(3)],
  ...rest,
});
const noMaps = { grass: { class: "land" }, sea: { class: "water", combat: "field" }, wall: { class: "rock" } };
const strait = { w: wilderness(".~~. .~~.") };

/** Each problem with the text of the line that it points to. */
function check(spec) {
  const text = worldYaml(spec);
  const { world, problems } = loadWorld(bytesOf(text));
  return {
    world,
    problems: problems.map((problem) => ({ ...problem, text: text.split("\n")[problem.line - 1]?.trim() })),
  };
}

describe.each([
  {
    severity: "error",
    rows: [
      [
        "L1 no party mask",
        world({ party: { largest: 1, members: [member("Ann")] } }),
        "bad-value",
        "party.mask is missing",
        "party:",
      ],
      [
        "L1 no largest size",
        world({ party: { mask: ["land"], members: [member("Ann")] } }),
        "bad-value",
        "party.largest is missing",
        "party:",
      ],
      [
        "L1 too many members",
        world({ party: { ...pair, largest: 1 } }),
        "party-too-large",
        "has 2 members",
        "largest: 1",
      ],
      [
        "L2 a narrow mask",
        world({ party: partyOf(member("Ann", { mask: ["water"] })) }),
        "member-mask",
        "Ann lacks land",
        "mask:",
      ],
      [
        "L3 a shut side",
        world({}, { cave: room("... ... ###") }),
        "no-entry-zone",
        "south side at cave 1,2 has room for 0 of 1",
        "###",
      ],
      [
        "L3 the first passable tile decides",
        world({ party: pair }, { field: arena("..#.#.. ..###.. .......") }),
        "no-entry-zone",
        "north side at field 3,0 has room for 1 of 2",
        "..#.#..",
      ],
      [
        "L4 a cramped portal",
        world({ party: pair, portals: [portal(w(1), ["cave", 0, 0])] }, { cave: room(".#... #.... ..... .....") }),
        "no-entry-zone",
        "the portal at cave 0,0 has room for 1 of 2",
        "to:",
      ],
      [
        "L4 a teleport into a wall",
        world({ teleports: [{ name: "hop", to: ["cave", 1, 1] }] }, { cave: room("... .#. ...") }),
        "no-entry-zone",
        "the teleport hop at cave 1,1",
        "to:",
      ],
      [
        "L5 in a side's zone",
        world({ portals: [portal(["cave", 1, 0], w(0))] }, { cave: room("... ... ...") }),
        "portal-in-entry-zone",
        "at cave 1,0 lies in the entry zone of the north side",
        "- from:",
      ],
      [
        "L5 in a portal's zone",
        world({ portals: [portal(w(1), ["cave", 1, 1]), portal(["cave", 1, 1], w(0))] }, { cave: room("... ... ...") }),
        "portal-in-entry-zone",
        "entry zone of the portal at cave 1,1",
        "- from:",
      ],
      [
        "L6 a portal to no place",
        world({ portals: [portal(w(1), ["feild", 0, 0])] }),
        "no-such-place",
        'did you mean "field"?',
        "to:",
      ],
      [
        "L6 a portal into a combat map",
        world({ portals: [portal(w(1), ["field", 0, 0])] }),
        "wrong-kind-of-place",
        "at field 0,0",
        "to:",
      ],
      [
        "L6 a teleport past the edge",
        world({ teleports: [{ name: "hop", to: w(4) }] }),
        "no-such-tile",
        "at w 4,0 lies outside",
        "to:",
      ],
      [
        "L6 a parent past the edge",
        world({}, { port: town(".", w(0, -1)) }),
        "no-such-tile",
        "the parent of port at w 0,-1",
        "parent:",
      ],
      [
        "L6 a town in a town",
        world({}, { port: town(".", ["port", 0, 0]) }),
        "wrong-kind-of-place",
        "must lie in a wilderness",
        "parent:",
      ],
      [
        "L6 a start in a room",
        world({ starts: [["cave", 0, 0]] }, { cave: room(".") }),
        "wrong-kind-of-place",
        "the start at cave 0,0",
        "- - cave",
      ],
      ["L6 a symbol that is not unique", world({ exits: [["w", "."]] }), "no-such-tile", "not 8 times", "- - w"],
      ["L6 no start", world({ starts: [] }), "no-start", "at least one start", "starts: []"],
      [
        "L6 no combat map under the enemy",
        world({ terrains: noMaps, npcs: [enemy(w(1))] }),
        "no-combat-map",
        "on grass at w 1,0",
        "grass:",
      ],
      [
        "L6 no combat map next to it",
        world({ terrains: noMaps, npcs: [enemy(w(1))] }, strait),
        "no-combat-map",
        "on grass at w 0,0",
        "grass:",
      ],
      [
        "L6 none before a portal to it",
        world(
          { terrains: noMaps, npcs: [enemy(w(3))], portals: [portal(w(0), w(3), false)], exits: [] },
          { w: wilderness(".~~~") },
        ),
        "no-combat-map",
        "on grass at w 0,0",
        "grass:",
      ],
      [
        "L6 none where a teleport to it can begin",
        world(
          { terrains: noMaps, npcs: [enemy(w(3))], teleports: [{ name: "hop", to: w(3) }], exits: [] },
          { w: wilderness(".~~~") },
        ),
        "no-combat-map",
        "on grass at w 0,0",
        "grass:",
      ],
      [
        "L7 an NPC party on a parent tile",
        world({ npcs: [monk(...w(1))] }, { port: town(".", w(1)) }),
        "on-parent-tile",
        "a monk cannot share w 1,0 with the town port",
        "- name: a monk",
      ],
      [
        "L7 a vehicle on a parent tile",
        world({ vehicles: [ship(...w(1))] }, { port: town(".", w(1)) }),
        "on-parent-tile",
        "the ship cannot share w 1,0",
        "- name: ship",
      ],
      [
        "two vehicles on a tile",
        world({ vehicles: [ship(...w(1)), ship(...w(1))] }),
        "shared-tile",
        "w 1,0",
        "- name: ship",
      ],
      [
        "a start on an exit",
        world({ exits: [w(0)] }),
        "shared-tile",
        "a start cannot share w 0,0 with an exit",
        "- - w",
      ],
      ["combat maps of two sizes", world({}, { pit: arena("..") }), "combat-map-size", "pit is 2 by 1", "pit:"],
      [
        "NPCs in a wall",
        world({ npcs: [monk("cave", 1, 1)] }, { cave: room("... .#. ...") }),
        "no-room-for-npcs",
        "at cave 1,1",
        "- name: a monk",
      ],
      ["a ragged grid", world({}, { cave: room("... .. ...") }), "bad-grid", "row 1 of cave has 2 tiles", ".."],
      [
        "a symbol without a terrain",
        world({}, { cave: room("... .?? ...") }),
        "unknown-symbol",
        'at cave 1,1, "?"',
        ".??",
      ],
      [
        "a misspelled terrain",
        world({ legend: { ".": "gras" } }),
        "no-such-terrain",
        'did you mean "grass"?',
        ".: gras",
      ],
      ["a misspelled key", world({ overtime: 5 }), "bad-value", "overtime is not a known key", "overtime: 5"],
      [
        "a number out of range",
        world({ ticksPerAction: 0 }),
        "bad-value",
        "ticksPerAction must be at least 1",
        "ticksPerAction: 0",
      ],
      ["a later format", world({ format: 2, wind: 1 }), "newer-format", "has format 2", "format: 2"],
    ],
  },
  {
    severity: "warning",
    rows: [
      ["L8 no way to an exit", world({}, strait), "no-way-to-exit", "the start at w 0,0", "- - w"],
      [
        "L8 an enemy that cannot be beaten",
        world({ npcs: [enemy(w(1), { hp: 99 })] }, { w: wilderness("....") }),
        "no-way-to-exit",
        "w 0,0",
        "- - w",
      ],
      [
        "L8 a portal onto water",
        world({ portals: [portal(w(0, 1), w(3, 1))] }, { w: wilderness(".... ...~") }),
        "portal-strands",
        "can strand a party at w 3,1",
        "- from:",
      ],
      [
        "L8 a portal that grounds a ship",
        world({ vehicles: [ship(...w(1))], portals: [portal(w(2, 1), w(3, 1))] }, strait),
        "portal-strands",
        "aboard the ship at w 3,1",
        "- from:",
      ],
      [
        "L8 a portal to an island",
        world({ portals: [portal(w(0, 1), ["isle", 0, 0])] }, { isle: wilderness(".") }),
        "portal-strands",
        "at isle 0,0, with no way to an exit",
        "- from:",
      ],
      [
        "L8 a room's portal onto water",
        world({ portals: [portal(["cave", 0, 0], w(3, 1), false)] }, { w: wilderness(".... ...~"), cave: room(".") }),
        "impassable-destination",
        "leads to w 3,1",
        "- from:",
      ],
      [
        "L8 too few vehicles",
        world({ players: 2, vehicles: [ship(...w(1))] }, strait),
        "too-few-vehicles",
        "1 for 2 colors",
        "players: 2",
      ],
      [
        "a color that cannot reach its own exit",
        world({ players: 2, exits: [w(0, 1), w(3)] }, strait),
        "no-way-to-own-exit",
        "its own exit at w 3,0",
        "- - w",
      ],
      [
        "a misspelled class",
        world({ vehicles: [{ ...ship(...w(1, 1)), mask: ["watr"] }] }),
        "unused-class",
        'did you mean "water"?',
        "mask:",
      ],
    ],
  },
])("$severity", ({ severity, rows }) => {
  test.each(rows)("%s", (_rule, spec, code, message, text) => {
    const { world, problems } = check(spec);
    expect(problems).toMatchObject([
      { severity, code: `world/${code}`, message: expect.stringContaining(message), text },
    ]);
    expect(world === undefined).toBe(severity === "error");
  });
});

test.each([
  ["L2 a wider mask", world({ party: partyOf(member("Ann", { mask: ["land", "water"] })) })],
  [
    "L3 a zone of any shape",
    world({ party: partyOf(...["A", "B", "C"].map((name) => member(name))) }, { cave: room("#.# ... #.#") }),
  ],
  ["L5 another portal in a zone", world({ portals: [portal(["cave", 0, 0], w(0), false)] }, { cave: room(".") })],
  ["L6 no combat map where no combat can begin", world({ terrains: noMaps, npcs: [monk(...w(1))] })],
  [
    "L8 too few vehicles where one can walk",
    world({ players: 2, vehicles: [ship(...w(1))] }, { w: wilderness(".~~. ....") }),
  ],
  [
    "L8 a whirlpool that only ships reach",
    world({ vehicles: [ship(...w(1))], portals: [portal(w(2), w(2, 1))] }, strait),
  ],
])("%s is fine", (_rule, spec) => {
  expect(check(spec).problems).toEqual([]);
});

test("every failure is listed, by line", () => {
  const spec = world(
    { party: { ...pair, largest: 1 }, exits: [w(9)], npcs: [monk(...w(1))] },
    { cave: room("#"), port: town(".", w(1)) },
  );
  const codes = check(spec).problems.map(({ code }) => code.replace("world/", ""));
  expect(codes).toEqual(["party-too-large", ...Array(4).fill("no-entry-zone"), "no-such-tile", "on-parent-tile"]);
});
