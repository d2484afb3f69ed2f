import { PNG } from "pngjs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { autoplay, isPartyCourse, LixraceClient, type LixWorld, sightOf } from "../../client-sdk/sdk/index.js";
import { systemClock } from "../../server/index.js";
import { type PlainClient, plainClient, startTestServer, type TestServer, until } from "../support/server.js";
import { ThinLix, viewedFields } from "../support/thin-lix.js";
import { ThinParty } from "../support/thin-party.js";

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ clock: systemClock(4), countdownTicks: 0 });
});
afterAll(() => server.close());

/** A thin player, and beside it a replica, whose checksums show that its course is the server's. */
async function startRace(map: string) {
  const thin = await plainClient(server.url, "create", "match", { map, view: "thin" });
  const rival = await new LixraceClient(server.url).join(thin.room.roomId);
  const content = (name: string) => fetch(`${server.url}/api/content/${thin.room.state.map.hash}/${name}`);
  const description = await (await content("map.json")).json();
  thin.room.send("ready", { ready: true });
  rival.ready();
  await rival.until(() => rival.phase === "running" && !!rival.confirmed);
  return { thin, rival, content, description };
}

function follow<Picture extends { apply(view: unknown): void }>({ got }: PlainClient, picture: Picture) {
  let applied = 0;
  return () => {
    while (applied < got("view").length) picture.apply(got("view")[applied++]);
    return picture;
  };
}

test("a thin client plays a Lix match, and it and a late one rebuild the server's terrain and lix", async () => {
  const { thin, rival, content, description } = await startRace("lixrace/tug-of-war");
  const alphas = async (name: string) =>
    PNG.sync.read(Buffer.from(await (await content(name)).arrayBuffer())).data.filter((_, index) => index % 4 === 3);
  const [land, steel] = [await alphas(description.land), await alphas(description.steel)];
  const firstTerrain = Uint8Array.from(land, (alpha, pixel) => (alpha === 0 ? 0 : steel[pixel] === 0 ? 1 : 2));
  const picture = follow(thin, new ThinLix(description.width, firstTerrain));
  const lixByTick = new Map<number, unknown>();
  rival.on("confirmed", (world) => lixByTick.set(world.race.tick, (world as LixWorld).allLix().map(viewedFields)));

  // The thin client acts on what it has drawn.
  const own = (activity: string) => picture().lix.find((lix) => lix.color === "red" && lix.activity === activity);
  await until(() => {
    const walker = own("walker");
    if (walker) thin.room.send("assign", { lix: walker.number, skill: "builder" });
    return picture().builders.includes(0);
  }, 50);
  const late = await plainClient(server.url, "joinById", thin.room.roomId, { view: "thin" });
  thin.room.send("nuke", {});
  void rival.nuke();

  const { finalTick } = await rival.finished();
  const { terrain } = rival.confirmed as LixWorld;
  const truth = firstTerrain.map((_, pixel) => terrain.at(pixel % terrain.width, Math.floor(pixel / terrain.width)));
  expect([rival.confirmed?.checksum(), rival.stats.desyncs]).toEqual([rival.state.checksum, 0]);
  expect(Buffer.compare(truth, firstTerrain)).not.toBe(0);
  for (const { got } of [thin, late]) {
    await until(() => got("result").length > 0);
    const rebuilt = new ThinLix(description.width, firstTerrain);
    for (const view of got("view")) {
      rebuilt.apply(view);
      if (lixByTick.has(rebuilt.tick)) expect(rebuilt.lix).toEqual(lixByTick.get(rebuilt.tick));
    }
    expect([rebuilt.tick, Buffer.compare(rebuilt.terrain, truth)]).toEqual([finalTick, 0]);
    expect([got("snapshot"), got("input")]).toEqual([[], []]);
  }
  await rival.leave();
});

test("a thin client plays a party race, is told each outcome, and draws what the server has", async () => {
  const { thin, rival, description } = await startRace("lixrace/overland-sprint");
  const picture = follow(thin, new ThinParty(description));
  const start = await until(() => picture().parties.get("red")?.status === "racing" && picture().parties.get("red").at);
  const outcomes = [];
  for (const direction of ["north", "east", "south"]) {
    outcomes.push(await thin.ask("command", { verb: "step", direction }, "outcome"));
  }
  expect(outcomes.map(({ code }) => code)).toContain("success");
  expect(picture().parties.get("red").at).not.toEqual(start);
  const rivalsOutcomes: string[] = [];
  rival.on("outcome", ({ color }) => rivalsOutcomes.push(color));
  autoplay(rival, { level: "hard", everyMs: 8 });

  const { finalTick, standings } = await rival.finished();
  await until(() => thin.got("result").length > 0);
  const course = rival.confirmed!;
  if (!isPartyCourse(course)) throw new Error("not a party course");
  const { place, token } = sightOf(course, 0);
  expect([picture().tick, standings[0].color]).toEqual([finalTick, "orange"]);
  expect(picture().draw("red")).toMatchObject({
    terrain: [...place.terrain],
    things: expect.arrayContaining([`red ${token!.x},${token!.y}`]),
  });
  expect([thin.got("outcome").length, new Set(rivalsOutcomes)]).toEqual([3, new Set(["orange"])]);
  await rival.leave();
});
