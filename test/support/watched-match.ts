import { expect } from "vitest";
import { type Action, LixraceClient, type Match } from "../../client-sdk/sdk/index.js";
import { KINDS } from "./kinds.js";

/** Inputs that the rules ignore but the server records, each unlike all others. */
const MARKED_ACTIONS: Record<string, (mark: number) => Action> = {
  lix: (mark) => ({ type: "assign", lix: 100 + mark, skill: "digger" }) as Action,
  party: (mark) => ({ type: "command", verb: "blink", x: mark % 100, y: Math.floor(mark / 100) }) as Action,
};

/** Two SDK clients in a match, who give inputs all the time and keep book of those that they saw confirmed. */
export class WatchedMatch {
  readonly confirmed: { tick: number; player: number; action: Action }[] = [];
  private readonly timer: NodeJS.Timeout;
  private marks = 0;

  private constructor(
    readonly url: string,
    readonly kind: string,
    readonly players: Match[],
  ) {
    const givers = players.map((match, player) => this.watch(match, player));
    this.timer = setInterval(() => givers[this.marks % givers.length](), 110);
  }

  static async start(url: string, kind: string) {
    const host = await new LixraceClient(url).create({ map: KINDS.find((entry) => entry.kind === kind)!.map });
    const players = [host, await new LixraceClient(url).join(host.state.code)];
    for (const match of players) match.ready();
    const watched = new WatchedMatch(url, kind, players);
    await watched.isPlayedAgain();
    return watched;
  }

  get host() {
    return this.players[0];
  }

  /** Resolves once both players are back and an input given from now on is confirmed, or the match is over. */
  async isPlayedAgain() {
    const firstMark = this.marks;
    const isNew = (player: number) =>
      this.confirmed.some((input) => input.player === player && this.markOf(input.action) >= firstMark);
    await Promise.all(this.players.map((match, player) => match.until(() => isNew(player) || !!match.result)));
  }

  nuke() {
    clearInterval(this.timer);
    return Promise.all(this.players.map((match) => match.nuke()));
  }

  /** Ends the match if need be, and checks it against what is stored. */
  async finish() {
    clearInterval(this.timer);
    for (const match of this.players) {
      match.on("phase", (phase) => phase === "running" && void match.nuke());
      void match.nuke();
    }
    const results = await Promise.all(this.players.map((match) => match.finished()));
    const stored = await new LixraceClient(this.url).api.match(results[0].matchId);
    for (const result of results) expect(stored).toMatchObject(result);
    expect(stored.inputs).toEqual(expect.arrayContaining(this.confirmed));
    const marks = stored.inputs.filter(({ action }) => action.type !== "nuke").map(({ action }) => this.markOf(action));
    expect(marks).toHaveLength(new Set(marks).size);
    expect(this.players.map(({ stats }) => stats.desyncs)).toEqual([0, 0]);
    await this.leave();
    return stored;
  }

  async leave() {
    clearInterval(this.timer);
    await Promise.all(this.players.map((match) => match.leave()));
  }

  private markOf(action: Action) {
    const { lix, x = 0, y = 0 } = action as { lix?: number; x?: number; y?: number };
    return lix === undefined ? y * 100 + x : lix - 100;
  }

  private watch(match: Match, player: number) {
    let provisional: WatchedMatch["confirmed"] = [];
    // After a drop, an input that was only accepted may land elsewhere.
    match.on("connection", () => {
      provisional = [];
    });
    match.on("state", () => {
      this.confirmed.push(...provisional.filter(({ tick }) => tick <= match.state.tick));
      provisional = provisional.filter(({ tick }) => tick > match.state.tick);
    });
    return async () => {
      const action = MARKED_ACTIONS[this.kind](this.marks++);
      const answer = await match.act(action);
      if (answer.accepted) provisional.push({ tick: answer.tick, player, action });
    };
  }
}
