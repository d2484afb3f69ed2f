import type { Color, MatchResult, Standing } from "../../sdk/index.js";
import { distinctName, type Named } from "../players/player-name.js";
import { COLOR_LOOKS } from "../theme.js";
import { exactTime, listed } from "../words.js";

export interface Entrant extends Named {
  readonly id?: string;
  readonly color: Color;
  readonly wins?: number;
  readonly forfeited?: boolean;
}

interface FinalScores {
  readonly standings: readonly Standing[];
  readonly solvedTick?: number;
}

const ENDING_NOTES = {
  played: undefined,
  host: "The host ended this match early.",
  admin: "An operator ended this match early.",
  limit: "The server ended this match at its limit.",
};

/** Undefined for a match that was played out, or of which nobody knows. */
export function endingNote(ending: MatchResult["ending"] | undefined): string | undefined {
  return ending && ENDING_NOTES[ending];
}

/** A match's result in a few words. */
export function verdictOf({ standings, solvedTick }: FinalScores, players: readonly Entrant[], solo: boolean): string {
  if (solo) return solvedTick === undefined ? "Not solved" : `Solved in ${exactTime(solvedTick)}`;
  const winners = standings.filter(({ rank, points }) => rank === 1 && points > 0).map(({ color }) => color);
  if (winners.length === 0) return "Nobody scored";
  const names = winners.map((color) => {
    const team = players.filter((player) => player.color === color);
    return team.length === 1 ? distinctName(team[0], players) : `Team ${COLOR_LOOKS[color].label}`;
  });
  if (names.length === 1) return `${names[0]} wins!`;
  return names.length > 3 ? `${names.length} colors tie` : `${listed(names)} tie`;
}
