import { type SeededRandom, TICKS_PER_SECOND } from "../../race/index.js";
import type { LixState } from "../lix-state.js";
import { INFINITE, SKILLS, type Skill } from "../skills.js";
import type { Leg, Route } from "../solver/routes.js";
import { contains, hasRunUp, isDue, isInDanger, isUrgent } from "./moves.js";
import { canTake, isIdle, isWorking, JOBS, type Order, type Pilot, type Sight } from "./pilot.js";
import { passWall } from "./remedies.js";

/** After this long in one leg, a lix tries any skill on a wall. After twice as long, another takes the lead. */
const STUCK_TICKS = 20 * TICKS_PER_SECOND;

/** What the bot remembers of one lix. */
interface Track {
  readonly legs: readonly Leg[];
  /** The leg that it is in or was last in, or -1 before the first. */
  index: number;
  furthestIndex: number;
  isInLeg: boolean;
  isSteered: boolean;
  /** Since when it is steered in this leg. */
  sinceTick: number;
  /** When the bot has got its bearings. It begins to look once the lix is on its feet. */
  readyTick?: number;
  takesShortcuts: boolean;
}

interface Tracked {
  readonly lix: LixState;
  readonly track: Track;
}

/** Steers lix along stored routes. It goes by where they are, so it does not matter how or when they got there. */
export class Follower implements Pilot {
  progressTick = 0;
  private readonly tracks = new Map<number, Track>();

  /** @param routes One for each hatch of the bot's color, in the order in which they spawn. */
  constructor(
    private readonly routes: readonly Route[],
    private readonly shortcutChance: number,
    private readonly random: SeededRandom,
  ) {}

  choose(sight: Sight): Order | undefined {
    const crowd = sight.crowd.map((lix) => ({ lix, track: this.follow(sight, lix) }));
    for (const { lix, track } of this.leaders(sight, crowd)) {
      if (!track.isInLeg || !sight.hand.canReach(lix)) continue;
      const skill = this.skillFor(sight, { lix, track }, crowd);
      if (skill) return { lix, skill };
    }
    return undefined;
  }

  private follow({ world }: Sight, lix: LixState): Track {
    const track = this.tracks.get(lix.number) ?? this.startTrack(lix);
    const index = track.legs.findLastIndex((leg) => contains(leg, lix.x, lix.y));
    track.isInLeg = index >= 0;
    if (index < 0 || index === track.index) return track;
    if (index > track.furthestIndex) {
      track.furthestIndex = index;
      track.readyTick = undefined;
      track.takesShortcuts = this.random.chance(this.shortcutChance);
      this.progressTick = world.race.tick;
    }
    track.index = index;
    track.sinceTick = world.race.tick;
    return track;
  }

  private startTrack({ number }: LixState): Track {
    const track: Track = {
      legs: this.routes[number % this.routes.length].legs,
      index: -1,
      furthestIndex: -1,
      isInLeg: false,
      isSteered: false,
      sinceTick: 0,
      takesShortcuts: false,
    };
    this.tracks.set(number, track);
    return track;
  }

  /** The lix to steer, furthest first. A race needs only one, and skills spent on the rest would be missed later. */
  private leaders({ world, team }: Sight, crowd: readonly Tracked[]): Tracked[] {
    const { tick, setup } = world.race;
    const wanted = setup.teams.length === 1 ? setup.requiredPoints - world.race.points(team) : 1;
    const count = world.map.info.overtimeTicks > 0 ? crowd.length : wanted;
    const leaders = crowd.toSorted((a, b) => rank(b.track, tick) - rank(a.track, tick)).slice(0, count);
    for (const { track } of leaders) {
      if (!track.isSteered) track.sinceTick = tick;
      track.isSteered = true;
    }
    return leaders;
  }

  private skillFor(sight: Sight, { lix, track }: Tracked, crowd: readonly Tracked[]): Skill | undefined {
    const { tick } = sight.world.race;
    const leg = track.legs[track.index];
    if (isIdle(lix)) track.readyTick ??= sight.hand.thinkUntil();
    const isReady = tick >= (track.readyTick ?? Infinity);
    for (const move of leg.moves) {
      if ((move.shortcut && !track.takesShortcuts) || !(isReady || isUrgent(move))) continue;
      if (!canTake(sight, lix, move.skill) || !isDue(sight, lix, leg, move)) continue;
      const isTakenCareOf = JOBS.includes(move.skill) && hasWorker(sight, crowd, leg, move.skill);
      if (isTakenCareOf && !(move.at === "edge" && isInDanger(sight, lix))) continue;
      if (move.at === "flat") track.readyTick = undefined;
      return move.skill;
    }
    if (!isReady || !isIdle(lix)) return undefined;
    const isAstray = leg.heading !== undefined && leg.heading !== lix.facing;
    const isStuck = tick - track.sinceTick >= STUCK_TICKS;
    // While the way is being made, a lix that is turned would only come back again.
    if (!(isAstray || isStuck) || isWorkAhead(sight, crowd, track)) return undefined;
    if (isAstray) {
      const turns = canTake(sight, lix, "walker") && !sparesWalkers(sight, crowd, track) && hasRunUp(sight, lix, leg);
      return turns ? "walker" : undefined;
    }
    // Rivals have left something in the way that the route does not know.
    return passWall(sight, lix, 0);
  }
}

/** Higher for a lix that is further along. The bot stays with the one that it has until another is two legs ahead. */
function rank({ index, isSteered, sinceTick }: Track, tick: number): number {
  if (!isSteered) return index;
  return tick - sinceTick > 2 * STUCK_TICKS ? -2 : index + 1.5;
}

function hasWorker(sight: Sight, crowd: readonly Tracked[], leg: Leg, job: Skill): boolean {
  return crowd.some(({ lix, track }) => track.legs[track.index] === leg && isWorking(sight, lix, job));
}

/** Whether a lix is at a job in the track's leg or the next. */
function isWorkAhead(sight: Sight, crowd: readonly Tracked[], { legs, index }: Track): boolean {
  return legs.slice(index, index + 2).some((leg) => JOBS.some((job) => hasWorker(sight, crowd, leg, job)));
}

/** Scarce walkers are kept to stop lix from straying to a rival. Until the way is open, one lix ahead is enough. */
function sparesWalkers({ world, team, hand }: Sight, crowd: readonly Tracked[], { index }: Track): boolean {
  const { race } = world;
  if (race.setup.teams.length === 1 || race.points(team) > 0) return false;
  if (world.skillsLeft(team, SKILLS.indexOf("walker")) === INFINITE) return false;
  return crowd.some(
    ({ lix, track }) =>
      track.index >= index && (track.legs[track.index].heading === lix.facing || hand.isSending(lix, "walker")),
  );
}
