import { byOrderOfPlay, type Course, type Input } from "../../shared/race/index.js";
import type { BotPlayers } from "./players.js";

/**
 * Lets a match's bots play some ticks ahead of it, as a client predicts, so that their inputs reach the tick's thread
 * before they are due. What people do meanwhile the bots see that much later.
 */
export class Forecast {
  /** Undefined once the match has taken another turn. */
  private ahead?: Course;
  /** The bots' inputs for ticks that have not been confirmed. */
  private sent: Input[] = [];
  private decidedTick = -1;

  constructor(
    private readonly confirmed: Course,
    readonly players: BotPlayers,
  ) {}

  /** Plays the next confirmed tick. */
  confirm(played: readonly Input[]): void {
    this.confirmed.step(played);
    const { tick } = this.confirmed.race;
    const expected = this.sent.filter((input) => input.tick <= tick).sort(byOrderOfPlay);
    this.sent = this.sent.filter((input) => input.tick > tick);
    const isAsExpected =
      played.length === expected.length && played.every(({ player }, at) => player === expected[at].player);
    if (!isAsExpected || (this.ahead && this.ahead.race.tick < tick)) this.ahead = undefined;
  }

  /** Lets the bots decide one more tick, unless that is more than `leadTicks` ahead. Returns undefined if it is. */
  decideNext(leadTicks: number): readonly Input[] | undefined {
    if (this.decidedTick >= this.confirmed.race.tick + leadTicks) return undefined;
    this.ahead ??= this.confirmed.clone();
    const { ahead } = this;
    while (ahead.race.tick <= this.decidedTick && !ahead.isOver) {
      ahead.step(this.sent.filter(({ tick }) => tick === ahead.race.tick + 1).sort(byOrderOfPlay));
    }
    if (ahead.isOver) return undefined;
    this.decidedTick = ahead.race.tick;
    const inputs = this.players.decide(ahead);
    this.sent.push(...inputs);
    return inputs;
  }
}
