import { mkdirSync, renameSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { FolderError } from "../../../server/maps/folders.js";
import { formatOfKind } from "../../../server/maps/formats.js";
import { hashSource } from "../../../server/maps/hash.js";
import type { MapLibrary } from "../../../server/maps/library.js";
import type { LoadedMap } from "../../../server/maps/loaded-map.js";
import { MapWorkers } from "../../../server/maps/workers.js";
import type { Store } from "../../../server/store/store.js";
import { NO_HANDICAP, NUKE } from "../../../shared/race/index.js";
import { SAMPLES, scratchFolders, solidPng, tinyImages, tinyLevel, writeFiles } from "../../support/map-files.js";
import { openLibrary, openStore } from "../../support/map-server.js";
import { describeWithReference, LIX_DIR, readTable } from "../../support/reference.js";

const folder = scratchFolders();
const outside = folder({ "secret.txt": tinyLevel({ title: "Secret" }), "tile.png": solidPng(8, 8) });
const lixDir = folder({
  ...tinyImages(),
  "levels/network/2p/duel.txt": tinyLevel({ title: "Duel" }),
  "levels/network/_order.X.txt": "typo.txt\n2p\n",
  "levels/network/holey.txt": `${tinyLevel()}:tiny/flor: 0 0\n`,
  "levels/network/themed.txt": `${tinyLevel()}:theme/rock: 0 0\n`,
  "levels/network/draft.txt": tinyLevel({ hatches: 0 }),
  "levels/network/typo.txt": `${tinyLevel()}#INITIAL 1.5\n`,
  "levels/network/2p/gone.txt": tinyLevel({ title: "Gone" }),
  "levels/network/2p/rival.txt": tinyLevel({ title: "Rival" }),
  "levels/solutions/ledge.txt": tinyLevel({ title: "Ledge" }),
  "levels/_order.X.txt": "\ufeffsolutions/\r\nnowhere\r\n",
  "levels/local/impostor.txt": tinyLevel(),
  "images/theme/rock.png": solidPng(8, 8),
});
const mapsDir = folder({
  "Été 2/my map.txt": tinyLevel({ title: "Summer", players: 3, hatches: 3, goals: 2, seconds: 30 }),
  ["décomposé.txt".normalize("NFD")]: tinyLevel({ title: "From a Mac" }),
  ".draft.txt": tinyLevel(),
  "solutions/replay.txt": tinyLevel(),
  "twin.txt": tinyLevel({ title: "Twin" }),
  "twin.yaml": SAMPLES[1].text,
  "escape.txt": `${tinyLevel()}:../../${outside}/tile: 0 0\n:linked: 0 0\n`,
  "huge.txt": "",
});
mkdirSync(join(mapsDir, "images"));
symlinkSync(join(outside, "tile.png"), join(mapsDir, "images/linked.png"));
symlinkSync(join(outside, "secret.txt"), join(mapsDir, "link out.txt"));
symlinkSync("twin.txt", join(mapsDir, "link in.txt"));
symlinkSync(".", join(mapsDir, "loop"));
truncateSync(join(mapsDir, "huge.txt"), 2 ** 32);

let store: Store;
let library: MapLibrary;
let log: Record<string, unknown>[];

beforeAll(async () => {
  store = await openStore(folder());
  ({ library, log } = openLibrary({ lixDir, mapsDir, archive: store.maps }));
});

afterAll(async () => {
  await library.close();
  await store.close();
});

const until = <T>(condition: () => Promise<T>) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
const entry = async (id: string) => (await library.list()).find((candidate) => candidate.id === id);
const report = async (id: string) => (await library.reports()).find((candidate) => candidate.id === id);

describe("opening", () => {
  test.each([
    { options: { lixDir: join(lixDir, "nowhere") }, message: /^--lix ".*nowhere" does not exist$/ },
    { options: { lixDir: join(lixDir, "levels") }, message: `has neither; try "${lixDir}"` },
    { options: { mapsDir: join(mapsDir, "twin.txt") }, message: /^--maps ".*twin.txt" is not a folder$/ },
  ])("names a wrong folder: $message", ({ options, message }) => {
    const open = () => openLibrary({ ...options, archive: store.maps });
    expect(open).toThrow(FolderError);
    expect(open).toThrow(message);
  });

  test("gives each map its id, has Lix's in their own order (LF37), and leaves out what is no map", async () => {
    const ids = (await library.list()).map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(SAMPLES.map(({ id }) => id)));
    expect(ids.filter((id) => !id.startsWith("lixrace/"))).toEqual([
      "local/décomposé",
      "local/link in",
      "local/twin",
      "local/Été 2/my map",
      "solutions/ledge",
      "network/2p/duel",
      "network/2p/gone",
      "network/2p/rival",
      "network/typo",
      "network/themed",
    ]);
  });

  test("describes a map", async () => {
    expect(await entry("local/Été 2/my map")).toEqual({
      id: "local/Été 2/my map",
      title: "Summer",
      author: "Zoë",
      kind: "lix",
      hash: expect.stringMatching(/^[0-9a-f]{32}$/),
      players: 3,
      hatches: 3,
      exits: 2,
      overtimeSeconds: 30,
      botsKnowRoute: false,
    });
  });

  test.each([
    { id: "local/link out", cause: "a link that leads out of its folder" },
    { id: "local/twin", cause: '"twin.txt" has the same id' },
    { id: "network/draft", cause: "there is no hatch" },
    { id: "network/holey", cause: 'no tile is named "tiny/flor"' },
    { id: "local/huge", cause: "it has 4294967296 bytes" },
    { id: "local/impostor", cause: "kept for other maps' ids" },
  ])("reports $id", async ({ id, cause }) => {
    expect((await report(id))?.problems[0].message).toContain(cause);
  });

  test("takes no tile from outside the images folders, by name or by link", async () => {
    const errors = (await report("local/escape"))?.problems.filter(({ severity }) => severity === "error");
    expect(errors?.map(({ line }) => line)).toEqual([12, 13]);
  });
});

describe("loading", () => {
  test.each(SAMPLES)("all who load a $kind map share it, and it has the listed hash", async ({ id, kind }) => {
    const [first, second] = await Promise.all([library.load(id), library.load(id)]);
    expect(second).toBe(first);
    expect(await library.load(id)).toBe(first);
    expect(first.course.kind).toBe(kind);
    expect(await entry(id)).toMatchObject({ ...first.ref, botsKnowRoute: true });
  });

  test.each(["", "nope", "local/../twin", "network/2p/duel.txt", "local/link out", "upload/1", "__proto__", "a\0b"])(
    "knows no map %j",
    (id) => expect(library.load(id)).rejects.toMatchObject({ code: "map/unknown", status: 404 }),
  );

  test("takes an id with its accents apart", async () => {
    expect((await library.load("local/décomposé".normalize("NFD"))).ref.id).toBe("local/décomposé");
  });

  test("refuses a broken map with its line and cause", async () => {
    const refusal = await library.load("network/holey").catch((error) => error);
    expect(refusal).toMatchObject({ code: "map/broken", problems: [{ severity: "error", line: 12 }] });
    expect(refusal.message).toMatch(/^the map "network\/holey" cannot be played: line 12: .*tiny\/floor/);
  });

  test("a map of Lix's folder that fails when it is picked leaves the list", async () => {
    await expect(library.load("network/typo")).rejects.toMatchObject({ code: "map/broken" });
    expect(await entry("network/typo")).toBeUndefined();
    expect((await report("network/typo"))?.problems).toMatchObject([{ line: 12 }]);
  });

  test("a map is built once, for its details, its rooms and its pack", async () => {
    await library.list();
    const run = vi.spyOn(MapWorkers.prototype, "run");
    const { hash } = await library.details("solutions/ledge");
    await Promise.all([library.load("solutions/ledge"), library.content(hash, "pack"), library.content(hash, "pack")]);
    await library.details("solutions/ledge");
    expect(run.mock.calls.map(([job]) => job).filter((job) => job !== "list" && job !== "content")).toEqual([
      "read",
      "build",
    ]);
    run.mockRestore();
  });

  test("says whether a Lix client has all of a map's tiles", async () => {
    const ids = ["network/themed", "local/twin", SAMPLES[0].id, SAMPLES[1].id];
    const details = await Promise.all(ids.map((id) => library.details(id)));
    expect(details.map(({ lixTilesOnly }) => lixTilesOnly)).toEqual([true, true, false, false]);
  });

  test("a map that has changed outside --maps has content under the hash that its details give", async () => {
    await library.list();
    writeFiles(lixDir, { "levels/network/2p/duel.txt": tinyLevel({ title: "Second Duel" }) });
    const { title, hash } = await library.details("network/2p/duel");
    expect(title).toBe("Second Duel");
    expect((await library.content(hash, "map.json")).bytes.length).toBeGreaterThan(0);
    expect((await entry("network/2p/duel"))?.hash).toBe(hash);
  });

  test("names no path when a file has gone", async () => {
    await library.list();
    rmSync(join(lixDir, "levels/network/2p/gone.txt"));
    await expect(library.load("network/2p/gone")).rejects.toThrow(
      /^the map "network\/2p\/gone" cannot be played: the file cannot be read: it does not exist$/,
    );
  });

  test.each(SAMPLES)("writes a $kind replay that reads back the same", async ({ id, kind, replayExtension }) => {
    const player = { number: 0, name: "Ann", color: "red", handicap: NO_HANDICAP } as const;
    const lineup = { players: [player, { ...player, number: 1, color: "blue" as const }], permutation: [1, 0] };
    const recording = { lineup, inputs: [{ tick: 70, player: 1, action: NUKE }] };
    const { bytes, extension } = await library.replays.write(
      (await library.load(id)).ref,
      Buffer.from(JSON.stringify(recording)),
    );
    expect(extension).toBe(replayExtension);
    expect(formatOfKind(kind).readReplay(bytes).recording).toEqual(recording);
  });

  test("a room's map does not wait behind previews and uploads", async () => {
    const previews = (await library.list()).filter(({ id }) => id.startsWith("lixrace/"));
    const chores = [
      ...previews.map(({ hash }) => library.content(hash, "preview.png")),
      ...Array.from({ length: 40 }, () =>
        library
          .upload({ bytes: Buffer.from(SAMPLES[0].brokenText), isJson: false }, { totalBytesMax: 0, network: "" })
          .catch(() => {}),
      ),
    ];
    const first = await Promise.race([library.load("network/2p/rival"), Promise.all(chores)]);
    expect(first).toMatchObject({ ref: { id: "network/2p/rival" } });
    await Promise.all(chores);
  });
});

describe("changes under --maps", () => {
  test.each(SAMPLES)("a $kind map is added, saved anew, broken and removed", async (sample) => {
    const id = `local/nouveau dossier/${sample.kind} é`;
    const path = `nouveau dossier/${sample.kind} é${sample.extension}`;
    writeFiles(mapsDir, { [path]: sample.variant("first") });
    await until(() => entry(id));
    const first = await library.load(id);

    writeFiles(mapsDir, { ".saving": sample.variant("again") });
    renameSync(join(mapsDir, ".saving"), join(mapsDir, path));
    await until(async () => (await entry(id))?.hash !== first.ref.hash);
    expect(new TextDecoder().decode((await library.load(id)).source.file)).toBe(sample.variant("again"));

    writeFiles(mapsDir, { [path]: sample.brokenText });
    const problem = expect.objectContaining({ severity: "error", line: sample.brokenLineNumber });
    await vi.waitFor(async () => expect((await report(id))?.problems).toContainEqual(problem), 60_000);
    expect(await entry(id)).toBeUndefined();
    expect(log).toContainEqual(expect.objectContaining({ map: id, problems: expect.arrayContaining([problem]) }));
    await expect(library.load(id)).rejects.toMatchObject({ code: "map/broken" });

    rmSync(join(mapsDir, path));
    await until(async () => !(await report(id)));
    await expect(library.load(id)).rejects.toMatchObject({ code: "map/unknown" });
    expect((await library.content(first.ref.hash, "pack")).bytes.length).toBeGreaterThan(0);
    expect(await library.loadSource(first.ref, first.source)).toBe(first);
  });

  test("a new tile mends the map that missed it, and comes before Lix's of the same name", async () => {
    const before = await library.load("network/themed");
    writeFiles(mapsDir, { "waiting.txt": `${tinyLevel()}:mine/rock: 0 0\n` });
    await until(() => report("local/waiting"));
    const rock = solidPng(8, 8, 200);
    writeFiles(mapsDir, { "images/theme/rock.png": rock, "images/mine/rock.png": rock });
    await until(
      async () => (await entry("local/waiting")) && (await entry("network/themed"))?.hash !== before.ref.hash,
    );
    expect((await library.details("network/themed")).lixTilesOnly).toBe(false);
    expect((await library.load("network/themed")).source.tiles["theme/rock.png"]).toEqual(new Uint8Array(rock));
  });

  test("new routes reach the next room, under the same hash", async () => {
    const before = await library.load("local/twin");
    writeFiles(mapsDir, { "routes/twin.json": "{}" });
    await until(async () => (await library.load("local/twin")).routes === "{}");
    expect((await library.load("local/twin")).ref).toEqual(before.ref);
    expect(before.routes).toBeUndefined();
  });
});

test("another process rebuilds a stored version: with routes only if it is still the present one", async () => {
  const { library: other } = openLibrary({ archive: store.maps });
  const [bundled, gone] = await Promise.all([library.load(SAMPLES[0].id), library.load("local/twin")]);
  expect(bundled.routes).toBeDefined();
  expect((await other.loadSource(bundled.ref, bundled.source)).routes).toBe(bundled.routes);
  const rebuilt = await other.loadSource(gone.ref, gone.source);
  expect(rebuilt).toMatchObject({ ref: gone.ref, routes: undefined });
  expect(Buffer.compare(rebuilt.course.pack(), gone.course.pack())).toBe(0);
  await other.close();
  await expect(other.load(SAMPLES[1].id)).rejects.toMatchObject({ code: "maps/closed" });
});

test("the maps that rooms hold have a total size, of which one address gets a share", async () => {
  const big = (name: string) => [`${name}.txt`, tinyLevel({ title: name }) + `// ${"x".repeat(996)}\n`.repeat(100)];
  const rooms: LoadedMap[] = [];
  const { library: small } = openLibrary({
    mapsDir: folder({ ...tinyImages(), ...Object.fromEntries([..."abcd"].map(big)) }),
    archive: store.maps,
    mapsInUse: () => rooms,
    memoryLimits: { totalBytes: 390_000, addressBytes: 260_000 },
  });
  const open = (name: string, address: string) =>
    small.load(`local/${name}`, address).then(
      (map) => rooms.push(map) && "opened",
      ({ code }) => code,
    );
  expect([await open("a", "A"), await open("b", "A"), await open("c", "A")]).toEqual(["opened", "opened", "maps/busy"]);
  expect([await open("c", "B"), await open("d", "B"), await open("a", "B")]).toEqual(["opened", "maps/busy", "opened"]);
  rooms.splice(1, 1);
  expect(await open("d", "A")).toBe("opened");
  await small.close();
});

test("the hash of a source is fixed, whatever the order of its tiles", () => {
  const [file, a, b] = ["file", "a", "b"].map((text) => Buffer.from(text));
  expect(hashSource({ kind: "lix", file, tiles: { a, b } })).toBe("837e7349815eb5b4d045010a875c80fc");
  expect(hashSource({ kind: "lix", file, tiles: { b, a } })).toBe("837e7349815eb5b4d045010a875c80fc");
});

describeWithReference("Lix's maps", () => {
  test("are all listed, as Lix counts their hatches and goals", async () => {
    const { library: whole } = openLibrary({ lixDir: LIX_DIR, archive: store.maps });
    const largest = await whole.load("network/6p/rubix/EpicAdv2");
    const rows = readTable("levels.tsv");
    await until(
      async () =>
        (await whole.list({ kind: "lix" })).filter(({ id }) => !id.startsWith("lixrace/")).length >= rows.length,
    );
    const listed = new Map((await whole.list()).map((map) => [`${map.id}.txt`, map]));
    await whole.close();
    const summary = (level: string) => {
      const { players, hatches, exits, overtimeSeconds } = listed.get(level) ?? {};
      return `${level} ${players} ${hatches} ${exits} ${overtimeSeconds}`;
    };
    expect(rows.map(({ level }) => summary(level))).toEqual(
      rows.map((row) => `${row.level} ${row.players} ${row.hatches} ${row.goals} ${row.overtime_seconds}`),
    );
    expect(listed.get("network/6p/rubix/EpicAdv2.txt")).toMatchObject(largest.ref);
  });
});
