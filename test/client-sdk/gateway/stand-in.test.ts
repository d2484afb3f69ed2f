import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { standings } from "../../../shared/race/index.js";
import { scratchFolders, tinyImages, tinyLevel } from "../../support/map-files.js";
import { describeWithReference, LIX_DIR } from "../../support/reference.js";
import { RECORDINGS_DIR, recorded } from "./recordings.js";
import { MOOD, readPly, StandIn } from "./stand-in.js";

const folder = scratchFolders();

describeWithReference("the stand-in, given what Lix's server sent", () => {
  /** Presses what the recorded client pressed, at the recorded times. */
  function replay(recording: string, name: string) {
    const lines = recorded(recording, "packets").filter(({ peer }) => peer === name);
    const hello = lines[0].bytes;
    const color = ["red", "orange", "yellow", "green", "blue", "purple", "grey", "black"];
    const sent: Buffer[] = [];
    const client = new StandIn({ name, color: color[hello[15] - 3], images: [join(LIX_DIR, "images")] }, (packet) =>
      sent.push(packet),
    );
    const finishGame = () => {
      for (let frames = 0; client.game && frames < 10_000; frames++) client.playFrame();
    };
    for (const { direction, bytes } of lines) {
      if ([20, 31, 140].includes(bytes[0])) finishGame();
      if (direction === "to-client") {
        client.readFrame([bytes]);
        continue;
      }
      if (bytes[0] === 2) client.hello();
      else if (bytes[0] === 30) client.say(`${bytes.subarray(2, -1)}`);
      else if (bytes[0] === 40) client.click(readPly(bytes).action, readPly(bytes).tick);
      else if (bytes[0] === 20) {
        const [lix, skills, score] = [40, 42, 48].map((offset) => [bytes[offset], bytes[offset + 1]]);
        const handicap = { lix, skills, score, delay: bytes.readInt16BE(46) };
        client.wish({ color: color[bytes[28] - 3], mood: bytes[29], handicap });
      } else continue;
      expect(sent.pop()).toEqual(bytes);
    }
    finishGame();
    expect(client.faults).toEqual([]);
    return client.games;
  }

  const first = { file: "two-games.1", game: 0, scores: "red 32, blue 13.33", finalTick: 450 };
  const second = { file: "two-games.2", game: 1, scores: "red 2, blue 0", finalTick: 338 };
  test.each([
    ...["Red", "Blue", "Watcher"].flatMap((name) => [first, second].map((row) => ({ ...row, name }))),
    { file: "leavers.red", name: "Red", game: 0, scores: "red 12, green 12, blue 12", finalTick: 828 },
  ])("as $name, sends the same bytes and ends with the replay $file", ({ file, name, game, scores, finalTick }) => {
    const { world, inputs } = replay(file.split(".")[0], name)[game];
    const shown = standings(world.race).map(({ color, score }) => `${color} ${Number(score.toFixed(2))}`);
    expect([shown.join(", "), world.race.tick]).toEqual([scores, finalTick]);
    const saved = readFileSync(join(RECORDINGS_DIR, `${file}.replay.txt`), "utf8").match(/^! .*/gm);
    const lineOf = ({ tick, player, action: { type, skill, facing, lix = 0 } }) =>
      `! ${tick} ${player} ${type}${facing ? `_${facing}` : ""}${skill ? `=${skill}` : ""} ${lix}`.toUpperCase();
    expect(inputs.map(lineOf)).toEqual(saved);
  });
});

describe("the stand-in is strict", () => {
  const images = [join(folder(tinyImages()), "images")];
  const toRed = recorded("two-games", "packets").filter(
    ({ peer, direction }) => peer === "Red" && direction === "to-client",
  );
  const sample = (id: number, changes: Record<number, number> = {}) =>
    Object.assign(Buffer.from(toRed.find(({ bytes }) => bytes[0] === id).bytes), changes);
  const [welcome, roster, blueJoins, ply] = [101, 112, 111, 141].map((id) => sample(id));
  const level = (text: string) => Buffer.concat([Buffer.of(131, 0), Buffer.from(text)]);
  const chat = (text: Buffer) => Buffer.concat([Buffer.of(130, 0), text, Buffer.of(0)]);
  const start = Buffer.of(140, 0, 0);

  function after(...frames: Buffer[][]) {
    const client = new StandIn({ name: "Red", images }, () => {});
    for (const frame of frames) client.readFrame(frame);
    return client;
  }

  test.each([
    { packets: [welcome, start], fault: "a start without a playable level" },
    { packets: [welcome, level(`${tinyLevel()}:no/tile: 0 0\n`), start], fault: "a start without a playable level" },
    { packets: [level(tinyLevel())], fault: "packet 131 without an own entry" },
    { packets: [welcome, Buffer.of(114, 0)], fault: "told of its own leaving" },
    { packets: [welcome, Buffer.of(113, 0, 1)], fault: "told of its own leaving" },
    { packets: [welcome, sample(112, { 17: 9 }), blueJoins], fault: "packet 111 without an own entry" },
    { packets: [chat(Buffer.alloc(301, "a"))], fault: "a text of over 300 bytes" },
    { packets: [chat(Buffer.of(0xc3))], fault: "a text that is not UTF-8" },
    { packets: [welcome, sample(111, { 57: 10 })], fault: "a text with a line break" },
    { packets: [welcome, sample(111, { 28: 11 })], fault: "the color 11" },
    { packets: [welcome, sample(111, { 41: 0 })], fault: "a handicap that no lobby offers" },
    { packets: [welcome, level(tinyLevel()), Buffer.of(140, 0, 0, 0)], fault: "the permutation 0,0" },
    { packets: [welcome.subarray(0, 13)], fault: "packet 101 with 13 bytes" },
  ])("and fails on $fault", ({ packets, fault }) => {
    expect(after(packets).faults).toEqual([fault]);
  });

  test("and loses a ply that it reads together with the start (NET37)", () => {
    const lobby = [welcome, roster, level(tinyLevel())];
    expect(after(lobby, [start, ply]).game.plies).toHaveLength(0);
    expect(after(lobby, [start], [ply]).game.plies).toHaveLength(1);
  });

  test("and takes ready away with no packet to say so (NET25)", () => {
    const ready = [welcome, sample(120, { 5: 0, 29: MOOD.ready })];
    expect([after(ready).me.mood, after(ready, [blueJoins]).me.mood]).toEqual([MOOD.ready, MOOD.notReady]);
  });
});
