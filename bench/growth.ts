import type { Benchmark, Harness, Server } from "./harness.js";
import { costsOf } from "./physics.js";
import { costsSideBySide } from "./room.js";
import { type Row, ratioAtMost } from "./row.js";
import { multiplied, storeMatches } from "./stored-matches.js";
import { dugUpWorld } from "./stress-level.js";

const TIMES = 10;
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

async function cpuMsPerRequest(server: Server, route: string, token: string, requests: number): Promise<number> {
  await server.call("sample");
  for (let request = 0; request < requests; request++) {
    const response = await fetch(`${server.url}/api/${route}`, { headers: { authorization: `Bearer ${token}` } });
    if (!/"(matchId|rating)"/.test(await response.text())) throw new Error(`/api/${route} lists nothing`);
  }
  return (await server.call("sample")).cpuMs / requests;
}

async function moreHistory(harness: Harness): Promise<Row[]> {
  const [played, copies, requests] = harness.size([1000, 10, 100], [10, 1, 1]);
  const seed = harness.folder();
  const { id, token } = await storeMatches(seed, played);
  const servers = await Promise.all(
    [copies * TIMES, copies].map(async (times) => {
      return harness.server({ data: await multiplied(seed, harness.folder(), times, id), lix: undefined });
    }),
  );
  const routes = {
    matches: "matches",
    records: "records",
    leaderboard: "ratings",
    player: `players/${id}`,
    "player-ratings": `players/${id}/ratings`,
    "player-matches": `matches?player=${id}`,
    solved: "identity/solved",
  };
  const few = played * copies;
  const rows: Row[] = [];
  for (const [name, route] of Object.entries(routes)) {
    const best = servers.map(() => Number.POSITIVE_INFINITY);
    for (let round = 0; round < harness.size(ROUNDS, 1); round++) {
      for (const [index, server] of servers.entries()) {
        best[index] = Math.min(best[index], await cpuMsPerRequest(server, route, token, requests));
      }
    }
    const [value, baseline] = best;
    const note = `/api/${route.replace(id, "ID")} with ${few * TIMES} stored matches; baseline: ${few}`;
    rows.push({ name: `growth/${name}`, value, baseline, unit: "ms CPU/request", target: ratioAtMost(2), note });
  }
  return rows;
}

export const growth: Benchmark = {
  name: "growth",
  measure: async (harness) => [await moreLix(harness), await moreRooms(harness), ...(await moreHistory(harness))],
};
