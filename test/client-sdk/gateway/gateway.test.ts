import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { COMMANDS } from "../../../client-sdk/gateway/commands.js";
import { startGateway } from "../../../client-sdk/gateway/gateway.js";
import { AdminClient, LixraceClient, type Match, PLAYER_COLORS } from "../../../client-sdk/sdk/index.js";
import { SeededRandom } from "../../../shared/race/index.js";
import { BUNDLED_DIR, scratchFolders, tinyLevel } from "../../support/map-files.js";
import { startTestServer, until } from "../../support/server.js";
import { describeWithLibenet } from "./libenet.js";
import { connectLix, LANES, type LixOptions, lanesLevel, lixFiles, steadyClock, TOKEN } from "./play.js";
import { MOOD } from "./stand-in.js";

const SPEED = 6;
const ADMIN_TOKEN = "the operator's token";
const BUNDLED = "lixrace/first-steps";
const PARTY = "lixrace/overland-sprint";
const lixDir = scratchFolders()(lixFiles());

describeWithLibenet("Lix's client at a gateway", () => {
  let server;
  let gateway;
  let sdk: LixraceClient;
  let admin: AdminClient;
  const errors = [];

  beforeAll(async () => {
    const tokens = { gatewayToken: TOKEN, adminToken: ADMIN_TOKEN };
    server = await startTestServer({ lix: lixDir, clock: steadyClock(SPEED), ...tokens });
    const log = (level, details) => level === "error" && errors.push(details);
    gateway = await startGateway({ url: server.url, port: 0, token: TOKEN, log });
    sdk = new LixraceClient(server.url, { anonymous: true });
    admin = new AdminClient(server.url, ADMIN_TOKEN);
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(async () => {
    await gateway?.close();
    await server?.close();
  });

  const lix = (name: string, options?: LixOptions) => connectLix(gateway.port, lixDir, SPEED, name, options);

  /** What a browser is to the server. */
  async function seated(joining: Promise<Match>) {
    const match = await joining;
    onTestFinished(() => match.leave());
    return match;
  }
  const create = (name: string, options = {}) => seated(sdk.create({ name, map: LANES, simulate: false, ...options }));
  const enter = (name: string, code: string, options = {}) =>
    seated(sdk.join(code, { name, color: "blue", simulate: false, ...options }));
  const stateOf = (match: Match, name: string) => [...match.state.players.values()].find((one) => one.name === name);

  /** Red on Lix is the host, and Bea is ready. */
  async function duel(options?: LixOptions) {
    const red = await lix("Red", options);
    const code = await red.opens();
    const bea = await enter("Bea", code);
    await bea.request("ready", { ready: true });
    return { red, bea, code };
  }

  test.each([
    { version: [0, 9, 48], refusal: "too old" },
    { version: [0, 11, 0], refusal: "too new" },
    { version: [1, 10, 0], refusal: "too new" },
  ])("of the version $version is told that it is $refusal", async ({ version, refusal }) => {
    const other = await lix("Other", { version });
    await until(() => !other.isConnected());
    expect([other.refusal, other.chat]).toEqual([refusal, [expect.stringContaining("Lix 0.10")]]);
  });

  test("lists the public rooms with Lix maps, enters one, and shares its lobby with browsers and bots", async () => {
    const hidden = [{ private: true }, { map: PARTY }, { solo: true }];
    await Promise.all(hidden.map((options) => create("Hidden", options)));
    const ada = await create("Ada", { color: "blue" });
    await ada.request("addBot", { level: "easy", color: "green" });
    const red = await lix("Red");
    const entry = await until(() => red.rooms.find(({ name, count }) => name === "Ada: Lanes" && count === 2));
    expect(red.rooms.filter(({ name }) => name.includes("Hidden"))).toEqual([]);
    red.enter(entry.room);
    expect(await red.arrives()).toBe(ada.state.code);
    const shown = () => [...red.roster.values()].map(({ name, color, mood }) => `${name} ${color} ${mood}`).sort();
    await until(() => red.person("Bot 1").mood === MOOD.ready);
    expect(shown()).toEqual(["Ada blue 0", "Bot 1 green 2", "Red red 0", "lixrace grey 4"]);

    const handicap = { lix: [2, 3], skills: [1, 2], delay: 75, score: [5, 6] };
    red.wish({ color: "purple", handicap });
    await until(() => red.me.color === "purple" && red.me.handicap.delay === 75);
    expect(red.me.handicap).toEqual(handicap);
    await ada.until(() => stateOf(ada, "Red").handicap.score === "5/6");
    red.wish({ handicap: { delay: 7 } });
    await red.hears(/does not offer that handicap/);
    red.wish({ mood: MOOD.observing });
    await ada.until(() => stateOf(ada, "Red").spectator);
    await until(() => red.me.mood === MOOD.observing);
    red.wish({ mood: MOOD.notReady });
    await until(() => red.offersReady);
    red.wish({ mood: MOOD.ready });
    await ada.until(() => stateOf(ada, "Red").ready);

    // Lix takes everyone's ready away when someone joins, and the server does not (NET25).
    await enter("Sam", ada.state.code, { spectator: true });
    await until(() => red.person("Sam") && red.me.mood === MOOD.ready && red.person("Bot 1").mood === MOOD.ready);
    await red.asks("hällo", /^Red: hällo$/);
    await ada.until(() => ada.chatLines.some(({ name, text }) => name === "Red" && text === "hällo"));
    ada.chat("語".repeat(150));
    await red.hears(/^Ada: 語{100}$/);
    await red.hears(/^Ada: 語{50}$/);
    red.chooseLevel(lanesLevel("Mine"));
    await red.hears(/Only the room's host/);
    await red.asks("/bot", /Only the host/);

    red.enter(0);
    await until(() => red.room === 0 && red.rooms);
    await ada.until(() => !stateOf(ada, "Red"));
    await admin.sendNotice("Tea at five");
    await red.hears(/^lixrace: Tea at five$/);
  });

  test("opens a room on Lix's own tiles, and its level is found, uploaded or refused", async () => {
    const { red, bea } = await duel();
    expect(bea.state.map.id).toBe(LANES);
    red.chooseLevel(tinyLevel({ title: "Stroll", players: 1 }).replaceAll("\n", "\r\n"));
    await red.hasLevel("Stroll");
    await bea.until(() => bea.state.map.id === "single/stroll");
    red.chooseLevel(`${lanesLevel("Mine")}:tiny/floor: 0 0\n`);
    await red.hasLevel("Mine");
    await bea.until(() => bea.state.map.id.startsWith("upload/"));
    red.chooseLevel(`${lanesLevel()}:no/such: 0 0\n`);
    await red.hears(/no\/such/);
    red.chooseLevel(Buffer.alloc(1_100_000, "a"));
    await red.hears(/1 MiB at most/);
    red.chooseLevel(`${lanesLevel("Vast")}#SIZE_X 3200\n#SIZE_Y 2000\n`);
    await red.hears(/"Vast" cannot be sent to Lix.*memory/);
    red.wish({ mood: MOOD.ready });
    await red.hears(/You do not have this room's level/);
    await red.asks("/map nothing like it", /No map fits/);
    red.say("/map lanes");
    await red.hasLevel("Lanes");
  });

  test("is started on other tiles only once it has shown that it has them (NET57)", async () => {
    const ada = await create("Ada", { map: BUNDLED });
    const images = [join(lixDir, "images"), join(BUNDLED_DIR, "images")];
    const [lacking, having] = await Promise.all([lix("Lacking"), lix("Having", { images })]);
    for (const one of [lacking, having]) {
      one.wish({ mood: MOOD.observing });
      await one.joins(ada.state.code);
      await one.hears(/unpack http.*api\/tiles\.zip/);
    }
    ada.addBot("hard", "blue");
    ada.ready();
    for (const one of [lacking, having]) await one.hears(/A match is on. To watch, press Ready/);
    const game = await having.starts();
    expect([game.color, lacking.game, lacking.offersReady]).toEqual([undefined, undefined, false]);
    const bot = game.lineup.players.find(({ name }) => name === "Bot 1");
    await until(() => game.inputs.some(({ player }) => player === bot.number));
    ada.end();
    await having.finishes(game, sdk);
    await lacking.hears(/Official result/);
  });

  test("sits out a party race, and has its seat back for the next level", async () => {
    const ada = await create("Ada");
    const red = await lix("Red");
    await red.joins(ada.state.code);
    ada.setMap(PARTY);
    await red.hears(/is a party race/);
    await ada.until(() => stateOf(ada, "Red").spectator);
    ada.setMap(LANES);
    await ada.until(() => !stateOf(ada, "Red").spectator);
  });

  test("gives the host's requests in chat", async () => {
    const { red, bea, code } = await duel();
    await red.asks("/help", /Host: .*\/end/);
    for (const name of Object.keys(COMMANDS)) expect(red.chat.join()).toContain(`/${name}`);
    await red.asks("/kick", /\/kick NAME removes/);
    await red.asks("/constructor", /no such command/);
    await red.asks("/room", new RegExp(`Room ${code}, hosted by Red`));
    await red.asks("/report bea, rude", /report has been sent/);
    expect(await admin.reports()).toMatchObject([{ reason: "rude" }]);
    red.say("/playlist stroll, lanes");
    await bea.until(() => bea.state.playlist.join() === `single/stroll,${LANES}`);
    red.say("/watch Bea");
    await bea.until(() => bea.me.spectator);
    await red.asks("/lock", /is locked/);
    const blue = await lix("Blue");
    await blue.asks(`/join ${code}`, /has locked this room/);
    await red.asks("/unlock", /is open/);
    await blue.joins(code.toLowerCase());
    await until(() => red.person("Blue"));
    red.say("/kick blu");
    await blue.hears(/removed/);
    await until(() => blue.room === 0 && blue.rooms);
    await blue.asks(`/join ${code}`, /removed you/);
    await red.asks("/unbar Blue", /may come back/);
    await blue.joins(code);
    blue.say("/private");
    const secret = await blue.arrives();
    expect((await sdk.api.rooms()).map((room) => room.code)).not.toContain(secret);
    expect(bea.chatLines).toEqual([]);
  });

  test("is banned and muted by its own address, which the server takes only with the token", async () => {
    const bans = await Promise.all([
      admin.ban({ address: "127.0.0.2", kind: "ban", minutes: 5, reason: "a test" }),
      admin.ban({ address: "127.0.0.3", kind: "mute", minutes: 5, reason: "a test" }),
    ]);
    onTestFinished(async () => void (await Promise.all(bans.map(({ id }) => admin.liftBan(id)))));
    const [banned, muted, free] = await Promise.all(
      [2, 3, 4].map((last) => lix(`At ${last}`, { link: { from: `127.0.0.${last}` } })),
    );
    const code = await free.opens();
    await banned.asks(`/join ${code}`, /banned/i);
    await muted.joins(code);
    await muted.asks("psst", /muted/);
    await free.asks("hello", /^At 4: hello/);

    const untrusted = await startGateway({ url: server.url, port: 0 });
    onTestFinished(untrusted.close);
    const unknown = await connectLix(untrusted.port, lixDir, SPEED, "At 2", { link: { from: "127.0.0.2" } });
    expect(await unknown.joins(code)).toBe(code);
  });

  test("links an identity, plays a rated match, and obeys only what the server has accepted", async () => {
    const own = new LixraceClient(server.url);
    const { code: link } = await own.account.newLinkCode();
    const red = await lix("Red");
    await red.asks("/link WRONG", /code/i);
    await red.asks(`/link ${link}`, /Linked/);
    const code = await red.opens();
    const bea = await seated(new LixraceClient(server.url).join(code, { name: "Bea", color: "blue" }));
    bea.ready();
    const game = await red.starts();
    await red.hears(/^lixrace: 1\.\.\.$/);
    await red.assigns("builder", 0, "right");
    // So far ahead that the gateway will not pass it on.
    red.click({ type: "assign", skill: "digger", lix: 1 }, 100_000);
    await red.hears(/too far ahead/);
    const ahead = red.click({ type: "assign", skill: "blocker", lix: 1 }, Math.ceil(bea.clock) + 100);
    await until(() => game.tick > ahead + 200);
    expect(Math.abs(game.tick - bea.clock)).toBeLessThan(15 * SPEED * 5);
    await bea.assign(0, "walker");
    await bea.nuke();
    red.click({ type: "nuke" });
    const { inputs, ratings } = await red.finishes(game, sdk);
    expect(inputs.filter(({ player }) => player === 0).map(({ action }) => action.skill ?? action.type)).toEqual([
      "builder",
      "blocker",
      "nuke",
    ]);
    expect(inputs.find(({ action }) => action.skill === "blocker").tick).toBe(ahead);
    expect(ratings.map(({ playerId }) => playerId)).toContain((await own.identity()).id);
    expect(red.chat.join()).toContain("Your rating goes from");
  });

  test("alone, is told how to play, races a bot, and starts over by Esc and Ready", async () => {
    const red = await lix("Red");
    await red.opens();
    red.wish({ mood: MOOD.ready });
    await red.hears(/A race needs two colors/);
    red.say("/bot easy blue");
    const first = await red.starts();
    expect(first.lineup.players.map(({ name }) => name)).toEqual(["Red", "Bot 1"]);
    await red.assigns("climber", 0);
    red.leaveGame();
    red.wish({ mood: MOOD.ready });
    await red.hears(/Official result: .*The host ended the match/);
    const second = await until(() => red.game);
    red.say("/end");
    await red.finishes(second, sdk);
  });

  test("starts a match of bots alone by /start, and watches it", async () => {
    const red = await lix("Red");
    await red.opens();
    for (const color of ["blue", "green"]) red.say(`/bot easy ${color}`);
    await red.asks("/start", /A player starts by pressing Ready/);
    await until(() => red.person("Bot 2"));
    red.wish({ mood: MOOD.observing });
    await until(() => red.me.mood === MOOD.observing);
    red.say("/start");
    const game = await until(() => red.game);
    expect([game.color, game.lineup.players.map(({ name }) => name)]).toEqual([undefined, ["Bot 1", "Bot 2"]]);
    red.say("/end");
    await red.finishes(game, sdk);
  });

  test("plays a time trial", async () => {
    const red = await lix("Red");
    red.say("/trial stroll");
    await red.arrives();
    const game = await red.starts();
    const { solvedTick, solo } = await red.finishes(game, sdk);
    expect([solo, solvedTick]).toEqual([true, game.world.race.solvedTick]);
    expect(red.chat.join()).toMatch(/Solved in \d+\.\d\d seconds/);
  });

  test("whose program was killed gets its seat back, and catches up (NET56)", async () => {
    const { red, bea } = await duel({ link: {} });
    await red.starts();
    await red.assigns("builder", 0);
    await until(() => red.game.inputs.length === 1);
    red.kill();
    await sleep(2100);
    const again = await lix("Red");
    await again.hears(/\/back takes you to your seat/);
    again.say("/back");
    await again.hears(/To play, press Ready/);
    const game = await again.starts();
    await again.hears(/catches up at double speed/);
    again.click({ type: "assign", skill: "digger", lix: 0 }, 70);
    await again.hears(/still catching up/);
    expect(game.color).toBe("red");
    // Ten ticks behind, it needs twenty more of its own to catch up.
    const nearTick = await until(() => game.tick > bea.clock - 10 && game.tick);
    await until(() => game.tick > nearTick + 20);
    again.click({ type: "assign", skill: "climber", lix: 0 });
    await until(() => game.inputs.length === 2);
    again.say("/resign");
    await bea.nuke();
    const { inputs } = await again.finishes(game, sdk);
    expect(inputs.flatMap(({ action }) => action.skill ?? [])).toEqual(["builder", "climber"]);
  });

  test("is not started while it may still be on the game screen (NET52)", async () => {
    const ada = await create("Ada");
    const watcher = await lix("Watcher");
    watcher.wish({ mood: MOOD.observing });
    await watcher.joins(ada.state.code);
    await watcher.asks("here", /^Watcher: here/);
    ada.addBot("easy", "blue");
    ada.ready();
    const first = await until(() => watcher.game);
    ada.end();
    await watcher.finishes(first, sdk);
    ada.rematch();
    await ada.until(() => ada.state.round === 2 && ada.connection === "connected");
    await until(() => watcher.me.mood === MOOD.observing);
    ada.ready();
    await watcher.hears(/A match is on. To watch/);
    expect(watcher.game).toBeUndefined();
    const second = await watcher.starts();
    ada.end();
    await watcher.finishes(second, sdk);
  });

  test("that floods is slowed down, and keeps its seat", async () => {
    const { red, bea } = await duel();
    let drops = 0;
    bea.on("state", () => {
      drops += Number(stateOf(bea, "Red")?.connected === false);
    });
    for (let count = 0; count < 3000; count++) red.say("spam");
    await red.hears(/Too fast/);
    await until(() => {
      red.say("/room");
      return red.chat.some((line) => line.includes("hosted by Red"));
    }, 500);
    expect([drops, red.isConnected()]).toEqual([0, true]);
  });

  test("outlives whatever a browser and another client do, in any order (NET57 to NET59)", async () => {
    const random = new SeededRandom(Number(process.env.LIXRACE_FUZZ_SEED ?? 16));
    const pick = <T>(choices: readonly T[]) => choices[random.below(choices.length)];
    const texts = ["lixrace", "Red", "a\n! 1 0 NUKE", "🦊".repeat(16), "語".repeat(32), "\ud800x\u2028\0y"];
    const ada = await create("Ada");
    const { code } = ada.state;
    const images = [join(lixDir, "images"), join(BUNDLED_DIR, "images")];
    const clients = await Promise.all([lix("Red"), lix("Blue\n", { color: "blue", images, link: { delayMs: 20 } })]);
    await Promise.all(clients.map((one) => one.joins(code)));
    const guests: Match[] = [];
    const byBrowsers = [
      () => ada.setMap(pick([LANES, LANES, "single/stroll", BUNDLED, PARTY])),
      () => ada.setColor(pick(PLAYER_COLORS)),
      () => ada.setHandicap({ delay: pick([0, 75]), lix: pick(["1/1", "1/2"]) }),
      () => ada.chat(pick(texts).repeat(9)),
      () => ada.act({ type: "assign", lix: pick([0, 2 ** 31 - 1]), skill: "builder" }),
      () => ada.moveToSpectators(pick([...ada.state.players.keys()])),
      async () => guests.push(await enter(pick(texts), code, { spectator: true })),
      () => guests.shift()?.leave(),
      () => (ada.phase === "finished" ? ada.rematch() : ada.end()),
      () => {
        ada.spectate(false);
        if (!stateOf(ada, "Bot 1")) ada.addBot("easy", "black");
        for (const [id, { ready, bot, host }] of ada.state.players)
          if (!ready && !bot && !host) ada.moveToSpectators(id);
        ada.ready();
      },
    ];
    const byLix = [
      (one) => (one.game ? one.click({ type: "nuke" }) : one.wish({ color: pick(PLAYER_COLORS), mood: 0 })),
      (one) => (one.game ? one.leaveGame() : one.wish({ mood: pick([MOOD.observing, MOOD.notReady]) })),
      (one) => one.game || one.wish({ handicap: { delay: pick([0, 75, -1]) } }),
      (one) => one.offersReady && one.wish({ mood: MOOD.ready }),
      (one) => one.offersReady && one.wish({ mood: MOOD.ready }),
      (one) => (one.room === 0 ? one.say(`/join ${code}`) : one.game || random.chance(0.7) || one.enter(0)),
      (one) => one.say(pick(texts)),
    ];
    const steps = Number(process.env.LIXRACE_FUZZ_RUNS ?? 1000) / 8;
    for (let step = 0; step < steps || ada.state.round < 3; step++) {
      void pick(byBrowsers)();
      for (const one of clients) pick(byLix)(one);
      await sleep(random.below(60));
    }
    expect(clients.map(({ faults }) => faults)).toEqual([[], []]);
  });
});
