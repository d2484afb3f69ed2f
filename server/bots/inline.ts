import { inColorOrder } from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import type { BotService } from "../match/bots.js";
import { type Findings, newCache, OpeningSearch, searchKey } from "./openings.js";
import { BotPlayers } from "./players.js";

/** The search is a pure function of its key, so all inline services can share what it has found. */
const cache = newCache();

/**
 * Bots that think in the caller's thread, so that the same seed gives the same match. With an `effort` of 1 they get
 * what a room gives them: the search that a start waits for, and the work that they earn in each tick. The default
 * leaves them little more than their openings, which suits a thousand short matches.
 */
export function inlineBotService(effort: number = 0.02): BotService {
  return {
    prepare: () => ({ progress: 1, cancel: () => {} }),
    start(map, lineup, levels, seed) {
      const { openings } = findOpenings(map, inColorOrder(lineup.players.map(({ color }) => color)).length);
      const players = new BotPlayers(map.course, { lineup, levels, seed, routes: map.routes, openings, effort });
      return {
        decide(course) {
          const inputs = players.decide(course);
          players.think(Infinity);
          return inputs;
        },
        stop: () => {},
      };
    },
  };
}

function findOpenings({ ref, course, routes }: LoadedMap, colorCount: number): Findings {
  const key = searchKey(ref.hash, colorCount);
  const known = cache.get(key);
  if (known) return known;
  const search = new OpeningSearch(course, routes, colorCount);
  while (search.progress < 1) search.step();
  cache.set(key, search.findings);
  return search.findings;
}
