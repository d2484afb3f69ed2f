import { setTimeout as sleep } from "node:timers/promises";
import { type LixraceClient, LixraceError, type Match, type MatchOptions } from "../sdk/index.js";
import { LoadClient, type TallyHolder } from "./load-client.js";
import { kindOfClient, type LoadPlan, spectatorsBefore } from "./plan.js";
import { noteError } from "./tally.js";
import { noteTime } from "./timings.js";

/** For a start, a result or a rematch. A nuke of 999 lix takes over a minute. */
const PATIENCE_MS = 90_000;

export interface LoadRoomSetup {
  readonly client: LixraceClient;
  readonly plan: LoadPlan;
  readonly routes?: string;
  readonly notes: TallyHolder;
  /** Makes the present match the last, and ends it. */
  readonly stopping: AbortSignal;
}

/** The clients of one room, who play match after match together. */
export class LoadRoom {
  readonly clients: LoadClient[] = [];

  constructor(
    private readonly setup: LoadRoomSetup,
    /** Among all rooms of the test. */
    private readonly number: number,
  ) {}

  /** Never rejects: a failure is noted, and ends this room alone. */
  async run(): Promise<void> {
    const { notes, stopping } = this.setup;
    try {
      await this.gather();
      do await this.playMatch();
      while (!stopping.aborted && (await this.moveOn()));
    } catch (error) {
      noteError(notes.tally, error instanceof LixraceError ? error.code : "load/failed");
      if (!(error instanceof LixraceError)) console.error(error);
    }
    const leaving = this.clients.splice(0);
    for (const client of leaving) client.count();
    await Promise.all(leaving.map(({ match }) => match.leave()));
  }

  /** The role passes on if the first host stays away for long. */
  private get host(): Match {
    return (this.clients.find(({ match }) => match.me?.host) ?? this.clients[0]).match;
  }

  private async gather(): Promise<void> {
    const { client, plan, notes } = this.setup;
    const before = spectatorsBefore(plan, this.number);
    const size = plan.players + spectatorsBefore(plan, this.number + 1) - before;
    for (let place = 0; place < size; place++) {
      const number = this.number * plan.players + before + place;
      const kind = kindOfClient(plan, number);
      const options: MatchOptions = {
        name: `Load ${number + 1}`,
        spectator: place >= plan.players,
        view: kind === "thin" ? "thin" : "replica",
        simulate: kind === "replica",
      };
      const began = performance.now();
      const match = await (place === 0
        ? client.create({ ...options, map: plan.map, solo: plan.players === 1 })
        : client.join(this.host.roomId, options));
      noteTime(notes.tally.join, performance.now() - began);
      notes.tally.counts.clients++;
      if (place === 0) notes.tally.counts.rooms++;
      this.clients.push(new LoadClient(match, kind, plan, notes, number));
    }
  }

  private async playMatch(): Promise<void> {
    const { notes } = this.setup;
    for (const { match } of this.clients) if (!match.me?.spectator) match.ready();
    await this.untilAll("start", ({ phase }) => phase === "running" || phase === "finished");
    notes.tally.counts.playing++;
    try {
      await this.race();
      await this.untilAll("connection", ({ connection }) => connection === "connected");
      if (!this.host.result) this.host.end();
      await this.untilAll("result", ({ result, connection }) => result !== undefined && connection === "connected");
      notes.tally.counts.matches++;
    } finally {
      notes.tally.counts.playing--;
    }
  }

  /** Until the match is over, or it is time to end it. */
  private async race(): Promise<void> {
    const { plan, routes, stopping } = this.setup;
    const over = new AbortController();
    const timeIsUp = sleep(plan.matchSeconds * 1000, undefined, { signal: AbortSignal.any([stopping, over.signal]) });
    for (const client of this.clients) client.play(routes);
    try {
      await Promise.race([this.host.finished(), timeIsUp.catch(() => {})]);
    } finally {
      over.abort();
      for (const client of this.clients) client.rest();
    }
  }

  /** False if the server refuses the rematch, which the host has noted. */
  private async moveOn(): Promise<boolean> {
    const { host } = this;
    const { matchId } = host.state;
    let stopListening = (): void => {};
    const refused = new Promise<boolean>((resolve) => {
      stopListening = host.on("rejected", ({ code }) => code.startsWith("phase/") || resolve(false));
    });
    host.rematch();
    const moved = this.untilAll(
      "rematch",
      ({ state, connection }) => state.matchId !== matchId && connection === "connected",
    );
    return Promise.race([moved.then(() => true), refused]).finally(stopListening);
  }

  private async untilAll(what: string, holds: (match: Match) => boolean): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new LixraceError(`load/no-${what}`, `No ${what} came.`)), PATIENCE_MS);
    });
    const all = Promise.all(this.clients.map(({ match }) => match.until(() => holds(match))));
    await Promise.race([all, tooLong]).finally(() => clearTimeout(timer));
  }
}
