import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { AdminClient, LixraceClient } from "../../../client-sdk/sdk/index.js";
import { backUp, restore } from "../../../server/store/backup.js";
import { driverOf } from "../../../server/store/sql/open.js";
import { runCli } from "../../support/cli.js";
import { scratchFolders, tinyImages, tinyLevel } from "../../support/map-files.js";
import { hasPostgres, Postgres } from "../../support/postgres.js";
import { describeNeeding } from "../../support/reference.js";
import { startTestServer } from "../../support/server.js";
import { WatchedMatch } from "../../support/watched-match.js";
import { AWKWARD_TEXT, begin, input, sampleMap } from "../store/samples.js";
import { play, playRated, Site, until } from "../store/support.js";

const ADMIN_TOKEN = "the admin token of this test";
const folderWith = scratchFolders();
const newFile = () => join(folderWith(), "lixrace.backup");

/** Every row of every table, less what running servers keep changing. */
async function contentsOf(site: Site) {
  const listing = site.databaseUrl
    ? "select tablename as name from pg_tables where schemaname = 'public'"
    : "select name from sqlite_master where type = 'table' and name != 'sqlite_sequence'";
  const contents = {};
  for (const { name } of await site.rows(listing)) {
    const cell = (value) => (value && typeof value === "object" ? Buffer.from(value).toString("hex") : `${value}`);
    contents[name] = (await site.rows(`select * from ${name}`))
      .map((row) => Object.values(row).map(cell).join())
      .sort();
  }
  return contents;
}

describeNeeding(hasPostgres, "Postgres", "between SQLite and Postgres", () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await Postgres.start();
  });
  afterAll(() => postgres?.remove());

  test("a backup from the middle of play restores with every route answering as before", async () => {
    const maps = folderWith({
      ...tinyImages(),
      "walk.txt": tinyLevel({ players: 1 }),
      "race.txt": tinyLevel({ hatches: 2, goals: 2 }),
    });
    const settings = { maps, adminToken: ADMIN_TOKEN, countdownTicks: 0 };
    let server = await startTestServer(settings);
    onTestFinished(() => server.close());
    const { url, port, data } = server;
    const [anna, ben] = [new LixraceClient(url), new LixraceClient(url)];
    const [{ id, token }, rival] = await Promise.all([anna.identity(), ben.identity()]);
    const { recoveryKey } = await anna.account.newRecoveryKey();
    const running = await WatchedMatch.start(url, "lix");
    onTestFinished(() => running.leave());

    const trial = await anna.create({ map: "local/walk", solo: true });
    const host = await anna.create({ map: "local/race", private: true });
    const guest = await ben.join(host.state.code);
    for (const match of [trial, host, guest]) match.ready();
    await host.until(() => host.phase === "running");
    host.end();
    const [solved, rated] = await Promise.all([trial.finished(), host.finished()]);
    expect(rated.ratings).toMatchObject([{ playerId: id, after: 1395 }, { playerId: rival.id }]);
    await Promise.all([trial, host, guest].map((match) => match.leave()));

    const nuke = { tick: 70, player: 0, action: { type: "nuke" } };
    await expect(anna.account.savePractice("local/walk", [nuke])).rejects.toMatchObject({ code: "practice/unsolved" });
    const practice = await anna.account.savePractice("local/walk", []);
    expect(practice).toMatchObject({ practice: true, private: true, solvedTick: solved.solvedTick, players: [{ id }] });
    expect(await anna.account.solvedMaps()).toMatchObject([{ practice: true }, { matchId: solved.matchId }]);
    expect(await anna.api.records()).toMatchObject([{ matchId: solved.matchId }]);
    const bearer = (text: string) => ({ authorization: `Bearer ${text}` });
    await fetch(`${url}/api/maps`, { method: "POST", headers: bearer(token), body: tinyLevel({ title: "Mine" }) });
    const [upload] = await anna.account.uploads();
    await new AdminClient(url, ADMIN_TOKEN).ban({ kind: "ban", player: rival.id, minutes: 60, reason: "Rude" });

    const routes = [
      ...["matches", `matches?player=${id}`, "records", "ratings", `players/${id}`, `players/${id}/ratings`],
      ...["identity", "identity/solved", "identity/uploads", `maps/${upload.map.id}`],
      ...[solved, rated, practice].flatMap(({ matchId }) => [`matches/${matchId}`, `matches/${matchId}/replay`]),
      ...["bans", "audit", "uploads", "reports", `players?q=${id}`].map((route) => `admin/${route}`),
    ];
    const answers = () =>
      Promise.all(
        routes.map(async (route) => {
          const headers = { ...bearer(route.startsWith("admin") ? ADMIN_TOKEN : token), connection: "close" };
          const response = await fetch(`${url}/api/${route}`, { headers });
          return { route, status: response.status, body: await response.text() };
        }),
      );
    const before = await answers();
    expect(before.filter(({ status }) => status !== 200)).toEqual([]);

    const file = newFile();
    const saved = [...running.confirmed];
    const backup = await runCli(["backup", file, "--data", data]);
    expect(backup).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Saved \d+ rows/),
      stderr: expect.stringMatching(/Saving .* (\d+) of \1 rows/),
    });
    expect([statSync(file).mode & 0o777, readdirSync(join(file, ".."))]).toEqual([0o600, ["lixrace.backup"]]);
    await running.isPlayedAgain();
    const { seat, state } = running.host;
    const { matchId } = state;
    await server.close();
    await running.leave();

    const databaseUrl = await postgres.createDatabase();
    expect(await runCli(["restore", file], { env: { DATABASE_URL: databaseUrl } })).toMatchObject({ status: 0 });
    server = await startTestServer({ ...settings, port, databaseUrl });
    expect(await answers()).toEqual(before);
    expect(await new LixraceClient(url).account.signIn({ recoveryKey })).toMatchObject({ id });
    await expect(ben.create()).rejects.toMatchObject({ code: "player/banned" });
    const lobby = await anna.join(host.state.code);
    expect(lobby.state.map.id).toBe("local/race");
    await lobby.leave();

    const back = await new LixraceClient(url).resume(seat);
    await back.until(() => back.phase === "running");
    back.end();
    expect(await back.finished()).toMatchObject({ matchId });
    await back.leave();
    expect(saved.length).toBeGreaterThan(0);
    expect((await anna.api.match(matchId)).inputs).toEqual(expect.arrayContaining(saved));
  });

  test("every table goes to Postgres and back, from one moment, and never into a database in use", async (context) => {
    const [first, second, third] = [
      new Site(context),
      new Site(context, await postgres.createDatabase()),
      new Site(context),
    ];
    const store = await first.open({ onResult: () => new Promise(() => {}) });
    const map = sampleMap(AWKWARD_TEXT, "\u2028", { "empty.png": Uint8Array.of(), "rock.png": Uint8Array.of(0, 255) });
    const [upload, removed] = [sampleMap("upload/a"), sampleMap("upload/b")];
    const { id } = await store.players.newGuest();
    const [long, failed] = [begin(store).log, begin(store).log];
    for (let tick = 1; tick <= 1200; tick++) long.append(input(tick));
    failed.setAside(AWKWARD_TEXT);
    await Promise.all([
      play(store, { map, playerId: id, name: "a\u2028b", solo: true }, { solvedTick: 80 }),
      ...Array.from({ length: 12 }, () => playRated(store, [id, "ben"])),
      ...[upload, removed].map(({ ref, source }) => store.maps.keepUpload(ref, source, 1000)),
      store.players.newLink({ id }),
      store.groups.create("ABCDEF", "room", "{}"),
      store.moderation.ban({ kind: "mute", player: id, minutes: 9, reason: AWKWARD_TEXT }),
      store.moderation.addReport({ reason: AWKWARD_TEXT }),
      store.moderation.audit({ action: "notice" }),
    ]);
    await store.moderation.removeUpload(removed.ref.hash);
    await until(() => long.durableInputs === 1200);
    await store.close();
    const contents = await contentsOf(first);
    expect(Object.keys(contents).filter((table) => contents[table].length === 0)).toEqual([]);

    const file = newFile();
    const unvisited = await second.open();
    await backUp(await driverOf(first), file);
    await until(() => second.count("settings where name = 'probed_at'"));
    await expect(restore(await driverOf(second), file)).rejects.toThrow("a lixrace server is using it");
    await unvisited.close();
    await until(
      async () =>
        (await second.count("pg_stat_activity where datname = current_database() and application_name = 'lixrace'")) ===
        0,
    );

    for (const [from, to] of [
      [first, second],
      [second, third],
    ]) {
      // The table of the audit is read last.
      let change: Promise<void> | undefined;
      const onProgress = () => {
        change ??= from.run("delete from audit");
      };
      await backUp(await driverOf(from), file, { onProgress });
      await change;
      await restore(await driverOf(to), file);
      expect(await contentsOf(to)).toEqual(contents);
      await expect(restore(await driverOf(to), file)).rejects.toThrow("which is not empty");
      expect(await contentsOf(to)).toEqual(contents);
    }
    await second.run("insert into bans (kind, created_at, expires_at, reason) values ('ban', 0, 0, '')");
  });
});

test("a database of schema 1 is saved as it is, and a file that is not whole restores nothing", async (context) => {
  const [old, target] = [new Site(context), new Site(context)];
  await old.run(readFileSync(join(import.meta.dirname, "../store/schema-1.sql"), "utf8"));
  const file = newFile();
  const [source, driver] = [await driverOf(old), await driverOf(target)];
  await expect(backUp(driver, file)).rejects.toThrow("There is no database");
  await expect(backUp(source, old.sqliteFile)).rejects.toThrow("exists and is no backup");
  await expect(backUp(source, join(file, "below"))).rejects.toThrow("ENOENT");
  await expect(backUp(source, file, { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
  expect(readdirSync(join(file, ".."))).toEqual([]);
  await backUp(source, file);
  expect(await old.rows("select version from schema_version")).toEqual([{ version: 1 }]);

  const whole = readFileSync(file);
  const text = gunzipSync(whole).toString();
  const flipped = (at: number) => whole.map((byte, index) => (index === at ? byte ^ 1 : byte));
  for (const [bytes, message] of [
    [whole.subarray(0, -3), "is damaged"],
    [whole.subarray(0, whole.length >> 1), "is damaged"],
    [flipped(whole.length - 40), "is damaged"],
    [flipped(whole.length - 6), "is damaged"],
    [gzipSync(text.replace(/[^\n]*\n$/, "")), "rows of"],
    [gzipSync(text.replace('"schema":1', '"schema":99')), "from a newer lixrace"],
    [gzipSync("another file\n"), "is not a file that"],
    [readFileSync(old.sqliteFile), "is not a file that"],
    ["", /is damaged|is not a file that/],
  ] as const) {
    const bad = newFile();
    writeFileSync(bad, bytes);
    await expect(restore(driver, bad)).rejects.toThrow(message);
  }
  await expect(restore(driver, newFile())).rejects.toThrow("Cannot read");
  expect(existsSync(target.sqliteFile)).toBe(false);

  await restore(driver, file);
  expect(await target.rows("select id, name from players")).toEqual([{ id: "guest", name: "Red" }]);
});
