import { beforeAll, describe, expect, test } from "vitest";
import type { LoadedMap } from "../../../server/maps/loaded-map.js";
import { type GroupRecord, reservedGroup, resumeGroup } from "../../../server/match/index.js";
import { loadBundled } from "../../support/kinds.js";
import { Simulation, type SimulationOptions } from "../../support/simulation.js";

let firstSteps: LoadedMap;
let sixWays: LoadedMap;
beforeAll(async () => {
  [firstSteps, sixWays] = await loadBundled("lixrace/first-steps", "lixrace/six-ways");
});

const settle = async (room: Simulation) => {
  await new Promise((resolve) => setImmediate(resolve));
  room.frame();
};
const finish = (room: Simulation) => room.passUntil(() => room.match.phase === "finished");

/** Everyone has an identity, which is their name in capitals. */
function lobbyOf(names: string, options: SimulationOptions = {}) {
  const room = new Simulation(options.record?.mapId === sixWays.ref.id ? sixWays : firstSteps, {
    otherMaps: [firstSteps, sixWays],
    ...options,
  });
  const clients = names.split(" ").map((name) => room.join(name, { playerId: name.toUpperCase() }));
  room.frame();
  return { room, clients };
}

describe("coming back", () => {
  test("the same identity on another device is the same member, and the first device's token still opens the seat", () => {
    const { room, clients } = lobbyOf("ann bo");
    clients[0].tell("color", { color: "purple" });
    room.join("phone", { playerId: "ANN", name: "ann" });
    expect(room.state.players.toJSON()).toMatchObject({ phone: { name: "ann", color: "purple", host: true } });
    expect([room.state.players.size, clients[0].got("closed")]).toEqual([2, ["seat/replaced"]]);
    clients[0].connect();
    expect([...room.state.players.keys()].sort()).toEqual(["ann", "bo"]);
  });

  test("a stored group opens with its colors, handicaps, host, bars, lock and chat", () => {
    const { room, clients } = lobbyOf("ann bo cy");
    const [ann, bo] = clients;
    bo.tell("color", { color: "black" });
    bo.tell("handicap", { lix: "1/2" });
    bo.tell("chat", { text: "back soon" });
    ann.tell("kick", { player: "cy" });
    ann.tell("lock", { locked: true });
    for (const client of [ann, bo]) client.drop(true);
    room.pass(1);
    expect(room.closed).toBe("room/closed");

    const again = lobbyOf("bo ann", { record: room.stored });
    expect(again.room.state.toJSON()).toMatchObject({
      locked: true,
      barred: { cy: "cy" },
      players: { ann: { host: true, color: "red" }, bo: { host: false, color: "black", handicap: { lix: "1/2" } } },
    });
    expect(again.clients[1].got("chat")).toMatchObject([{ name: "bo", text: "back soon" }]);
    expect(() => again.room.join("cy anew", { playerId: "CY" })).toThrow("has removed you");
    expect(() => again.room.join("stranger")).toThrow("locked");
    again.clients[1].tell("unbar", { player: "cy" });
    expect(again.room.join("cy anew", { playerId: "CY" }).isPlayer).toBe(true);
  });

  test("removing a second tab bars that tab alone", () => {
    const { room, clients } = lobbyOf("ann bo");
    const tab = room.join("tab", { playerId: "BO", secondSeat: true });
    clients[0].tell("kick", { player: "tab" });
    clients[1].drop(true);
    expect(room.join("bo again", { playerId: "BO" }).isPlayer).toBe(true);
    expect(() => tab.connect()).toThrow("has removed you");
  });

  test("a host who is choosing a map is not idle", () => {
    const { room, clients } = lobbyOf("ann bo");
    clients[1].tell("ready", { ready: true });
    for (let minute = 0; minute < 4; minute++) {
      room.pass(900);
      clients[0].tell("active");
    }
    expect(room.state.players.get("ann")?.host).toBe(true);
  });

  test.each([true, false])(
    "a result counts once for a group that opens again (it was counted: %s)",
    async (counted) => {
      const { room, clients } = lobbyOf("ann");
      clients[0].tell("addBot", { level: "hard" });
      await room.start();
      const inPlay = room.stored as GroupRecord;
      finish(room);
      room.frame();
      const [result] = clients[0].got("result");
      const record = await resumeGroup(counted ? room.stored! : inPlay, async () => result);
      const again = lobbyOf("ann", { record });
      expect([again.room.state.round, again.room.state.players.get("bot-1")?.wins]).toEqual([2, 1]);
      expect(again.clients[0].got("lastResult")).toEqual([result]);
    },
  );
});

describe("who has lost, whatever the standings", () => {
  const outcomeAfter = async (act: (lobby: ReturnType<typeof lobbyOf>) => void, hostWatches = false) => {
    const lobby = lobbyOf("ann bo cy", { timing: { matchTicksMax: 300, absentTicks: 60 } });
    if (hostWatches) lobby.clients[0].tell("spectate", { spectator: true });
    await lobby.room.start();
    act(lobby);
    finish(lobby.room);
    const { ending, forfeits, rated } = lobby.room.journal.outcome!;
    return [ending, forfeits, rated];
  };

  test("a playing host who ends the match or removes a rival", async () => {
    expect(await outcomeAfter(({ clients }) => clients[0].tell("end"))).toEqual(["host", [0], true]);
    expect(await outcomeAfter(({ clients }) => clients[0].tell("kick", { player: "bo" }))).toEqual(["host", [0], true]);
  });

  test("nobody, if a watching host or an operator ends it", async () => {
    expect(await outcomeAfter(({ clients }) => clients[0].tell("end"), true)).toEqual(["host", [], false]);
    expect(await outcomeAfter(({ room }) => room.match.shut())).toEqual(["admin", [], false]);
  });

  test("whoever leaves or stays away, but not one who comes back", async () => {
    expect(await outcomeAfter(({ clients }) => clients[1].drop(true))).toEqual(["limit", [1], true]);
    expect(await outcomeAfter(({ clients }) => clients[1].drop())).toEqual(["limit", [1], true]);
    const comeBack = ({ clients }) => {
      clients[1].drop(true);
      clients[1].connect();
    };
    expect(await outcomeAfter(comeBack)).toEqual(["limit", [], true]);
  });

  test("whoever leaves in the countdown, whose color nukes at once", () => {
    const { room, clients } = lobbyOf("ann bo", { timing: { matchTicksMax: 300 } });
    for (const client of clients) client.tell("ready", { ready: true });
    clients[1].drop(true);
    finish(room);
    expect([room.journal.outcome?.forfeits, room.journal.played[0]]).toMatchObject([[1], { tick: 2, player: 1 }]);
  });
});

test.each([
  ["nothing", {}, ""],
  ["addBot", {}, "A bot plays."],
  ["handicap", { delay: 75 }, "Someone has a handicap."],
  ["color", { color: "orange" }, "It takes two colors whose players have an identity."],
])("after %s %j, the lobby says whether the match will count", (type, body, unratedReason) => {
  const { room, clients } = lobbyOf("ann bo");
  clients[0].tell(type, body);
  expect(room.state).toMatchObject({ rated: unratedReason === "", unratedReason });
});

test("a playlist is played in order, and ends with the table of the evening", async () => {
  const first = lobbyOf("ann");
  first.clients[0].tell("addBot", { level: "hard" });
  first.clients[0].tell("playlist", { maps: [firstSteps.ref.id, "nowhere"] });
  await settle(first.room);
  expect([first.clients[0].got("rejected")[0].code, first.room.state.playlist.length]).toEqual(["map/unknown", 0]);
  first.clients[0].tell("playlist", { maps: [firstSteps.ref.id, sixWays.ref.id] });
  await settle(first.room);
  await first.room.start();
  finish(first.room);
  first.clients[0].tell("rematch", {});
  await settle(first.room);
  expect(first.clients[0].got("result")[0].evening).toBeUndefined();

  const { room, clients } = lobbyOf("ann", { record: first.room.rematches[0] });
  expect([room.state.map.id, room.state.playlistPlayed]).toEqual([sixWays.ref.id, 1]);
  await room.start();
  clients[0].tell("end");
  finish(room);
  room.frame();
  expect(clients[0].got("result")[0].evening).toMatchObject([
    { name: "Bot 1", wins: 1, rank: 1 },
    { name: "ann", wins: 0, rank: 2 },
  ]);
});

test("an organizer's room has no host, seats its own players alone, and waits for all of them", () => {
  const players = ["ANN", "BO", "CY"].map((id) => ({ id, name: id.toLowerCase() }));
  const options = { private: false, solo: false, grace: 3, loadTest: false };
  const record = { mapId: firstSteps.ref.id, options, group: reservedGroup("ABCDEF", players) };
  const { room, clients } = lobbyOf("bo stranger ann", { record });
  const [bo, stranger, ann] = clients;
  for (const client of [ann, bo]) client.tell("ready", { ready: true });
  expect([stranger.tell("spectate", { spectator: false }), bo.tell("addBot", {})]).toEqual([
    "seat/reserved",
    "seat/not-host",
  ]);
  room.pass(400);
  expect(room.match.phase).toBe("lobby");
  room.join("cy", { playerId: "CY" }).send("ready", { ready: true });
  room.pass(2);
  expect(room.lineup.players.map(({ name, color }) => `${name} ${color}`)).toEqual([
    "bo orange",
    "ann red",
    "cy yellow",
  ]);
});

test("a request with a ref is answered with it", () => {
  const { clients } = lobbyOf("ann bo");
  clients[1].tell("ready", { ready: true, ref: 1 });
  clients[1].tell("lock", { locked: true, ref: 2 });
  expect([clients[1].got("done"), clients[1].got("rejected")]).toMatchObject([[{ ref: 1 }], [{ ref: 2 }]]);
});
