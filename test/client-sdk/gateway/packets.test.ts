import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  readPacket,
  writeChat,
  writeClock,
  writeGreeting,
  writeList,
  writePly,
  writeProfilePacket,
} from "../../../client-sdk/gateway/packets.js";
import { lixKind } from "../../../shared/lix/index.js";
import { NO_HANDICAP, PLAYER_COLORS } from "../../../shared/race/index.js";
import { recorded } from "./recordings.js";
import { StandIn } from "./stand-in.js";

const settings = { seed: 16, numRuns: Number(process.env.LIXRACE_FUZZ_RUNS ?? 1000) };
const packets = ["two-games", "leavers"].flatMap((name) => recorded(name, "packets").map(({ bytes }) => bytes));
const withId = (id: number) => packets.filter((bytes) => bytes[0] === id);
const asFromClient = (bytes: Buffer, id: number) => readPacket(Buffer.concat([Buffer.of(id), bytes.subarray(1)]));

describe("the recorded packets", () => {
  test("of the client are all read", () => {
    const read = packets.filter(([id]) => id < 100).map(readPacket);
    expect(read).not.toContain(undefined);
    expect(read[0]).toEqual({ type: "hello", version: [0, 10, 33], color: "red", name: "Red" });
    expect(read.map((packet) => packet.profile?.handicap)).toContainEqual({
      lix: [2, 3],
      skills: [1, 2],
      delay: 75,
      score: [5, 6],
    });
    const jumper = { type: "assign", lix: 6, skill: "jumper", facing: "left" };
    expect(read).toContainEqual({ type: "ply", ply: { tick: 134, player: 0, action: jumper } });
  });

  const rewriteProfile = (type) => (bytes) =>
    writeProfilePacket(type, bytes[3], bytes[5], asFromClient(bytes, 20).profile);
  const rewriteList = (type) => (bytes) => {
    const entries = Array.from({ length: bytes[9] }, (_, index) => {
      const entry = bytes.subarray(16 + 96 * index);
      return [entry[1], entry[3], asFromClient(Buffer.concat([Buffer.alloc(8), entry]), 20).profile];
    });
    return writeList(type, bytes[3], bytes[5], entries);
  };
  test.each([
    { id: 101, rewrite: (bytes) => writeGreeting("welcome", bytes[1]) },
    { id: 110, rewrite: rewriteList("roomList") },
    { id: 111, rewrite: rewriteProfile("joined") },
    { id: 112, rewrite: rewriteList("roster") },
    { id: 120, rewrite: rewriteProfile("profile") },
    { id: 130, rewrite: (bytes) => writeChat(bytes[1], asFromClient(bytes, 30).text)[0] },
    { id: 141, rewrite: (bytes) => writePly(asFromClient(bytes, 40).ply) },
    { id: 142, rewrite: (bytes) => writeClock(bytes[1], bytes.readInt32BE(2)) },
  ])("of Lix's server with the id $id are written byte for byte", ({ id, rewrite }) => {
    expect(withId(id).length).toBeGreaterThan(0);
    expect(withId(id).map(rewrite)).toEqual(withId(id));
  });
});

test("a damaged packet is thrown away, or gives only what the server could take", () => {
  const samples = packets.filter((bytes) => bytes[0] < 100 && bytes.length < 200);
  const changes = fc.array(fc.tuple(fc.nat(103), fc.nat(255)), { maxLength: 30, size: "max" });
  const damaged = fc
    .tuple(fc.constantFrom(...samples), changes, fc.nat(400))
    .map(([bytes, some, end]) => Object.assign(Buffer.from(bytes), Object.fromEntries(some)).subarray(0, end));
  const property = fc.property(fc.oneof(damaged, fc.uint8Array({ maxLength: 120 }).map(Buffer.from)), (bytes) => {
    const packet = readPacket(bytes);
    const { name = "", text = "", color = "red" } = { ...packet, ...packet?.profile };
    expect(name + text).not.toMatch(/\p{Cc}/u);
    expect(PLAYER_COLORS).toContain(color);
    if (packet?.ply?.action.type !== "assign") return;
    const { type, ...payload } = packet.ply.action;
    expect(lixKind.parseAction(payload)).toEqual({ action: packet.ply.action });
  });
  fc.assert(property, settings);
});

test("no name or chat gives a packet that harms the client, and no word of chat is lost (NET58)", () => {
  const unit = fc.oneof(
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
    fc.constantFrom("\n", "\r", "\0", "\u0085", "\u2028", "\ud800", " ", "a", "é", "語", "🦊"),
  );
  const property = fc.property(fc.string({ unit, maxLength: 400, size: "max" }), (text) => {
    const client = new StandIn({ name: "Red", images: [] }, () => {});
    const profile = { name: text, color: "red", mood: "ready", handicap: NO_HANDICAP };
    client.readFrame([writeGreeting("welcome", 0), writeProfilePacket("joined", 0, 1, profile), ...writeChat(9, text)]);
    expect(client.faults).toEqual([]);
    const visible = (some: string) => some.replace(/[\s\p{Cc}]/gu, "");
    expect(visible(client.chat.map((line) => line.slice("?: ".length)).join(""))).toBe(visible(text.toWellFormed()));
  });
  fc.assert(property, { ...settings, numRuns: settings.numRuns / 4 });
});

test("a character that Lix has cut in two is left out (NET28)", () => {
  const cut = Buffer.concat([Buffer.of(30, 0), Buffer.from("naïve é").subarray(0, -1), Buffer.of(0)]);
  expect(readPacket(cut)).toEqual({ type: "chat", text: "naïve" });
});
