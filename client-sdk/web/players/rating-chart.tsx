import type { JSX } from "preact";
import type { RatingPoint } from "../../sdk/index.js";
import { dayText } from "../words.js";

/** One step for each match that counted. By the calendar, an evening's matches would fall on one spot. */
export function RatingChart({ points }: { points: readonly RatingPoint[] }): JSX.Element {
  const ratings = points.map(({ rating }) => Math.round(rating));
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const heightOf = (rating: number): number => (high === low ? 50 : 94 - (88 * (rating - low)) / (high - low));
  const line = ratings.map((rating, index) => `${(100 * index) / (ratings.length - 1)},${heightOf(rating)}`).join(" ");
  const summary = `From ${ratings[0]} to ${ratings.at(-1)} in ${points.length} matches`;
  return (
    <figure class="rating-chart" aria-label="Rating over time">
      <p class="rating-scale">
        <span>{high}</span>
        <span>{low}</span>
      </p>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={summary}>
        <polygon points={`0,100 ${line} 100,100`} />
        <polyline points={line} />
      </svg>
      <figcaption>
        <span>{dayText(points[0].at)}</span>
        <span>{dayText(points[points.length - 1].at)}</span>
      </figcaption>
    </figure>
  );
}
