import { beforeAll, describe, expect, test } from "vitest";
import type { LoadedMap } from "../../../server/maps/loaded-map.js";
import { tagOf } from "../../../shared/protocol/tag.js";
import { loadBundled } from "../../support/kinds.js";
import { Simulation, type SimulationOptions } from "../../support/simulation.js";

let firstSteps: LoadedMap;
let sixWays: LoadedMap;
beforeAll(async () => {
  [firstSteps, sixWays] = await loadBundled("lixrace/first-steps", "lixrace/six-ways");
});

function lobbyOf(names: string, options: SimulationOptions = {}) {
  const room = new Simulation(firstSteps, { otherMaps: [sixWays], ...options });
  const clients = names.split(" ").map((name) => room.join(name));
  room.frame();
  return { room, clients };
}

const column = (room: Simulation, field: "color" | "ready" | "host" | "spectator" | "name" | "wins") =>
  [...room.state.players.values()].map((player) => player[field]);
const settle = () => new Promise((resolve) => setImmediate(resolve));

describe("starting", () => {
  test("needs everyone ready and two colors", () => {
    const { room, clients } = lobbyOf("ann bo");
    clients[1].tell("color", { color: "red" });
    for (const client of clients) client.tell("ready", { ready: true });
    expect(room.match.phase).toBe("lobby");
    clients[1].tell("color", { color: "blue" });
    clients[0].tell("ready", { ready: true });
    expect(room.match.phase).toBe("lobby");
    clients[1].tell("ready", { ready: true });
    expect(room.match.phase).toBe("countdown");
    expect([...room.state.teams.keys()]).toEqual(["red", "blue"]);
  });

  test.each(["leaves", "is moved to the spectators", "is removed", "stays dropped for 5 s"])(
    "happens when the last unready player %s",
    (how) => {
      const { room, clients } = lobbyOf("ann bo cy");
      const [ann, bo, cy] = clients;
      for (const client of [ann, bo]) client.tell("ready", { ready: true });
      if (how === "stays dropped for 5 s") {
        cy.drop();
        room.pass(73);
      }
      expect(room.match.phase).toBe("lobby");
      if (how === "leaves") cy.drop(true);
      if (how === "is moved to the spectators") ann.tell("moveToSpectators", { player: "cy" });
      if (how === "is removed") ann.tell("kick", { player: "cy" });
      room.pass(3);
      expect(room.match.phase).toBe("countdown");
      expect(room.lineup.players.map(({ name }) => name)).toEqual(["ann", "bo"]);
    },
  );

  test("one player can race bots, and a watching host starts a race of bots alone", () => {
    const { room, clients } = lobbyOf("ann");
    clients[0].tell("spectate", { spectator: true });
    clients[0].tell("addBot", {});
    clients[0].tell("addBot", { level: "hard" });
    expect(room.match.phase).toBe("lobby");
    clients[0].tell("ready", { ready: true });
    room.passUntil(() => room.match.phase === "finished");
    expect(room.match.status.group.lastResult?.standings[0].points).toBeGreaterThan(0);
  });

  test("a time trial seats one player, and takes no nuke before tick 61", async () => {
    const { room, clients } = lobbyOf("ann bo", { rules: { solo: true } });
    expect(column(room, "spectator")).toEqual([false, true]);
    expect(clients[0].tell("addBot", {})).toBe("room/solo");
    await room.start();
    expect(room.state.tick).toBe(45);
    expect(clients[0].tell("nuke", { tick: 60 })).toBe("input/too-early");
    expect(clients[0].tell("nuke", { tick: 61 })).toBeUndefined();
  });
});

describe("the terms of a match", () => {
  test.each([
    ["color", { color: "black" }],
    ["handicap", { lix: "1/2", delay: 75 }],
    ["map", { map: "lixrace/six-ways" }],
  ])("a change of %s clears everyone's ready, and is refused once the match runs", async (type, body) => {
    const { room, clients } = lobbyOf("ann bo cy");
    for (const client of clients.slice(0, 2)) client.tell("ready", { ready: true });
    clients[0].tell(type, body);
    await settle();
    expect(column(room, "ready")).toEqual([false, false, false]);
    await room.start();
    clients[0].send(type, body);
    room.frame();
    await settle();
    room.frame();
    expect(clients[0].got("rejected").map(({ code }) => code)).toEqual(["phase/not-lobby"]);
  });

  test("teams share a color and the mean of their handicaps", async () => {
    const { room, clients } = lobbyOf("ann bo cy");
    clients[1].tell("color", { color: "red" });
    clients[1].tell("handicap", { score: "1/2" });
    expect(room.state.players.get("bo")?.handicap.score).toBe("1/2");
    await room.start();
    expect(room.course.race.setup.teams.map(({ handicap }) => handicap.score)).toEqual([
      [3, 4],
      [1, 1],
    ]);
  });

  test("the seating for the present number of colors is shown before the start", async () => {
    const { room, clients } = lobbyOf("a b c d e f");
    clients[0].tell("map", { map: "lixrace/six-ways" });
    await settle();
    const seating = () =>
      room.state.seating.map(({ hatches, exits }) => `h${hatches.join()}e${exits.join()}`).join(" ");
    expect(seating()).toBe("h0e0 h1e1 h2e0 h0e1 h1e0 h2e1");
    clients[5].drop(true);
    expect(seating()).toBe("h0e0 h0e0 h0e0 h0e0 h0e0");
  });

  test("an unknown map is refused, and the lobby keeps its own", async () => {
    const { room, clients } = lobbyOf("ann");
    clients[0].tell("map", { map: "nowhere" });
    await settle();
    room.frame();
    expect([clients[0].got("rejected")[0].code, room.state.map.id]).toEqual(["map/unknown", "lixrace/first-steps"]);
  });
});

describe("the host", () => {
  test.each([
    ["addBot", {}],
    ["kick", { player: "ann" }],
    ["moveToSpectators", { player: "ann" }],
    ["end", {}],
  ])("alone may send %s", (type, body) => {
    expect(lobbyOf("ann bo").clients[1].tell(type, body)).toBe("seat/not-host");
  });

  test("keeps the role through a short drop, lends it during a long one, and has it back then", () => {
    const { room, clients } = lobbyOf("ann bo");
    clients[0].drop();
    room.pass(100);
    clients[0].connect();
    room.pass(300);
    expect(column(room, "host")).toEqual([true, false]);
    clients[0].drop();
    room.pass(301);
    expect([column(room, "name"), column(room, "host")]).toEqual([["bo"], [true]]);
    clients[0].connect();
    room.pass(1);
    expect([column(room, "name"), column(room, "host")]).toEqual([
      ["bo", "ann"],
      [false, true],
    ]);
    expect(clients[1].got("notice").map(({ text }) => text)).toEqual(["bo is the host now.", "ann is the host now."]);
  });

  test("loses the role by keeping a ready player waiting for two minutes without a word", () => {
    const { room, clients } = lobbyOf("ann bo");
    room.pass(2000);
    clients[1].tell("ready", { ready: true });
    room.pass(1700);
    clients[0].tell("chat", { text: "one moment" });
    room.pass(1700);
    expect(column(room, "host")).toEqual([true, false]);
    room.pass(105);
    expect(column(room, "host")).toEqual([false, true]);
  });

  test("removes a player for good", () => {
    const room = new Simulation(firstSteps);
    const ann = room.join("ann");
    const bo = room.join("bo", { playerId: "guest of bo" });
    room.frame();
    ann.tell("kick", { player: "bo" });
    expect(() => bo.connect()).toThrow("has removed you");
    expect(() => room.join("bo again", { playerId: "guest of bo" })).toThrow("has removed you");
  });
});

describe("an evening", () => {
  test("a rematch carries colors, handicaps, bots, spectators, chat and wins, and seats latecomers", async () => {
    const { room, clients } = lobbyOf("ann bo");
    const [ann, bo] = clients;
    room.join("watcher", { spectator: true });
    ann.tell("color", { color: "purple" });
    ann.tell("handicap", { delay: 150 });
    ann.tell("addBot", { level: "hard" });
    bo.tell("chat", { text: "good\nluck <b>" });
    await room.start();
    room.join("late");
    expect(room.state.players.get("late")?.spectator).toBe(true);
    bo.drop(true);
    room.passUntil(() => room.match.phase === "finished");
    ann.tell("rematch", { map: "lixrace/six-ways" });
    await settle();
    room.frame();
    expect(ann.got("moved")).toEqual([{ roomId: "room-2" }]);

    const [plan] = room.rematches;
    const next = new Simulation(sixWays, { record: plan });
    const back = next.join("ann", { returning: true });
    next.frame();
    expect([plan.mapId, next.state.code, next.state.round]).toEqual(["lixrace/six-ways", "ABCDEF", 2]);
    expect(next.state.players.toJSON()).toMatchObject({
      ann: { color: "purple", handicap: { delay: 150 }, host: true, ready: false, wins: 0 },
      "bot-1": { bot: true, botLevel: "hard", ready: true, wins: 1 },
      watcher: { spectator: true },
      late: { spectator: false },
    });
    expect(next.state.players.has("bo")).toBe(false);
    expect(back.got("chat")).toEqual([{ id: 1, name: "bo", tag: tagOf("bo"), color: "orange", text: "good luck <b>" }]);
  });

  test("an empty lobby closes, and so does one in which nothing happens", () => {
    const empty = lobbyOf("ann");
    empty.clients[0].drop(true);
    empty.room.pass(1);
    expect(empty.room.closed).toBe("room/closed");

    const idle = lobbyOf("ann", { timing: { idleTicks: 600 } });
    idle.room.pass(590);
    idle.clients[0].tell("chat", { text: "still here" });
    idle.room.pass(590);
    expect(idle.room.closed).toBeUndefined();
    idle.room.pass(12);
    expect(idle.room.closed).toBe("room/closed");
  });
});

test.each([
  ["ready", { ready: "yes" }, "message/malformed"],
  ["ready", { ready: true, also: 1 }, "message/malformed"],
  ["color", { color: "garden" }, "message/malformed"],
  ["handicap", { lix: "3/2" }, "message/malformed"],
  ["handicap", { delay: -1 }, "message/malformed"],
  ["chat", { text: " \n" }, "message/malformed"],
  ["chat", { text: "x".repeat(301) }, "message/malformed"],
  ["kick", { player: "__proto__" }, "player/unknown"],
  ["constructor", {}, "message/unknown"],
  ["assign", { lix: 0, skill: "digger" }, "phase/not-running"],
  ["command", { verb: "wait" }, "message/unknown"],
  ["snapshot", {}, "phase/not-running"],
])("%s %j is refused with %s and changes nothing", (type, body, code) => {
  const { room, clients } = lobbyOf("ann bo");
  const before = room.state.toJSON();
  expect(clients[0].tell(type, body)).toBe(code);
  expect(room.state.toJSON()).toEqual(before);
});
