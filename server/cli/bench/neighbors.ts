import { setTimeout as sleep } from "node:timers/promises";
import type { Match } from "../../../client-sdk/sdk/index.js";
import { writePen } from "./pen.js";
import { type Benchmark, faultOf, latenessOf, type Rig, sampleFor, TICK_MS, USUAL_PLAYERS } from "./rig.js";
import { valueUnder } from "./row.js";

async function startMatch(rig: Rig, url: string, map: string): Promise<Match> {
  const [host] = await rig.lobby(url, map, USUAL_PLAYERS);
  host.ready();
  await host.until(() => host.phase === "running");
  return host;
}

export const neighbors: Benchmark = {
  name: "neighbors",
  async measure(rig) {
    const { usualMap, largestMap } = rig.setup;
    const [rooms, lix, lobbies, spectators, calmSeconds] = rig.size([50, 100, 25, 20, 8], [2, 5, 1, 2, 0.5]);
    const maps = rig.folder();
    const pen = writePen(maps, lix);
    const [server, crowd] = await Promise.all([rig.server({ maps }), rig.crowd()]);
    const { url } = server;
    await rig.fill(crowd, rig.usualPlan(url), rooms);
    await server.call("ignoreLaterRooms");
    const crowded = await startMatch(rig, url, pen);
    const hosts: Match[] = [];
    while (hosts.length < lobbies) hosts.push(...(await rig.lobby(url, usualMap, 1, { spectator: true })));
    await crowded.until(() => [...crowded.state.teams.values()].every(({ waiting }) => waiting === 0));
    const calm = await sampleFor(server, calmSeconds);

    // The figure covers just the time that all this takes, so that calm ticks do not thin it out.
    const nuke = async (): Promise<void> => {
      crowded.end();
      await crowded.finished();
    };
    const watch = async (index: number): Promise<void> => {
      await sleep(index * 200);
      await rig.join(url, crowded.roomId, { spectator: true, view: index % 2 === 0 ? "replica" : "thin" });
    };
    await Promise.all([
      rig.lobby(url, largestMap, 2, { simulate: true }).then(async ([host]) => {
        host.ready();
        await host.until(() => host.confirmed !== undefined);
      }),
      nuke(),
      ...Array.from({ length: spectators }, (_, index) => watch(index)),
      ...hosts.flatMap(({ roomId }) => Array.from({ length: USUAL_PLAYERS }, () => rig.join(url, roomId))),
    ]);
    const busy = await server.call("sample");
    await crowd.look();
    return [
      {
        name: "neighbors",
        value: latenessOf(busy),
        baseline: latenessOf(calm),
        unit: "ms p99 lateness",
        target: valueUnder(TICK_MS),
        note: `over ${Math.round(busy.seconds)} s, worst ${latenessOf(busy, "worst")} ms; baseline: the same matches just before`,
        fault: faultOf(crowd),
      },
    ];
  },
};
