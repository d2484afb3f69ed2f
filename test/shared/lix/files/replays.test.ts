import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lixFormat } from "../../../../server/maps/lix/format.js";
import { SKILLS } from "../../../../shared/lix/skills.js";
import { HANDICAP_FRACTIONS, NO_HANDICAP, PLAYER_COLORS } from "../../../../shared/race/index.js";
import { BASE, load, sourceOf, summarize, terrainAt, utf8 } from "../../../server/maps/lix/kit.js";
import { referenceSource } from "../../../server/maps/lix/support.js";
import { CONFORMANCE_DIR, describeWithReference, readTable } from "../../../support/reference.js";

const read = (text: string) => lixFormat.readReplay(utf8(text));
const write = (recording, level = BASE, own = {}) =>
  Buffer.from(lixFormat.writeReplay(sourceOf(level, own), recording)).toString();
const TWO = "+PLAYER 0 Red Ann\n+PLAYER 1 Blue Bo\n";
const assign = (skill: string, lix: number, facing?: string) => ({ type: "assign", lix, skill, facing });

describe("reading", () => {
  test.each([
    ["! 5 0 ASSIGN=EXPLODER 1", [assign("imploder", 1)]],
    ["!5 0 ASSIGN_RIGHT=exploder2=x -1 more", [assign("exploder", -1, "right")]],
    ["! 5 0 NUKE=MINER", [{ type: "nuke" }]],
    ["! 5 0 GIVE=MINER 2", [assign("miner", 2)]],
    ["! 5 0 SPAWNINT 48\n! 5 0 ASSIGN=STUNNER 0", []],
    [
      "! 6 0 ASSIGN=MINER 0\n! 5 1 ASSIGN=MINER 1\n! 5 256 ASSIGN=MINER 3\n! 5 0 ASSIGN=MINER 2",
      [3, 2, 1, 0].map((lix) => assign("miner", lix)),
    ],
  ])("the inputs of %j (RP11 to RP15)", (lines, actions) => {
    expect(read(TWO + lines).recording!.inputs.map(({ action }) => action)).toEqual(actions);
  });

  test("nobody declared is one player in garden (RP6)", () => {
    expect(read("! 61 0 NUKE 0").recording).toEqual({
      lineup: { players: [{ number: 0, name: "Unknown", color: "garden", handicap: NO_HANDICAP }], permutation: [0] },
      inputs: [{ tick: 61, player: 0, action: { type: "nuke" } }],
    });
  });

  test("a second line for a player keeps its handicap (RP4, RP7)", () => {
    const text =
      "+HANDICAP 3 Score -1 / -2\n+PLAYER 3 Red A\n+FRIEND 259 grey Bo the  Bold\n+HANDICAP 3 SpawnDelayInPhyus +75";
    expect(read(text).recording!.lineup.players).toEqual([
      { number: 3, name: "Bo the  Bold", color: "grey", handicap: { ...NO_HANDICAP, score: [1, 2], delay: 75 } },
    ]);
  });

  test.each([
    ["", [0, 1, 2]],
    ["$PERMUTATION 2 1", [2, 1, 0]],
    ["$PERMUTATION 1,0", [1, 0, 2]],
    ["$PERMUTATION 257 2 0", [1, 2, 0]],
  ])("the permutation %j is %j (RP10)", (line, permutation) => {
    expect(read(`${TWO}+PLAYER 2 Black C\n+PLAYER 3 Red D\n${line}`).recording!.lineup.permutation).toEqual(
      permutation,
    );
  });

  test.each([
    ["$PERMUTATION 1 1", "error replay/bad-permutation"],
    ["+PLAYER 1 Neutral N", "error replay/bad-color"],
    ["+HANDICAP 1 Score 0/3", "error replay/bad-handicap"],
    ["+HANDICAP 1 SpawnDelayInPhyus -1", "error replay/bad-handicap"],
    ["! 1.5 0 NUKE 0", "error replay/bad-number"],
    ["+PLAYER 1 Gray G", "warning replay/unknown-color"],
    ["+HANDICAP 1 Score 0.5", "warning replay/unreadable-handicap"],
    ["+HANDICAP 1 Score 3/0", "warning replay/unreadable-handicap"],
    ["+HANDICAP 1 SpawnDelayInPhyus 32768", "warning replay/unreadable-handicap"],
    ["+HANDICAP 1 Luck 1/2", "warning replay/unknown-key"],
    ["$PERMUTATON 1 0", "warning replay/unknown-key"],
    ["! 5 0 ASSIGN=BULDER 0", "warning replay/unknown-action"],
  ])("%j gives the %s", (line, summary) => {
    const { problems, recording } = read(TWO + line);
    expect(summarize(problems)).toEqual([`3 ${summary}`]);
    expect(recording === undefined).toBe(summary.startsWith("error"));
  });

  test("a plain level is no replay", () => {
    expect(summarize(read(BASE).problems)).toEqual(["- error replay/not-a-replay"]);
  });

  test("settings without a tile are no level (RP22)", () => {
    expect(read("$FILENAME a b.txt\n#SIZE_X 640")).toMatchObject({ mapPath: "a b.txt", embeddedMap: undefined });
  });

  test("a problem of the level inside names the replay's line", () => {
    const { embeddedMap } = read(`${TWO}\n${BASE}! 1 0 NUKE 0\n:t/gone: 0 0`);
    expect(summarize(load(embeddedMap!).problems)).toEqual(["9 error level/missing-tile"]);
  });
});

describe("writing", () => {
  test("follows Lix's order, and leaves out the replay lines of the level (RP26, RP27)", () => {
    const { recording } = read(
      "+PLAYER 4 Blue Bo\n+HANDICAP 4 Score 2\n+HANDICAP 4 LixInHatch 2/3\n+PLAYER 0 Red\n$PERMUTATION 1 0\n" +
        "! 9 4 NUKE 7\n! 8 0 ASSIGN_LEFT=IMPLODER 2",
    );
    const level = "$FILENAME x.txt\n+PLAYER 7 Green Old\n! 1 7 NUKE 0\n$BUILT 2018-05-02 21:08:37\n:t/Hatch.H: 1 2 r\n";
    expect(write(recording, level)).toBe(`$LEVEL_BUILT_REQUIRED 2018-05-02 21:08:37
$GAME_VERSION_REQUIRED 0.10.33

+PLAYER 0 Red
+PLAYER 4 Blue Bo
+HANDICAP 4 LixInHatch 2/3
+HANDICAP 4 Score 2/1
$PERMUTATION 1 0

! 8 0 ASSIGN_LEFT=EXPLODER 2
! 9 4 NUKE 0

$BUILT 2018-05-02 21:08:37
:t/Hatch.H: 1 2 r
`);
  });

  test.each([
    ["Eve\n! 70 0 NUKE 0", "Eve ! 70 0 NUKE 0"],
    ["a\r\v\f\u0085\u2028\u2029\0\x1bb", "a b"],
    ["$FILENAME ../x", "$FILENAME ../x"],
    ["🙂".repeat(20), "🙂".repeat(11)],
  ])("the name %j stays text", (name, kept) => {
    const lineup = { players: [{ number: 0, name, color: "red", handicap: NO_HANDICAP }], permutation: [0] };
    const { recording, mapPath } = read(write({ lineup, inputs: [] }));
    expect(recording).toEqual({ lineup: { ...lineup, players: [{ ...lineup.players[0], name: kept }] }, inputs: [] });
    expect(mapPath).toBeUndefined();
  });

  test("a tile's corrected name never comes to mean a group (LF27)", () => {
    const level = `${BASE}$BEGIN_TILE_GROUP k\n:t/dot: 0 0\n$END_TILE_GROUP\n:T/BLOCK: 0 0`;
    const rewritten = load(write(read(TWO).recording, level));
    expect([terrainAt(rewritten.level, 0, 0, 5, 1), rewritten.problems]).toEqual(["####.", []]);
  });

  test("any match reads back as it was written", () => {
    const fraction = fc.constantFrom(...HANDICAP_FRACTIONS);
    const handicap = fc.record({ lix: fraction, skills: fraction, delay: fc.nat(32767), score: fraction });
    const facing = fc.constantFrom("left", "right", undefined);
    const action = fc.oneof(
      fc.constant({ type: "nuke" }),
      fc.record({ type: fc.constant("assign"), lix: fc.nat(998), skill: fc.constantFrom(...SKILLS), facing }),
    );
    const inputs = fc.array(fc.record({ tick: fc.nat(30), player: fc.nat(7), action }));
    const names = fc.array(fc.string({ unit: "binary" }), { minLength: 8, maxLength: 8 });
    const positions = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 8 });
    const property = fc.property(inputs, handicap, names, positions, (inputs, handicap, names, permutation) => {
      const players = PLAYER_COLORS.map((color, number) => ({ number, color, name: names[number], handicap }));
      const { recording, problems } = read(write({ lineup: { players, permutation }, inputs }));
      expect(problems).toEqual([]);
      expect(recording).toEqual({
        lineup: { players: players.map((player) => ({ ...player, name: expect.any(String) })), permutation },
        inputs: inputs.toSorted((a, b) => a.tick - b.tick || a.player - b.player),
      });
    });
    fc.assert(property, { seed: 3 });
  });
});

describeWithReference("Lix's own replays", () => {
  test.each(["proofs", "matches"])(
    "the %s are read without a warning, and some written again with their level",
    (folder) => {
      for (const [index, { replay, level }] of readTable(`${folder}.tsv`).entries()) {
        const { problems, recording, mapPath } = lixFormat.readReplay(
          readFileSync(join(CONFORMANCE_DIR, folder, replay)),
        );
        expect({ replay, problems, mapPath }).toEqual({ replay, problems: [], mapPath: level });
        if (index % 200 > 0) continue;
        const source = referenceSource(level);
        const again = lixFormat.readReplay(lixFormat.writeReplay(source, recording!));
        expect(again.recording).toEqual(recording);
        expect(lixFormat.check({ ...source, file: again.embeddedMap! }).columns()).toEqual(
          lixFormat.check(source).columns(),
        );
      }
    },
  );
});
