import { describe, expect, test } from "vitest";
import { packUpload } from "../../../client-sdk/web/maps/upload.js";

const LEVEL = "#SIZE_X 640\r\n:me/stones/slab: 0 0\r\n:me\\door.G: 10 10\r\n";

const given = (path: string, content: string | Uint8Array = LEVEL) => ({ path, read: async () => new Blob([content]) });
const wide = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

describe("packing dropped files", () => {
  test.each([
    { how: "loose", paths: ["slab.png"], tiles: ["me/stones/slab.png"] },
    { how: "loose, in the map's folder", paths: ["desk/slab.png"], tiles: ["me/stones/slab.png"] },
    { how: "loose, in capitals", paths: ["SLAB.PNG"], tiles: ["me/stones/slab.PNG"] },
    { how: "with a definition", paths: ["door.G.png", "door.G.txt"], tiles: ["me/door.G.png", "me/door.G.txt"] },
    { how: "in their own folder", paths: ["stones/slab.png"], tiles: ["me/stones/slab.png"] },
    { how: "below images", paths: ["desk/images/me/stones/slab.png"], tiles: ["me/stones/slab.png"] },
    { how: "below any folder", paths: ["desk/art/me/stones/slab.png"], tiles: ["me/stones/slab.png"] },
    { how: "that the map does not name", paths: ["images/you/slab.png"], tiles: ["you/slab.png"] },
    { how: "beside other files", paths: ["slab.xcf", "solutions/mine.txt", "routes/mine.json"], tiles: [] },
    { how: "beside notes", paths: ["desk/README.txt", "desk/to do.txt", "desk/package.json"], tiles: [] },
    { how: "beside a screenshot of the map", paths: ["desk/mine.png"], tiles: ["mine.png"] },
  ])("tiles $how", async ({ paths, tiles }) => {
    const { upload } = await packUpload([given("desk/mine.txt"), ...paths.map((path) => given(path, "tile"))]);
    expect(upload.name).toBe("mine.txt");
    expect(Object.keys(upload.tiles!)).toEqual(tiles);
  });

  test("a map in UTF-16 still places its tiles", async () => {
    const { upload } = await packUpload([given("mine.txt", wide(LEVEL)), given("slab.png")]);
    expect(Object.keys(upload.tiles!)).toEqual(["me/stones/slab.png"]);
  });

  test("every byte of a large file arrives", async () => {
    const bytes = Uint8Array.from({ length: 200_001 }, (_, index) => index * 7);
    expect((await packUpload([given("big.yaml", bytes)])).upload.file).toBe(Buffer.from(bytes).toString("base64"));
  });

  test.each([
    { paths: ["holiday.jpg"], message: "That is no map" },
    { paths: ["a.txt", "b.yaml"], message: "Those are 2 maps, among them a.txt and b.yaml" },
  ])("$paths is refused", async ({ paths, message }) => {
    await expect(packUpload(paths.map((path) => given(path)))).rejects.toThrow(message);
  });

  test("a file that the browser has lost is named", async () => {
    const lost = { path: "mine.txt", read: () => Promise.reject(new Error("NotReadableError")) };
    await expect(packUpload([lost])).rejects.toThrow("can no longer read mine.txt");
  });
});

const README = given("README.txt", "# My maps\n\n#1 is the best. Note: 3 players!\n");
const REPLAY = given("run.txt", `! 65 0 ASSIGN=DIGGER 0\n${LEVEL}`);

test.each([
  { what: "a replay with its map", files: [given("run.txt", `+PLAYER 0 Garden Ada\n${LEVEL}`)], isReplay: true },
  { what: "a replay in UTF-16", files: [given("run.TXT", wide("+PLAYER 0 Garden Ada\n"))], isReplay: true },
  { what: "a replay with no player", files: [REPLAY], isReplay: true },
  { what: "a replay with tiles and notes", files: [README, REPLAY, given("slab.png")], isReplay: true },
  { what: "a party's replay", files: [README, given("run.json", '{"inputs": []}')], isReplay: true },
  { what: "a lone JSON file", files: [given("run.json", "{}")], isReplay: true },
  { what: "a level", files: [given("level.txt")], isReplay: false },
  { what: "a level with a run on it", files: [REPLAY, given("level.txt"), README], isReplay: false },
  { what: "a lone text", files: [given("level.txt", "")], isReplay: false },
  { what: "a world", files: [given("world.yaml", "+PLAYER")], isReplay: false },
])("$what is sent as a replay: $isReplay", async ({ files, isReplay }) => {
  const packed = await packUpload(files);
  expect(packed.isReplay).toBe(isReplay);
  expect(packed.upload.name).toMatch(isReplay ? /^run/ : /^(level|world)/);
});
