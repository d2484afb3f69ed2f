import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Course, Match } from "../../sdk/index.js";
import { Arena } from "../hud/arena.js";
import { RaceClock } from "../hud/race-clock.js";
import { Scoreboard } from "../hud/scoreboard.js";
import { showsGhost } from "../preferences.js";
import { api } from "../server.js";
import { matchEvents, Stage } from "../stage/index.js";
import { exactTime, titleOf } from "../words.js";
import { Chat } from "./chat.js";
import { ConnectionNotice } from "./connection-notice.js";
import { Hint } from "./hint.js";
import { ownColor, teamsOf } from "./members.js";
import { RaceTools } from "./race-tools.js";
import { Results } from "./results.js";
import { Solved, TrialNote, useRecordRun } from "./time-trial.js";

/** A room from its countdown to its standings. */
export function Race({ match }: { match: Match }): JSX.Element {
  const { state, phase, confirmed, result } = match;
  const { kind, hash } = state.map;
  const color = ownColor(match);
  const record = useRecordRun(match);
  const ghost = useStore(showsGhost) ? record?.timeline : undefined;
  const away = teamsOf(match).filter(({ members }) => members.every(({ player }) => !player.connected));
  const shownTick = useRef(0);
  const predict = (): Course | undefined => {
    const course = match.predict();
    shownTick.current = course?.race.tick ?? 0;
    return course;
  };
  const bar = (
    <>
      <Scoreboard course={confirmed} own={color} away={away.map((team) => team.color)} />
      <RaceClock race={confirmed?.race} soloNote={record ? `Record ${exactTime(record.ticks)}` : "Time trial"} />
      <RaceTools match={match} hasRecord={record !== undefined} />
    </>
  );
  return (
    <Arena title={titleOf(state.map)} bar={bar}>
      <Stage
        api={api}
        map={{ kind, hash }}
        course={predict}
        ghost={ghost && (() => ghost.seek(shownTick.current))}
        color={color}
        act={color && !result ? (action) => match.act(action) : undefined}
        events={matchEvents(match)}
        banner={color && !result && <Hint match={match} color={color} />}
        countdown={phase === "countdown" ? state.countdown : undefined}
      >
        <div class="notes" data-overlay>
          {color && !result && <Solved match={match} />}
        </div>
        <Chat match={match} floating />
      </Stage>
      {result && (
        <Results match={match} result={result}>
          <TrialNote match={match} result={result} ticksToBeat={record?.ticks} />
        </Results>
      )}
      <ConnectionNotice match={match} />
    </Arena>
  );
}
