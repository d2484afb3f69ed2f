import { isDeepStrictEqual } from "node:util";
import { type Input, type Lineup, type LixAction, type Match, type Snapshot, TICKS_PER_SECOND } from "../sdk/index.js";
import type { LixScreen } from "./screen.js";

type Ply = Input<LixAction>;

/** With one color, Lix begins at this tick (SU3). */
const SOLO_START_TICK = 45;
/** A client that starts further behind than this does not show the present until it has caught up (NET56). */
const BEHIND_TICKS_MAX = 3 * TICKS_PER_SECOND;
/** After a pause the client is ahead, and its plies wait for their ticks. */
const AHEAD_TICKS_MAX = 60 * TICKS_PER_SECOND;
const UNANSWERED_MAX = 100;
const ASK_AGAIN_MS = 1000;
const LONG_PAUSE_MS = 5000;
/** At first the clock goes out with each poll. */
const SETTLING_POLLS = 30;
/** Then it goes in a ply's datagram after a second, or in its own after two. Lix's server waits for 5 (NET48). */
const POLLS_PER_CLOCK = { withPly: 3, alone: 6 };

const START_AGAIN = "leave the game with Esc and press Ready, to catch up from the start";

/** One game on the client's screen, kept the same as the match that the server judges. */
export class LixGame {
  /** Known once the server has sent the match so far. */
  lineup: Lineup | undefined;
  hasStarted = false;
  /** The client's game is not the match any more, or is far from it. */
  isAdrift = false;
  private player: number | undefined;
  /** Set while inputs may have been missed: when to ask the server for all of them. */
  private asking: { at: number } | undefined = { at: 0 };
  /** The inputs that the client has or is about to get: how many are confirmed, and the rest. */
  private confirmedCount = 0;
  private unconfirmed: Ply[] = [];
  /** Plies that the client has and the match does not. They may still be accepted for the same tick. */
  private strays: Ply[] = [];
  private startTick = 0;
  private caughtUpTick = Number.NEGATIVE_INFINITY;
  private unanswered = 0;
  private polls = 0;
  private pollsSinceClock = 0;
  private stoppedSince: number | undefined;

  constructor(
    private readonly match: Match,
    private readonly screen: LixScreen,
  ) {}

  /** Whether the client has all the inputs of the match so far, and no others. */
  get isComplete(): boolean {
    return !this.asking && !this.isAdrift;
  }

  /** Call it whenever the state or the connection has changed. */
  follow(): void {
    const { match } = this;
    const isConnected = match.connection === "connected";
    if (!isConnected) this.asking = { at: 0 };
    if (this.hasStarted) this.notePause(isConnected && match.phase === "running");
    if (this.asking) {
      if (isConnected && performance.now() >= this.asking.at) void this.askForInputs(this.asking);
    } else if (this.hasStarted) {
      this.confirm(match.state.tick);
    } else if (match.phase === "running" && !this.isAdrift) {
      this.start();
    }
  }

  /** Call it several times a second: a client that loses frames catches up only after a clock packet (NET47). */
  poll(): void {
    const isSettled = this.polls++ >= SETTLING_POLLS && this.match.phase === "running";
    if (++this.pollsSinceClock >= POLLS_PER_CLOCK.alone || !isSettled) this.sendClock();
  }

  /** Brings the client's plies into line with the whole match, at first and after each lost connection. */
  takeSnapshot({ lineup, player, played, inputs }: Snapshot): void {
    if (!this.asking || !played) return;
    this.asking = undefined;
    this.lineup = lineup;
    this.player = player;
    if (this.hasStarted) this.strays.push(...this.unconfirmed);
    // A database that has been restored from a backup has lost even confirmed inputs.
    if (played.length < this.confirmedCount) this.noteLostInput();
    this.confirmedCount = Math.min(this.confirmedCount, played.length);
    this.unconfirmed = [];
    for (const [tick, player, action] of [...played.slice(this.confirmedCount), ...inputs]) {
      this.takeInput({ tick, player, action });
    }
    this.follow();
  }

  takeInput(input: Input): void {
    if (this.asking) return;
    const ply = input as Ply;
    this.unconfirmed.push(ply);
    const stray = this.strays.findIndex((other) => isDeepStrictEqual(other, ply));
    // A ply that comes twice counts twice (NET40).
    if (stray >= 0) this.strays.splice(stray, 1);
    else if (this.hasStarted) this.screen.showPly(ply);
    if (this.pollsSinceClock >= POLLS_PER_CLOCK.withPly) this.sendClock();
  }

  /** A ply from the client is a wish, which it obeys once it comes back. */
  async takePly(ply: Ply): Promise<void> {
    const { match, screen } = this;
    if (!this.hasStarted || this.player === undefined || match.phase === "finished") return;
    // Sent before the spare number arrived, and so applied already (NET61).
    if (ply.player === this.player && this.strays.length < UNANSWERED_MAX) this.strays.push(ply);
    if (ply.tick < this.caughtUpTick) {
      screen.warn("Your game is still catching up. Until it has, your clicks do not count.");
    } else if (ply.tick > match.clock + AHEAD_TICKS_MAX || this.unanswered >= UNANSWERED_MAX) {
      screen.warn("Your game is too far ahead of the match for that click to count.");
    } else {
      this.unanswered++;
      const answer = await match.act(ply.action, Math.max(0, ply.tick));
      this.unanswered--;
      if (!answer.accepted) screen.warn(answer.message);
    }
  }

  private start(): void {
    const { match, screen, lineup } = this;
    if (!lineup || !screen.canStart(match.state.map.hash)) return;
    this.hasStarted = true;
    this.startTick = lineup.permutation.length === 1 ? SOLO_START_TICK : 0;
    void screen.start(lineup, this.player).then(() => this.sendClock());
    for (const ply of this.unconfirmed) screen.showPly(ply);
    const behind = match.clock - this.startTick;
    if (behind <= BEHIND_TICKS_MAX) return;
    // At double speed, it gains one tick in each of the match's.
    this.caughtUpTick = match.clock + behind - TICKS_PER_SECOND;
    screen.say(`Lix catches up at double speed, which takes about ${Math.round(behind / TICKS_PER_SECOND)} seconds.`);
  }

  private sendClock(): void {
    const { match } = this;
    if (!this.hasStarted || match.connection !== "connected" || match.phase === "finished") return;
    this.pollsSinceClock = 0;
    this.screen.showClock((Math.max(0, match.clock - this.startTick) * 1000) / TICKS_PER_SECOND);
  }

  private async askForInputs(asking: { at: number }): Promise<void> {
    asking.at = Number.POSITIVE_INFINITY;
    const { accepted } = await this.match.request("snapshot", { played: true });
    if (!accepted) asking.at = performance.now() + ASK_AGAIN_MS;
    // The snapshot comes ahead of the answer, and leaves the inputs out if they are too many.
    if (!accepted || this.asking !== asking) return;
    this.isAdrift = true;
    this.screen.say("This match has too many inputs to send to Lix. Its result will come in the chat.");
  }

  private confirm(confirmedTick: number): void {
    const open = this.unconfirmed.filter(({ tick }) => tick > confirmedTick);
    this.confirmedCount += this.unconfirmed.length - open.length;
    this.unconfirmed = open;
    if (this.strays.some(({ tick }) => tick <= confirmedTick)) this.noteLostInput();
  }

  private noteLostInput(): void {
    this.strays = [];
    this.isAdrift = true;
    this.screen.warn(
      "Your game has an input that did not count, and Lix cannot take one back: your screen no longer shows the " +
        `real match. Wait for the result in the chat, or ${START_AGAIN}.`,
    );
  }

  /** Lix never stops (NET45). */
  private notePause(runs: boolean): void {
    const now = performance.now();
    if (this.match.phase === "finished") return;
    if (!runs) {
      if (this.stoppedSince === undefined) this.screen.say("Lix cannot pause, so your game runs ahead meanwhile.");
      this.stoppedSince ??= now;
      return;
    }
    const stoppedMs = now - (this.stoppedSince ?? now);
    this.stoppedSince = undefined;
    if (stoppedMs < LONG_PAUSE_MS) return;
    this.isAdrift = true;
    this.screen.say(
      "The match goes on, but your game is ahead of it. It plays slowly until the two meet, and until then your " +
        `clicks take effect late. You can also ${START_AGAIN}.`,
    );
  }
}
