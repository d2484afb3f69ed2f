import { describe, expect, test } from "vitest";
import { arena, enemy, Game, member, monk, pair, partyOf, portal, room, ship, wilderness } from "./support.js";

const trio = partyOf(member("Ann"), member("Bob"), member("Cat"));
const floater = member("Ann", { mask: ["land", "water"] });
const c = (x, y) => ["cave", x, y];
const OUTSIDE = ["w", 3, 0];

/** The party has just come into the cave at 0,0. */
function inCave(rows, { portals = [], places = {}, outside = "..#.", ...rest } = {}) {
  const game = new Game({
    places: { w: wilderness(outside), cave: room(rows), ...places },
    portals: [portal(["w", 1, 0], c(0, 0)), ...portals],
    ...rest,
  });
  expect(game.do("e")).toBe("entered-dungeon");
  return game;
}

/** The party has just attacked to the east, on a combat map of five by three. */
function inCombat(wolves = {}, rest = {}) {
  const game = new Game({
    places: { w: wilderness("..."), field: arena("..... ..... .....") },
    npcs: [enemy(["w", 1, 0], wolves)],
    ...rest,
  });
  expect(game.do("attack e")).toBe("fought-combat");
  return game;
}

describe("control modes", () => {
  const hall = "...... ......";

  test("K1 solo: the chosen member acts, and the others wait", () => {
    const game = inCave(hall, { party: trio });
    game.do("mode solo 1, e, e");
    expect(game.where()).toBe("cave 0,0 3,0 0,1");
  });

  test("K1 follow: each member takes its own shortest path to the leader", () => {
    const game = inCave("..~.. ..~.. .....", { party: partyOf(floater, member("Bob")) });
    game.do("e, e, e");
    expect(game.where()).toBe("cave 3,0 1,1");
    game.do("wait, wait, wait, wait, wait");
    expect(game.where()).toBe("cave 3,0 3,1");
  });

  test("K1 follow: a column moves up as one, and its leader can turn back through it", () => {
    const game = inCave("......", { party: trio });
    game.do("e, e, e, e");
    expect(game.where()).toBe("cave 4,0 2,0 3,0");
    game.do("w");
    expect(game.where()).toBe("cave 3,0 2,0 4,0");
  });

  test("K1 round-robin: the members act in turn, and a refused command costs none", () => {
    const game = inCave(hall, { party: trio });
    game.do("mode round-robin, wait, n, e, e, s");
    expect([game.where(), game.sight().actor]).toEqual(["cave 0,1 2,0 1,1", 1]);
  });

  test("K1 round-robin passes over the dead", () => {
    const game = inCave("...", {
      party: partyOf(member("Ann"), member("Bob", { hp: 1 })),
      npcs: [enemy(c(2, 0), { hp: 9 })],
    });
    game.do("mode round-robin, wait");
    expect([game.where(), game.sight().actor, game.do("mode solo 1")]).toEqual(["cave 0,0 -", 0, "no-such-member"]);
  });

  test("K2 each member moves by its own mask, and no two tokens share a tile", () => {
    const game = inCave("..~ ~..", { party: partyOf(floater, member("Bob")), npcs: [monk(...c(1, 1))] });
    const codes = ["mode solo 1, e", "s", "w", "mode solo 0, s"].map((commands) => game.do(commands));
    expect(codes).toEqual(["impassable", "blocked-by-npc", "blocked-by-member", "success"]);
  });

  test("K2 a leader does not push a walker into the water", () => {
    const game = inCave("... ~#.", { party: partyOf(floater, member("Bob")) });
    expect([game.do("s, n"), game.where()]).toEqual(["blocked-by-member", "cave 0,1 0,0"]);
  });

  test("K3 a member blinks within the room as often as granted, and never out of it", () => {
    const game = inCave(".#... .#...", {
      party: partyOf(member("Ann", { blinks: 1 })),
      portals: [portal(c(3, 0), OUTSIDE)],
    });
    const codes = ["blink 9 0", "blink 1 0", "blink 3 0", "blink 0 0"].map((command) => game.do(command));
    expect([codes, game.where()]).toEqual([["no-place-to-go", "impassable", "success", "no-teleport"], "cave 3,0"]);
  });

  test("K3 nobody blinks or teleports in a combat", () => {
    const game = inCombat(
      {},
      { party: partyOf(member("Ann", { blinks: 1 })), teleports: [{ name: "home", to: ["w", 2, 0] }] },
    );
    expect([game.do("blink 1 1"), game.do("teleport home")]).toEqual(["not-here", "not-here"]);
  });
});

describe("dungeon rooms", () => {
  const way = (auto = false) => [portal(c(4, 0), OUTSIDE, auto)];
  const hall = "............ ............";

  test("D1 the edge is no way out, but a teleport of the whole party is", () => {
    const game = inCave(hall, { teleports: [{ name: "home", to: OUTSIDE }] });
    expect([game.do("n"), game.do("teleport home"), game.where()]).toEqual(["no-place-to-go", "success", "w 3,0"]);
  });

  test.each(["solo", "round-robin"])("D2 no portal in %s mode", (mode) => {
    const game = inCave(hall, { portals: way() });
    expect([game.do(`e, e, e, e, mode ${mode}, enter`), game.do("mode follow, enter")]).toEqual([
      "not-following",
      "success",
    ]);
  });

  test("D2 a floating leader cannot leave across water while a walker is behind", () => {
    const game = inCave("..~... ..~...", { party: partyOf(floater, member("Bob", { blinks: 1 })), portals: way() });
    expect([game.do("e, e, e, e, enter"), game.message]).toEqual(["member-stranded", "Bob would be left behind."]);
    expect([game.do("mode solo 1, blink 3 1, mode follow, enter"), game.where()]).toEqual(["success", "w 3,0"]);
  });

  test.each([
    { gatherSteps: 2, code: "member-stranded", where: "cave 3,0 1,0" },
    { gatherSteps: 3, code: "success", where: "w 3,0" },
  ])("D2 a path of 3 steps through a fellow member, with gatherSteps $gatherSteps", ({ gatherSteps, code, where }) => {
    const game = inCave("............", { party: pair, gatherSteps, portals: way(true) });
    game.do("e, e, e, mode solo 1, w");
    expect([game.do("mode follow, e"), game.where()]).toEqual([code, where]);
  });

  test("D3 the party leaves as one into another room", () => {
    const game = inCave(hall, {
      party: pair,
      places: { crypt: room(".. ..") },
      portals: [portal(c(4, 0), ["crypt", 1, 1])],
    });
    expect([game.do("e, e, e, e"), game.where()]).toEqual(["entered-dungeon", "crypt 1,1 1,0"]);
  });

  test("D3 A1 if the arrival fails, the party is back as it stood", () => {
    const game = inCave(hall, { party: pair, outside: "..#~", portals: way(true) });
    expect([game.do("e, e, e, e"), game.where()]).toEqual(["impassable", "cave 3,0 2,0"]);
  });

  test("D3 A1 an empty vehicle takes it", () => {
    const game = inCave(hall, { outside: "..#~", vehicles: [ship(...OUTSIDE)], portals: way(true) });
    expect([game.do("e, e, e, e"), game.where()]).toEqual(["success", "w 3,0 ship"]);
  });

  test("D3 if it flees the combat there, it is back as it stood", () => {
    const game = inCave(hall, { party: pair, npcs: [enemy(OUTSIDE)], portals: way(true) });
    expect(game.do("e, e, e, e")).toBe("fought-combat");
    expect([game.do("w, w"), game.where()]).toEqual(["success", "cave 3,0 2,0"]);
  });

  test("D4 a room is loaded afresh each time", () => {
    const game = inCave(hall, { npcs: [enemy(c(1, 0))], portals: [portal(c(0, 0), ["w", 0, 0], false)] });
    game.do("attack e");
    expect(game.tilesOf("npcs")).toBe("");
    game.do("enter, e");
    expect(game.tilesOf("npcs")).toBe("1,0");
  });

  test("P1 the room's NPCs are placed after the party, around it", () => {
    const game = inCave(hall, { party: pair, npcs: [enemy(c(1, 0), { count: 2 })] });
    expect([game.where(), game.tilesOf("npcs")]).toEqual(["cave 0,0 1,0", "2,0 1,1"]);
  });
});

describe("temporary combat maps", () => {
  const shore = (beach, deck, rest = {}) => ({
    terrains: {
      grass: { class: "land", combat: "field" },
      sea: { class: "water", combat: "deck" },
      wall: { class: "rock" },
      plank: { class: "land" },
    },
    places: { w: wilderness("... .~. ..."), field: arena(beach), deck: arena(deck, { legend: { "=": "plank" } }) },
    npcs: [enemy(["w", 1, 1])],
    ...rest,
  });

  test.each([
    { from: [0, 1], way: "e", terrain: "0033 0033 0033 0033", party: "combat 0,2", wolf: "3,2" },
    { from: [2, 1], way: "w", terrain: "3300 3300 3300 3300", party: "combat 3,2", wolf: "0,2" },
    { from: [1, 0], way: "s", terrain: "0000 0000 3333 3333", party: "combat 2,0", wolf: "2,3" },
    { from: [1, 2], way: "n", terrain: "3333 3333 0000 0000", party: "combat 2,3", wolf: "2,0" },
  ])("C1 two terrains make the map, in an attack to $way", ({ from, way, terrain, party, wolf }) => {
    const game = new Game(shore(".... .... .... ....", "==== ==== ==== ====", { starts: [["w", ...from]] }));
    game.do(`attack ${way}`);
    const drawn = Array.from(game.sight().place.terrain).join("");
    expect([drawn, game.where(), game.tilesOf("npcs")]).toEqual([terrain.replaceAll(" ", ""), party, wolf]);
  });

  test("C2 no combat if the joined map has no room for every member", () => {
    const game = new Game(shore("###. .... ###.", "==#= ==#= ==#=", { party: trio, starts: [["w", 0, 1]] }));
    expect([game.do("attack e"), game.where(), game.tilesOf("npcs")]).toEqual([
      "could-not-enter-combat",
      "w 0,1",
      "1,1",
    ]);
  });

  test("C3 C4 members leave by different edges, and the party has fled from where it stood", () => {
    const game = inCombat({}, { party: pair });
    expect([game.do("mode solo 1, n"), game.where()]).toEqual(["success", "combat 0,1 -"]);
    expect([game.do("w"), game.where(), game.tilesOf("npcs")]).toEqual(["success", "w 0,0", "1,0"]);
  });

  test("C4 with the last NPC dead, the NPC party is gone, and those who left are back", () => {
    const game = inCombat({}, { party: pair });
    game.do("mode solo 1, n, wait, wait, attack e");
    expect([game.where(), game.tilesOf("npcs"), game.course.out(0)]).toEqual(["w 0,0", "", 2]);
  });

  test("C5 after each action an enemy steps closer or strikes, and wounds last", () => {
    const game = inCombat({ hp: 2, damage: 3 });
    const after = (command) => game.do(command) && `${game.tilesOf("npcs")} ${game.sight().members[0].hp}`;
    const commands = ["wait", "attack e", "mode solo", "e", "wait", "attack e", "attack e"];
    expect(commands.map(after)).toEqual(["3,1 10", "3,1 10", "3,1 10", "2,1 10", "2,1 7", "2,1 4", " 4"]);
  });

  test("C6 with the last member dead, the game is over", () => {
    const game = inCombat({ hp: 9, damage: 10 });
    expect([game.do("e, e"), game.sight().status, game.course.isOver]).toEqual(["game-over", "dead", true]);
    expect(game.events.filter(({ type }) => type === "died")).toEqual([
      { type: "died", tick: 18, color: "red", member: 0 },
    ]);
  });

  test("C7 a party that stands still for 150 ticks has fled, and refused commands do not help it", () => {
    const game = inCombat();
    game.idle(100);
    game.do("wait");
    for (let tick = 0; tick < 149; tick++) game.do("attack n");
    expect(game.where()).toBe("combat 0,1");
    expect(game.tick()).toMatchObject([{ code: "fled-idle", recipient: 0 }]);
    expect([game.where(), game.sight().npcs[0].fighting]).toEqual(["w 0,0", false]);
  });

  test("C7 a party that resigns has fled", () => {
    const game = inCombat();
    game.do("nuke");
    expect(game.sight().npcs).toMatchObject([{ x: 1, y: 0, fighting: false }]);
  });
});
