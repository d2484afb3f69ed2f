import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Child } from "../client-sdk/load/child.js";
import { noteTime, spreadOf, type Timings } from "../client-sdk/load/timings.js";
import type { Match } from "../client-sdk/sdk/index.js";
import type { GatewayOperations } from "./gateway-process.js";
import {
  type Benchmark,
  cpuShareOf,
  type Harness,
  sampleFor,
  USUAL_INPUT_EVERY_SECONDS,
  USUAL_PLAYERS,
} from "./harness.js";
import { LixSender } from "./lix-sender.js";
import { rounded, valueAtMost } from "./row.js";

const POLL_MS = 50;
/** Above the number of any lix, so that each input can be told by its own. */
const FIRST_MARK = 1000;
const ANSWER_MS_MAX = 5000;

/** A usual match of Lix clients, and one more player who is connected to the server itself. */
async function startMatch(harness: Harness, url: string, port: number): Promise<{ host: Match; senders: LixSender[] }> {
  const [host] = await harness.lobby(url, harness.setup.usualMap, 1);
  const senders = Array.from({ length: USUAL_PLAYERS }, (_, color) => new LixSender(port, host.state.code, color));
  const timer = setInterval(() => {
    for (const sender of senders) sender.poll();
  }, POLL_MS);
  harness.afterward(() => {
    clearInterval(timer);
    for (const sender of senders) sender.close();
  });
  await harness
    .until("the Lix clients are in their room", () => host.state.players.size > senders.length)
    .catch(({ message }: Error) => {
      throw new Error(`${message}: ${[...new Set(senders.map(({ lastWords }) => lastWords))].join(" ")}`);
    });
  host.ready();
  await harness.until("the Lix clients are ready", () => {
    for (const sender of senders) sender.pressReady();
    return host.phase !== "lobby";
  });
  return { host, senders };
}

export const gateway: Benchmark = {
  name: "gateway",
  async measure(harness) {
    const [rooms, seconds, warmUpSeconds] = harness.size([25, 30, 5], [1, 0.5, 0]);
    const everyMs = harness.size(USUAL_INPUT_EVERY_SECONDS * 1000, 200);
    const gatewayToken = randomUUID();
    const child = new Child<GatewayOperations>(new URL("./gateway-process.js", import.meta.url));
    harness.afterward(() => child.kill());
    const server = await harness.server({ gatewayToken });
    const port = await child.call("start", server.url, gatewayToken);
    const matches: Awaited<ReturnType<typeof startMatch>>[] = [];
    while (matches.length < rooms) matches.push(await startMatch(harness, server.url, port));
    await harness.until("all play", () => matches.every(({ senders }) => senders.every(({ plays }) => plays)));

    const from = performance.now() + warmUpSeconds * 1000;
    const until = from + seconds * 1000;
    const [through, direct]: Timings[] = [{}, {}];
    let mark = FIRST_MARK;
    let unanswered = 0;
    const play = async (assign: (lix: number) => Promise<unknown>, timings: Timings): Promise<void> => {
      for (let waitMs = Math.random() * everyMs; performance.now() + waitMs < until; ) {
        await sleep(waitMs);
        const began = performance.now();
        const answer = await Promise.race([assign(mark++), sleep(ANSWER_MS_MAX, false, { ref: false })]);
        if (answer === false) unanswered++;
        else if (began >= from) noteTime(timings, performance.now() - began);
        waitMs = everyMs * (0.5 + Math.random());
      }
    };
    const playing = matches.flatMap(({ host, senders }) => [
      play((lix) => host.assign(lix, "walker").then(({ accepted }) => accepted), direct),
      ...senders.map((sender) => play((lix) => sender.assign(lix), through)),
    ]);
    await sleep(warmUpSeconds * 1000);
    const cpuMsBefore = await child.call("cpuMs");
    const sample = await sampleFor(server, seconds);
    const cpuMs = (await child.call("cpuMs")) - cpuMsBefore;
    await Promise.all(playing);

    const [viaGateway, viaSdk] = [through, direct].map(spreadOf);
    const fault = unanswered > 0 ? `${unanswered} inputs were not accepted` : undefined;
    const [p99, baseline] = [viaGateway?.p99 ?? Number.POSITIVE_INFINITY, viaSdk?.p99 ?? 0];
    return [
      {
        name: "gateway",
        value: Math.max(0, p99 - baseline),
        baseline,
        unit: "ms added at p99",
        target: valueAtMost(5),
        note: `a ply comes back in ${rounded(p99)} ms, at the median in ${viaGateway?.median}; baseline: an input with no gateway`,
        fault,
      },
      {
        name: "gateway/cpu",
        value: cpuShareOf({ ...sample, cpuMs }),
        baseline: cpuShareOf(sample),
        unit: "cores",
        target: valueAtMost(0.2),
        note: `${rooms * USUAL_PLAYERS} Lix clients in usual matches; baseline: the server behind it`,
        fault,
      },
    ];
  },
};
