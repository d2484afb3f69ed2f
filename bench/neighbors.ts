import { setTimeout as sleep } from "node:timers/promises";
import type { Match } from "../client-sdk/sdk/index.js";
import { type Benchmark, faultOf, type Harness, latenessOf, sampleFor, TICK_MS, USUAL_PLAYERS } from "./harness.js";
import { valueUnder } from "./row.js";
import { writeStressLevel } from "./stress-level.js";

async function startMatch(harness: Harness, url: string, map: string): Promise<Match> {
  const [host] = await harness.lobby(url, map, USUAL_PLAYERS);
  host.ready();
  await host.until(() => host.phase === "running");
  return host;
}

export const neighbors: Benchmark = {
  name: "neighbors",
  async measure(harness) {
    const { usualMap, largestMap } = harness.setup;
    const [rooms, lix, lobbies, spectators, calmSeconds] = harness.size([50, 100, 25, 20, 8], [2, 5, 1, 2, 0.5]);
    const maps = harness.folder();
    const stressLevel = writeStressLevel(maps, lix);
    const [server, pool] = await Promise.all([harness.server({ maps }), harness.clientPool()]);
    const { url } = server;
    await harness.fill(pool, harness.usualPlan(url), rooms);
    const crowded = await startMatch(harness, url, stressLevel);
    const hosts: Match[] = [];
    while (hosts.length < lobbies) hosts.push(...(await harness.lobby(url, usualMap, 1, { spectator: true })));
    await crowded.until(() => [...crowded.state.teams.values()].every(({ waiting }) => waiting === 0));
    const calm = await sampleFor(server, calmSeconds);

    // The figure covers just the time that all this takes, so that calm ticks do not thin it out.
    const nuke = async (): Promise<void> => {
      crowded.end();
      await crowded.finished();
    };
    const watch = async (index: number): Promise<void> => {
      await sleep(index * 200);
      await harness.join(url, crowded.roomId, { spectator: true, view: index % 2 === 0 ? "replica" : "thin" });
    };
    await Promise.all([
      harness.lobby(url, largestMap, 2, { simulate: true }).then(async ([host]) => {
        host.ready();
        await host.until(() => host.confirmed !== undefined);
      }),
      nuke(),
      ...Array.from({ length: spectators }, (_, index) => watch(index)),
      ...hosts.flatMap(({ roomId }) => Array.from({ length: USUAL_PLAYERS }, () => harness.join(url, roomId))),
    ]);
    const busy = await server.call("sample");
    await pool.look();
    return [
      {
        name: "neighbors",
        value: latenessOf(busy),
        baseline: latenessOf(calm),
        unit: "ms p99 lateness",
        target: valueUnder(TICK_MS),
        note: `over ${Math.round(busy.seconds)} s, worst ${latenessOf(busy, "worst")} ms; baseline: the same matches just before`,
        fault: faultOf(pool),
      },
    ];
  },
};
