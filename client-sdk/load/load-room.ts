import { setTimeout as sleep } from "node:timers/promises";
import { LixraceClient, LixraceError, type Match, type MatchOptions, type SavedSeat } from "../sdk/index.js";
import { LoadClient, type TallyHolder } from "./load-client.js";
import { isAmong, kindOfClient, type LoadPlan, spectatorsBefore } from "./plan.js";
import { noteError } from "./tally.js";
import { noteTime } from "./timings.js";

/** For a start, a result or a rematch. A nuke of 999 lix takes over a minute. */
const PATIENCE_MS = 90_000;

export interface LoadRoomSetup {
  readonly plan: LoadPlan;
  readonly routes?: string;
  readonly notes: TallyHolder;
  /** Makes the present match the last, and ends it. */
  readonly stopping: AbortSignal;
}

interface Person {
  /** Among all clients of the test. */
  readonly number: number;
  readonly client: LixraceClient;
  readonly spectator: boolean;
}

/** The clients of one room, who play match after match together. */
export class LoadRoom {
  readonly clients: LoadClient[] = [];
  private readonly hasBot: boolean;
  private readonly people: readonly Person[];

  constructor(
    private readonly setup: LoadRoomSetup,
    /** Among all rooms of the test. */
    private readonly number: number,
  ) {
    this.hasBot = setup.plan.players > 1 && isAmong(setup.plan.botRooms, number);
    this.people = this.makePeople();
  }

  /** Never rejects: a failure is noted, and ends this room alone. */
  async run(): Promise<void> {
    const { notes, stopping } = this.setup;
    try {
      await this.gather();
      let round = 0;
      do await this.playMatch();
      while (!stopping.aborted && (await this.nextRound(round++)));
    } catch (error) {
      noteError(notes.tally, error instanceof LixraceError ? error.code : "load/failed");
      if (!(error instanceof LixraceError)) console.error(error);
    }
    await this.leave();
  }

  /** The role passes on if the first host stays away for long. */
  private get host(): Match {
    return (this.clients.find(({ match }) => match.me?.host) ?? this.clients[0]).match;
  }

  private makePeople(): Person[] {
    const { plan } = this.setup;
    const players = plan.players - Number(this.hasBot);
    const before = spectatorsBefore(plan, this.number);
    const length = players + spectatorsBefore(plan, this.number + 1) - before;
    return Array.from({ length }, (_, place) => {
      const number = this.number * plan.players + before + place;
      const anonymous = !isAmong(plan.identities, number);
      const client = new LixraceClient(plan.url, { anonymous, operatorToken: plan.operatorToken });
      return { number, client, spectator: place >= players };
    });
  }

  /** Opens a room, or comes back to the seats that the people had. */
  private async gather(seats?: readonly SavedSeat[]): Promise<void> {
    const { plan, notes } = this.setup;
    for (const [place, { number, client, spectator }] of this.people.entries()) {
      const kind = kindOfClient(plan, number);
      const options: MatchOptions = {
        name: `Load ${number + 1}`,
        spectator,
        view: kind === "thin" ? "thin" : "replica",
        simulate: kind === "replica",
      };
      const enter = (): Promise<Match> => {
        if (seats) return client.join(seats[place].code, { ...options, seat: seats[place].token });
        if (place > 0) return client.join(this.host.state.code, options);
        return client.create({ ...options, map: plan.map, solo: plan.players === 1 });
      };
      const began = performance.now();
      const match = await enter();
      noteTime(notes.tally.join, performance.now() - began);
      if (!seats) notes.tally.counts.clients++;
      if (!seats && place === 0) notes.tally.counts.rooms++;
      this.clients.push(new LoadClient(match, kind, plan, notes, number));
    }
  }

  private async leave(): Promise<void> {
    const leaving = this.clients.splice(0);
    for (const client of leaving) client.count();
    await Promise.all(leaving.map(({ match }) => match.leave()));
  }

  /** False if the server refuses the next round, or the test ends while the group is away. */
  private async nextRound(round: number): Promise<boolean> {
    const { plan, notes, stopping } = this.setup;
    if (isAmong(plan.returns, this.number + round)) {
      const seats = this.clients.map(({ match }) => match.seat);
      await this.leave();
      await sleep(plan.awaySeconds * 1000, undefined, { signal: stopping }).catch(() => {});
      if (stopping.aborted) return false;
      await this.gather(seats);
      notes.tally.counts.returns++;
    }
    return this.host.phase === "lobby" || this.rematch();
  }

  private async playMatch(): Promise<void> {
    const { notes } = this.setup;
    const seatsBot = ({ state }: Match): boolean => [...state.players.values()].some(({ bot }) => bot);
    if (this.hasBot && !seatsBot(this.host)) {
      this.host.addBot("hard");
      await this.untilAll("bot", seatsBot);
    }
    for (const { match } of this.clients) if (!match.me?.spectator) match.ready();
    await this.untilAll("start", ({ phase }) => phase === "running" || phase === "finished");
    notes.tally.counts.playing++;
    try {
      await this.race();
      await this.untilAll("connection", ({ connection }) => connection === "connected");
      if (!this.host.result) this.host.end();
      await this.untilAll("result", ({ result, connection }) => result !== undefined && connection === "connected");
      notes.tally.counts.matches++;
      if (this.host.result?.ratings) notes.tally.counts.ratedMatches++;
      if (this.hasBot) notes.tally.counts.botMatches++;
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
  private async rematch(): Promise<boolean> {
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
