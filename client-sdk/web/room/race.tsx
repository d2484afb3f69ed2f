import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Course, Match } from "../../sdk/index.js";
import { useCell } from "../cell.js";
import { Arena } from "../hud/arena.js";
import { RaceClock } from "../hud/race-clock.js";
import { Scoreboard } from "../hud/scoreboard.js";
import { showsGhost } from "../preferences.js";
import { api } from "../server.js";
import { matchEvents, Stage } from "../stage/index.js";
import { useTitle } from "../ui/hooks.js";
import { titleOf } from "../words.js";
import { Chat } from "./chat.js";
import { ConnectionNotice } from "./connection-notice.js";
import { Hint } from "./hint.js";
import { ownColor, teamsOf } from "./members.js";
import { RaceTools } from "./race-tools.js";
import { Results } from "./results.js";
import { Solved, useRecordRun } from "./time-trial.js";

/** A room from its countdown to its standings. */
export function Race({ match }: { match: Match }): JSX.Element {
  const { state, phase, confirmed, result } = match;
  const { kind, hash } = state.map;
  const color = ownColor(match);
  const record = useRecordRun(match);
  const ghost = useCell(showsGhost) ? record?.timeline : undefined;
  const away = teamsOf(match).filter(({ members }) => members.every(({ player }) => !player.connected));
  const shownTick = useRef(0);
  const predict = (): Course | undefined => {
    const course = match.predict();
    shownTick.current = course?.race.tick ?? 0;
    return course;
  };
  useTitle(titleOf(state.map));
  const bar = (
    <>
      <Scoreboard course={confirmed} own={color} away={away.map((team) => team.color)} />
      <RaceClock race={confirmed?.race} recordTicks={record?.ticks} />
      <RaceTools match={match} hasRecord={record !== undefined} />
    </>
  );
  return (
    <Arena bar={bar}>
      <Stage
        api={api}
        map={{ kind, hash }}
        course={predict}
        ghost={ghost && (() => ghost.seek(shownTick.current))}
        color={color}
        act={color && !result ? (action) => match.act(action) : undefined}
        events={matchEvents(match)}
        countdown={phase === "countdown" ? state.countdown : undefined}
      >
        {color && !result && <Hint match={match} />}
        {color && !result && <Solved match={match} />}
        <Chat match={match} floating />
      </Stage>
      {result && <Results match={match} result={result} recordTicks={record?.ticks} />}
      <ConnectionNotice match={match} />
    </Arena>
  );
}
