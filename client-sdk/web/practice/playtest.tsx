import { useStore } from "@nanostores/preact";
import { Lightbulb, LogOut, RefreshCw } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type CourseMap, type MapDetails, PLAYER_COLORS, type PlayerColor, standings } from "../../sdk/index.js";
import { Arena } from "../hud/arena.js";
import { BarButton } from "../hud/bar-button.js";
import { isCompact } from "../hud/device.js";
import { RaceClock } from "../hud/race-clock.js";
import { Scoreboard } from "../hud/scoreboard.js";
import { Tools } from "../hud/tools.js";
import { verdictOf } from "../hud/verdict.js";
import { kindOf } from "../kinds.js";
import { isFollowed, mapTaker, newestVersion } from "../maps/imports.js";
import { go } from "../navigation.js";
import { api } from "../server.js";
import { Stage } from "../stage/index.js";
import { useScreenKeys } from "../stage/screen-keys.js";
import { Select } from "../ui/fields.js";
import { useHotkeys, useLoaded } from "../ui/hooks.js";
import { Mark } from "../ui/mark.js";
import { Failure, Problems, Waiting } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { PlaybackBar, usePlayback } from "../watch/playback-bar.js";
import { Report } from "../watch/report.js";
import { counted, titleOf } from "../words.js";
import { AdviceNote, useAdviser } from "./advice.js";
import { LocalRun } from "./local-run.js";

const COLOR_COUNTS = PLAYER_COLORS.map(
  (_, index) => [index + 1, index === 0 ? "1 color (solo rules)" : `${index + 1} colors`] as const,
);

interface Version {
  readonly details: MapDetails;
  readonly map: CourseMap;
  /** Of an upload whose file the page does not hold, so that it cannot see edits. */
  readonly isCutOff: boolean;
}

/** Runs a map in the page alone. A version that fails the checker leaves the last good one in play. */
export function Playtest({ mapId }: { mapId: string }): JSX.Element {
  const [reloads, setReloads] = useState(0);
  const [version, setVersion] = useState<Version>();
  const { value, error } = useLoaded(`${mapId} ${reloads}`, async (): Promise<Version> => {
    const details = await newestVersion(mapId);
    return { details, map: await api.loadMap(details), isCutOff: mapId.startsWith("upload/") && !isFollowed(mapId) };
  });
  useEffect(() => value && setVersion(value), [value]);
  const reload = (): void => setReloads((count) => count + 1);
  useEffect(() => {
    mapTaker.set((dropped) => (dropped === mapId ? reload() : go("playtest", dropped)));
    return () => mapTaker.set(undefined);
  }, [mapId]);
  if (version) return <Run version={version} error={error} onReload={reload} />;
  return (
    <LonePage title="Playtest">
      {error === undefined ? <Waiting>Loading</Waiting> : <Failure error={error} />}
      {error !== undefined && (
        <button type="button" class="button primary" onClick={reload}>
          Try the newest version
        </button>
      )}
    </LonePage>
  );
}

interface RunProps {
  readonly version: Version;
  readonly error: unknown;
  onReload(): void;
}

function Run({ version, error, onReload }: RunProps): JSX.Element {
  const { details } = version;
  const [colorCount, setColorCount] = useState(Math.min(PLAYER_COLORS.length, Math.max(2, details.players)));
  const [chosen, choose] = useState(0);
  const colors = PLAYER_COLORS.slice(0, colorCount);
  const player = chosen < colorCount ? chosen : 0;
  const color = colors[player];
  const run = useMemo(() => new LocalRun(version.map, colors), [version, colorCount]);
  usePlayback(run);
  const nextColor = (): void => choose((player + 1) % colorCount);
  const adviser = useAdviser(run, player);
  const cap = useScreenKeys(kindOf(details), {
    restart: onReload,
    nextColor,
    hint: adviser.playWholeRun,
    undo: () => run.undo(player),
  });
  useHotkeys(Object.fromEntries(colors.map((_, index) => [`Digit${index + 1}`, () => choose(index)])));

  const { course } = run.timeline;
  const { race } = course;
  const title = titleOf(details);
  const recount = (count: number): void => {
    setColorCount(count);
    (document.activeElement as HTMLElement | null)?.blur();
  };
  // On a phone the scores are too small to be buttons.
  const onChoose = useStore(isCompact) ? undefined : (to: string) => choose(colors.indexOf(to as PlayerColor));
  const bar = (
    <>
      <Scoreboard course={course} own={color} onChoose={onChoose} />
      <RaceClock race={race} soloNote="Playtest" />
      <Tools title={title}>
        <Select label="Number of colors" value={colorCount} options={COLOR_COUNTS} onChange={recount} />
        <BarButton label="Newest version" cap={cap("restart")} icon={<RefreshCw />} onUse={onReload} />
        <BarButton label="Leave" icon={<LogOut />} onUse={() => go("maps")} />
      </Tools>
    </>
  );
  const deck = (
    <>
      <PlaybackBar playback={run} onRewind={() => run.takeBack(player)} />
      {colorCount > 1 && (
        <BarButton label="Next color" cap={cap("nextColor")} icon={<Mark color={color} />} onUse={nextColor} />
      )}
      <BarButton label="Solver's run" cap={cap("hint")} icon={<Lightbulb />} onUse={adviser.playWholeRun} />
      <span class="gauge position">tick {race.tick}</span>
      <bdi class="deck-title grow">{title}</bdi>
    </>
  );
  const outcome = { standings: standings(race), solvedTick: race.solvedTick };
  return (
    <Arena title={`Playtest of ${title}`} bar={bar} deck={deck}>
      <Stage
        api={api}
        map={details}
        course={() => run.frame(performance.now())}
        color={color}
        act={(action) => run.act(player, action)}
        events={run.onEvent}
      >
        <div class="notes" data-overlay>
          <AdviceNote adviser={adviser} map={details} />
          {course.isOver && <h2 class="verdict">{verdictOf(outcome, race.setup.lineup.players, colorCount === 1)}</h2>}
          <VersionNotes version={version} error={error} />
        </div>
      </Stage>
    </Arena>
  );
}

function VersionNotes({ version: { details, isCutOff }, error }: Omit<RunProps, "onReload">): JSX.Element {
  const { problems } = details;
  return (
    <>
      {isCutOff && <p class="note">This is the version that was last sent. Drop the file again to play your edits.</p>}
      {error !== undefined && (
        <Report open summary="Still on the last good version">
          <Failure error={error} />
        </Report>
      )}
      {error === undefined && problems.length > 0 && (
        <Report summary={counted(problems.length, "warning")}>
          <Problems problems={problems} />
        </Report>
      )}
    </>
  );
}
