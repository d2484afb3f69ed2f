// Takes from a built release all that the tests in this folder hold today's code to. It needs Postgres.
// Usage: npx tsx test/release/record.ts FOLDER_OF_THE_RELEASE
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { build, type Rolldown } from "vite";
import { Postgres } from "../support/postgres.js";
import { RELEASE_DIR, type Sdk } from "./release.js";
import { messageFacts, playWithSdk, routeFacts } from "./session.js";
import { codeFacts, exportFacts, flagFacts, stateFacts, valueFacts } from "./surface.js";

const CHECKSUM_EVERY_TICKS = 25;
const TICKS_MAX = 1500;

const root = resolve(process.argv[2]);
const built = (file: string) => import(pathToFileURL(join(root, "dist", file)).href);
const sdk: Sdk = await built("client-sdk/sdk/index.js");
const server = await built("server/index.js");
const scratch = mkdtempSync(join(tmpdir(), "lixrace-release-"));

const keep = (name: string, content: string | Buffer) =>
  writeFileSync(join(RELEASE_DIR, `${name}.gz`), gzipSync(content));
const keepFacts = (name: string, facts: string[]) =>
  writeFileSync(join(RELEASE_DIR, `${name}.txt`), `${[...new Set(facts)].sort().join("\n")}\n`);
const base64 = (bytes: Uint8Array | ArrayBuffer) => Buffer.from(bytes as Uint8Array).toString("base64");

async function withServer<T>(settings: object, speed: number, use: (url: string) => Promise<T>) {
  const usual = { port: 0, logLevel: "silent", busyLatenessMs: 0, countdownTicks: 3, clock: server.systemClock(speed) };
  const running = await server.startServer({ ...usual, data: mkdtempSync(join(scratch, "data-")), ...settings });
  return use(running.url).finally(() => running.close());
}

/** The classes of the two courses are exported for what the docs say of them. Their other members are internal. */
function promisedExports() {
  const docs = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  const words = new Set(
    docs
      .flatMap((name) => readFileSync(join(root, "docs", name), "utf8").match(/`[^`]*`/g) ?? [])
      .join()
      .split(/\W+/),
  );
  const facts = exportFacts(root);
  const ofCourses = new Set(
    ["lix", "party"].flatMap((kind) => readFileSync(join(root, "shared", kind, "index.ts"), "utf8").split(/\W+/)),
  );
  return facts.filter((fact) => {
    const [entry, name, member] = fact.split(/[ .]/);
    if (member && entry === "client" && facts.includes(`rules ${name}`)) return false;
    return !member || !ofCourses.has(name) || words.has(member);
  });
}

/** Three bots on each bundled map, one of them with a handicap, until they all nuke. */
async function playCourses(url: string) {
  const { api } = new sdk.LixraceClient(url);
  const courses: object[] = [];
  for (const entry of await api.maps()) {
    const [map, routes] = [await api.loadMap(entry), await api.routes(entry.hash)];
    const players = (["red", "green", "blue"] as const).map((color, number) => {
      const handicap = { ...sdk.NO_HANDICAP, ...(number === 1 && { score: [1, 2] as const, delay: 30 }) };
      return { number, name: color, color, handicap };
    });
    const lineup = { players, permutation: [2, 0, 1] };
    const kind = sdk.courseKind(map.kind);
    const bots = players.map(({ color }, seed) =>
      kind.createBot(map, { color, level: "normal", seed, routes, people: [] }),
    );
    const course = map.start(lineup);
    const [inputs, checksums, snapshots]: unknown[][] = [[], [], []];
    while (!course.isOver) {
      const tick = course.race.tick + 1;
      const given = bots.flatMap((bot, player) =>
        (tick === TICKS_MAX ? [sdk.NUKE] : bot.decide(course)).map((action) => ({ tick, player, action })),
      );
      course.step(given);
      inputs.push(...given);
      if (tick % CHECKSUM_EVERY_TICKS === 0 || course.isOver) checksums.push([tick, course.checksum()]);
      if (tick === 200) snapshots.push(base64(course.serialize()));
    }
    const [snapshot] = snapshots;
    courses.push({
      id: entry.id,
      kind: map.kind,
      pack: base64(map.pack()),
      routes,
      lineup,
      inputs,
      checksums,
      snapshot,
    });
  }
  return courses;
}

/** Leaves finished matches, a record, an upload and a running match of each kind, and says what the server told of them. */
async function fillDatabase(url: string) {
  const { results } = await playWithSdk(sdk, url);
  const client = new sdk.LixraceClient(url);
  const { api } = client;
  const level = readFileSync(join(import.meta.dirname, "level.txt"), "utf8")
    .replace("meadow/exit.G", "own/exit.G")
    .replace("lixrace/own", "own");
  const tiles = { "own/exit.G.png": base64(readFileSync(join(root, "maps/images/lixrace/meadow/exit.G.png"))) };
  const upload = await api.uploadMap({ name: "hill.txt", file: base64(Buffer.from(level)), tiles });

  const trial = await client.create({ solo: true, name: "Zoë" });
  sdk.autoplay(trial, { routes: await api.routes(trial.state.map.hash), level: "hard", everyMs: 10 });
  trial.ready();
  results.push({ ...(await trial.finished()), accepted: true });
  await trial.leave();
  const hidden = await client.create({ map: upload.id, private: true });
  hidden.addBot();
  await hidden.until(() => hidden.state.players.size === 2);
  hidden.ready();
  await hidden.until(() => hidden.phase === "running");
  hidden.end();
  results.push({ ...(await hidden.finished()), accepted: true });
  await hidden.leave();

  const identity = await client.identity();
  const paths = [
    ...["matches", "matches?limit=2", "records", `records?player=${identity.id}`, "records?map=lixrace/first-steps"],
    ...results.map(({ matchId }) => `matches/${matchId}`),
    `maps/${upload.id}`,
  ];
  const answers = {};
  for (const path of paths) answers[path] = await (await fetch(`${url}/api/${path}`)).json();
  if (answers.records.length !== 1) throw new Error("the time trial set no record");
  const replays = {};
  for (const { matchId } of results)
    replays[matchId] = base64(await (await fetch(api.replayUrl(matchId))).arrayBuffer());

  const actions = {
    "lixrace/brook-hop": { type: "assign", lix: 0, skill: "builder" },
    "lixrace/overland-sprint": { type: "command", verb: "step", direction: "east" },
  };
  const leaveRunning = async ([map, action]) => {
    const host = await new sdk.LixraceClient(url).create({ map, name: "Anna" });
    const players = [host, await new sdk.LixraceClient(url, { anonymous: true }).join(host.roomId, { name: "Ben" })];
    host.addBot("easy");
    await Promise.all(players.map((match) => match.until(() => match.state.players.size === 3)));
    for (const match of players) match.ready();
    await host.until(() => host.state.tick > 100);
    const answers = await Promise.all(players.map((match) => match.act(action)));
    const inputs = answers.map((answer, player) => ({ tick: answer.accepted && answer.tick, player, action }));
    await host.until(() => inputs.every(({ tick }) => host.state.tick >= Number(tick)));
    return { map, inputs, seats: players.map(({ seat, sessionId }) => ({ seat, sessionId })), players };
  };
  const running = await Promise.all(Object.entries(actions).map(leaveRunning));
  return { answers, replays, identity, upload, running };
}

async function keepDatabase(name: string, settings: object) {
  const { running, ...told } = await withServer(settings, 3, fillDatabase);
  for (const { players } of running) await Promise.all(players.map((match) => match.leave()));
  keep(`${name}.json`, JSON.stringify({ ...told, running: running.map(({ players: _, ...match }) => match) }));
}

mkdirSync(RELEASE_DIR, { recursive: true });
keepFacts("exports", promisedExports());
keepFacts("values", valueFacts({ server, client: sdk, rules: await built("shared/index.js") }));
keepFacts("flags", await flagFacts([join(root, "dist/server/cli/main.js")]));
keepFacts("codes", codeFacts(root));
keepFacts("state", stateFacts(await built("shared/protocol/state.js")));
await withServer({}, 8, async (url) => {
  // Whether these lists hold anything depends on the moment.
  keepFacts(
    "messages",
    (await messageFacts(url)).filter((fact) => !/^(snapshot\.inputs|view\.terrain)\[/.test(fact)),
  );
  keepFacts("routes", await routeFacts(sdk, url));
  keep("courses.json", JSON.stringify(await playCourses(url)));
});

const bundle = { ssr: join(root, "dist/client-sdk/sdk/index.js"), write: false, minify: true };
const { output } = (await build({
  root,
  configFile: false,
  logLevel: "warn",
  build: bundle,
})) as Rolldown.RolldownOutput;
keep("sdk.mjs", output[0].code);

const data = join(scratch, "kept");
await keepDatabase("sqlite", { data });
keep("lixrace.db", readFileSync(join(data, "lixrace.db")));

const postgres = await Postgres.start();
const databaseUrl = await postgres.createDatabase();
await keepDatabase("postgres", { databaseUrl });
const dump = execFileSync("pg_dump", ["--inserts", "--no-owner", databaseUrl], {
  encoding: "utf8",
  maxBuffer: 2 ** 28,
});
// Lines that begin with a backslash are for psql.
keep("postgres.sql", dump.replace(/^\\.*$/gm, ""));
await postgres.remove();
rmSync(scratch, { recursive: true });
process.exit();
