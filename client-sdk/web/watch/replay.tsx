import { useStore } from "@nanostores/preact";
import { Download, Link, LogOut } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import {
  type CourseMap,
  type MatchDetails,
  type OpenedReplay,
  type Problem,
  standings,
  TICKS_PER_SECOND,
} from "../../sdk/index.js";
import { Arena } from "../hud/arena.js";
import { BarButton } from "../hud/bar-button.js";
import { RaceClock } from "../hud/race-clock.js";
import { Scoreboard } from "../hud/scoreboard.js";
import { Tools } from "../hud/tools.js";
import { endingNote, verdictOf } from "../hud/verdict.js";
import { replayFile } from "../maps/imports.js";
import { OpenFile } from "../maps/open-file.js";
import { go } from "../navigation.js";
import { currentRoom } from "../room/current-room.js";
import { hashOf } from "../route.js";
import { api, serverInfo, shareableLink } from "../server.js";
import { Stage } from "../stage/index.js";
import { CopyField } from "../ui/copy-field.js";
import { Dialog } from "../ui/dialog.js";
import { useLoaded, useRefresh } from "../ui/hooks.js";
import { Failure, Problems, Waiting } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { clockTime, counted, titleOf } from "../words.js";
import { useLastTick } from "./last-tick.js";
import { PlaybackBar, usePlayback } from "./playback-bar.js";
import { Report } from "./report.js";
import { Timeline } from "./timeline.js";
import { TimelinePlayer } from "./timeline-player.js";

/** For so long, a match that was cut short says so before its end does. */
const OPENING_TICKS = 10 * TICKS_PER_SECOND;

/** A stored match, or a file. */
type Watched = Partial<MatchDetails & { problems: readonly Problem[] }> &
  Pick<OpenedReplay, "map" | "lineup" | "inputs">;

/** Without a match's id, it shows the file that was opened. */
export function Replay({ matchId }: { matchId: string }): JSX.Element {
  const file = useStore(replayFile);
  const { value, error } = useLoaded(matchId || `file ${file?.count}`, async () => {
    const replay = matchId ? await api.match(matchId) : file?.replay;
    return replay && { replay, map: await api.loadMap(replay.map) };
  });
  if (value) return <Viewer {...value} />;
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

function Viewer({ replay, map }: { replay: Watched; map: CourseMap }): JSX.Element {
  const playback = useMemo(() => new TimelinePlayer(new Timeline(map, replay)), [map, replay]);
  const lastTick = useLastTick(playback, replay);
  usePlayback(playback);
  const { course, tick, firstTick } = playback.timeline;
  const { race } = course;
  const title = titleOf(replay.map);
  const bar = (
    <>
      <Scoreboard course={course} />
      <RaceClock race={race} soloNote={replay.practice ? "Practice" : "Time trial"} />
      <ViewerTools title={title} matchId={replay.matchId} />
    </>
  );
  const deck = (
    <>
      <PlaybackBar playback={playback} pausesOnSpace />
      <div class="seek">
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={clockTime(tick)}
          min={firstTick}
          max={lastTick}
          value={tick}
          onInput={({ currentTarget }) => playback.seek(currentTarget.valueAsNumber)}
        />
        <span class="gauge">
          {clockTime(tick)} / {clockTime(lastTick)}
        </span>
      </div>
      <span class="gauge position">tick {tick}</span>
      <bdi class="deck-title">{title}</bdi>
    </>
  );
  // The stored standings know of forfeits, which the course does not.
  const outcome = { standings: replay.standings ?? standings(race), solvedTick: race.solvedTick };
  const ending = (playback.isAtEnd || tick < firstTick + OPENING_TICKS) && endingNote(replay.ending);
  return (
    <Arena title={`Replay of ${title}`} bar={bar} deck={deck}>
      <Stage api={api} map={replay.map} course={() => playback.frame(performance.now())} events={playback.onEvent}>
        <div class="notes" data-overlay>
          {playback.isAtEnd && (
            <h2 class="verdict">{verdictOf(outcome, replay.lineup.players, race.setup.teams.length === 1)}</h2>
          )}
          {ending && <p class="note">{ending}</p>}
          <FileWarnings problems={replay.problems ?? []} />
          <NextLobby />
        </div>
      </Stage>
    </Arena>
  );
}

function FileWarnings({ problems }: { problems: readonly Problem[] }): JSX.Element | null {
  if (problems.length === 0) return null;
  const hasOtherTiles = problems.some(({ code }) => code === "replay/other-tiles");
  return (
    <Report summary={hasOtherTiles ? "The tiles differ from those played" : counted(problems.length, "warning")}>
      <Problems problems={problems} />
    </Report>
  );
}

/** Tells someone who left the standings for the replay that their group has gone on. */
function NextLobby(): JSX.Element | null {
  const room = useStore(currentRoom);
  const refresh = useRefresh();
  useLayoutEffect(() => room?.match.on("state", () => refresh()), [room, refresh]);
  if (!room || room.closedBy || room.match.phase === "finished") return null;
  const isLobby = room.match.phase === "lobby";
  return (
    <p class="note low" role="status">
      {isLobby ? "The next lobby is waiting for you." : "Your room's match is on."}
      <a class="button small primary" href={hashOf("room", room.code)}>
        {isLobby ? "To the lobby" : "To the match"}
      </a>
    </p>
  );
}

function ViewerTools({ title, matchId }: { title: string; matchId: string | undefined }): JSX.Element {
  const [isSharing, setSharing] = useState(false);
  const room = useStore(currentRoom);
  const link = shareableLink(hashOf("replay", matchId), useStore(serverInfo));
  const close = (): void => (room ? go("room", room.code) : go("history"));
  return (
    <>
      <Tools title={title}>
        {matchId && <BarButton label="Share" icon={<Link />} onUse={() => setSharing(true)} />}
        {matchId && (
          <a class="button small quiet tool" href={api.replayUrl(matchId)} download aria-label="Download">
            <Download /> <span>Download</span>
          </a>
        )}
        <BarButton label={room ? "Back to the room" : "Leave"} icon={<LogOut />} onUse={close} />
      </Tools>
      {isSharing && (
        <Dialog title="Share this replay" onClose={() => setSharing(false)}>
          <CopyField label="Link to this replay" text={link} />
        </Dialog>
      )}
    </>
  );
}
