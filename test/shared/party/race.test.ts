import { describe, expect, test } from "vitest";
import { pathTo, possibleCommands } from "../../../shared/party/index.js";
import { partyKind } from "../../../shared/party/kind.js";
import { standings } from "../../../shared/race/index.js";
import {
  enemy,
  Game,
  lineupOf,
  mapOf,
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
} from "./support.js";

const line = (rows, rest = {}) => ({ places: { w: wilderness(rows) }, ...rest });
const codes = (outcomes) => outcomes.map(({ code }) => code);
const points = ({ course }) => course.parties.map((_, team) => course.race.points(team));

describe("seating", () => {
  test("R1 starts and exits are reduced and dealt, and a color begins at its first start", () => {
    const world = line("..... .....", { starts: [0, 1, 2, 3, 4].map((x) => w(x)), exits: [w(0, 1), w(2, 1), w(1, 1)] });
    const game = new Game(world, lineupOf(2, { permutation: [1, 0] }));
    expect([game.where(0), game.where(1)]).toEqual(["w 1,0", "w 0,0"]);
    expect(game.sight().exits).toEqual([
      { x: 0, y: 1, colors: ["orange"] },
      { x: 2, y: 1, colors: ["red"] },
    ]);
    game.do("s");
    expect([game.sight().status, points(game)]).toEqual(["racing", [0, 0]]);
  });

  test("a party sets out at tick 15 plus its delay, and a command waits for that", () => {
    const game = new Game(line(".."), lineupOf(2, { handicaps: [{}, { delay: 75 }] }));
    expect([game.tick("", "e"), game.course.waiting(1), game.course.out(1)]).toEqual([[], 1, 0]);
    game.idle(74);
    expect(game.events.map(({ type, tick, color }) => `${tick} ${color} ${type}`)).toEqual([
      "15 red spawned",
      "90 orange spawned",
      "90 orange outcome",
    ]);
  });

  test("handicaps scale the members, the teleports and the score", () => {
    const party = partyOf(member("Ann", { blinks: 4 }), member("Bob"), member("Cat"));
    const world = line("..", { party, exits: [w(1)], teleports: [{ name: "home", to: w(0), uses: 3 }] });
    const game = new Game(world, lineupOf(1, { handicaps: [{ lix: [1, 2], skills: [1, 3], score: [1, 2] }] }));
    expect([game.course.out(0), game.course.skillsLeft(0, 0), game.sight().members[0].blinks]).toEqual([2, 1, 2]);
    game.do("e");
    expect(standings(game.course.race)).toMatchObject([{ points: 2, score: 1 }]);
  });
});

describe("R2 a party acts once in ticksPerAction", () => {
  const slow = line("..... .....", { ticksPerAction: 3 });

  test("a command that comes too soon waits its turn", () => {
    const game = new Game(slow);
    expect([game.tick("e, e"), game.tick(), game.tick(), game.tick()].map(codes)).toEqual([
      ["success"],
      [],
      [],
      ["success"],
    ]);
  });

  test("only the newest waits, and each gets one answer", () => {
    const game = new Game(slow);
    expect(game.tick("e, e, s")).toMatchObject([
      { code: "success" },
      { code: "too-soon", command: { direction: "east" } },
    ]);
    game.idle(20);
    expect(game.where()).toBe("w 1,1");
  });

  test("a refusal and a change of mode take no time", () => {
    expect(codes(new Game(slow).tick("n, mode solo, e"))).toEqual(["no-place-to-go", "success", "success"]);
  });

  test("any player of the color commands it, and gets the answer", () => {
    const { players } = lineupOf(2);
    const game = new Game(slow, { players: players.map((player) => ({ ...player, color: "red" })), permutation: [0] });
    game.tick("e", "s");
    game.idle(3);
    expect([game.where(), game.events.slice(-2).map(({ recipient }) => recipient)]).toEqual(["w 1,1", [0, 1]]);
  });
});

describe("R3 rivals", () => {
  test("pass through each other", () => {
    const game = new Game(line("..."), lineupOf(2));
    expect(codes(game.tick("e", "e"))).toEqual(["success", "success"]);
    expect(game.sight().rivals).toMatchObject([{ color: "orange", x: 1, y: 0 }]);
  });

  test.each([
    { permutation: [0, 1], where: ["w 1,0 ship", "w 0,0"] },
    { permutation: [1, 0], where: ["w 0,0", "w 1,0 ship"] },
  ])("the lower starting position gets the ship, with the permutation $permutation", ({ permutation, where }) => {
    const game = new Game(line(".~", { vehicles: [ship(...w(1))] }), lineupOf(2, { permutation }));
    game.tick("e", "e");
    expect([game.where(0), game.where(1)]).toEqual(where);
  });

  test("an NPC party in combat blocks the others, and once beaten is gone for all", () => {
    const game = new Game(line("..", { npcs: [enemy(w(1))] }), lineupOf(2));
    expect(codes(game.tick("attack e", "attack e"))).toEqual(["fought-combat", "blocked-by-npc"]);
    game.do("wait, attack e");
    expect(game.do("e", 1)).toBe("success");
  });

  test("a dungeon room is each party's own", () => {
    const places = { w: wilderness(".."), cave: room("..") };
    const game = new Game(
      { places, npcs: [enemy(["cave", 1, 0])], portals: [portal(w(1), ["cave", 0, 0])] },
      lineupOf(2),
    );
    game.tick("e", "e");
    game.do("attack e");
    expect([game.tilesOf("npcs", 0), game.tilesOf("npcs", 1), game.sight().rivals]).toEqual(["", "1,0", []]);
  });
});

describe("the finish", () => {
  test("R4 each living member scores, and the party is out", () => {
    const party = partyOf(member("Ann"), member("Bob"), member("Cat", { hp: 1 }));
    const game = new Game(line("...", { party, exits: [w(2)], npcs: [enemy(w(1))], overtimeSeconds: 9 }), lineupOf(2));
    game.do("attack e, wait, wait, attack e, e, e");
    expect(game.events.filter(({ type }) => type === "scored")).toMatchObject([
      { member: 0, scorers: ["red"] },
      { member: 1, scorers: ["red"] },
    ]);
    expect([points(game), game.course.out(0), game.do("w")]).toEqual([[2, 0], 0, "out-of-race"]);
  });

  test("R4 in a stranger's exit, the stranger scores", () => {
    const game = new Game(line("...", { party: pair, exits: [w(2), w(1)], overtimeSeconds: 9 }), lineupOf(2));
    game.do("e");
    expect([points(game), game.events.at(-1).scorers]).toEqual([[0, 2], ["orange"]]);
  });

  test("R4 a ship goes with its party, so the exit stays open to the next", () => {
    const world = line(".~ ~~", { vehicles: [ship(...w(1)), ship(...w(0, 1))], exits: [w(1, 1)], overtimeSeconds: 9 });
    const game = new Game(world, lineupOf(2));
    game.do("e, s");
    game.do("s, e", 1);
    expect(points(game)).toEqual([1, 1]);
  });

  test("R5 under the race rule, all who arrive in the first point's tick score", () => {
    const game = new Game(line("..", { exits: [w(1)] }), lineupOf(3));
    game.tick("e", "", "e");
    expect([points(game), game.course.isOver]).toEqual([[1, 0, 1], true]);
  });

  test.each([
    { late: 14, expected: [1, 1] },
    { late: 15, expected: [1, 0] },
  ])("R5 a party that is $late ticks late in an overtime of 15", ({ late, expected }) => {
    const game = new Game(line("..", { exits: [w(1)], overtimeSeconds: 1 }), lineupOf(2));
    game.do("e");
    game.idle(late - 1);
    expect(game.course.isOver).toBe(false);
    game.do("e", 1);
    expect([points(game), game.course.isOver]).toEqual([expected, true]);
  });

  test("R5 a party that resigns calls no overtime, and leaves its ship to the others", () => {
    const game = new Game(line(".~", { vehicles: [ship(...w(1))] }), lineupOf(2));
    game.do("e, nuke");
    game.do("e", 1);
    expect([game.course.race.overtimeState, game.course.out(0), game.where(1)]).toEqual(["idle", 0, "w 1,0 ship"]);
  });

  test("R5 a nuke by every color ends the race, even before it sets out", () => {
    const course = mapOf(line("..")).start(lineupOf(2));
    course.step([0, 1].map((player) => ({ tick: 1, player, action: { type: "nuke" } })));
    expect([course.isOver, course.waiting(0)]).toEqual([true, 0]);
  });

  test("a time trial is solved by its first point", () => {
    const game = new Game(line("..", { party: pair, exits: [w(1)], overtimeSeconds: 9 }));
    game.do("e");
    expect([game.course.race.solvedTick, game.course.isOver]).toEqual([16, true]);
  });
});

describe("the shape of a command", () => {
  test.each([
    [{}, '"verb" must be one of step, '],
    [{ verb: "constructor" }, '"verb" must be'],
    [{ verb: "step" }, '"direction" must be one of north, east, south, west'],
    [{ verb: "step", direction: "east", far: 2 }, 'a step command takes only "verb" and "direction"'],
    [{ verb: "blink", x: 1.5, y: 0 }, '"x" must be a whole number'],
    [{ verb: "mode", mode: "solo", member: -1 }, '"member" must be a whole number'],
    [{ verb: "teleport", name: "x".repeat(41) }, '"name" must be a text of up to 40'],
  ])("%j is refused", (payload, error) => {
    expect(partyKind.parseAction(payload).error).toContain(error);
  });

  test("null stands for a field that is left out", () => {
    expect(partyKind.parseAction({ verb: "enter", side: null })).toStrictEqual({
      action: { type: "command", verb: "enter" },
    });
  });
});

describe("advice for a renderer", () => {
  const short = (commands) => commands.map((command) => Object.values(command).join(" "));
  const busy = {
    places: { w: wilderness("..... .#... ....."), port: town(".", w(1)) },
    exits: [w(3, 2)],
    npcs: [enemy(w(4)), monk(...w(2, 1))],
    portals: [portal(w(2), w(0))],
  };

  test("possible commands are those that the rules would carry out", () => {
    const game = new Game(line(".~~ .#.", { vehicles: [ship(...w(1))], npcs: [enemy(w(2))] }));
    game.do("e");
    const possible = short(possibleCommands(game.course, 0)).filter((text) => !text.startsWith("turn"));
    expect(possible).toEqual(["attack east", "leave-vehicle", "mode solo", "mode round-robin"]);
  });

  test.each([
    {
      what: "goes around a wall",
      from: w(0),
      to: [2, 2],
      path: ["step south", "step south", "step east", "step east"],
    },
    { what: "may end in a town", from: w(0), to: [1, 0], path: ["step east"] },
    { what: "never leads through a town, portal or exit", from: w(0), to: [3, 0], path: [] },
    { what: "ends in an attack on an enemy", from: w(3, 1), to: [4, 0], path: ["step north", "attack east"] },
    { what: "does not end in a wall", from: w(0), to: [1, 1], path: [] },
    { what: "does not leave the place", from: w(0), to: [-1, 0], path: [] },
  ])("a path $what", ({ from, to, path }) => {
    expect(short(pathTo(new Game({ ...busy, starts: [from] }).course, 0, ...to))).toEqual(path);
  });

  test("in a room, the path is the acting member's", () => {
    const places = { w: wilderness(".."), cave: room("... ...") };
    const game = new Game({ places, party: pair, portals: [portal(w(1), ["cave", 0, 0])] });
    game.do("e, mode solo 1");
    expect(short(pathTo(game.course, 0, 0, 1))).toEqual(["step south", "step west"]);
  });
});
