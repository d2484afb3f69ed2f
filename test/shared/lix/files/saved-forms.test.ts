import { describe, expect, test } from "vitest";
import { lixFormat } from "../../../../server/maps/lix/format.js";
import { load, sourceOf, utf8 } from "../../../server/maps/lix/kit.js";

const LEVEL = `#SIZE_X 160
#SIZE_Y 160
$ENGLISH Café au lait
#BUILDER 5

$BEGIN_TILE_GROUP 0
:t/ell: 0 0 fr
:t/plate.S: 2 2
$END_TILE_GROUP
:Group-0: 20 20 r
:t/Café wall: 8 8
:t/Hatch.H: 100 50 r
:t/Goal.G: 100 100
`;
const REPLAY = `$PERMUTATION 1 0
$FILENAME été/two steps.txt
+PLAYER 0 Red Zoé
+PLAYER 1 Blue Bo
+HANDICAP 1 LixInHatch 2/3

! 125 1 ASSIGN_LEFT=BUILDER 2
! 506 0 NUKE 0

${LEVEL}`;

const KEYS = /^[#$+]\w+|ASSIGN\S+|NUKE|LixInHatch/gm;
const inTileNames = (change) => (text: string) => text.replace(/^:t\/[^:]+/gm, change);
const FORMS: { form: string; save(text: string): string | Buffer; lixDiffers: boolean }[] = [
  { form: "CRLF", save: (text) => text.replaceAll("\n", "\r\n"), lixDiffers: false },
  { form: "trailing blanks", save: (text) => text.replaceAll("\n", " \t\n"), lixDiffers: false },
  { form: "blank lines", save: (text) => `\n${text.replaceAll("\n", "\n \n")}`, lixDiffers: false },
  { form: "no final newline", save: (text) => text.trimEnd(), lixDiffers: false },
  { form: "lined-up fields", save: (text) => text.replace(/ (?=\d)/g, "    "), lixDiffers: false },
  { form: "CR alone", save: (text) => text.replaceAll("\n", "\r"), lixDiffers: true },
  { form: "a byte order mark", save: (text) => `\ufeff${text}`, lixDiffers: true },
  { form: "UTF-16", save: (text) => Buffer.from(`\ufeff${text}`, "utf16le"), lixDiffers: true },
  { form: "big-endian UTF-16", save: (text) => Buffer.from(text, "utf16le").swap16(), lixDiffers: true },
  { form: "Latin-1", save: (text) => Buffer.from(text, "latin1"), lixDiffers: true },
  { form: "tabs for all spaces", save: (text) => text.replaceAll(" ", "\t"), lixDiffers: true },
  { form: "no-break spaces", save: (text) => text.replace(/ (?=\d)/g, "\u00a0"), lixDiffers: true },
  { form: "indented lines", save: (text) => text.replace(/^/gm, " \t"), lixDiffers: true },
  { form: "lower-case keys", save: (text) => text.replace(KEYS, (key) => key.toLowerCase()), lixDiffers: true },
  { form: "backslashes", save: (text) => text.replace(/(?<=[té])\//g, "\\"), lixDiffers: true },
  {
    form: "upper-case tile lines",
    save: (text) => text.replace(/^:.*/gm, (line) => line.toUpperCase()),
    lixDiffers: true,
  },
  { form: "lower-case tile names", save: inTileNames((name) => name.toLowerCase()), lixDiffers: true },
  { form: "decomposed accents", save: inTileNames((name) => name.normalize("NFD")), lixDiffers: true },
  { form: "spaces around tile names", save: inTileNames((name) => `: ${name.slice(1)} `), lixDiffers: true },
];

const codes = (problems) => [...new Set(problems.map(({ severity, code }) => `${severity} ${code.split("/")[1]}`))];
const comparable = (level) => ({ ...level, terrain: Buffer.from(level.terrain).toString("hex") });
const clean = comparable(load(LEVEL).level);
const cleanReplay = lixFormat.readReplay(utf8(REPLAY));

describe.each(FORMS)("with $form", ({ save, lixDiffers }) => {
  const saved = (text: string) => Buffer.from(save(text));
  const warnings = lixDiffers ? ["warning lix-differs"] : [];

  test("a level is the clean level", () => {
    const { level, problems } = load(saved(LEVEL));
    expect(comparable(level)).toEqual(clean);
    expect(codes(problems)).toEqual(warnings);
    expect(lixFormat.describe(saved(LEVEL))).toEqual(lixFormat.describe(utf8(LEVEL)));
    expect(lixFormat.resembles(saved(LEVEL))).toBe(true);
  });

  test("a replay is the clean replay", () => {
    const { recording, mapPath, embeddedMap, problems } = lixFormat.readReplay(saved(REPLAY));
    const embedded = load(embeddedMap!);
    expect({ recording, mapPath }).toEqual({ recording: cleanReplay.recording, mapPath: "été/two steps.txt" });
    expect(comparable(embedded.level)).toEqual(clean);
    expect(codes([...problems, ...embedded.problems])).toEqual(warnings);
  });

  test("the level goes into a new replay in its clean form", () => {
    const write = (level) => Buffer.from(lixFormat.writeReplay(sourceOf(level), cleanReplay.recording!)).toString();
    expect(write(saved(LEVEL)).replace("GROUP-0", "Group-0")).toBe(write(LEVEL));
  });
});
