import { Film, Lightbulb, LogOut, RotateCcw, Timer, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { CourseMap, Input, MapDetails, MatchSummary } from "../../sdk/index.js";
import { Arena } from "../hud/arena.js";
import { BarButton, NoteButton } from "../hud/bar-button.js";
import { RaceClock } from "../hud/race-clock.js";
import { Scoreboard } from "../hud/scoreboard.js";
import { Tools } from "../hud/tools.js";
import { kindOf } from "../kinds.js";
import { isPuzzle, nextPuzzle } from "../maps/progress.js";
import { go } from "../navigation.js";
import { kept } from "../preferences.js";
import { startTimeTrial } from "../room/current-room.js";
import { hashOf } from "../route.js";
import { api, client } from "../server.js";
import { Stage } from "../stage/index.js";
import { useScreenKeys } from "../stage/screen-keys.js";
import { useLoaded } from "../ui/hooks.js";
import { Failure, Waiting } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { PlaybackBar, usePlayback } from "../watch/playback-bar.js";
import { counted, exactTime, explained, titleOf } from "../words.js";
import { AdviceNote, useAdviser } from "./advice.js";
import { LocalRun } from "./local-run.js";

const COLOR = "garden";
const PLAYER = 0;

interface Attempt {
  readonly hash: string;
  readonly inputs: readonly Input[];
}

/** The last unsolved run. A phone reloads a tab as it pleases, and a puzzle may be an hour's work. */
const lastAttempt = kept<Attempt | null>("lixrace practice v1", null, (stored) =>
  Array.isArray((stored as Attempt)?.inputs),
);

/** A map by the rules of a time trial, with the clock in the player's hands. */
export function Practice({ mapId }: { mapId: string }): JSX.Element {
  const { value, error } = useLoaded(mapId, async () => {
    const details = await api.map(mapId);
    return { details, map: await api.loadMap(details) };
  });
  if (value) return <Run {...value} />;
  return (
    <LonePage title="Practice">{error === undefined ? <Waiting>Loading</Waiting> : <Failure error={error} />}</LonePage>
  );
}

/** An attempt goes on from its last move, in a pause. */
function resume(map: CourseMap, hash: string): LocalRun {
  const attempt = lastAttempt.get();
  const inputs = attempt?.hash === hash ? attempt.inputs : [];
  const run = new LocalRun(map, [COLOR], inputs);
  run.seek(inputs.at(-1)?.tick ?? 0);
  run.setPaused(inputs.length > 0);
  return run;
}

function Run({ details, map }: { details: MapDetails; map: CourseMap }): JSX.Element {
  const run = useMemo(() => resume(map, details.hash), [map, details]);
  usePlayback(run);
  const { course, inputs } = run.timeline;
  const { race } = course;
  const { solvedTick } = race;
  useEffect(
    () => lastAttempt.set(solvedTick === undefined ? { hash: details.hash, inputs } : null),
    [solvedTick, inputs.length, inputs.at(-1)],
  );
  const undo = (): void => run.undo(PLAYER);
  const restart = (): void => {
    run.seek(0);
    run.playOut(PLAYER, []);
  };
  const adviser = useAdviser(run, PLAYER);
  const hint = solvedTick === undefined && !course.isOver ? adviser.hint : undefined;
  const cap = useScreenKeys(kindOf(details), { undo, restart, hint });
  const title = titleOf(details);
  const bar = (
    <>
      <Scoreboard course={course} own={COLOR} />
      <RaceClock race={race} soloNote="Practice" />
      <Tools title={title}>
        <BarButton label="Start over" cap={cap("restart")} icon={<RotateCcw />} onUse={restart} />
        <BarButton label="Time trial" icon={<Timer />} onUse={() => startTimeTrial(details.id)} />
        <BarButton label="Leave" icon={<LogOut />} onUse={() => go("maps")} />
      </Tools>
    </>
  );
  const deck = (
    <>
      <PlaybackBar playback={run} />
      <BarButton label="Undo" cap={cap("undo")} icon={<Undo2 />} disabled={inputs.length === 0} onUse={undo} />
      <BarButton label="Hint" cap={cap("hint")} icon={<Lightbulb />} disabled={!hint} onUse={adviser.hint} />
      <span class="gauge position">tick {race.tick}</span>
      <bdi class="deck-title grow">{title}</bdi>
    </>
  );
  return (
    <Arena title={`Practice on ${title}`} bar={bar} deck={deck} deckIsShort>
      <Stage
        api={api}
        map={details}
        course={() => run.frame(performance.now())}
        color={COLOR}
        advice={adviser.move}
        act={(action) => run.act(PLAYER, action)}
        events={run.onEvent}
      >
        <div class="notes" data-overlay>
          <AdviceNote adviser={adviser} map={details} />
          {solvedTick === undefined && <LaterMoves run={run} />}
          {solvedTick !== undefined && (
            <Solved map={details} tick={solvedTick} inputs={inputs.filter(({ tick }) => tick <= solvedTick)} />
          )}
          {solvedTick === undefined && course.isOver && (
            <p class="note" role="status">
              Saved {race.points(0)} of the {race.setup.requiredPoints} needed. Rewind, or start over.
              <NoteButton label="Start over" onUse={restart} />
            </p>
          )}
        </div>
      </Stage>
    </Arena>
  );
}

/** A rewind keeps the moves that it passes, so that looking back costs nothing. A new move takes their place. */
function LaterMoves({ run }: { run: LocalRun }): JSX.Element | null {
  const { inputs, tick } = run.timeline;
  // While it runs, a move that was just made waits for the next tick.
  const count = inputs.filter((input) => input.tick > tick + (run.isPaused ? 0 : 1)).length;
  if (count === 0) return null;
  return (
    <p class="note low">
      {counted(count, "later move")} will be played.
      <NoteButton label="Take back" onUse={() => run.takeBack(PLAYER)} />
    </p>
  );
}

/** By map and inputs, so that watching a solution's end again does not store it again. */
const savings = new Map<string, Promise<MatchSummary>>();

/** Has the server check the run and keep it. */
function Solved({ map, tick, inputs }: { map: MapDetails; tick: number; inputs: readonly Input[] }): JSX.Element {
  const key = JSON.stringify([map.hash, tick, inputs]);
  const next = useLoaded(map.id, async () => (isPuzzle(map) ? nextPuzzle(map.id) : undefined)).value;
  const [tries, setTries] = useState(0);
  const { value: saved, error } = useLoaded(`${tries} ${key}`, () => {
    const saving = savings.get(key) ?? client.account.savePractice(map.id, inputs);
    savings.set(key, saving);
    saving.catch(() => savings.delete(key));
    return saving;
  });
  return (
    <div class="solved" role="status">
      <h2>Solved in {exactTime(tick)}</h2>
      {error !== undefined && <p>The run is not saved. {explained(error)}</p>}
      <div class="row">
        {error !== undefined && (
          <button type="button" class="button small" onClick={() => setTries(tries + 1)}>
            Try again
          </button>
        )}
        {error === undefined && !saved && <p class="waiting">Checking the run</p>}
        {saved && (
          <a class="button small" href={hashOf("replay", saved.matchId)}>
            <Film /> Replay
          </a>
        )}
        {saved && next && (
          <a class="button small primary" href={hashOf("practice", next.id)}>
            Next puzzle
          </a>
        )}
      </div>
    </div>
  );
}
