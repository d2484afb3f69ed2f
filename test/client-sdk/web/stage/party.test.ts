import { expect, test } from "vitest";
import { PartyControls } from "../../../../client-sdk/web/stage/party/controls.js";
import { describeEnding } from "../../../../client-sdk/web/stage/party/guides.js";
import { sightOf } from "../../../../shared/index.js";
import { enemy, Game, pair, portal, room, ship, town, w, wilderness } from "../../../shared/party/support.js";

/** A party with its controls, with four frames to a tick as on a screen. */
function ride(world) {
  const { course } = new Game({ ticksPerAction: 3, ...world });
  const outcomes = [];
  const messages = [];
  const given = [];
  const controls = new PartyControls((command) => given.push({ type: "command", ...command }));
  const shown = () => ({ course, team: 0, sight: sightOf(course, 0) });
  let now = 0;
  const run = (ticks, held = []) => {
    for (let frame = 1; frame <= 4 * ticks; frame++) {
      now += 1000 / 60;
      controls.advance(shown(), held, now);
      if (frame % 4 !== 0) continue;
      const events = course.step(given.splice(0).map((action) => ({ tick: course.race.tick + 1, player: 0, action })));
      for (const { type, code, command } of events) if (type === "outcome") outcomes.push(`${command.verb} ${code}`);
      messages.push(...events.flatMap(({ message }) => message ?? []));
    }
  };
  const press = (key, withShift = false) => controls.press(key, withShift, shown(), now);
  return {
    run,
    press,
    outcomes,
    messages,
    click: (x, y) => controls.walkTo({ x, y }, shown()),
    sight: () => shown().sight,
  };
}

test("a short press takes one step, even in a world with an action in every tick", () => {
  const { press, run, outcomes } = ride({ ticksPerAction: 1, places: { w: wilderness(".....") } });
  press("east");
  run(2, ["east"]);
  run(9);
  expect(outcomes).toEqual(["step success"]);
});

test("two quick presses both count", () => {
  const { press, run, sight } = ride({ places: { w: wilderness("... ...") } });
  press("right");
  press("down");
  run(9);
  expect(sight().token).toMatchObject({ x: 1, y: 1 });
});

test("a held key walks at full speed, and stops at a wall without a flood of refusals", () => {
  const { press, run, outcomes } = ride({ places: { w: wilderness(".....#") } });
  press("east");
  run(10, ["east"]);
  expect(outcomes).toEqual(Array(4).fill("step success"));
  press("east");
  run(30, ["east"]);
  expect(outcomes.slice(4)).toEqual(["step impassable"]);
});

test("walking into an enemy attacks it, and Shift attacks whatever is there", () => {
  const { press, run, outcomes } = ride({ places: { w: wilderness(".. ..") }, npcs: [enemy(w(1))] });
  press("south", true);
  press("east");
  run(6);
  expect(outcomes).toEqual(["attack nothing-to-attack", "attack fought-combat"]);
});

test("a click walks round a wall, and a tile that no way leads to is refused", () => {
  const { click, run, sight } = ride({ places: { w: wilderness(".#.#. ...#.") } });
  expect([click(4, 0), click(2, 0)]).toEqual(["No way leads there.", undefined]);
  run(20);
  expect(sight().token).toMatchObject({ x: 2, y: 0 });
});

test("a click on a portal enters it, and one on an enemy fights until it falls", () => {
  const { click, run, sight } = ride({
    party: pair,
    places: { w: wilderness("..."), r: room("...... ...... ......") },
    portals: [portal(w(2), ["r", 1, 1], false)],
    npcs: [enemy(["r", 5, 1], { hp: 3 })],
  });
  click(2, 0);
  run(12);
  expect(sight().place.name).toBe("r");
  click(5, 1);
  run(40);
  expect(sight().npcs).toEqual([]);
});

test("a click beyond a town's edge leaves it", () => {
  const { click, run, sight } = ride({
    places: { w: wilderness("..."), t: town("... ...", w(1)) },
    starts: [["t", 0, 0]],
  });
  click(3, 1);
  run(20);
  expect(sight().place.name).toBe("w");
});

test("choosing the next member leaves follow mode", () => {
  const { press, run, sight } = ride({
    party: pair,
    places: { w: wilderness(".."), r: room("... ... ...") },
    portals: [portal(w(1), ["r", 1, 1])],
  });
  press("east");
  run(4);
  press("member");
  run(1);
  expect(sight()).toMatchObject({ mode: "solo", actor: 1 });
});

test("the vehicle's keys turn it clockwise, leave it and board it again, and a key teleports", () => {
  const { press, run, outcomes, sight } = ride({
    places: { w: wilderness(".~..") },
    vehicles: [{ ...ship(...w(1)), facing: "north" }],
    teleports: [{ name: "home", to: w(3), uses: 1 }],
  });
  for (const key of ["east", "turn", "leave", "enter", "leave", "teleport"]) {
    press(key);
    run(3);
  }
  expect(outcomes).toEqual(
    ["step", "turn", "leave-vehicle", "board", "leave-vehicle", "teleport"].map((verb) => `${verb} success`),
  );
  expect(sight()).toMatchObject({ token: { x: 3 }, vehicles: [{ x: 1, facing: "east" }] });
});

test("a click that only walking could follow says to leave the ship, and the other way round says on foot", () => {
  const { click, press, run } = ride({ places: { w: wilderness(".~~.") }, vehicles: [ship(...w(1))] });
  expect(click(3, 0)).toBe("No way leads there on foot.");
  press("east");
  run(4);
  expect(click(3, 0)).toBe("The ship cannot get there. To go on foot, leave it first.");
});

test("a click on the tile that the party stands on enters its town, or says that nothing is there", () => {
  const { click, run, sight } = ride({
    places: { w: wilderness("..."), t: town("... ...", w(1)) },
    starts: [["t", 0, 0]],
  });
  expect(click(0, 0)).toBe("You are there already.");
  click(-1, 0);
  run(6);
  expect(sight().place.name).toBe("w");
  click(1, 0);
  run(6);
  expect(sight().place.name).toBe("t");
});

test.each([
  { key: "teleport", says: "This world has no teleports." },
  { key: "leave", says: "The party is on foot." },
  { key: "turn", says: "The party is on foot." },
])("on foot, outdoors and in a room, $key says: $says", ({ key, says }) => {
  const { press, run, messages } = ride({
    places: { w: wilderness(".."), r: room("... ... ...") },
    portals: [portal(w(1), ["r", 1, 1])],
  });
  for (const each of [key, "east", key]) {
    press(each);
    run(4);
  }
  expect(messages).toEqual([says, "The party enters r.", says]);
});

test.each([
  { owners: ["red", "blue"], says: "Red's party has reached its exit." },
  { owners: ["blue", "green"], says: "Red's party took the wrong exit, and its points go to Blue and Green." },
])("a party that ends in an exit of $owners is told: $says", ({ owners, says }) => {
  const exits = [
    { x: 0, y: 0, colors: ["red"] },
    { x: 2, y: 0, colors: owners },
  ];
  expect(describeEnding({ status: "finished", token: { x: 2, y: 0 }, exits }, "red").text).toBe(says);
});
