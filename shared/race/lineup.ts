import { type Color, inColorOrder } from "./colors.js";
import { type Handicap, mergeHandicaps } from "./handicap.js";
import { isPermutation, seat } from "./seating.js";

export interface LineupPlayer {
  /** Orders the inputs of one tick (IN2). */
  readonly number: number;
  readonly name: string;
  readonly color: Color;
  readonly handicap: Handicap;
}

/** Who plays a match, and from where. Plain data: it is stored and sent as it is. */
export interface Lineup {
  readonly players: readonly LineupPlayer[];
  /** The starting position of each color in play, in color order (SE2). */
  readonly permutation: readonly number[];
}

/** What the race rules need to know of a map. */
export interface RaceLayout {
  readonly hatchCount: number;
  readonly exitCount: number;
  readonly overtimeTicks: number;
  /** The points with which a lone color has solved the map (SG2). */
  readonly requiredPoints: number;
}

/** One color in a match. Elsewhere a `team` number is an index into a match's list of these. */
export interface Team {
  readonly color: Color;
  readonly position: number;
  readonly hatches: readonly number[];
  readonly exits: readonly number[];
  readonly handicap: Handicap;
}

/** All that is fixed before the first tick. Every clone of a race shares it. */
export interface RaceSetup {
  readonly lineup: Lineup;
  /** In color order. */
  readonly teams: readonly Team[];
  readonly hatchesKept: number;
  /** For each exit that is kept, its teams. */
  readonly exitOwners: readonly (readonly number[])[];
  /** 0 for a lone color, whatever the map says (OT1). */
  readonly overtimeTicks: number;
  /** Whether the first point ends the match (OT2). */
  readonly raceRule: boolean;
  readonly requiredPoints: number;
}

export function setUpRace(layout: RaceLayout, lineup: Lineup): RaceSetup {
  const colors = inColorOrder(lineup.players.map(({ color }) => color));
  if (colors.length === 0) throw new RangeError("a race needs a player");
  if (!isPermutation(lineup.permutation, colors.length)) {
    throw new RangeError(`"${lineup.permutation.join(" ")}" is no permutation of ${colors.length} starting positions`);
  }
  const seating = seat(layout.hatchCount, layout.exitCount, colors.length);
  const teams = colors.map((color, team): Team => {
    const position = lineup.permutation[team];
    const handicaps = lineup.players.filter((player) => player.color === color).map(({ handicap }) => handicap);
    return { color, position, ...seating.positions[position], handicap: mergeHandicaps(handicaps) };
  });
  const exitOwners = Array.from({ length: seating.exitsKept }, (): number[] => []);
  for (const [team, { exits }] of teams.entries()) {
    for (const exit of exits) exitOwners[exit].push(team);
  }
  const multiplayer = teams.length > 1;
  return {
    lineup,
    teams,
    hatchesKept: seating.hatchesKept,
    exitOwners,
    overtimeTicks: multiplayer ? layout.overtimeTicks : 0,
    raceRule: multiplayer && layout.overtimeTicks === 0,
    requiredPoints: layout.requiredPoints,
  };
}
