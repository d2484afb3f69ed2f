import fc from "fast-check";
import { expect, test } from "vitest";
import { lixFormat } from "../../../../server/maps/lix/format.js";
import { hasErrors } from "../../../../shared/race/index.js";
import { BASE, sourceOf, TILES, utf8 } from "../../../server/maps/lix/kit.js";

/** For a longer run: FUZZ_RUNS=50000 FUZZ_SEED=2 npx vitest run test/shared/lix/files/fuzz --testTimeout=0 */
const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 150), seed: Number(process.env.FUZZ_SEED ?? 1) };

const LEVEL = `${BASE}$ENGLISH Café
#TORUS_X 1
#SECONDS 5
#EXPLODER 3
$BEGIN_TILE_GROUP 0
:t/ell: 0 0 fr
:t/plate.S: 2 1
:t/dot: 3 2 d
$END_TILE_GROUP
:Group-0: 158 20 r
:t/margin: 157 19 d
:t/block: 159 21 n
:t/jaws.T: 40 40
:t/water.W: 10 120
`;
const DEFINITION =
  "#TRIGGER_AREA_POSITION_FROM_CENTER_X -1\n #TRIGGER_AREA_SIZE_Y 8\n#FLING_NONPERMANENT\n#FLING_SPEED_X 3\n";
const REPLAY = `$FILENAME a/b.txt
+PLAYER 0 Red Ann
+PLAYER 1 Blue Bo
+HANDICAP 1 LixInHatch 2/3
+HANDICAP 0 SpawnDelayInPhyus 75
$PERMUTATION 1 0
! 70 1 ASSIGN_LEFT=EXPLODER 0
! 90 0 NUKE 0
${BASE}`;
const PIECES = [
  ..."\n\r\t :/\\=-.#$+!09frdn\0\x1b\u2028\ufeffé",
  ...["99", "2147483648", "-30000", "Group-", "\n$END_TILE_GROUP\n", "\n$BEGIN_TILE_GROUP 0\n", "\n#TORUS_Y 1\n", ".H"],
];

/** The sample after a few cuts, insertions and copies from elsewhere in it. */
function mutationsOf(sample: Uint8Array) {
  const place = fc.noBias(fc.nat(sample.length));
  const insertion = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...PIECES).map(utf8) },
    fc.uint8Array({ maxLength: 2 }),
    fc.tuple(place, fc.nat(60)).map(([start, length]) => sample.subarray(start, start + length)),
  );
  const edit = fc.tuple(place, fc.constantFrom(0, 0, 1, 1, 4, 40), insertion);
  return fc
    .array(edit, { minLength: 1, maxLength: 4 })
    .map((edits) =>
      edits.reduce(
        (bytes, [at, cut, added]) => Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]),
        sample,
      ),
    );
}

function expectClear(problems, result: unknown) {
  expect(result === undefined).toBe(hasErrors(problems));
  for (const { code, message } of problems) {
    expect(code).toMatch(/^(level|tile|replay|limit)\/[a-z-]+$/);
    expect(message).toMatch(/^\P{Cc}{10,1000}$/u);
    expect(message).not.toMatch(/undefined|NaN|out of range/);
  }
}

function checkLevel(source) {
  const checked = lixFormat.check(source);
  expectClear(checked.problems, checked.map);
  return checked;
}

test("a damaged level gets a clear error, or loads, is drawn and goes into a replay unchanged", () => {
  const { recording } = lixFormat.readReplay(utf8(REPLAY));
  const property = fc.property(mutationsOf(utf8(LEVEL)), (file) => {
    const source = sourceOf(file);
    const checked = checkLevel(source);
    if (!checked.map) return;
    expect(lixFormat.describe(file)!.title).toBe(checked.map.info.title);
    expect(lixFormat.preview(source).length).toBeGreaterThan(0);
    const again = checkLevel(sourceOf(lixFormat.writeReplay(source, recording!)));
    expect(again.columns()).toEqual(checked.columns());
    expect(again.problems.map(({ code }) => code)).not.toContain("level/lix-differs");
  });
  fc.assert(property, options);
});

test.each([
  { path: "t/jaws.T.txt", sample: utf8(DEFINITION) },
  { path: "t/jaws.T.png", sample: TILES["t/jaws.T.png"] },
])("a damaged $path loads or gets a clear error", ({ path, sample }) => {
  fc.assert(
    fc.property(mutationsOf(sample), (file) => void checkLevel(sourceOf(LEVEL, { [path]: file }))),
    options,
  );
});

test("a damaged replay gets a clear error, or starts a match and can be written again", () => {
  const source = sourceOf(BASE);
  const { map } = lixFormat.check(source);
  const property = fc.property(mutationsOf(utf8(REPLAY)), (file) => {
    const { problems, recording } = lixFormat.readReplay(file);
    expectClear(problems, recording);
    if (!recording) return;
    expect(map!.start(recording.lineup).isOver).toBe(false);
    const written = lixFormat.writeReplay(source, recording);
    const again = lixFormat.readReplay(written);
    expect(again.recording!.inputs).toEqual(recording.inputs);
    expect(lixFormat.writeReplay(source, again.recording!)).toEqual(written);
  });
  fc.assert(property, options);
});
