import type { Action, Input } from "./course.js";
import type { Lineup } from "./lineup.js";

/** With its map, all that decides a match. */
export interface Recording<A extends Action = Action> {
  readonly lineup: Lineup;
  readonly inputs: readonly Input<A>[];
}

const NO_INPUTS: readonly never[] = [];

/** For a stable sort, which keeps one player's inputs of a tick in their order (IN2). */
export function byOrderOfPlay(a: Input, b: Input): number {
  return a.tick - b.tick || a.player - b.player;
}

/** Inputs by tick, each tick's in the order in which a course takes them (IN2). */
export class InputSchedule<I extends Input = Input> {
  private readonly byTick = new Map<number, I[]>();

  constructor(inputs: Iterable<I> = []) {
    for (const input of inputs) this.add(input);
  }

  add(input: I): void {
    const inputs = this.byTick.get(input.tick);
    if (!inputs) this.byTick.set(input.tick, [input]);
    else inputs.splice(inputs.findLastIndex(({ player }) => player <= input.player) + 1, 0, input);
  }

  at(tick: number): readonly I[] {
    return this.byTick.get(tick) ?? NO_INPUTS;
  }

  /** Removes and returns one tick's inputs. */
  take(tick: number): readonly I[] {
    const inputs = this.at(tick);
    this.byTick.delete(tick);
    return inputs;
  }

  /** Every input, in the order of play. */
  all(): I[] {
    return [...this.byTick].sort(([a], [b]) => a - b).flatMap(([, inputs]) => inputs);
  }
}
