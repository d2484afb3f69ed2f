import type { JSX } from "preact";
import type { RatingChange } from "../../sdk/index.js";

export function Rating({ rating, provisional }: { rating: number; provisional: boolean }): JSX.Element {
  return (
    <span class="rating" title={provisional ? "Provisional: it rests on few matches" : undefined}>
      {Math.round(rating)}
      {provisional && "?"}
    </span>
  );
}

/** The rating after a match, and what the match did to it. */
export function RatingShift({ change: { before, after, provisional } }: { change: RatingChange }): JSX.Element {
  const gain = Math.round(after) - Math.round(before);
  return (
    <span class="rating-shift">
      <Rating rating={after} provisional={provisional} />{" "}
      <span class={gain < 0 ? "loss" : "gain"}>{gain < 0 ? `−${-gain}` : `+${gain}`}</span>
    </span>
  );
}
