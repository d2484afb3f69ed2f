import type { ClientPool } from "../client-sdk/load/client-pool.js";
import { type Benchmark, faultOf, type Harness, type Server } from "./harness.js";
import { type Row, ratioAtMost } from "./row.js";
import type { Holdings } from "./server-process.js";

const SPEED = 5;
const PACE = { inputsPerMinute: 300, dropsPerHour: 3600 };
const CLIENTS = { players: 2, spectators: 0.2, thin: 0.2, replicas: 0.2 };
const PARTY = { map: "lixrace/overland-sprint", matchSeconds: 0.25 };
/** One wait is for this many matches at most. */
const MATCHES_A_WAIT = 200;

/** Plays about this many more matches, of both kinds, and takes stock when their rooms have closed. */
async function playMatches(
  harness: Harness,
  server: Server,
  matches: number,
): Promise<Holdings & { pool: ClientPool }> {
  const pool = await harness.clientPool();
  const plan = { ...harness.usualPlan(server.url), ...CLIENTS, ...PACE };
  const roomsEach = harness.size(10, 1);
  const ended = Promise.all(
    [{ matchSeconds: 1 }, PARTY].map((kind) => pool.play({ ...plan, ...kind }, roomsEach, roomsEach / 10)),
  );
  // If a wait fails, the pool is killed before this is awaited.
  ended.catch(() => {});
  const { counts } = pool.total;
  // The matches that run when it stops finish too.
  const begun = (): number => counts.matches + counts.playing;
  while (begun() < matches && !faultOf(pool)) {
    const next = Math.min(matches, begun() + MATCHES_A_WAIT);
    await harness.until("more matches have begun", async () => {
      await pool.look();
      return begun() >= next || faultOf(pool) !== undefined;
    });
    harness.setup.say(`soak: ${begun()} of ${matches} matches`);
  }
  await pool.stop();
  await ended;
  await pool.look();
  await pool.kill();
  await harness.until("all rooms have closed", async () => {
    const metrics = await (await fetch(`${server.url}/metrics`, { headers: { connection: "close" } })).text();
    return !/^lixrace_rooms\{.*\} [1-9]/m.test(metrics);
  });
  return { ...(await server.call("holdings")), pool };
}

export const soak: Benchmark = {
  name: "soak",
  async measure(harness) {
    const [few, many] = harness.size([200, 2000], [2, 4]);
    const server = await harness.server({ countdownTicks: 0 }, SPEED);
    const before = await playMatches(harness, server, few);
    const after = await playMatches(harness, server, many - before.pool.total.counts.matches);
    const [first, rest] = [before, after].map(({ pool }) => pool.total.counts);
    const note = `after ${first.matches + rest.matches} matches and ${first.drops + rest.drops} drops; baseline: after ${first.matches}`;
    const common = { target: ratioAtMost(1.05), note, fault: faultOf(before.pool) ?? faultOf(after.pool) };
    const count = (what: "timers" | "sockets"): Row => ({
      ...common,
      name: `soak/${what}`,
      value: after[what],
      baseline: before[what],
      unit: what,
    });
    // V8 is still compiling after 200 matches, which is no leak.
    const [value, baseline] = [after, before].map(({ bytes, codeBytes }) => (bytes - codeBytes) / 1e6);
    const heap = { ...common, name: "soak", value, baseline, unit: "MB heap without compiled code" };
    return [heap, count("timers"), count("sockets")];
  },
};
