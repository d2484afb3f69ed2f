// One process of a load test.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { answerParent } from "./child.js";
import type { TallyHolder } from "./load-client.js";
import { LoadRoom } from "./load-room.js";
import type { LoadPlan } from "./plan.js";
import { emptyTally, type Tally } from "./tally.js";
import { noteTime } from "./timings.js";

const LAG_EVERY_MS = 50;

const notes: TallyHolder = { tally: emptyTally() };
const loadRooms = new Set<LoadRoom>();
const stopper = new AbortController();
setMaxListeners(0, stopper.signal);

export interface RoomStart {
  /** Among all rooms of the test. */
  readonly number: number;
  readonly afterMs: number;
}

const operations = {
  /** Resolves when all of these rooms have ended. */
  async play(plan: LoadPlan, rooms: readonly RoomStart[], routes?: string): Promise<void> {
    const stopping = stopper.signal;
    const playRoom = async ({ number, afterMs }: RoomStart): Promise<void> => {
      await sleep(afterMs, undefined, { signal: stopping }).catch(() => {});
      if (stopping.aborted) return;
      const room = new LoadRoom({ plan, routes, notes, stopping }, number);
      loadRooms.add(room);
      await room.run();
      loadRooms.delete(room);
    };
    await Promise.all(rooms.map(playRoom));
  },

  /** What has happened since the last call. */
  takeTally(): Tally {
    for (const { clients } of loadRooms) for (const client of clients) client.count();
    const { tally } = notes;
    notes.tally = emptyTally();
    return tally;
  },

  stop: (): void => stopper.abort(),
};

export type WorkerOperations = typeof operations;

let lastLookAt = performance.now();
setInterval(() => {
  const now = performance.now();
  noteTime(notes.tally.ownLag, now - lastLookAt - LAG_EVERY_MS);
  lastLookAt = now;
}, LAG_EVERY_MS);

answerParent(operations);
