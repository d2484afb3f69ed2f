import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { partyFormat } from "../../../../server/maps/party/format.js";
import {
  BUNDLED_WORLDS,
  bytesOf,
  lineupOf,
  mapOfFile,
  raceBots,
  readProjectFile,
} from "../../../shared/party/support.js";

const sourceOf = (name) => ({ kind: "party", file: readProjectFile(`maps/${name}.yaml`), tiles: {} });
const textOf = (bytes) => new TextDecoder().decode(bytes);

describe.each(BUNDLED_WORLDS)("%s", (name) => {
  const source = sourceOf(name);

  test("has no problem, and its list entry is true", () => {
    const { problems, map } = partyFormat.check(source);
    expect(problems).toEqual([]);
    expect(partyFormat.describe(source.file)).toEqual(map.info);
  });

  test("is solved by its replay, which carries this very world", () => {
    const { recording, embeddedMap } = partyFormat.readReplay(readProjectFile(`maps/solutions/${name}.json`));
    expect(textOf(embeddedMap)).toBe(textOf(source.file));
    expect(partyFormat.verify(mapOfFile(source.file), recording)).toMatchObject({
      ok: true,
      columns: { verdict: "OK" },
    });
  });

  test.each(["hard", "easy"])("has a way for eight %s parties that set out together", (level) => {
    const withTimeForAll = textOf(source.file).replace(/overtimeSeconds: \d+/, "overtimeSeconds: 120");
    expect(raceBots(mapOfFile(bytesOf(withTimeForAll)), lineupOf(8), { level }).statuses).toEqual(
      Array(8).fill("finished"),
    );
  });
});

test("the dungeon crawl is for six colors, with three starts and two exits", () => {
  expect(partyFormat.describe(sourceOf("dungeon-crawl").file)).toMatchObject({
    players: 6,
    hatchCount: 3,
    exitCount: 2,
  });
});

describe("replays", () => {
  const withOvertime = textOf(sourceOf("port-run").file).replace("overtimeSeconds: 0", "overtimeSeconds: 20");
  const source = { ...sourceOf("port-run"), file: new TextEncoder().encode(withOvertime) };
  const map = mapOfFile(source.file);
  const lineup = lineupOf(2, { permutation: [1, 0], handicaps: [{ delay: 75, score: [1, 2] }] });
  lineup.players[0].name = '"}\n</script>';
  const { course, inputs } = raceBots(map, lineup);
  const file = partyFormat.writeReplay(source, { lineup, inputs });

  test("a race is read back as it was written, and verifies to the same end", () => {
    const { problems, recording } = partyFormat.readReplay(file);
    expect({ problems, recording }).toEqual({ problems: [], recording: { lineup, inputs } });
    const { ok, columns } = partyFormat.verify(map, recording);
    expect({ ok, ...columns }).toMatchObject({
      ok: true,
      over: true,
      scores: ["3/2", 3],
      final_tick: course.race.tick,
    });
    expect(Number.parseInt(columns.final_hash, 16)).toBe(course.checksum());
  });

  test("a time trial that stops short fails", () => {
    const { recording } = partyFormat.readReplay(readProjectFile("maps/solutions/port-run.json"));
    expect(partyFormat.verify(map, { ...recording, inputs: recording.inputs.slice(0, -1) }).ok).toBe(false);
  });

  const changed = (fields) => JSON.stringify({ ...JSON.parse(textOf(file)), ...fields });
  test.each([
    ["cut off", textOf(file).slice(0, 99), "not JSON"],
    ["other JSON", "null", '"format": "lixrace-party-replay"'],
    ["a later version", changed({ version: 2 }), '"version": 1'],
    ["no world", changed({ world: undefined }), "world is missing"],
    ["a wrong permutation", changed({ permutation: [0, 0] }), "each number from 0 to 1 once"],
    [
      "one number twice",
      changed({ players: lineup.players.map((player) => ({ ...player, number: 0 })) }),
      "the same number",
    ],
    [
      "a bad command",
      changed({ inputs: [{ tick: 1, player: 0, type: "command", verb: "fly" }] }),
      'in inputs[0], "verb" must be',
    ],
    ["a far tick", changed({ inputs: [{ tick: 1e9, player: 0, type: "nuke" }] }), "tick is past the limit of 108000"],
  ])("%s is refused", (_what, text, message) => {
    expect(partyFormat.readReplay(bytesOf(text))).toEqual({
      problems: [
        { severity: "error", code: expect.stringMatching(/^replay\//), message: expect.stringContaining(message) },
      ],
    });
  });

  test("worlds and replays are told from other files", () => {
    const lixLevel = bytesOf("$ENGLISH party: a title\n#SIZE_X 640\n:simon/earth: 0 0\n");
    expect([source.file, file, lixLevel].map(partyFormat.resembles)).toEqual([true, true, false]);
    expect(partyFormat.describe(bytesOf("services:\n  db: {}\n"))).toBeUndefined();
    expect(partyFormat.describe(bytesOf("format: 1\nplaces: [\n"))).toBeDefined();
  });
});

describe("pictures", () => {
  const colorsOf = (bytes) => {
    const { data, width, height } = PNG.sync.read(Buffer.from(bytes));
    return { width, height, at: (x, y) => `#${data.toString("hex", 4 * (y * width + x), 4 * (y * width + x) + 3)}` };
  };

  test("the preview shows the first place in the colors of map.json", () => {
    const source = sourceOf("port-run");
    const { places, terrains } = JSON.parse(textOf(partyFormat.render(source)["map.json"]));
    const { width, height, at } = colorsOf(partyFormat.preview(source));
    const tilePixels = width / places[0].width;
    expect(height).toBe(places[0].height * tilePixels);
    const topRow = places[0].terrain.slice(0, places[0].width);
    expect(topRow.map((_, x) => at(x * tilePixels, 0))).toEqual(topRow.map((terrain) => terrains[terrain].color));
  });

  test("the seating shows entry zones and portal links, and changes with the number of colors", () => {
    const source = sourceOf("dungeon-crawl");
    const { at } = colorsOf(partyFormat.drawSeating(source, 6));
    // The middle of the Rat Cellar's north side, and a point between the first two places on the link that joins them.
    expect([at(552, 48), at(396, 116)]).toEqual(["#7dffb0", "#ff5cf0"]);
    expect(Buffer.compare(partyFormat.drawSeating(source, 6), partyFormat.drawSeating(source, 2))).not.toBe(0);
  });
});
