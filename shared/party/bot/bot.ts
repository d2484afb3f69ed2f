import type { BotLevel, BotOptions, SearchingBot } from "../../race/bot.js";
import { type Course, NUKE } from "../../race/course.js";
import { SeededRandom } from "../../race/random.js";
import type { Work } from "../../race/solver.js";
import { act } from "../act.js";
import type { Command, PartyAction } from "../commands.js";
import type { PartyCourse } from "../course.js";
import { NONE } from "../grid.js";
import type { PartyEvent } from "../outcomes.js";
import { cloneSituation, isInRace, type Situation } from "../state.js";
import { describeCommons, goalOf, Plan } from "./plan.js";

/** The search that a bot earns in a tick, and the most that it can save up. */
const WORK_PER_TICK = 1000;
const CREDIT_MAX = 30_000;
/** An action that has not landed by then counts as lost. */
const LANDING_TICKS_MAX = 45;
/** How long a bot without a route waits for a rival to open one, or keeps people waiting for its search. */
const PATIENCE_TICKS = 150;
/** How long a bot may keep people waiting who are all done. */
const SOON_TICKS = 300;

/** The mean hesitation before an action, as a share of the world's `ticksPerAction`. */
const HESITATION: Readonly<Record<BotLevel, number>> = { easy: 1.2, normal: 0.45, hard: 0.08 };

/** Plans its whole route once, follows it, and plans again when it no longer holds. */
export class PartyBot implements SearchingBot<PartyAction, PartyEvent> {
  private readonly random: SeededRandom;
  private plan?: Plan;
  private planning?: { readonly work: Work<Plan | undefined>; readonly commons: string; readonly since: number };
  /** The commons in which the last search found nothing. */
  private deadEnd?: { readonly commons: string; readonly since: number };
  private sent = { commandsTaken: 0, tick: -Infinity };
  private hesitationTicks = 0;
  private tick = 0;
  private credit = CREDIT_MAX;

  constructor(private readonly options: BotOptions) {
    this.random = new SeededRandom(options.seed);
  }

  decide(anyCourse: Course<PartyAction, PartyEvent>): readonly PartyAction[] {
    const course = anyCourse as PartyCourse;
    const { race } = course;
    const team = race.teamOfColor(this.options.color);
    if (!race.takesInput(team) || !isInRace(course.parties[team])) return [];
    this.credit = Math.min(CREDIT_MAX, this.credit + WORK_PER_TICK);
    this.tick = race.tick;
    const situation = course.situation(team);
    const { party } = situation;
    const isInFlight = party.commandsTaken < this.sent.commandsTaken && race.tick < this.sent.tick + LANDING_TICKS_MAX;
    if (isInFlight || party.queued) return [];

    const command = this.nextCommand(course, team);
    if (this.givesUp(course, team)) return this.send(course, team, NUKE);
    if (!command) return [];
    if (command.verb !== "mode" && race.tick + 1 < party.readyTick + this.hesitationTicks) return [];
    if (waitsForRival(situation, command)) return [];
    this.plan?.advance();
    const meanTicks = HESITATION[this.options.level] * situation.world.data.ticksPerAction;
    this.hesitationTicks = Math.floor(2 * meanTicks * this.random.next() + this.random.next());
    return this.send(course, team, { type: "command", ...command });
  }

  private send({ parties, race }: PartyCourse, team: number, action: PartyAction): PartyAction[] {
    this.sent = { commandsTaken: parties[team].commandsTaken + 1, tick: race.tick };
    return [action];
  }

  /** The plan's next command. Without one, it begins a search. */
  private nextCommand(course: PartyCourse, team: number): Command | undefined {
    const situation = course.situation(team);
    const command = this.plan?.peek(situation);
    if (command) return command;
    this.plan = undefined;
    const commons = `${describeCommons(situation)} ${situation.party.combat !== null}`;
    if (!this.planning && commons === this.deadEnd?.commons) return undefined;
    this.planning ??= { work: Plan.make(situation, goalOf(course, team)), commons, since: course.race.tick };
    if (!this.options.thinksApart) this.think(Infinity);
    return this.planning ? undefined : this.peek(situation);
  }

  private peek(situation: Situation): Command | undefined {
    return this.plan?.peek(situation);
  }

  think(workMax: number): number {
    let done = 0;
    while (this.planning && this.credit > done && done < workMax) {
      const progress = this.planning.work.next();
      done += progress.done ? 1 : progress.value;
      if (!progress.done) continue;
      this.plan = progress.value;
      this.deadEnd = this.plan
        ? undefined
        : { commons: this.planning.commons, since: this.deadEnd?.since ?? this.tick };
      this.planning = undefined;
    }
    this.credit -= done;
    return done;
  }

  private givesUp({ race, parties, map }: PartyCourse, team: number): boolean {
    const { people, level } = this.options;
    const peopleAreDone =
      people.length > 0 &&
      people.every((color) => race.teamOfColor(color) === NONE || race.isDone(race.teamOfColor(color)));
    if (this.plan) {
      const actionTicks = this.plan.actionsLeft * map.world.data.ticksPerAction * (1 + HESITATION[level]);
      return peopleAreDone && Math.max(0, parties[team].readyTick - race.tick) + actionTicks > SOON_TICKS;
    }
    if (this.planning) return peopleAreDone && race.tick >= this.planning.since + PATIENCE_TICKS;
    if (!this.deadEnd) return false;
    // From a combat that it cannot win it flees by standing still (C7), and then looks again.
    if (parties[team].combat) return peopleAreDone;
    const hasRivals = parties.some((party, other) => other !== team && isInRace(party));
    return peopleAreDone || !hasRivals || race.tick >= this.deadEnd.since + PATIENCE_TICKS;
  }
}

/** Whether the command would run into an NPC party that a rival is fighting (R3). */
function waitsForRival(situation: Situation, command: Command): boolean {
  if (situation.party.combat || !situation.commons.npcs.includes("fighting")) return false;
  return act(cloneSituation(situation), command).code === "blocked-by-npc";
}
