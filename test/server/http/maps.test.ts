import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { PNG } from "pngjs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import type { UploadLimits } from "../../../server/http/maps.js";
import type { MapLibrary } from "../../../server/maps/library.js";
import type { Store } from "../../../server/store/store.js";
import { courseKind } from "../../../shared/courses.js";
import type { MapEntry } from "../../../shared/protocol/http.js";
import { InputSchedule } from "../../../shared/race/index.js";
import { SAMPLES, scratchFolders, solidPng, TINY_TILES, tinyImages, tinyLevel } from "../../support/map-files.js";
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
let server: MapServer;
/** Another process of the cluster: the same database, and no `--maps`. */
let peer: MapServer;

beforeAll(async () => {
  store = await openStore(folder());
  libraries = [{ mapsDir }, {}].map((folders) => openLibrary({ ...folders, archive: store.maps }).library);
  [server, peer] = await Promise.all(libraries.map((library) => serveMaps(library)));
});

afterAll(async () => {
  server.close();
  peer.close();
  await Promise.all(libraries.map((library) => library.close()));
  await store.close();
});

async function limitedServer(limits: Partial<UploadLimits>) {
  const limited = await serveMaps(libraries[0], limits);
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

  test("refuses a file of no known kind, and a compressed body", async () => {
    const picture = await server.post("/api/maps", solidPng(4, 4));
    expect(picture).toMatchObject({ status: 422, body: { problems: [{ code: "map/unknown-kind" }] } });
    const zipped = await server.post("/api/maps", "x", { "content-encoding": "gzip" });
    expect(zipped).toMatchObject({ status: 415, body: { code: "http/bad-encoding" } });
  });
});

describe("upload limits", () => {
  /** Begins a POST and leaves it open. */
  function beginPost(url: string, headers: Record<string, string | number>) {
    const post = request(`${url}/api/maps`, { method: "POST", headers }).on("error", () => {});
    post.flushHeaders();
    return post;
  }

  test("a body over the size is refused, whether or not it tells its length", async () => {
    const level = tinyLevel();
    const limited = await limitedServer({ uploadBytesMax: Buffer.byteLength(level) });
    expect((await limited.post("/api/maps", level)).status).toBe(201);
    expect(await limited.post("/api/replays", `${level}\n`)).toMatchObject({
      status: 413,
      body: { code: "http/too-large" },
    });
    const chunked = beginPost(limited.url, { "transfer-encoding": "chunked" }).end(`${level}\n`);
    expect(await new Promise((resolve) => chunked.on("response", ({ statusCode }) => resolve(statusCode)))).toBe(413);
  });

  test("each address has its own rate, for maps and replays together", async () => {
    const limited = await limitedServer({ uploadsPerHour: 2 });
    const from = (address: string, path: string) =>
      limited.post(path, `${tinyLevel()}+PLAYER 0 Garden Ann\n`, { "x-forwarded-for": address });
    expect((await from("192.0.2.1", "/api/maps")).status).toBe(201);
    expect((await from("192.0.2.1", "/api/replays")).status).toBe(200);
    const third = await from("192.0.2.1", "/api/maps");
    expect(third).toMatchObject({ status: 429, body: { code: "upload/too-often" } });
    expect(Number(third.headers.get("retry-after"))).toBeGreaterThan(3000);
    expect((await from("192.0.2.2", "/api/maps")).status).toBe(201);
  });

  test("a full archive keeps nothing more", async () => {
    const limited = await limitedServer({ uploadTotalBytesMax: 1 });
    const answer = await limited.post("/api/maps", tinyLevel({ title: "One too many" }));
    expect(answer).toMatchObject({ status: 507, body: { code: "upload/no-room" } });
  });

  test("bodies under way have a total size, of which one address gets half, and a dropped one gives back", async () => {
    const limited = await limitedServer({ uploadBytesMax: 1000, uploadsPerHour: 1e6 });
    // The server answers "100 Continue" as it takes the request in.
    const hang = async (address: string) => {
      const post = beginPost(limited.url, {
        "content-length": 1000,
        "x-forwarded-for": address,
        expect: "100-continue",
      });
      await once(post, "continue");
      return post;
    };
    const statusFor = async (address: string) =>
      (await limited.post("/api/maps", tinyLevel(), { "x-forwarded-for": address })).status;
    const hanging = [await hang("192.0.2.1"), await hang("192.0.2.1")];
    expect([await statusFor("192.0.2.1"), await statusFor("192.0.2.3")]).toEqual([503, 201]);
    hanging.push(await hang("192.0.2.2"), await hang("192.0.2.2"));
    expect(await statusFor("192.0.2.3")).toBe(503);
    for (const post of hanging) post.destroy();
    await vi.waitUntil(async () => (await statusFor("192.0.2.1")) === 201, 60_000);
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

  test.each([
    { pointer: "plain.txt", title: "Sweet Start", id: /^local\/plain$/ },
    { pointer: "Local\\PLAIN.txt", title: "Sweet Start", id: /^local\/plain$/ },
    { pointer: "broken.txt", title: "Inside", id: /^upload\// },
    { pointer: `${mapsDir}/plain.txt`, title: "Inside", id: /^upload\// },
  ])("with the pointer $pointer plays $title", async ({ pointer, title, id }) => {
    const { body } = await server.post("/api/replays", `$FILENAME ${pointer}\n${tinyLevel({ title: "Inside" })}`);
    expect(body.map).toMatchObject({ title, id: expect.stringMatching(id) });
  });

  test.each([
    { replay: "$FILENAME gone.txt\n! 70 0 NUKE 0\n", cause: 'cannot play its level "gone.txt"' },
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
