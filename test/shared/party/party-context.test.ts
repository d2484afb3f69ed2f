import { describe, expect, test } from "vitest";
import { enemy, Game, lineupOf, member, monk, partyOf, portal, room, ship, town, w, wilderness } from "./support.js";

const line = (rows, rest = {}, places = {}) => ({ places: { w: wilderness(rows), ...places }, ...rest });
const port = (rows, parent = w(1)) => ({ port: town(rows, parent) });
const cave = { cave: room("... ... ...") };
const pirates = (at) => enemy(at, {}, { vehicle: { name: "brig", mask: ["water"] } });
const home = (to) => ({ teleports: [{ name: "home", to }] });
/** The party and a lone wolf stand two tiles apart, and the wolf closes the gap. */
const WIN = "wait, attack n";

describe.each([
  {
    topic: "steps",
    rows: [
      ["M1 without a parent, the edge leads nowhere", line(".."), "n", "no-place-to-go", "w 0,0"],
      [
        "M1 any edge of a town leads to its parent, whatever the terrain",
        line(".#.", {}, port("..")),
        "e, n",
        "success",
        "w 1,0",
      ],
      [
        "M1 a portal on the parent tile does not fire",
        line("...", { portals: [portal(w(1), w(2))] }, port("..")),
        "e, w",
        "success",
        "w 1,0",
      ],
      [
        "M1 a town without a parent has no edge to leave by",
        line(".", { starts: [["port", 0, 0]] }, { port: town("..") }),
        "w",
        "no-place-to-go",
        "port 0,0",
      ],
      ["M2 a peaceful NPC party blocks", line("..", { npcs: [monk(...w(1))] }), "e", "blocked-by-npc", "w 0,0"],
      ["M2 a step is never an attack", line("..", { npcs: [enemy(w(1))] }), "e", "blocked-by-npc", "w 0,0"],
      [
        "M2 comes before an auto portal",
        line("...", { npcs: [monk(...w(1))], portals: [portal(w(1), w(2))] }),
        "e",
        "blocked-by-npc",
        "w 0,0",
      ],
      ["M3 from the west", line(".#.", {}, port("... ... ...")), "e", "success", "port 0,1"],
      ["M3 from the east", line(".#.", { starts: [w(2)] }, port("... ... ...")), "w", "success", "port 2,1"],
      ["M3 from the north", line(". # .", {}, port("... ... ...", w(0, 1))), "s", "success", "port 1,0"],
      [
        "M3 from the south",
        line(". # .", { starts: [w(0, 2)] }, port("... ... ...", w(0, 1))),
        "n",
        "success",
        "port 1,2",
      ],
      ["M3 north wins a tie", line("..", {}, port(". # .")), "e", "success", "port 0,0"],
      ["M3 east wins a tie", line(". .", {}, port(".#.", w(0, 1))), "s", "success", "port 2,0"],
      [
        "M3 NPCs and vehicles take up tiles",
        line("..", { npcs: [monk("port", 0, 1)], vehicles: [ship("port", 0, 0)] }, port(". . .")),
        "e",
        "success",
        "port 0,2",
      ],
      ["M3 a shut side", line("..", {}, port("#. #.")), "e", "impassable", "w 0,0"],
      [
        "M4 an auto portal ignores its terrain",
        line(".#.", { portals: [portal(w(1), w(2))] }),
        "e",
        "success",
        "w 2,0",
      ],
      [
        "M4 another portal does not fire",
        line("...", { portals: [portal(w(1), w(2), false)] }),
        "e",
        "success",
        "w 1,0",
      ],
      [
        "M5 a party on foot boards, even at sea",
        line(".~", { vehicles: [ship(...w(1))] }),
        "e",
        "success",
        "w 1,0 ship",
      ],
      [
        "M5 a party aboard is blocked",
        line(".~~", { vehicles: [ship(...w(1)), ship(...w(2))] }),
        "e, e",
        "blocked-by-vehicle",
        "w 1,0 ship",
      ],
      ["M6 on foot", line(".~"), "e", "impassable", "w 0,0"],
      [
        "M6 a vehicle's mask replaces the party's",
        line(".~.", { vehicles: [ship(...w(1))] }),
        "e, e",
        "impassable",
        "w 1,0 ship",
      ],
      [
        "M6 a member's own mask does not count",
        line(".~", { party: partyOf(member("Ann", { mask: ["land", "water"] })) }),
        "e",
        "impassable",
        "w 0,0",
      ],
      ["M7 a plain step", line(".. .."), "e, s", "success", "w 1,1"],
    ],
  },
  {
    topic: "other commands",
    rows: [
      ["M8 enter takes a portal", line(".#.", { portals: [portal(w(0), w(2), false)] }), "enter", "success", "w 2,0"],
      [
        "M8 enter with a side, on a parent tile",
        line("..", {}, port("... ...")),
        "e, w, enter s",
        "success",
        "port 1,1",
      ],
      ["M8 a town needs a side", line("..", {}, port("..")), "e, w, enter", "nothing-to-enter", "w 1,0"],
      ["M8 with nothing there", line(".."), "enter", "nothing-to-enter", "w 0,0"],
      ["M9 an attack starts combat", line("..", { npcs: [enemy(w(1))] }), "attack e", "fought-combat", "combat 0,1"],
      [
        "M9 afterwards the party is where it stood",
        line("..", { npcs: [enemy(w(1))] }),
        "attack e, wait, attack e",
        "success",
        "w 0,0",
      ],
      [
        "M9 the beaten party's vehicle stays",
        line(".~", { npcs: [pirates(w(1))] }),
        "attack e, wait, attack e, e",
        "success",
        "w 1,0 brig",
      ],
      [
        "M9 the peaceful cannot be attacked",
        line("..", { npcs: [monk(...w(1))] }),
        "attack e",
        "nothing-to-attack",
        "w 0,0",
      ],
      ["M9 nor can the edge", line(".."), "attack n", "nothing-to-attack", "w 0,0"],
      [
        "M10 the party goes on, on foot",
        line(".~.", { vehicles: [ship(...w(1))] }),
        "e, leave-vehicle, e",
        "success",
        "w 2,0",
      ],
      [
        "M10 it can board again",
        line(".~", { vehicles: [ship(...w(1))] }),
        "e, leave-vehicle, board",
        "success",
        "w 1,0 ship",
      ],
      [
        "M10 not on a parent tile",
        line(".~.", { vehicles: [ship(...w(1))] }, port("~", w(2))),
        "e, e, e, leave-vehicle",
        "cannot-leave-vehicle",
        "w 2,0 ship",
      ],
      ["M10 not on foot", line(".."), "leave-vehicle", "no-vehicle", "w 0,0"],
      ["M11 not on foot", line(".."), "turn e", "no-vehicle", "w 0,0"],
      ["M12 a teleport", line(".#.", home(w(2))), "teleport home", "success", "w 2,0"],
      ["M12 as often as granted", line("...", home(w(2))), "teleport home, w, teleport home", "no-teleport", "w 1,0"],
      [
        "M12 into a dungeon room",
        line(".", home(["cave", 1, 1]), cave),
        "teleport home",
        "entered-dungeon",
        "cave 1,1",
      ],
      [
        "M12 onto a parent tile, without entering",
        line("..", home(w(1)), port("..")),
        "teleport home",
        "success",
        "w 1,0",
      ],
      ["M12 by a name that does not exist", line(".."), "teleport home", "no-teleport", "w 0,0"],
      ["a member's command", line(".."), "wait", "not-here", "w 0,0"],
    ],
  },
  {
    topic: "portals and arrivals",
    rows: [
      [
        "P1 the party is set down in the entry zone",
        line(
          "..",
          { party: partyOf(member("A"), member("B"), member("C")), portals: [portal(w(1), ["cave", 1, 1])] },
          cave,
        ),
        "e",
        "entered-dungeon",
        "cave 1,1 1,0 2,1",
      ],
      [
        "P1 not aboard a vehicle",
        line(".~~", { vehicles: [ship(...w(1))], portals: [portal(w(2), ["cave", 1, 1])] }, cave),
        "e, e",
        "could-not-enter-dungeon",
        "w 1,0 ship",
      ],
      ["P2 the far terrain does not count", line("..#", { portals: [portal(w(1), w(2))] }), "e", "success", "w 2,0"],
      [
        "P2 an auto portal there does not fire",
        line("....", { portals: [portal(w(1), w(3)), portal(w(3), w(1))] }),
        "e",
        "success",
        "w 3,0",
      ],
      [
        "P2 a vehicle there is boarded",
        line("..~", { vehicles: [ship(...w(2))], portals: [portal(w(1), w(2))] }),
        "e",
        "success",
        "w 2,0 ship",
      ],
      [
        "P2 or blocks a party aboard",
        line(".~~~", { vehicles: [ship(...w(1)), ship(...w(3))], portals: [portal(w(2), w(3))] }),
        "e, e",
        "blocked-by-vehicle",
        "w 1,0 ship",
      ],
      [
        "P2 a peaceful NPC party there blocks",
        line("...", { npcs: [monk(...w(2))], portals: [portal(w(1), w(2))] }),
        "e",
        "blocked-by-npc",
        "w 0,0",
      ],
      [
        "P3 the move that is tried again can fail",
        line(".~~~", { vehicles: [ship(...w(1))], npcs: [pirates(w(3))], portals: [portal(w(2), w(3))] }),
        "e, e, wait, attack e",
        "blocked-by-vehicle",
        "w 1,0 ship",
      ],
      [
        "A1 fails on terrain that the party cannot pass",
        line(".~", home(w(1))),
        "teleport home",
        "impassable",
        "w 0,0",
      ],
      [
        "A1 unless an empty vehicle is there",
        line(".~", { ...home(w(1)), vehicles: [ship(...w(1))] }),
        "teleport home",
        "success",
        "w 1,0 ship",
      ],
      [
        "A1 fails on a peaceful NPC party",
        line("..", { ...home(w(1)), npcs: [monk(...w(1))] }),
        "teleport home",
        "blocked-by-npc",
        "w 0,0",
      ],
      [
        "A1 a hostile one is fought first",
        line(".#.", { ...home(w(2)), npcs: [enemy(w(2))] }),
        `teleport home, ${WIN}`,
        "success",
        "w 2,0",
      ],
      [
        "A2 an auto portal is ignored in a wilderness",
        line("...", { ...home(w(1)), portals: [portal(w(1), w(2))] }),
        "teleport home",
        "success",
        "w 1,0",
      ],
      [
        "A2 in a town it fires, once",
        line(
          "..",
          {
            ...home(["port", 0, 0]),
            portals: [portal(["port", 0, 0], ["port", 2, 0]), portal(["port", 2, 0], ["port", 0, 0])],
          },
          port("..."),
        ),
        "teleport home",
        "success",
        "port 2,0",
      ],
      [
        "A2 but not after a combat",
        line(
          "..",
          { ...home(["port", 0, 0]), npcs: [enemy(["port", 0, 0])], portals: [portal(["port", 0, 0], w(0))] },
          port("..."),
        ),
        `teleport home, ${WIN}`,
        "success",
        "port 0,0",
      ],
      [
        "A2 if it is blocked, the party has still arrived",
        line(
          "...",
          { ...home(["port", 0, 0]), npcs: [monk(...w(2))], portals: [portal(["port", 0, 0], w(2))] },
          port("..."),
        ),
        "teleport home",
        "success",
        "port 0,0",
      ],
    ],
  },
])("$topic", ({ rows }) => {
  test.each(rows)("%s", (_rule, world, commands, code, where) => {
    const game = new Game(world);
    expect([game.do(commands), game.where()]).toEqual([code, where]);
  });
});

test("M10 a vehicle is not left on top of another", () => {
  const game = new Game(line(".~ ~~", { vehicles: [ship(...w(1)), ship(...w(0, 1))] }), lineupOf(2));
  game.tick("e", "s");
  game.tick("s", "e");
  expect(game.tick("leave-vehicle", "leave-vehicle").map(({ code }) => code)).toEqual([
    "success",
    "cannot-leave-vehicle",
  ]);
  expect([game.tilesOf("vehicles"), game.where(1)]).toEqual(["1,1", "w 1,1 ship"]);
});

test("M12 a teleport that fails is not used up", () => {
  const game = new Game(line(".~", home(w(1))));
  game.do("teleport home");
  expect(game.course.skillsLeft(0, 0)).toBe(1);
});

test("M1 M3 a ship enters a port town that stands on land, and gets out again", () => {
  const game = new Game(line(".~~.~", { vehicles: [ship(...w(1))] }, port("~~.. ~~.. ~~..", w(3))));
  expect([game.do("e, e, e"), game.where()]).toEqual(["success", "port 0,1 ship"]);
  expect([game.do("w"), game.where()]).toEqual(["success", "w 3,0 ship"]);
  expect([game.do("e"), game.where()]).toEqual(["success", "w 4,0 ship"]);
});

test("M11 P2 a ship is stranded by a portal, turns, and escapes by the next", () => {
  const portals = [portal(w(2), w(4)), portal(w(5), w(7))];
  const game = new Game(line(".~~...#~~", { vehicles: [ship(...w(1))], portals }));
  expect([game.do("e, e"), game.where()]).toEqual(["success", "w 4,0 ship"]);
  expect([game.do("w"), game.message]).toEqual(["impassable", "The ship cannot cross grass."]);
  expect([game.do("turn s"), game.sight().token.vehicle.facing]).toEqual(["success", "south"]);
  expect([game.do("e, e"), game.where()]).toEqual(["success", "w 8,0 ship"]);
});

describe("P3 a hostile party waits at a portal's far end", () => {
  const ambush = line("..#.", { npcs: [enemy(w(3))], portals: [portal(w(1), w(3))] });

  test("when the party wins, it arrives", () => {
    const game = new Game(ambush);
    expect(game.do("e")).toBe("fought-combat");
    expect([game.do("wait, attack e"), game.where(), game.tilesOf("npcs")]).toEqual(["success", "w 3,0", ""]);
  });

  test("when it flees, it is where it set out", () => {
    const game = new Game(ambush);
    expect([game.do("e, w"), game.where(), game.tilesOf("npcs")]).toEqual(["success", "w 0,0", "3,0"]);
  });
});
