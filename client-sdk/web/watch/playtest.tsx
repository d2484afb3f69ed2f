import { RefreshCw, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import {
  type Action,
  type CourseMap,
  type Lineup,
  type MapDetails,
  NO_HANDICAP,
  PLAYER_COLORS,
  type PlayerColor,
  standings,
} from "../../sdk/index.js";
import { Arena } from "../hud/arena.js";
import { BarButton } from "../hud/bar-button.js";
import { RaceClock } from "../hud/race-clock.js";
import { Scoreboard } from "../hud/scoreboard.js";
import { verdictOf } from "../hud/verdict.js";
import { newestVersion } from "../maps/imports.js";
import { go } from "../navigation.js";
import { api } from "../server.js";
import { Stage } from "../stage/index.js";
import { COLOR_LOOKS } from "../theme.js";
import { Select } from "../ui/fields.js";
import { useHotkeys, useLoaded, useTitle } from "../ui/hooks.js";
import { Failure, Problems, Waiting } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { counted, titleOf } from "../words.js";
import { PlaybackBar, usePlayback } from "./playback-bar.js";
import { Timeline } from "./timeline.js";
import { TimelinePlayer } from "./timeline-player.js";

const COLOR_COUNTS = PLAYER_COLORS.map(
  (_, index) => [index + 1, index === 0 ? "1 color (solo rules)" : `${index + 1} colors`] as const,
);

interface Version {
  readonly details: MapDetails;
  readonly map: CourseMap;
}

/** The colors take the starting positions in order, so that an author finds each where it was. */
function lineupOf(colorCount: number): Lineup {
  const colors = PLAYER_COLORS.slice(0, colorCount);
  return {
    players: colors.map((color, number) => ({ number, color, name: COLOR_LOOKS[color].label, handicap: NO_HANDICAP })),
    permutation: colors.map((_, position) => position),
  };
}

/** Runs a map in the page alone. A version that fails the checker leaves the last good one in play. */
export function Playtest({ mapId }: { mapId: string }): JSX.Element {
  const [reloads, setReloads] = useState(0);
  const [version, setVersion] = useState<Version>();
  const { value, error } = useLoaded(`${mapId} ${reloads}`, async (): Promise<Version> => {
    const details = await newestVersion(mapId);
    return { details, map: await api.loadMap(details) };
  });
  useEffect(() => value && setVersion(value), [value]);
  const reload = (): void => setReloads((count) => count + 1);
  useHotkeys({ KeyU: reload });
  useTitle(`Playtest of ${version ? titleOf(version.details) : mapId}`);
  if (version) return <PlaytestRun version={version} error={error} onReload={reload} />;
  return (
    <LonePage title="Playtest">
      {error === undefined ? <Waiting>Loading</Waiting> : <Failure error={error} />}
      {error !== undefined && (
        <button type="button" class="button primary" onClick={reload}>
          Try the newest version <kbd>U</kbd>
        </button>
      )}
    </LonePage>
  );
}

interface PlaytestRunProps {
  readonly version: Version;
  readonly error: unknown;
  onReload(): void;
}

function PlaytestRun({ version, error, onReload }: PlaytestRunProps): JSX.Element {
  const { details } = version;
  const [colorCount, setColorCount] = useState(Math.min(PLAYER_COLORS.length, Math.max(2, details.players)));
  const [chosen, choose] = useState(0);
  const player = chosen < colorCount ? chosen : 0;
  const playback = useMemo(
    () => new TimelinePlayer(new Timeline(version.map, { lineup: lineupOf(colorCount), inputs: [] })),
    [version, colorCount],
  );
  usePlayback(playback);
  const digits = PLAYER_COLORS.slice(0, colorCount).map((_, index) => [`Digit${index + 1}`, () => choose(index)]);
  useHotkeys(Object.fromEntries(digits));

  const { timeline } = playback;
  const { course } = timeline;
  const { race } = course;
  const color = PLAYER_COLORS[player];
  const act = (action: Action): void => {
    timeline.give(player, action);
    if (playback.isPaused) playback.step();
  };
  const recount = (count: number): void => {
    setColorCount(count);
    (document.activeElement as HTMLElement | null)?.blur();
  };
  const bar = (
    <>
      <Scoreboard course={course} own={color} onChoose={(to) => choose(PLAYER_COLORS.indexOf(to as PlayerColor))} />
      <RaceClock race={race} />
      <div class="tools">
        <BarButton label="Close" icon={<X />} onUse={() => go("maps")} />
      </div>
    </>
  );
  const deck = (
    <>
      <PlaybackBar playback={playback} onRewind={() => timeline.takeBack(player)} />
      <span class="gauge position">tick {race.tick}</span>
      <Select label="Number of colors" value={colorCount} options={COLOR_COUNTS} onChange={recount} />
      <BarButton label="Restart on the newest version" hotkey="U" icon={<RefreshCw />} onUse={onReload} />
      <span class="deck-title grow">
        {colorCount > 1 && `Keys 1 to ${colorCount} switch color · `}
        <bdi>{titleOf(details)}</bdi>
      </span>
    </>
  );
  const outcome = { standings: standings(race), solvedTick: race.solvedTick };
  return (
    <Arena bar={bar} deck={deck}>
      <Stage
        api={api}
        map={details}
        course={() => playback.frame(performance.now())}
        color={color}
        act={act}
        events={playback.onEvent}
      />
      {course.isOver && <h2 class="verdict">{verdictOf(outcome, race.setup.lineup.players, colorCount === 1)}</h2>}
      <Report details={details} error={error} />
    </Arena>
  );
}

function Report({ details: { problems }, error }: { details: MapDetails; error: unknown }): JSX.Element | null {
  if (error === undefined && problems.length === 0) return null;
  return (
    <details class="report" open={error !== undefined}>
      <summary>{error === undefined ? counted(problems.length, "warning") : "Still on the last good version"}</summary>
      {error === undefined ? <Problems problems={problems} /> : <Failure error={error} />}
    </details>
  );
}
