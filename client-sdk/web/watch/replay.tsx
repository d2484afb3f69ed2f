import { Download, Link, X } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type CourseMap, type OpenedReplay, standings } from "../../sdk/index.js";
import { useCell } from "../cell.js";
import { Arena } from "../hud/arena.js";
import { BarButton } from "../hud/bar-button.js";
import { RaceClock } from "../hud/race-clock.js";
import { Scoreboard } from "../hud/scoreboard.js";
import { verdictOf } from "../hud/verdict.js";
import { replayFile } from "../maps/imports.js";
import { OpenFile } from "../maps/open-file.js";
import { go } from "../navigation.js";
import { currentRoom } from "../room/current-room.js";
import { hashOf } from "../route.js";
import { api, serverInfo, shareableLink } from "../server.js";
import { Stage } from "../stage/index.js";
import { CopyField } from "../ui/copy-field.js";
import { Dialog } from "../ui/dialog.js";
import { useLoaded, useTitle } from "../ui/hooks.js";
import { Failure, Waiting } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { clockTime, titleOf } from "../words.js";
import { useLastTick } from "./last-tick.js";
import { PlaybackBar, usePlayback } from "./playback-bar.js";
import { Timeline } from "./timeline.js";
import { TimelinePlayer } from "./timeline-player.js";

/** Without a match's id, it shows the file that was opened. */
export function Replay({ matchId }: { matchId: string }): JSX.Element {
  const file = useCell(replayFile);
  const { value, error } = useLoaded(matchId || `file ${file?.count}`, async () => {
    const replay = matchId ? await api.match(matchId) : file?.replay;
    return replay && { replay, map: await api.loadMap(replay.map) };
  });
  if (value) return <Viewer {...value} matchId={matchId} />;
  return (
    <LonePage title="Replay">
      {error !== undefined && <Failure error={error} />}
      {!error && (matchId || file) ? (
        <Waiting>Loading</Waiting>
      ) : (
        <>
          <p class="dim">Drop a replay file on this page, from lixrace or from Lix itself.</p>
          <OpenFile what="replay" />
        </>
      )}
    </LonePage>
  );
}

function Viewer({ replay, map, matchId }: { replay: OpenedReplay; map: CourseMap; matchId: string }): JSX.Element {
  const playback = useMemo(() => new TimelinePlayer(new Timeline(map, replay)), [map, replay]);
  const lastTick = useLastTick(playback, replay);
  usePlayback(playback);
  useTitle(`Replay of ${titleOf(replay.map)}`);
  const { course, tick, firstTick } = playback.timeline;
  const { race } = course;
  const bar = (
    <>
      <Scoreboard course={course} />
      <RaceClock race={race} />
      <ViewerTools matchId={matchId} />
    </>
  );
  const deck = (
    <>
      <PlaybackBar playback={playback} pausesOnSpace />
      <input
        type="range"
        class="grow"
        aria-label="Position"
        aria-valuetext={clockTime(tick)}
        min={firstTick}
        max={lastTick}
        value={tick}
        onInput={({ currentTarget }) => playback.seek(currentTarget.valueAsNumber)}
      />
      <span class="gauge position">
        {clockTime(tick)} / {clockTime(lastTick)} · tick {tick}
      </span>
      <bdi class="deck-title">{titleOf(replay.map)}</bdi>
    </>
  );
  const outcome = { standings: standings(race), solvedTick: race.solvedTick };
  return (
    <Arena bar={bar} deck={deck}>
      <Stage api={api} map={replay.map} course={() => playback.frame(performance.now())} events={playback.onEvent} />
      {playback.isAtEnd && (
        <h2 class="verdict">{verdictOf(outcome, replay.lineup.players, race.setup.teams.length === 1)}</h2>
      )}
    </Arena>
  );
}

function ViewerTools({ matchId }: { matchId: string }): JSX.Element {
  const [isSharing, setSharing] = useState(false);
  const present = useCell(currentRoom);
  const link = shareableLink(hashOf("replay", matchId), useCell(serverInfo));
  const close = (): void => (present ? go("room", present.code) : go("history"));
  return (
    <div class="tools">
      {matchId && <BarButton label="Share" icon={<Link />} onUse={() => setSharing(true)} />}
      {matchId && (
        <a class="button small quiet tool" href={api.replayUrl(matchId)} download aria-label="Download">
          <Download /> <span>Download</span>
        </a>
      )}
      <BarButton label={present ? "Back to the room" : "Close"} icon={<X />} onUse={close} />
      {isSharing && (
        <Dialog title="Share this replay" onClose={() => setSharing(false)}>
          <CopyField label="Link to this replay" text={link} />
        </Dialog>
      )}
    </div>
  );
}
