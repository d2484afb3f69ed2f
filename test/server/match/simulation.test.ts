import { beforeAll, expect, test } from "vitest";
import type { LoadedMap } from "../../../server/maps/loaded-map.js";
import type { BotService } from "../../../server/match/bots.js";
import { Refusal } from "../../../server/refusal.js";
import { NUKE, PLAYER_COLORS, SeededRandom, standings } from "../../../shared/race/index.js";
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

function randomBots(random: SeededRandom, randomAction: (typeof KINDS)[number]["randomAction"]): BotService {
  return {
    prepare: () => ({ progress: 1, cancel() {} }),
    start: (_map, _lineup, levels) => ({
      decide: ({ race }) =>
        random.chance(0.05)
          ? [{ tick: race.tick + random.below(6), player: levels.findIndex(Boolean), action: randomAction(random) }]
          : [],
      stop() {},
    }),
  };
}

/** Whoever's seat has been freed stays away. */
function comeBack(client: SimulatedClient) {
  try {
    client.connect();
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "seat/unknown")) throw error;
  }
}

function crash(room: Simulation) {
  const [confirmed, lostBefore] = [room.state.tick, room.journal.lost.length];
  room.crash();
  expect(room.journal.lost.slice(lostBefore).filter(({ tick }) => tick <= confirmed)).toEqual([]);
}

function playerOf({ lineup }: Simulation, client: SimulatedClient) {
  return lineup.players.findIndex(({ name }) => name === client.id);
}

/** An acceptance is provisional: a crash can take it back, and then the client sends that input again. */
function expectEachPlayedOnce(room: Simulation, client: SimulatedClient) {
  const { played, lost, outcome } = room.journal;
  const own = (inputs: typeof played) => inputs.filter(({ player }) => player === playerOf(room, client));
  const seqs = own(played).flatMap(({ seq }) => seq ?? []);
  expect(seqs).toHaveLength(new Set(seqs).size);
  for (const { seq, tick } of client.got("accepted")) {
    const isThis = (input: (typeof played)[number]) => input.seq === seq && input.tick === tick;
    if (seq === undefined || tick > outcome!.finalTick || own(lost).some(isThis)) continue;
    expect(own(played).filter(isThis)).toHaveLength(1);
  }
}

async function playChaoticMatch(seed: number) {
  const { randomAction } = KINDS[seed % KINDS.length];
  const map = maps[seed % KINDS.length];
  // Most are cut short, with a bot that does not think. Some last long enough for a real one to score.
  const hasRealBot = seed % BATCH < 2;
  const timing = { matchTicksMax: seed % 20 < 2 ? 700 : 130, absentTicks: 60, countdownTicks: 5 };
  const services = hasRealBot ? {} : { bots: randomBots(new SeededRandom(seed), randomAction) };
  const room = new Simulation(map, { seed, timing, rules: { grace: seed % 9 }, services });
  const { random, journal } = room;
  room.diskSpeed = random.pick([1, 0.5, 0.1]);
  const join = () => {
    const [delayMs, jitterMs] = [random.pick([0, 30, 125, 400]), random.pick([0, 25, 100])];
    const wishes = { color: random.pick(PLAYER_COLORS), view: random.chance(0.1) ? "thin" : "replica" } as const;
    return room.join(`client ${room.clients.length}`, wishes, () => delayMs + random.below(jitterMs));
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
    else if (random.chance(0.0005) && !journal.fault) crash(room);
    else if (random.chance(0.001)) room.stall(random.pick([2, 14, 40]));
    if (random.chance(journal.fault ? 0.05 : 0.0005)) journal.fault = journal.fault ? undefined : "The disk is full.";
    if (frame % 16 === 0) await Promise.resolve();
    if (frame > 40_000) throw new Error(`the match is stuck in ${room.match.phase}`);
  }
  for (const client of room.clients) if (!client.connected) comeBack(client);
  room.pass(30);
  await new Promise((resolve) => setImmediate(resolve));

  const { finalTick, standings: stored } = journal.outcome!;
  const inputs = journal.played;
  const replayed = playThroughReplayFile(map, { lineup: room.lineup, inputs });
  const checksum = room.course.checksum();
  expect([journal.resultsStored, replayed.race.tick, standings(replayed.race)]).toEqual([1, finalTick, stored]);
  expect(replayed.checksum()).toBe(checksum);
  for (const client of room.clients.filter(({ connected }) => connected)) {
    const { netcode, stats } = client;
    expect([netcode.result?.finalTick, netcode.result?.standings, stats.desyncs]).toEqual([finalTick, stored, 0]);
    if (client.got("view").length === 0) expect(netcode.confirmed?.checksum()).toBe(checksum);
    const player = playerOf(room, client);
    const played = inputs.filter((input) => input.player === player && input.action.type !== "nuke");
    expect(played.length).toBeLessThanOrEqual(given.filter((input) => input.client === client).length);
  }
  for (const client of room.clients) expectEachPlayedOnce(room, client);
  return stored.some(({ points }) => points > 0);
}

test.each(Array.from({ length: MATCHES / BATCH }, (_, batch) => batch * BATCH))(
  "with random joins, drops, delays, crashes, stalls, storage faults and bad messages, a hundred matches from seed %i end as their replays and replicas do",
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
