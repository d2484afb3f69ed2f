// Takes the place of the load test's worker where one core must fill another: a full client costs more than its
// share of the server. In each room only the host runs the SDK, and the others take the clock and the state from it.
import { setTimeout as sleep } from "node:timers/promises";
import { answerParent } from "../client-sdk/load/child.js";
import { guessAction } from "../client-sdk/load/guess.js";
import { LoadClient, repeatUnevenly, type TallyHolder } from "../client-sdk/load/load-client.js";
import type { LoadPlan } from "../client-sdk/load/plan.js";
import { emptyTally, noteError } from "../client-sdk/load/tally.js";
import type { RoomStart, WorkerOperations } from "../client-sdk/load/worker.js";
import { LixraceClient, LixraceError, type Match, SeededRandom } from "../client-sdk/sdk/index.js";
import { PING_EVERY_MS } from "../client-sdk/sdk/netcode.js";
import { LightClient } from "./light-client.js";

const notes: TallyHolder = { tally: emptyTally() };
const random = new SeededRandom(1);

function playBeside(host: Match, guest: LightClient, { inputsPerMinute }: LoadPlan): void {
  let seq = 0;
  repeatUnevenly(60_000 / inputsPerMinute, random, () => {
    if (host.phase !== "running") return;
    const { type, ...payload } = guessAction(host.state, host.state.players.get(guest.sessionId)?.color ?? "", random);
    guest.send(type, { ...payload, tick: Math.floor(host.clock) + 1, seq: ++seq });
    notes.tally.counts.inputs++;
  });
  repeatUnevenly(PING_EVERY_MS, random, () => guest.send("ping", { sent: performance.now() }));
  guest.socket.on("close", () => noteError(notes.tally, "link/dropped"));
}

async function playRoom(plan: LoadPlan, { number, afterMs }: RoomStart): Promise<void> {
  await sleep(afterMs);
  try {
    const host = await new LixraceClient(plan.url).create({ map: plan.map, simulate: false });
    notes.tally.counts.rooms++;
    const hostClient = new LoadClient(host, "follower", plan, notes, number);
    const joining = Array.from({ length: plan.players - 1 }, () =>
      LightClient.enter(plan.url, `joinById/${host.roomId}`),
    );
    for (const guest of await Promise.all(joining)) {
      guest.send("ready", { ready: true });
      playBeside(host, guest, plan);
    }
    host.ready();
    await host.until(() => host.phase === "running");
    notes.tally.counts.playing++;
    hostClient.play(undefined);
  } catch (error) {
    noteError(notes.tally, error instanceof LixraceError ? error.code : "link/unreachable");
  }
}

answerParent({
  play: async (plan, rooms) => void (await Promise.all(rooms.map((room) => playRoom(plan, room)))),
  takeTally() {
    const { tally } = notes;
    notes.tally = emptyTally();
    return tally;
  },
} satisfies Omit<WorkerOperations, "stop">);
