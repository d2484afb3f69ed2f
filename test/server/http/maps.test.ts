import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { formatOfKind } from "../../../server/maps/formats.js";
import type { MapLibrary } from "../../../server/maps/library.js";
import type { Settings } from "../../../server/settings.js";
import type { Store } from "../../../server/store/store.js";
import { courseKind } from "../../../shared/courses.js";
import type { MapEntry } from "../../../shared/protocol/http.js";
import { InputSchedule, NO_HANDICAP } from "../../../shared/race/index.js";
import {
  BUNDLED_DIR,
  SAMPLES,
  scratchFolders,
  solidPng,
  TINY_TILES,
  tinyImages,
  tinyLevel,
} from "../../support/map-files.js";
import { type MapServer, openLibrary, openStore, serveMaps } from "../../support/map-server.js";

const folder = scratchFolders();
const mapsDir = folder({
  ...tinyImages(),
  "cup/Crème brûlée + 100%.txt": tinyLevel({ title: "Sweet Ending", players: 7 }),
  "plain.txt": tinyLevel({ title: "Sweet Start" }),
  "warned.txt": `${tinyLevel()}#JUGGLER 3\n`,
  "fleeting.txt": tinyLevel({ title: "Fleeting" }),
  "broken.txt": tinyLevel({ hatches: 0 }),
});

let store: Store;
let libraries: MapLibrary[];
let log: Record<string, unknown>[];
let server: MapServer;
/** Another process of the cluster: the same database, and no `--maps`. */
let peer: MapServer;

beforeAll(async () => {
  store = await openStore(folder());
  const opened = [{ mapsDir }, {}].map((folders) => openLibrary({ ...folders, archive: store.maps }));
  libraries = opened.map(({ library }) => library);
  log = opened[0].log;
  [server, peer] = await Promise.all(libraries.map((library) => serveMaps(library, store)));
});

afterAll(async () => {
  server.close();
  peer.close();
  await Promise.all(libraries.map((library) => library.close()));
  await store.close();
});

async function limitedServer(limits: Partial<Settings>) {
  const limited = await serveMaps(libraries[0], store, limits);
  onTestFinished(limited.close);
  return limited;
}

const hashOf = async (id: string) => (await server.get(`/api/maps/${id}`)).body.hash;
const base64 = (content: string | Uint8Array) => Buffer.from(content).toString("base64");
const FORM = { "content-type": "application/x-www-form-urlencoded" };
const JSON_TYPE = { "content-type": "application/json" };

describe("GET /api/maps", () => {
  test.each([
    { query: "q=sweet", ids: ["local/cup/Crème brûlée + 100%", "local/plain"] },
    { query: "q=START+zoe+local/", ids: ["local/plain"] },
    { query: "q=creme&kind=&players=", ids: ["local/cup/Crème brûlée + 100%"] },
    { query: "q=sweet&players=7&kind=lix", ids: ["local/cup/Crème brûlée + 100%"] },
    { query: "q=sweet&kind=party", ids: [] },
    { query: "q=.*", ids: [] },
  ])("filters by $query", async ({ query, ids }) => {
    expect((await server.get(`/api/maps?${query}`)).body.map(({ id }: MapEntry) => id)).toEqual(ids);
  });

  test.each([
    { query: "kind=chess", message: 'kind must be lix or party, not "chess"' },
    { query: "players=9", message: 'players must be a whole number from 1 to 8, not "9"' },
    { query: "players=2.5", message: 'players must be a whole number from 1 to 8, not "2.5"' },
    { query: "q=a&q=b", message: "q may be given only once" },
    { query: `q=${"a".repeat(201)}`, message: "q may have at most 200 characters" },
  ])("refuses: $message", async ({ query, message }) => {
    const { status, body } = await server.get(`/api/maps?${query}`);
    expect({ status, body }).toEqual({ status: 400, body: { code: "maps/bad-filter", message } });
  });

  test("is compressed for those who can take it, and not sent again unchanged", async () => {
    const zipped = await server.get("/api/maps");
    const plain = await server.get("/api/maps", { "accept-encoding": "identity" });
    expect([zipped, plain].map(({ headers }) => headers.get("content-encoding"))).toEqual(["gzip", null]);
    expect(plain.body).toEqual(zipped.body);
    const revalidation = { "if-none-match": zipped.headers.get("etag"), "cache-control": "max-age=0" };
    expect((await server.get("/api/maps", revalidation)).status).toBe(304);
  });
});

describe("one map", () => {
  test("is found by an id with slashes, spaces and accents", async () => {
    const { body } = await server.get(`/api/maps/local/cup/${encodeURIComponent("Crème brûlée + 100%")}`);
    expect(body).toMatchObject({ title: "Sweet Ending", players: 7, problems: [] });
  });

  test("comes with its warnings", async () => {
    expect((await server.get("/api/maps/local/warned")).body.problems).toMatchObject([
      { severity: "warning", line: 12 },
    ]);
  });

  test.each([
    { path: "/api/maps/local/broken", status: 422, code: "map/broken" },
    { path: "/api/maps/local/nope", status: 404, code: "map/unknown" },
    { path: "/api/maps/local/..%2Fplain", status: 404, code: "map/unknown" },
    { path: "/api/maps/local/100%", status: 400, code: "http/bad-path" },
    { path: "/api/content/nonsense/pack", status: 404, code: "map/unknown" },
    { path: `/api/content/${"0".repeat(32)}/pack`, status: 404, code: "map/unknown" },
    { path: "/api/mops", status: 404, code: "http/unknown-route" },
  ])("$path gets $code", async ({ path, status, code }) => {
    const answer = await server.get(path);
    expect(answer).toMatchObject({ status, body: { code } });
    expect(`${answer.bytes}`).not.toContain(mapsDir);
  });

  test("that is broken has a report", async () => {
    expect((await server.get("/api/map-reports")).body).toMatchObject([
      { id: "local/broken", problems: [{ severity: "error" }] },
    ]);
  });
});

describe("content", () => {
  test.each(SAMPLES)("of a $kind map is served before any room has loaded it", async ({ id, kind }) => {
    const { body: details } = await server.get(`/api/maps/${id}`);
    const [pack, preview, drawing] = await Promise.all(
      ["pack?v=1", "preview.png", "map.json"].map((name) => server.get(`/api/content/${details.hash}/${name}`)),
    );
    expect(courseKind(kind).unpack(new Uint8Array(pack.bytes)).info.title).toBe(details.title);
    expect(pack.headers.get("content-encoding")).toBe("gzip");
    expect(PNG.sync.read(preview.bytes).width).toBeGreaterThan(0);
    expect(preview.headers.get("content-type")).toBe("image/png");
    expect(drawing.body).toBeTypeOf("object");
    for (const { headers } of [pack, preview, drawing]) expect(headers.get("cache-control")).toContain("immutable");
  });

  test("has each picture that map.json names, and nothing else", async () => {
    const base = `/api/content/${await hashOf("local/plain")}`;
    const pictures = `${(await server.get(`${base}/map.json`)).bytes}`.match(/[^"]+\.png/g) ?? [];
    expect(pictures.length).toBeGreaterThan(1);
    for (const name of pictures)
      expect(PNG.sync.read((await server.get(`${base}/${name}`)).bytes).width).toBeGreaterThan(0);
    for (const name of ["constructor", "..%2F..%2Fplain.txt", "routes.json"]) {
      expect(await server.get(`${base}/${name}`)).toMatchObject({ status: 404, body: { code: "content/unknown" } });
    }
  });

  test("has a Lix level in the one spelling that Lix reads", async () => {
    const saved = Buffer.from(
      `\ufeff${tinyLevel().replaceAll("\n", "\r\n\t").replace("tiny/floor", "Tiny\\floor")}`,
      "utf16le",
    );
    const { hash } = (await server.post("/api/maps", saved)).body;
    expect(`${(await peer.get(`/api/content/${hash}/level.txt`)).bytes}`).toBe(tinyLevel());
  });

  test("the bundled tiles come as a zip for Lix's folder", async () => {
    const files = unzipSync((await server.get("/api/tiles.zip")).bytes);
    const path = "images/lixrace/meadow/hatch.H.png";
    expect(readFileSync(join(BUNDLED_DIR, path)).equals(files[path])).toBe(true);
    expect(Object.keys(files).filter((name) => !name.startsWith("images/lixrace/"))).toEqual([]);
  });

  test("has a map's routes, which may change under the same hash", async () => {
    const { bytes, headers } = await server.get(`/api/content/${await hashOf(SAMPLES[0].id)}/routes.json`);
    expect(`${bytes}`).toBe((await libraries[0].load(SAMPLES[0].id)).routes);
    expect(headers.get("cache-control")).toBe("no-cache");
  });

  test("of a map that was played outlasts its file, on any process", async () => {
    const { ref, course } = await libraries[0].load("local/fleeting");
    rmSync(join(mapsDir, "fleeting.txt"));
    await vi.waitUntil(() => store.maps.find(ref.hash), 60_000);
    const { bytes } = await peer.get(`/api/content/${ref.hash}/pack`);
    expect(bytes.equals(course.pack())).toBe(true);
  });
});

describe("POST /api/maps", () => {
  test.each(SAMPLES)("takes a $kind file as curl sends it, and every process can play it", async (sample) => {
    const text = sample.variant("uploaded");
    const { status, body } = await server.post("/api/maps", text, FORM);
    expect({ status, body }).toMatchObject({ status: 201, body: { id: `upload/${body.hash}`, kind: sample.kind } });
    expect((await peer.get(`/api/maps/${body.id}`)).body).toEqual(body);
    expect((await libraries[1].load(body.id)).ref.hash).toBe(body.hash);
    expect((await server.get("/api/maps?q=upload/")).body).toEqual([]);

    const wrapped = JSON.stringify({ name: `My map${sample.extension.toUpperCase()}`, file: base64(text) });
    expect((await server.post("/api/maps", wrapped, JSON_TYPE)).body).toEqual(body);
    expect((await server.post("/api/maps", Buffer.from(`\ufeff${wrapped}`, "utf16le"))).body).toEqual(body);
    expect((await server.post("/api/maps", text, JSON_TYPE)).body).toEqual(body);
  });

  test.each(SAMPLES)("answers a broken $kind file with the checker's report", async (sample) => {
    const { status, body } = await server.post("/api/maps", sample.brokenText, FORM);
    expect({ status, code: body.code }).toEqual({ status: 422, code: "map/broken" });
    expect(body.problems).toContainEqual(expect.objectContaining({ severity: "error", line: sample.brokenLineNumber }));
  });

  test.each(SAMPLES)("tells the kind of a $kind file in UTF-16", async ({ text, kind }) => {
    expect((await server.post("/api/maps", Buffer.from(`\ufeff${text}`, "utf16le"))).body.kind).toBe(kind);
  });

  test("takes a map's own tiles before the server's, keeps those it uses, and lends them to no other", async () => {
    const floor = solidPng(320, 16, 30);
    const level = `${tinyLevel()}:own/rock: 0 0\n`;
    const tiles = { "tiny/floor.png": base64(floor), "own\\rock.png": base64(floor), "unused.png": base64(floor) };
    const { body } = await server.post(
      "/api/maps",
      JSON.stringify({ name: "a.txt", file: base64(level), tiles }),
      FORM,
    );
    const { source } = await libraries[1].load(body.id);
    expect(Object.keys(source.tiles).sort()).toEqual(["own/rock.png", ...Object.keys(TINY_TILES)].sort());
    expect(floor.equals(source.tiles["tiny/floor.png"])).toBe(true);
    expect((await server.post("/api/maps", level)).status).toBe(422);
  });

  test.each([
    { body: "", cause: "the body is empty" },
    { body: '{"name": "a.txt", "file": "', cause: "JSON" },
    { body: '{"name": "a.txt"}', cause: "(file: " },
    { body: '{"name": "a.exe", "file": ""}', cause: "name: expected a name that ends in .txt or .yaml" },
    { body: '{"name": "a.txt", "file": "$ENGLISH Not encoded"}', cause: "file: expected base64" },
    { body: '{"name": "a.txt", "file": "", "tiles": {"a.png": 1}}', cause: "(tiles.a.png: " },
    { body: '{"name": "a.txt", "file": "", "images": {}}', cause: '"images"' },
  ])("refuses the body $body", async ({ body, cause }) => {
    expect(await server.post("/api/maps", body, JSON_TYPE)).toMatchObject({
      status: 400,
      body: { code: "upload/malformed", message: expect.stringContaining(cause) },
    });
  });

  test("with `known`, answers with the listed map that plays alike, and keeps only another", async () => {
    const send = async (level: string) =>
      (await server.post("/api/maps", JSON.stringify({ name: "a.txt", file: base64(level), known: true }), JSON_TYPE))
        .body;
    const respelled = `// Sent by Lix\n${tinyLevel({ title: "Sweet Start" }).replaceAll("\n", "\r\n")}`;
    expect((await send(respelled)).id).toBe("local/plain");
    expect((await send(`${respelled}:tiny/floor: 0 8\n`)).id).toMatch(/^upload\//);
  });

  test("an upload is logged with its player and address, and is unknown once an operator has removed it", async () => {
    const limited = await limitedServer({});
    const { id: player, token } = await store.players.signIn({ headers: {} } as never, {});
    const headers = { authorization: `Bearer ${token}`, "x-forwarded-for": "192.0.2.7" };
    const { id, hash } = (await limited.post("/api/maps", tinyLevel({ title: "Rude" }), headers)).body;
    expect(log).toContainEqual(expect.objectContaining({ map: id, player, address: "192.0.2.7" }));
    const held = await libraries[0].load(id);
    expect((await server.get(`/api/content/${hash}/preview.png`)).status).toBe(200);
    await store.moderation.removeUpload(hash);
    expect((await server.get(`/api/content/${hash}/preview.png`)).status).toBe(404);
    await expect(libraries[0].load(held.ref.id)).rejects.toMatchObject({ code: "map/unknown" });
    expect((await server.get(`/api/maps/${id}`)).status).toBe(404);
  });

  test("refuses a file of no known kind, and a compressed body", async () => {
    const picture = await server.post("/api/maps", solidPng(4, 4));
    expect(picture).toMatchObject({ status: 422, body: { problems: [{ code: "map/unknown-kind" }] } });
    const zipped = await server.post("/api/maps", "x", { "content-encoding": "gzip" });
    expect(zipped).toMatchObject({ status: 415, body: { code: "http/bad-encoding" } });
  });
});

describe("upload limits", () => {
  /** Begins a POST and leaves it open. */
  function beginPost(url: string, headers: Record<string, string | number>, route = "maps") {
    const post = request(`${url}/api/${route}`, { method: "POST", headers }).on("error", () => {});
    post.flushHeaders();
    return post;
  }

  test("a body over the size is refused, whether or not it tells its length", async () => {
    const level = tinyLevel();
    const limited = await limitedServer({ uploadBytesMax: Buffer.byteLength(level) });
    expect((await limited.post("/api/maps", level)).status).toBe(201);
    expect(await limited.post("/api/maps", `${level}\n`)).toMatchObject({
      status: 413,
      body: { code: "http/too-large" },
    });
    const chunked = beginPost(limited.url, { "transfer-encoding": "chunked" }).end(`${level}\n`);
    expect(await new Promise((resolve) => chunked.on("response", ({ statusCode }) => resolve(statusCode)))).toBe(413);
  });

  test("each address has its own rate: an IPv6 /64 is one, loopback is exempt, and a replay does not count", async () => {
    const limited = await limitedServer({ uploadsPerHour: 2 });
    const from = (address: string, path = "/api/maps") =>
      limited.post(path, `${tinyLevel()}+PLAYER 0 Garden Ann\n`, { "x-forwarded-for": address });
    for (const host of [1, 2, 3]) {
      expect((await from(`2001:db8:1:1::${host}`, "/api/replays")).status).toBe(200);
      expect((await from("127.0.0.1")).status).toBe(201);
    }
    for (const host of [1, 2]) expect((await from(`2001:db8:1:1::${host}`)).status).toBe(201);
    const third = await from("2001:db8:1:1::3");
    expect(third).toMatchObject({ status: 429, body: { code: "upload/too-often" } });
    expect(Number(third.headers.get("retry-after"))).toBeGreaterThan(3000);
    expect((await from("2001:db8:1:2::1")).status).toBe(201);
  });

  test("one address cannot use up the space", async () => {
    const limited = await limitedServer({ uploadTotalBytesMax: 4_000_000 });
    const padding = `// ${"x".repeat(996)}\n`.repeat(300);
    const statusFor = async (title: string, address: string) =>
      (await limited.post("/api/maps", tinyLevel({ title }) + padding, { "x-forwarded-for": address })).status;
    const statuses = [
      await statusFor("A", "192.0.2.8"),
      await statusFor("B", "192.0.2.8"),
      await statusFor("C", "192.0.2.9"),
    ];
    expect(statuses).toEqual([201, 507, 201]);
  });

  test("a full archive keeps nothing more", async () => {
    const limited = await limitedServer({ uploadTotalBytesMax: 1 });
    const answer = await limited.post("/api/maps", tinyLevel({ title: "One too many" }));
    expect(answer).toMatchObject({ status: 507, body: { code: "upload/no-room" } });
  });

  test("senders that stall keep nobody out: past the total of memory, the largest body gives way", async () => {
    const limited = await limitedServer({});
    const part = Buffer.alloc(17 * 2 ** 20);
    const stalled = ["192.0.2.1", "192.0.2.2", "192.0.2.3"].map((address) => {
      const post = beginPost(limited.url, { "content-length": part.length + 1, "x-forwarded-for": address }, "replays");
      post.write(part);
      return post;
    });
    // The sender that gives way may see its connection closed before it sees the answer.
    const ends = stalled.map((post) =>
      once(post, "response").then(
        ([{ statusCode }]) => statusCode,
        () => 503,
      ),
    );
    expect(await Promise.race(ends)).toBe(503);
    expect((await limited.post("/api/maps", tinyLevel(), { "x-forwarded-for": "192.0.2.4" })).status).toBe(201);
    for (const post of stalled) post.destroy();
  });
});

describe("POST /api/replays", () => {
  test.each(SAMPLES)("gives all that a viewer needs to play a $kind solution", async ({ kind, solutionPath }) => {
    const { body } = await server.post("/api/replays", readFileSync(solutionPath), FORM);
    const pack = await peer.get(`/api/content/${body.map.hash}/pack`);
    const course = courseKind(kind).unpack(new Uint8Array(pack.bytes)).start(body.lineup);
    const schedule = new InputSchedule(body.inputs);
    while (!course.isOver && course.race.points(0) === 0 && course.race.tick < 10_000) {
      course.step(schedule.at(course.race.tick + 1));
    }
    expect(course.race.points(0)).toBeGreaterThan(0);
  });

  const inside = tinyLevel({ title: "Inside" });
  test.each([
    { rule: "the level inside comes first", pointer: "plain.txt", level: inside, title: "Inside", id: /^upload\// },
    {
      rule: "with none, the pointer counts",
      pointer: "Local\\PLAIN.txt",
      level: "",
      title: "Sweet Start",
      id: /plain$/,
    },
    {
      rule: "so with a broken one",
      pointer: "plain.txt",
      level: `${inside}:no: 0 0`,
      title: "Sweet Start",
      id: /plain$/,
    },
    {
      rule: "a copy of a listed map is that map",
      pointer: "x.txt",
      level: tinyLevel({ title: "Sweet Start" }),
      title: "Sweet Start",
      id: /plain$/,
    },
  ])("$rule (RP22)", async ({ pointer, level, title, id }) => {
    const { body } = await server.post("/api/replays", `$FILENAME ${pointer}\n${level}`);
    expect(body.map).toMatchObject({ title, id: expect.stringMatching(id) });
  });

  test("replays of one level share its hash, and open on a server with no room for uploads", async () => {
    const full = await limitedServer({ uploadTotalBytesMax: 0 });
    const open = async (inputs: string) =>
      (await full.post("/api/replays", inputs + tinyLevel({ title: "Full" }))).body;
    const { map } = await open("! 70 0 NUKE 0\n");
    expect((await open("! 70 0 NUKE 0\n! 80 0 NUKE 0\n")).map).toEqual(map);
    expect((await full.get(`/api/content/${map.hash}/land.png`)).status).toBe(200);
    expect(await store.maps.find(map.hash)).toBeUndefined();
    await expect(libraries[0].load(map.id)).rejects.toMatchObject({ code: "map/unknown" });
  });

  describe("that the server wrote", () => {
    const lineup = { players: [{ number: 0, name: "Ann", color: "garden", handicap: NO_HANDICAP }], permutation: [0] };
    const written = async (map: MapEntry, match = {}) =>
      Buffer.from(
        (await libraries[0].replays.write(map, Buffer.from(JSON.stringify({ lineup, inputs: [], ...match })))).bytes,
      );
    const wrapped = (file: string | Uint8Array, tiles: Record<string, Uint8Array>) =>
      JSON.stringify({
        name: "a.txt",
        file: base64(file),
        tiles: Object.fromEntries(Object.entries(tiles).map(([path, bytes]) => [path, base64(bytes)])),
      });

    test("opens with the tiles that were played, whatever has that name since, and else warns", async () => {
      const tiles = { "tiny/floor.png": solidPng(200, 16) };
      const map = (await server.post("/api/maps", wrapped(tinyLevel({ title: "Short floor" }), tiles), JSON_TYPE)).body;
      const replay = await written(map);
      for (const process of [server, peer]) {
        expect((await process.post("/api/replays", replay)).body).toMatchObject({
          map: { hash: map.hash },
          problems: [],
        });
      }
      const fromElsewhere = `${replay}`.replace(map.hash, "0".repeat(32));
      const { problems } = (await server.post("/api/replays", fromElsewhere)).body;
      expect(problems).toMatchObject([{ severity: "warning", code: "replay/other-tiles" }]);
      expect(problems[0].message).toMatch(/: "tiny\/floor.png"$/);
      expect((await server.post("/api/replays", wrapped(fromElsewhere, tiles), JSON_TYPE)).body.problems).toEqual([]);
    });

    test("plays the level inside if somebody has edited that", async () => {
      const replay = await written((await server.get("/api/maps/local/plain")).body);
      expect((await server.post("/api/replays", `${replay}$ENGLISH Edited\n`)).body.map.title).toBe("Edited");
    });

    test("verifies when it is solved long after the last input", async () => {
      const map = (await server.post("/api/maps", `${tinyLevel()}#INITIAL 50\n#REQUIRED 50\n#SPAWN_INTERVAL 96\n`))
        .body;
      const loaded = await libraries[0].load(map.id);
      const run = await libraries[0].replays.playPractice(loaded, lineup as never, Buffer.from('{"inputs":[]}'));
      expect(run.solvedTick).toBeGreaterThan(4500);
      const format = formatOfKind("lix");
      const { recording } = format.readReplay(await written(map, run));
      expect(format.verify(loaded.course, recording!).columns).toMatchObject({
        verdict: "solved",
        final_tick: run.solvedTick,
      });
    });

    test("opens at the most inputs that a match can have, whatever the limit for uploads", async () => {
      const action = { type: "assign", lix: 998, skill: "platformer", facing: "right" };
      const inputs = Array.from({ length: 200_000 }, (_, index) => ({ tick: 1 + (index >> 1), player: 0, action }));
      const replay = await written((await server.get("/api/maps/local/plain")).body, { inputs });
      expect((await server.post("/api/replays", replay)).body.inputs).toHaveLength(200_000);
    });

    test.each([
      { inputs: [{ tick: 61, player: 0, action: { type: "nuke" } }], code: "practice/unsolved" },
      { inputs: [{ tick: 60, player: 0, action: { type: "nuke" } }], code: "http/bad-request" },
      { inputs: [{ tick: 70, player: 1, action: { type: "nuke" } }], code: "http/bad-request" },
      {
        inputs: [{ tick: 70, player: 0, action: { type: "assign", lix: 0, skill: "flyer" } }],
        code: "http/bad-request",
      },
    ])("a practice run of $inputs.0 is refused with $code", async ({ inputs, code }) => {
      const map = await libraries[0].load(SAMPLES[0].id);
      const run = libraries[0].replays.playPractice(map, lineup as never, Buffer.from(JSON.stringify({ inputs })));
      await expect(run).rejects.toMatchObject({ code });
    });
  });

  test.each([
    { replay: "$FILENAME gone.txt\n! 70 0 NUKE 0\n", cause: 'cannot play its level "gone.txt"' },
    { replay: `$FILENAME ${mapsDir}/plain.txt\n`, cause: "cannot play its level" },
    { replay: "! 70 0 NUKE 0\n#SIZE_X 320\n:ann/town/door.H: 32 64\n", cause: "ann/town/door.H" },
    { replay: "! 70 0 NUKE 0\n", cause: "neither names a level nor holds one" },
    { replay: "Dear diary", cause: "no replay of a known kind" },
    { replay: `! 70 0 NUKE 0\n${tinyLevel()}:no/tile: 0 0\n`, cause: "no/tile" },
  ])("refuses with: $cause", async ({ replay, cause }) => {
    expect(await server.post("/api/replays", replay)).toMatchObject({
      status: 422,
      body: { code: "replay/broken", message: expect.stringContaining(cause) },
    });
  });
});
