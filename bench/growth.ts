import { randomUUID } from "node:crypto";
import { pino } from "pino";
import { MapLibrary } from "../server/maps/library.js";
import { Store } from "../server/store/store.js";
import { NO_HANDICAP, NUKE, standings } from "../shared/race/index.js";
import type { Benchmark, Harness, Server } from "./harness.js";
import { costsOf } from "./physics.js";
import { costsSideBySide } from "./room.js";
import { type Row, ratioAtMost } from "./row.js";
import { dugUpWorld } from "./stress-level.js";

const TIMES = 10;
const STORED_AT_ONCE = 500;
const ROUNDS = 4;

async function moreLix(harness: Harness): Promise<Row> {
  const few = harness.size(50, 2);
  const worlds = [few * TIMES, few].map((lix) => dugUpWorld(harness.folder(), lix));
  const [value, baseline] = worlds.map((world) => costsOf(harness, world).tick);
  const [most, fewest] = worlds.map((world) => world.allLix().length);
  return {
    name: "growth",
    value,
    baseline,
    unit: "µs CPU/tick",
    target: ratioAtMost(12),
    note: `${most} lix; baseline: ${fewest}`,
  };
}

async function moreRooms(harness: Harness): Promise<Row> {
  const few = harness.size(15, 1);
  const loads = await Promise.all([few * TIMES, few].map(async (rooms) => ({ server: await harness.server(), rooms })));
  const { costs, fault } = await costsSideBySide(harness, loads, harness.size(10, 0.5));
  await harness.clear();
  const [value, baseline] = costs.map((cost, index) => cost * loads[index].rooms);
  const note = `${few * TIMES} usual matches; baseline: ${few}`;
  return { name: "growth/rooms", value, baseline, unit: "ms CPU/s", target: ratioAtMost(12), note, fault };
}

/** A server with this many solved time trials, each of them another player's record. */
async function serverWithHistory(harness: Harness, matches: number): Promise<Server> {
  const data = harness.folder();
  const logger = pino({ level: "silent" });
  const store = await Store.open({ dataDir: data, logger });
  const library = MapLibrary.open({ archive: store.maps, logger });
  try {
    const { ref, source, course } = await library.load("lixrace/first-steps");
    const player = { name: "Trial", color: "red", handicap: NO_HANDICAP } as const;
    const seat = { ...player, spectator: false, waitsForSeat: false, ready: true, wins: 0 };
    const options = { solo: true, private: false, loadTest: false, grace: 3 };
    const kind = { version: 2, rulesVersion: 1, map: ref, options, permutation: [0], seed: 0 } as const;
    const { race } = course.start({ players: [{ ...player, number: 0 }], permutation: [0] });
    const outcome = { standings: standings(race), ending: "played", forfeits: [], rated: false } as const;
    const storeOne = (_: unknown, index: number): Promise<void> =>
      new Promise((resolve, reject) => {
        const id = randomUUID();
        const group = { code: id, round: 1, members: [{ ...seat, id, playerId: id }], chat: [], bars: [] };
        const log = store.journal.begin({ ...kind, matchId: id, roomId: id, group }, source);
        log.append({ tick: 2000, player: 0, action: NUKE });
        log.onProgress = () => (log.finished ? resolve() : log.fault && reject(new Error(log.fault)));
        log.finish({ ...outcome, finalTick: 2100, solvedTick: 500 + index });
      });
    for (let left = matches; left > 0; left -= STORED_AT_ONCE) {
      await Promise.all(Array.from({ length: Math.min(left, STORED_AT_ONCE) }, storeOne));
    }
  } finally {
    await library.close();
    await store.close();
  }
  return harness.server({ data, lix: undefined });
}

async function cpuMsPerRequest(server: Server, route: string, requests: number): Promise<number> {
  await server.call("sample");
  for (let request = 0; request < requests; request++) {
    const response = await fetch(`${server.url}/api/${route}`);
    if (!(await response.text()).includes("matchId")) throw new Error(`/api/${route} lists no match`);
  }
  return (await server.call("sample")).cpuMs / requests;
}

async function moreHistory(harness: Harness): Promise<Row[]> {
  const [few, requests] = harness.size([1000, 150], [5, 3]);
  const servers = await Promise.all([few * TIMES, few].map((matches) => serverWithHistory(harness, matches)));
  const rows: Row[] = [];
  for (const route of ["matches", "records"]) {
    const best = servers.map(() => Number.POSITIVE_INFINITY);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, server] of servers.entries()) {
        best[index] = Math.min(best[index], await cpuMsPerRequest(server, route, requests));
      }
    }
    const [value, baseline] = best;
    const note = `/api/${route} with ${few * TIMES} stored matches; baseline: ${few}`;
    rows.push({ name: `growth/${route}`, value, baseline, unit: "ms CPU/request", target: ratioAtMost(2), note });
  }
  return rows;
}

export const growth: Benchmark = {
  name: "growth",
  measure: async (harness) => [await moreLix(harness), await moreRooms(harness), ...(await moreHistory(harness))],
};
