import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ManualClock } from "../../server/index.js";
import { formatOfKind } from "../../server/maps/formats.js";
import { HANDICAP_DELAYS, HANDICAP_FRACTIONS, type Handicap, InputSchedule } from "../../shared/race/index.js";
import { CONFORMANCE_DIR, describeWithReference, LIX_DIR, readTable } from "../support/reference.js";
import { type PlainClient, plainClient, startTestServer, type TestServer, until } from "../support/server.js";

const wishOf = ({ lix, skills, delay, score }: Handicap) => ({
  lix: lix.join("/"),
  skills: skills.join("/"),
  delay,
  score: score.join("/"),
});

function lobbyOffers(handicap: Handicap) {
  const { delay, ...fractions } = wishOf(handicap);
  const offered = HANDICAP_FRACTIONS.map((fraction) => fraction.join("/"));
  return HANDICAP_DELAYS.includes(delay) && Object.values(fractions).every((part) => offered.includes(part));
}

describeWithReference("races recorded in Lix, played through the server by plain Colyseus clients", () => {
  const playable = readTable("matches.tsv")
    .filter(({ replay, saved }) => replay.startsWith("races/") && /[1-9]/.test(saved))
    .map((row) => {
      const { recording } = formatOfKind("lix").readReplay(readFileSync(join(CONFORMANCE_DIR, "matches", row.replay)));
      return { row, replay: row.replay, ...recording! };
    })
    .filter(({ lineup }) => lineup.players.every(({ handicap, color }) => lobbyOffers(handicap) && color !== "garden"));
  // One on each map, by turns with the fewest colors and with the most.
  const races = [...new Set(playable.map(({ row }) => row.level))].map((level, index) => {
    const onMap = playable.filter(({ row }) => row.level === level);
    return onMap.sort((a, b) => a.lineup.permutation.length - b.lineup.permutation.length).at(index % 2 ? -1 : 0)!;
  });

  const clock = new ManualClock();
  let permutation: readonly number[] = [];
  let server: TestServer;
  beforeAll(async () => {
    const hooks = { clock, drawPermutation: () => permutation };
    server = await startTestServer({ lix: LIX_DIR, countdownTicks: 0, messagesPerSecond: 100_000, ...hooks });
  });
  afterAll(() => server.close());

  test("cover all 18 race maps", () => expect(races).toHaveLength(18));

  test.each(races)("$replay", async ({ row, lineup, inputs }) => {
    permutation = lineup.permutation;
    const clients = new Map<number, PlainClient>();
    let host: PlainClient | undefined;
    // The server numbers players in the order of joining.
    for (const { number, name, color, handicap } of lineup.players.toSorted((a, b) => a.number - b.number)) {
      const options = { name, color, handicap: wishOf(handicap) };
      const client = host
        ? await plainClient(server.url, "joinById", host.room.roomId, options)
        : await plainClient(server.url, "create", "match", { ...options, map: row.level.replace(/\.txt$/, "") });
      host ??= client;
      clients.set(number, client);
    }
    const { state } = host!.room;
    for (const { room } of clients.values()) room.send("ready", { ready: true });
    await until(() => state.phase !== "lobby");
    clock.advance(1);
    await until(() => state.phase === "running");

    // Lix ignores inputs of unknown players and for negative numbers, which no client can send.
    const schedule = new InputSchedule(
      inputs.filter(({ player, action }) => clients.has(player) && !("lix" in action && Number(action.lix) < 0)),
    );
    let { clock: now } = await host!.ask("ping", { sent: 0 }, "pong");
    const finalTick = Number(row.final_tick);
    for (const { tick, player, action } of schedule.all().filter(({ tick }) => tick > 0 && tick <= finalTick)) {
      if (tick - 15 > now) {
        // Not past the input's tick, but far enough for the journal to take many inputs in one write.
        clock.advance(tick - now);
        now = tick;
      }
      const { type, ...payload } = action;
      expect(await clients.get(player)!.ask(type, { ...payload, tick }, "accepted")).toEqual({ tick });
    }
    clock.advance(finalTick + 3 - now);

    const colors = row.colors.split(",");
    const scores = row.scores.split(",").map((text) => text.split("/").map(Number));
    const expected = colors.map((color, team) => {
      const [numerator, denominator = 1] = scores[team];
      const better = scores.filter(([a, b = 1]) => a * denominator > numerator * b);
      const points = Number(row.saved.split(",")[team]);
      return { color, points, score: numerator / denominator, rank: better.length + 1 };
    });
    for (const { room, got } of clients.values()) {
      const [result] = await until(() => got("result").length > 0 && got("result"));
      expect(result).toEqual({
        matchId: state.matchId,
        finalTick,
        ending: "played",
        standings: expected.toSorted((a, b) => a.rank - b.rank),
      });
      expect(room.state.toJSON()).toMatchObject({
        phase: "finished",
        tick: finalTick,
        overtime: { state: "over", ticksLeft: 0 },
        teams: Object.fromEntries(
          expected.map(({ color, points, score }, team) => [color, { points, score, position: permutation[team] }]),
        ),
      });
    }
    await Promise.all([...clients.values()].map(({ room }) => room.leave()));
  });
});
