import { useEffect, useState } from "preact/hooks";
import { type Recording, TICKS_PER_SECOND } from "../../sdk/index.js";
import type { Timeline } from "./timeline.js";
import type { TimelinePlayer } from "./timeline-player.js";

/** A file may stop before its match does, with runners that would pace for ever. */
const QUIET_TICKS_MAX = 5 * 60 * TICKS_PER_SECOND;
const QUIET_TICKS_ONCE_SOLVED = 10 * TICKS_PER_SECOND;
const SLICE_MS = 10;

type Replay = Recording & { readonly finalTick?: number };

/** Yields each tick that is worth watching: up to the end, or until nobody has acted or scored for long. */
function* ticksOf(timeline: Timeline, { inputs, finalTick }: Replay): Generator<number> {
  let quietSince = finalTick ?? inputs.reduce((latest, { tick }) => Math.max(latest, tick), 0);
  let pointsBefore = 0;
  for (const race of timeline.playAhead()) {
    yield race.tick;
    if (race.tick === finalTick) return;
    const points = race.setup.teams.reduce((sum, _, team) => sum + race.points(team), 0);
    if (points > pointsBefore) quietSince = Math.max(quietSince, race.tick);
    pointsBefore = points;
    if (race.tick - quietSince >= (race.solvedTick === undefined ? QUIET_TICKS_MAX : QUIET_TICKS_ONCE_SOLVED)) return;
  }
}

/** Finds a replay's last tick in the background, and gives it as far as it is known. */
export function useLastTick(playback: TimelinePlayer, replay: Replay): number {
  const [lastTick, setLastTick] = useState(playback.timeline.firstTick);
  useEffect(() => {
    const ticks = ticksOf(playback.timeline, replay);
    let reached = playback.timeline.firstTick;
    const slice = (): void => {
      const until = performance.now() + SLICE_MS;
      let next = ticks.next();
      for (; !next.done; next = ticks.next()) {
        reached = next.value;
        if (performance.now() > until) break;
      }
      if (next.done) playback.lastTick = reached;
      else timer = setTimeout(slice);
      setLastTick(reached);
    };
    let timer = setTimeout(slice);
    return () => clearTimeout(timer);
  }, [playback, replay]);
  return lastTick;
}
