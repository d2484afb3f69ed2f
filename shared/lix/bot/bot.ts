import {
  type Bot,
  type BotOptions,
  type Color,
  NUKE,
  type Race,
  SeededRandom,
  TICKS_PER_SECOND,
} from "../../race/index.js";
import type { LixAction } from "../actions.js";
import type { LixEvent } from "../events.js";
import type { LixState } from "../lix-state.js";
import { parseRoutes } from "../solver/routes.js";
import type { LixWorld } from "../world.js";
import { Follower } from "./follower.js";
import { Hand } from "./hand.js";
import { Improviser } from "./improviser.js";
import type { Pilot } from "./pilot.js";
import { Scout } from "./scout.js";
import type { Temper } from "./temper.js";

/** It watches no more lix than this, so a decision costs the same in any crowd. */
const CROWD_MAX = 16;
/** It nukes after this long with no progress and no point, and sooner if it has points to call overtime with. */
const PATIENCE_TICKS = 60 * TICKS_PER_SECOND;
const PATIENCE_WITH_POINTS_TICKS = 25 * TICKS_PER_SECOND;
const PLAY_TICKS_MAX = 5 * 60 * TICKS_PER_SECOND;
/** A nuke that has not shown after this long was lost or refused. */
const NUKE_RETRY_TICKS = TICKS_PER_SECOND;
const NOTHING: readonly LixAction[] = [];

export class LixBot implements Bot<LixAction, LixEvent> {
  private readonly random: SeededRandom;
  private readonly hand: Hand;
  private pilot?: Pilot;
  private watched: number[] = [];
  private nextToWatch = 0;
  /** When it first saw a lix of its own. */
  private startTick?: number;
  private points = 0;
  private pointTick = 0;
  private nextNukeTick = 0;

  constructor(
    private readonly options: Omit<BotOptions, "level">,
    private readonly temper: Temper,
  ) {
    this.random = new SeededRandom(options.seed);
    this.hand = new Hand(temper, this.random);
  }

  decide(world: LixWorld): readonly LixAction[] {
    const { race } = world;
    const team = race.teamOfColor(this.options.color);
    if (world.isOver || !race.takesInput(team)) return NOTHING;
    if (this.wantsNuke(race, team)) return this.nuke(race.tick);
    if (world.spawned(team) === 0) return NOTHING;
    this.startTick ??= race.tick;
    this.hand.watch(world, team);
    if (!this.hand.isFree) return NOTHING;
    this.pilot ??= this.hirePilot(race, team);
    const order = this.pilot.choose({
      world,
      team,
      scout: new Scout(world),
      hand: this.hand,
      crowd: this.crowd(world, team),
    });
    const assignment = order && this.hand.click(order.lix, order.skill);
    return assignment ? [assignment] : NOTHING;
  }

  private hirePilot(race: Race, team: number): Pilot {
    const { hatches, exits } = race.setup.teams[team];
    const stored = parseRoutes(this.options.routes).filter(({ exit }) => exits.includes(exit));
    const routes = hatches.flatMap((own) => stored.find(({ hatch = own }) => hatch === own) ?? []);
    if (routes.length < hatches.length) return new Improviser();
    return new Follower(routes, this.temper.shortcutChance, this.random);
  }

  /** Those that it watched before, topped up with the next to have spawned. */
  private crowd(world: LixWorld, team: number): LixState[] {
    const crowd: LixState[] = [];
    let looked = 0;
    while (crowd.length < CROWD_MAX && (looked < this.watched.length || this.nextToWatch < world.spawned(team))) {
      const lix = world.lix(team, this.watched[looked++] ?? this.nextToWatch++);
      if (lix?.healthy && lix.activity !== "blocker") crowd.push(lix);
    }
    this.watched = crowd.map(({ number }) => number);
    return crowd;
  }

  private wantsNuke(race: Race, team: number): boolean {
    const { color, people } = this.options;
    // With a route it plays overtime out, or a person could win any battle by nuking after the first point.
    const playsOn = race.overtimeHasBegun && this.pilot instanceof Follower;
    if (people.length > 0 && !playsOn && people.every((person) => isDone(race, person))) return true;
    // A nuke would end the match for a team-mate too.
    if (people.includes(color) || this.startTick === undefined) return false;
    if (race.points(team) > this.points) [this.points, this.pointTick] = [race.points(team), race.tick];
    const idleTicks = race.tick - Math.max(this.startTick, this.pointTick, this.pilot?.progressTick ?? 0);
    return (
      race.solvedTick !== undefined ||
      idleTicks > (this.points > 0 ? PATIENCE_WITH_POINTS_TICKS : PATIENCE_TICKS) ||
      race.tick - this.startTick > PLAY_TICKS_MAX
    );
  }

  private nuke(tick: number): readonly LixAction[] {
    if (tick < this.nextNukeTick) return NOTHING;
    this.nextNukeTick = tick + NUKE_RETRY_TICKS;
    return [NUKE];
  }
}

function isDone(race: Race, color: Color): boolean {
  const team = race.teamOfColor(color);
  return team < 0 || race.isDone(team);
}
