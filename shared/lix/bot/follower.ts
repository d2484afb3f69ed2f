import { type SeededRandom, TICKS_PER_SECOND } from "../../race/index.js";
import { SAFE_FALL_PIXELS } from "../jobs/faller.js";
import type { LixState } from "../lix-state.js";
import type { Skill } from "../skills.js";
import { isAbility } from "./hand.js";
import {
  BRIDGE_END_PIXELS,
  canTake,
  isIdle,
  isShrugging,
  isWorking,
  JOBS,
  type Order,
  type Pilot,
  type Sight,
} from "./pilot.js";
import { passWall } from "./remedies.js";
import type { Leg, Move, Route } from "./routes.js";
import { type Direction, directionOf, type Obstacle } from "./scout.js";

/** A move is left out once the lix is this far past its best place. */
const LATE_PIXELS_MAX = 18;
/** A lix is turned only where it has this much room to get ready for the leg's moves. */
const RUN_UP_PIXELS = 12;
/** After this long in one leg, a lix tries any skill on a wall, and gives up its lead to the others. */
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
  readyTick: number;
  takesShortcuts: boolean;
}

interface Tracked {
  readonly lix: LixState;
  readonly track: Track;
}

const contains = ({ area: [left, top, width, height] }: Leg, x: number, y: number): boolean =>
  x >= left && x < left + width && y >= top && y < top + height;

/** A person sees these coming and needs no time to think: to wait would cost the lix. */
const isUrgent = ({ skill, at }: Move): boolean =>
  at === "edge" || skill === "floater" || (skill === "jumper" && typeof at === "number");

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

  private follow({ world, hand }: Sight, lix: LixState): Track {
    const track = this.tracks.get(lix.number) ?? this.startTrack(lix);
    const index = track.legs.findLastIndex((leg) => contains(leg, lix.x, lix.y));
    track.isInLeg = index >= 0;
    if (index < 0 || index === track.index) return track;
    if (index > track.furthestIndex) {
      track.furthestIndex = index;
      track.readyTick = hand.thinkUntil();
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
      readyTick: 0,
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
    const rank = ({ track }: Tracked): number => {
      const isStuck = track.isSteered && tick - track.sinceTick > 2 * STUCK_TICKS;
      return isStuck ? -2 : track.index + (track.isSteered ? 0.5 : 0);
    };
    const leaders = crowd.toSorted((a, b) => rank(b) - rank(a)).slice(0, count);
    for (const { track } of leaders) {
      if (!track.isSteered) track.sinceTick = tick;
      track.isSteered = true;
    }
    return leaders;
  }

  private skillFor(sight: Sight, { lix, track }: Tracked, crowd: readonly Tracked[]): Skill | undefined {
    const { tick } = sight.world.race;
    const leg = track.legs[track.index];
    const isReady = tick >= track.readyTick;
    const isTakenCareOf = (skill: Skill): boolean =>
      JOBS.includes(skill) &&
      crowd.some((other) => other.track.legs[other.track.index] === leg && isWorking(sight, other.lix, skill));
    for (const move of leg.moves) {
      if ((move.shortcut && !track.takesShortcuts) || !(isReady || isUrgent(move))) continue;
      if (!canTake(sight, lix, move.skill) || !isDue(sight, lix, leg, move)) continue;
      if (!isTakenCareOf(move.skill) || (move.at === "edge" && isInDanger(sight, lix))) return move.skill;
    }
    if (!isReady || !isIdle(lix)) return undefined;
    if (leg.heading && leg.heading !== lix.facing) {
      return canTake(sight, lix, "walker") && hasRunUp(sight, lix, leg) ? "walker" : undefined;
    }
    // Rivals have left something in the way that the route does not know.
    if (tick - track.sinceTick < STUCK_TICKS || JOBS.some(isTakenCareOf)) return undefined;
    return passWall(sight, lix, 0);
  }
}

/** How far it is to the place of a move, if that is within `range`. */
function distanceTo(sight: Sight, lix: LixState, leg: Leg, move: Move, direction: Direction, range: number): number {
  if (typeof move.at === "number") return sight.scout.offsetX(lix.x, move.at) * direction;
  const obstacle: Obstacle | undefined = sight.scout.ahead(lix, direction, range);
  return obstacle && obstacle.kind === move.at && contains(leg, obstacle.x, obstacle.y) ? obstacle.distance : Infinity;
}

function isDue(sight: Sight, lix: LixState, leg: Leg, move: Move): boolean {
  if (move.at === undefined && isAbility(move.skill)) return true;
  if (leg.heading && leg.heading !== lix.facing) return false;
  if (move.at === undefined) return true;
  const before = move.before ?? 0;
  const lead = Math.max(sight.hand.leadPixels(lix, move.skill), isShrugging(lix) ? BRIDGE_END_PIXELS : 0);
  const distance = distanceTo(sight, lix, leg, move, directionOf(lix.facing), before + lead);
  return distance < before + lead && distance >= before - LATE_PIXELS_MAX;
}

/** Whether a lix that walks the wrong way would, if it turned now, still have the leg's moves ahead of it. */
function hasRunUp(sight: Sight, lix: LixState, leg: Leg): boolean {
  const direction = lix.facing === "left" ? 1 : -1;
  const wall = sight.scout.ahead(lix, direction, RUN_UP_PIXELS);
  if (wall?.kind === "wall") return false;
  return leg.moves.every((move) => {
    const room = (move.before ?? 0) + RUN_UP_PIXELS;
    return move.at === undefined || move.shortcut || distanceTo(sight, lix, leg, move, direction, room) >= room;
  });
}

function isInDanger({ scout, hand }: Sight, lix: LixState): boolean {
  const direction = directionOf(lix.facing);
  const edge = scout.ahead(lix, direction, hand.leadPixels(lix) + BRIDGE_END_PIXELS);
  const fall = edge && scout.fall(edge.x + 2 * direction, edge.y);
  return fall !== undefined && (fall.isHopeless || fall.pixels > SAFE_FALL_PIXELS);
}
