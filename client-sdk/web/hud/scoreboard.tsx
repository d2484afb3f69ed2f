import type { JSX } from "preact";
import { type Color, type Course, displayScore } from "../../sdk/index.js";
import { kindOf } from "../kinds.js";
import { COLOR_LOOKS } from "../theme.js";
import { Mark, tint } from "../ui/mark.js";
import { scoreText } from "../words.js";
import { keepFocus } from "./bar-button.js";

interface ScoreboardProps {
  readonly course: Course | undefined;
  readonly own?: Color;
  /** The colors whose players have all dropped. */
  readonly away?: readonly Color[];
  /** Makes each score a button. */
  onChoose?(color: Color): void;
}

/** In color order, so that a score stays where the eye last found it. */
export function Scoreboard({ course, own, away = [], onChoose }: ScoreboardProps): JSX.Element {
  return (
    <ul class="scoreboard" aria-label="Scores">
      {course?.race.setup.teams.map(({ color }, team) => {
        const score = <Score course={course} team={team} isAway={away.includes(color)} />;
        return (
          <li key={color} class={color === own ? "own" : undefined} style={tint(color)}>
            {onChoose ? (
              <button
                type="button"
                aria-pressed={color === own}
                onMouseDown={keepFocus}
                onClick={() => onChoose(color)}
              >
                {score}
              </button>
            ) : (
              <div>{score}</div>
            )}
          </li>
        );
      })}
    </ul>
  );
}

function Score({ course, team, isAway }: { course: Course; team: number; isAway: boolean }): JSX.Element {
  const { race } = course;
  const { teams, lineup, requiredPoints } = race.setup;
  const { color } = teams[team];
  const names = lineup.players.flatMap((player) => (player.color === color && player.name ? [player.name] : []));
  const name = names.join(", ") || COLOR_LOOKS[color].label;
  const left = course.out(team) + course.waiting(team);
  const resigned = kindOf(course.map).nuke.done.toLowerCase();
  const note = race.hasNuked(team) ? resigned : isAway ? "away" : `${left} left`;
  const score = teams.length === 1 ? `${race.points(team)}/${requiredPoints}` : scoreText(displayScore(race, team));
  return (
    <>
      <Mark color={color} />
      <span class="score-name" title={`${name}: ${note}`}>
        <bdi>{name}</bdi>
        <small>{note}</small>
      </span>
      {/* The key makes a new element for each point, which plays its animation again. */}
      <b key={race.points(team)} class={score.length > 3 ? "score-points long" : "score-points"}>
        {score}
      </b>
    </>
  );
}
