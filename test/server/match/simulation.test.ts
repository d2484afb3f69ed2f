import { beforeAll, expect, test } from "vitest";
import type { LoadedMap } from "../../../server/maps/loaded-map.js";
import { Refusal } from "../../../server/refusal.js";
import { NUKE, PLAYER_COLORS, type SeededRandom, standings } from "../../../shared/race/index.js";
import { KINDS, loadBundled, playThroughReplayFile } from "../../support/kinds.js";
import { type SimulatedClient, Simulation } from "../../support/simulation.js";

const MATCHES = 1000;
const BATCH = 100;

let maps: LoadedMap[];
beforeAll(async () => {
  maps = await loadBundled(...KINDS.map(({ map }) => map));
});

function sendGarbage(client: SimulatedClient, random: SeededRandom) {
  const value = () => random.pick([null, -1, 1.5, 2 ** 53, "x", "", true, [], {}, Number.NaN]);
  const key = () => random.pick(["lix", "skill", "verb", "tick", "color", "player", "text", "type", "facing"]);
  const type = random.pick(["assign", "command", "ready", "color", "handicap", "kick", "chat", "ping", "", "valueOf"]);
  client.send(type, random.chance(0.3) ? value() : { [key()]: value(), [key()]: value() });
}

/** Whoever's seat has been freed stays away. */
function comeBack(client: SimulatedClient) {
  try {
    client.connect();
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "seat/unknown")) throw error;
  }
}

async function playChaoticMatch(seed: number) {
  const { randomAction } = KINDS[seed % KINDS.length];
  const map = maps[seed % KINDS.length];
  // Most are cut short, and some last long enough for a bot to score.
  const timing = { matchTicksMax: seed % 20 < 2 ? 700 : 130, absentTicks: 60, countdownTicks: 5 };
  const room = new Simulation(map, { seed, timing, rules: { grace: seed % 9 } });
  const { random, journal } = room;
  room.diskSpeed = random.pick([1, 0.5, 0.1]);
  const join = () => {
    const [delayMs, jitterMs] = [random.pick([0, 30, 125, 400]), random.pick([0, 25, 100])];
    const arrival = { color: random.pick(PLAYER_COLORS), view: random.chance(0.1) ? "thin" : "replica" } as const;
    return room.join(`client ${room.clients.length}`, arrival, () => delayMs + random.below(jitterMs));
  };
  const host = room.join("host", { color: "red" });
  for (let count = random.below(3); count > 0; count--) join();
  host.send("addBot", { color: "blue", level: "hard" });
  await room.start();

  const given: { client: SimulatedClient; accepted: boolean }[] = [];
  for (let frame = 0; room.match.phase !== "finished"; frame++) {
    room.frame();
    const client = random.pick(room.clients);
    if (!client.connected) {
      if (random.chance(0.05)) comeBack(client);
    } else if (random.chance(0.05)) {
      client.netcode.predict();
      const action = random.chance(0.02) ? NUKE : randomAction(random);
      const answer = client.netcode.submit(action);
      if (action !== NUKE) void answer.then(({ accepted }) => given.push({ client, accepted }));
    } else if (random.chance(0.02)) sendGarbage(client, random);
    else if (random.chance(0.004)) client.drop(random.chance(0.2));
    else if (random.chance(0.002)) join();
    else if (random.chance(0.0005) && !journal.fault) room.crash();
    if (random.chance(journal.fault ? 0.05 : 0.0005)) journal.fault = journal.fault ? undefined : "The disk is full.";
    if (frame % 16 === 0) await Promise.resolve();
    if (frame > 40_000) throw new Error(`the match is stuck in ${room.match.phase}`);
  }
  for (const client of room.clients) if (!client.connected) comeBack(client);
  room.pass(30);
  await new Promise((resolve) => setImmediate(resolve));

  const { finalTick, standings: stored, inputs } = journal.outcome!;
  const replayed = playThroughReplayFile(map, { lineup: journal.header!.lineup, inputs });
  const checksum = room.match.run!.play.course.checksum();
  expect([journal.resultsStored, replayed.race.tick, standings(replayed.race)]).toEqual([1, finalTick, stored]);
  expect(replayed.checksum()).toBe(checksum);
  for (const client of room.clients.filter(({ connected }) => connected)) {
    const { netcode, stats } = client;
    expect([netcode.result?.finalTick, netcode.result?.standings, stats.desyncs]).toEqual([finalTick, stored, 0]);
    if (client.got("view").length === 0) expect(netcode.confirmed?.checksum()).toBe(checksum);
    const player = room.match.run!.playerOf(client.id);
    const played = inputs.filter((input) => input.player === player && input.action.type !== "nuke");
    expect(played.length).toBeLessThanOrEqual(given.filter((input) => input.client === client).length);
  }
  return stored.some(({ points }) => points > 0);
}

test.each(Array.from({ length: MATCHES / BATCH }, (_, batch) => batch * BATCH))(
  "with random joins, drops, delays, crashes and bad messages, a hundred matches from seed %i end as their replays and replicas do",
  async (firstSeed) => {
    let scored = 0;
    for (let seed = firstSeed; seed < firstSeed + BATCH; seed++) {
      scored += Number(
        await playChaoticMatch(seed).catch((cause) => Promise.reject(new Error(`seed ${seed}`, { cause }))),
      );
    }
    expect(scored).toBeGreaterThan(0);
  },
);
