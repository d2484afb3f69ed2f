import type { AnyEvent, Match } from "../../sdk/index.js";

/** Takes a listener, and returns the function that ends the listening. */
export type EventFeed = (listener: (event: AnyEvent) => void) => () => void;

const feeds = new WeakMap<Match, EventFeed>();

/**
 * What a stage should hear of a live match. Most events come when they are predicted, to be on time. A score and a
 * move's outcome come when they are sure.
 */
export function matchEvents(match: Match): EventFeed {
  const feed = feeds.get(match) ?? ((listener) => listen(match, listener));
  feeds.set(match, feed);
  return feed;
}

function listen(match: Match, listener: (event: AnyEvent) => void): () => void {
  const stops = [
    match.on("predicted", (event) => {
      if (event.type !== "scored" && event.type !== "outcome") listener(event);
    }),
    match.on("scored", listener),
    match.on("outcome", listener),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
