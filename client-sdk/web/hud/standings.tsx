import { Trophy } from "lucide-preact";
import type { JSX } from "preact";
import type { Color, RatingChange, Standing } from "../../sdk/index.js";
import { distinctName } from "../players/player-name.js";
import { RatingShift } from "../players/rating.js";
import { Mark, tint } from "../ui/mark.js";
import { counted, scoreText } from "../words.js";
import type { Entrant } from "./verdict.js";

interface StandingsProps {
  readonly standings: readonly Standing[];
  readonly players: readonly Entrant[];
  readonly ratings?: readonly RatingChange[];
  readonly own?: Color;
}

export function Standings({ standings, players, ratings, own }: StandingsProps): JSX.Element {
  const best = Math.max(...standings.map(({ score }) => score)) || 1;
  const entrant = (player: Entrant, index: number): JSX.Element => {
    const change = ratings?.find(({ playerId }) => playerId === player.id);
    return (
      <p key={index}>
        <bdi>{distinctName(player, players)}</bdi> {player.forfeited && <small>forfeited </small>}
        {change && <RatingShift change={change} />}
      </p>
    );
  };
  return (
    <ol class="standings">
      {standings.map(({ color, rank, points, score }) => {
        const team = players.filter((player) => player.color === color);
        const wins = Math.max(0, ...team.map((player) => player.wins ?? 0));
        return (
          <li key={color} class={color === own ? "own" : undefined} style={{ ...tint(color), "--share": score / best }}>
            <span class="rank">{rank}</span>
            <Mark color={color} />
            <div class="grow">{team.map(entrant)}</div>
            {wins > 0 && (
              <span class="wins" title="Wins in this series">
                <Trophy /> {counted(wins, "win")}
              </span>
            )}
            {score !== points && <small>{points} saved</small>}
            <b>{scoreText(score)}</b>
          </li>
        );
      })}
    </ol>
  );
}
