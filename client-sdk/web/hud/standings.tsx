import { Trophy } from "lucide-preact";
import type { JSX } from "preact";
import type { Color, Standing } from "../../sdk/index.js";
import { COLOR_LOOKS } from "../theme.js";
import { Mark, tint } from "../ui/mark.js";
import { counted, exactTime, listed, scoreText } from "../words.js";

export interface Entrant {
  readonly name: string;
  readonly color: Color;
  readonly wins?: number;
}

interface Outcome {
  readonly standings: readonly Standing[];
  readonly solvedTick?: number;
}

/** A match's result in a few words. */
export function verdictOf({ standings, solvedTick }: Outcome, players: readonly Entrant[], solo: boolean): string {
  if (solo) return solvedTick === undefined ? "Not solved" : `Solved in ${exactTime(solvedTick)}`;
  const winners = standings.filter(({ rank, points }) => rank === 1 && points > 0).map(({ color }) => color);
  if (winners.length === 0) return "Nobody scored";
  const names = winners.map((color) => {
    const team = players.filter((player) => player.color === color);
    return team.length === 1 ? team[0].name : `Team ${COLOR_LOOKS[color].label}`;
  });
  if (names.length === 1) return `${names[0]} wins!`;
  return names.length > 3 ? `${names.length} colors tie` : `${listed(names)} tie`;
}

interface StandingsProps {
  readonly standings: readonly Standing[];
  readonly players: readonly Entrant[];
  readonly own?: Color;
}

export function Standings({ standings, players, own }: StandingsProps): JSX.Element {
  const best = Math.max(...standings.map(({ score }) => score)) || 1;
  return (
    <ol class="standings">
      {standings.map(({ color, rank, points, score }) => {
        const team = players.filter((player) => player.color === color);
        const wins = Math.max(0, ...team.map((player) => player.wins ?? 0));
        return (
          <li key={color} class={color === own ? "own" : undefined} style={{ ...tint(color), "--share": score / best }}>
            <span class="rank">{rank}</span>
            <Mark color={color} />
            <bdi class="grow">{team.map(({ name }) => name).join(", ")}</bdi>
            {wins > 0 && (
              <span class="wins" title="Wins in this series">
                <Trophy /> {counted(wins, "win")}
              </span>
            )}
            {score !== points && <small class="dim">{points} saved</small>}
            <b>{scoreText(score)}</b>
          </li>
        );
      })}
    </ol>
  );
}
