import type { Work } from "../../race/solver.js";
import { act } from "../act.js";
import type { Command } from "../commands.js";
import { CombatContext } from "../context.js";
import type { PartyCourse } from "../course.js";
import { cloneSituation, type Party, type Situation, tokensOf } from "../state.js";
import { workOf } from "./moves.js";
import { findRoute, type Goal } from "./search.js";

interface PlanStep {
  readonly command: Command;
  /** The party as the step expects to find it. */
  readonly before: string;
}

function describe({ spot, vehicle, hp, mode, chosen, room, combat }: Party): string {
  return JSON.stringify([spot, vehicle, hp, mode, chosen, room, combat]);
}

/** A copy in which no rival is in combat: that blocks an NPC party only for a while (C7). */
function withoutRivals(situation: Situation): Situation {
  const copy = cloneSituation(situation);
  const { commons, party } = copy;
  commons.npcs = commons.npcs.map((status, npc) =>
    status === "fighting" && npc !== party.combat?.npc ? "standing" : status,
  );
  return copy;
}

/** Changes whenever a route may have opened or closed. */
export function describeCommons({ commons }: Situation): string {
  return `${commons.vehicles} ${commons.npcs.map((status) => status === "beaten")}`;
}

export function goalOf({ race, map }: PartyCourse, team: number): Goal {
  const exits = map.world.data.exits.slice(0, race.setup.exitOwners.length);
  return { exits, wanted: race.setup.teams[team].exits.map((exit) => exits[exit]) };
}

/** A route, and how far along it the party is. */
export class Plan {
  private next = 0;
  /** The steps before this one are known to work with these commons. */
  private checked = { until: 0, commons: "" };

  private constructor(
    private readonly steps: readonly PlanStep[],
    private readonly end: string,
    private readonly beatenCount: number,
  ) {}

  static make(situation: Situation, goal: Goal): Work<Plan | undefined> {
    // Copied at once, since the work goes on over several ticks.
    return Plan.rehearse(withoutRivals(situation), goal);
  }

  private static *rehearse(situation: Situation, goal: Goal): Work<Plan | undefined> {
    const beatenCount = countBeaten(situation);
    const route = yield* findRoute(situation, goal);
    if (!route) return undefined;
    const steps: PlanStep[] = [];
    for (const command of route) {
      steps.push({ command, before: describe(situation.party) });
      act(situation, command);
      yield workOf(CombatContext.of(situation));
    }
    return new Plan(steps, describe(situation.party), beatenCount);
  }

  get actionsLeft(): number {
    return this.steps.length - this.next;
  }

  /** The next command, or undefined if the plan no longer holds. */
  peek(situation: Situation): Command | undefined {
    const step = this.steps.at(this.next);
    if (step?.before !== describe(situation.party)) return undefined;
    // Rooms and combats are the party's own (R3), so nothing can have changed in one.
    if (tokensOf(situation.party)) return step.command;
    // Where an NPC party is gone, there may be a better way.
    return countBeaten(situation) === this.beatenCount && this.wayIsClear(situation) ? step.command : undefined;
  }

  advance(): void {
    this.next++;
  }

  /** Tries the steps up to the next room or combat, once for each change in the commons. */
  private wayIsClear(situation: Situation): boolean {
    const commons = describeCommons(situation);
    if (commons === this.checked.commons && this.next < this.checked.until) return true;
    const trial = withoutRivals(situation);
    let until = this.next;
    while (until < this.steps.length && !tokensOf(trial.party)) {
      act(trial, this.steps[until++].command);
      if (describe(trial.party) !== (this.steps.at(until)?.before ?? this.end)) return false;
    }
    this.checked = { until, commons };
    return true;
  }
}

function countBeaten({ commons }: Situation): number {
  return commons.npcs.filter((status) => status === "beaten").length;
}
