import type { Crowd } from "../../../client-sdk/load/crowd.js";
import { type Benchmark, faultOf, type Rig, type Server } from "./rig.js";
import { type Row, ratioAtMost } from "./row.js";
import type { Holdings } from "./server-process.js";

const SPEED = 20;
const MATCH_TICKS = 120;

/** Plays until this many more matches have finished, and takes stock when their rooms have closed. */
async function playMatches(rig: Rig, server: Server, matches: number): Promise<Holdings & { crowd: Crowd }> {
  const crowd = await rig.crowd();
  const plan = { ...rig.usualPlan(server.url), players: 2, spectators: 0.2, thin: 0.2, replicas: 0.2 };
  const pace = { matchSeconds: MATCH_TICKS / 15 / SPEED, inputsPerMinute: 30 * SPEED, dropsPerHour: 3600 };
  const rooms = Math.min(matches, rig.size(40, 2));
  const ended = crowd.play({ ...plan, ...pace }, rooms, rooms / 40);
  // The matches that run when it stops finish too.
  for (let tenth = 1; tenth <= 10; tenth++) {
    await rig.until("more matches have finished", async () => {
      await crowd.look();
      return faultOf(crowd) !== undefined || crowd.total.counts.matches >= ((matches - rooms) * tenth) / 10;
    });
  }
  await rig.until("a match runs", async () => (await crowd.look()) && crowd.total.counts.rooms > 0);
  await crowd.stop();
  await ended;
  await crowd.look();
  await crowd.kill();
  await rig.until("all rooms have closed", async () => {
    const metrics = await (await fetch(`${server.url}/metrics`, { headers: { connection: "close" } })).text();
    return !/^lixrace_rooms\{.*\} [1-9]/m.test(metrics);
  });
  return { ...(await server.call("holdings")), crowd };
}

export const soak: Benchmark = {
  name: "soak",
  async measure(rig) {
    const [few, many] = rig.size([200, 2000], [2, 6]);
    const server = await rig.server({ countdownTicks: 0 }, SPEED);
    const before = await playMatches(rig, server, few);
    const after = await playMatches(rig, server, many - before.crowd.total.counts.matches);
    const [first, rest] = [before, after].map(({ crowd }) => crowd.total.counts);
    const note = `after ${first.matches + rest.matches} matches and ${first.drops + rest.drops} drops; baseline: after ${first.matches}`;
    const common = { target: ratioAtMost(1.05), note, fault: faultOf(before.crowd) ?? faultOf(after.crowd) };
    const count = (what: "timers" | "sockets"): Row => ({
      ...common,
      name: `soak/${what}`,
      value: after[what],
      baseline: before[what],
      unit: what,
    });
    const heap = { ...common, name: "soak", value: after.bytes / 1e6, baseline: before.bytes / 1e6, unit: "MB heap" };
    return [heap, count("timers"), count("sockets")];
  },
};
