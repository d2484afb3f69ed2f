import { matchMaker } from "@colyseus/core";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import type { Hall } from "../match/hall.js";

const PEERS_KEY = "lixrace:processes";
const BEAT_MS = 1000;
/** A process whose beat stands still for this many of ours gets no new rooms, and is asked whether it lives. */
const MISSED_BEATS_MAX = 3;

interface Beat {
  readonly count: number;
  readonly takesRooms: boolean;
  rooms: number;
}

/** The processes of a cluster: which live, and which should get the next room. */
export class Peers {
  private others = new Map<string, Beat & { missed: number }>();
  private count = 0;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly redis: Redis,
    private readonly hall: Hall,
    private readonly logger: Logger,
  ) {}

  /** The process with the fewest rooms among those that take more. With none, this one, which then refuses. */
  pick(): string {
    const own = this.hall.refusalOfRooms() ? Number.POSITIVE_INFINITY : this.hall.roomsInUse;
    const [least] = [...this.others]
      .filter(([, { takesRooms, missed, rooms }]) => takesRooms && missed < MISSED_BEATS_MAX && rooms < own)
      .sort(([, a], [, b]) => a.rooms - b.rooms);
    if (!least) return matchMaker.processId;
    // Counted here until its next beat, so that a burst of rooms is spread too.
    least[1].rooms++;
    return least[0];
  }

  async beat(): Promise<void> {
    try {
      await this.exchange();
      // Redis may have restarted empty, or another process may have taken this one for dead.
      await matchMaker.restoreMissingRoomCaches();
    } catch (err) {
      if (!this.stopped) this.logger.warn({ err }, "could not reach the other processes");
    }
    if (!this.stopped) this.timer = setTimeout(() => void this.beat(), BEAT_MS);
  }

  async leave(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.redis.hdel(PEERS_KEY, matchMaker.processId);
  }

  private async exchange(): Promise<void> {
    const own: Beat = { count: ++this.count, takesRooms: !this.hall.refusalOfRooms(), rooms: this.hall.roomsInUse };
    const [, beats] = await Promise.all([
      this.redis.hset(PEERS_KEY, matchMaker.processId, JSON.stringify(own)),
      this.redis.hgetall(PEERS_KEY),
    ]);
    const before = this.others;
    this.others = new Map();
    for (const [processId, text] of Object.entries(beats)) {
      if (processId === matchMaker.processId) continue;
      const beat: Beat = JSON.parse(text);
      const last = before.get(processId);
      const missed = last?.count === beat.count ? last.missed + 1 : 0;
      this.others.set(processId, { ...beat, missed });
      if (missed > 0 && missed % MISSED_BEATS_MAX === 0) void this.buryIfDead(processId);
    }
  }

  /** Colyseus removes a dead process's listings only when it is asked to check on it. */
  private async buryIfDead(processId: string): Promise<void> {
    if (await matchMaker.healthCheckProcessId(processId)) return;
    this.logger.warn({ processId }, "another process has stopped answering");
    await this.redis.hdel(PEERS_KEY, processId).catch(() => {});
  }
}
