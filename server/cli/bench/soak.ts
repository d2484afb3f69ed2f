import type { Crowd } from "../../../client-sdk/load/crowd.js";
import { type Benchmark, faultOf, type Rig, type Server } from "./rig.js";
import { type Row, ratioAtMost } from "./row.js";
import type { Holdings } from "./server-process.js";

const SPEED = 5;
const PACE = { inputsPerMinute: 300, dropsPerHour: 3600 };
const CLIENTS = { players: 2, spectators: 0.2, thin: 0.2, replicas: 0.2 };
const PARTY = { map: "lixrace/overland-sprint", matchSeconds: 0.25 };
/** One wait is for this many matches at most. */
const MATCHES_A_WAIT = 200;

/** Plays about this many more matches, of both kinds, and takes stock when their rooms have closed. */
async function playMatches(rig: Rig, server: Server, matches: number): Promise<Holdings & { crowd: Crowd }> {
  const crowd = await rig.crowd();
  const plan = { ...rig.usualPlan(server.url), ...CLIENTS, ...PACE };
  const roomsEach = rig.size(10, 1);
  const ended = Promise.all(
    [{ matchSeconds: 1 }, PARTY].map((kind) => crowd.play({ ...plan, ...kind }, roomsEach, roomsEach / 10)),
  );
  // If a wait fails, the crowd is killed before this is awaited.
  ended.catch(() => {});
  const { counts } = crowd.total;
  // The matches that run when it stops finish too.
  const begun = (): number => counts.matches + counts.playing;
  while (begun() < matches && !faultOf(crowd)) {
    const next = Math.min(matches, begun() + MATCHES_A_WAIT);
    await rig.until("more matches have begun", async () => {
      await crowd.look();
      return begun() >= next || faultOf(crowd) !== undefined;
    });
    rig.setup.say(`soak: ${begun()} of ${matches} matches`);
  }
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
    const [few, many] = rig.size([200, 2000], [2, 4]);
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
    const heap = (name: string, unit: string, bytesOf: (holdings: Holdings) => number): Row => ({
      ...common,
      name,
      value: bytesOf(after) / 1e6,
      baseline: bytesOf(before) / 1e6,
      unit,
    });
    return [
      heap("soak", "MB heap", ({ bytes }) => bytes),
      // V8 is still compiling after 200 matches, and this row tells that apart from a leak.
      heap("soak/data", "MB heap without compiled code", ({ bytes, codeBytes }) => bytes - codeBytes),
      count("timers"),
      count("sockets"),
    ];
  },
};
