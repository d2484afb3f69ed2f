import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { Admin } from "./admin/admin.js";
import { History } from "./history/history.js";
import { Records } from "./history/records.js";
import { Home } from "./home/home.js";
import { FileDrop } from "./maps/file-drop.js";
import { MapsPage } from "./maps/maps-page.js";
import { route } from "./navigation.js";
import { Account } from "./players/account.js";
import { Leaderboard } from "./players/leaderboard.js";
import { followOwnProfile } from "./players/own-profile.js";
import { PlayerPage } from "./players/player-page.js";
import { LinkPage } from "./players/sign-in.js";
import { Playtest } from "./practice/playtest.js";
import { Practice } from "./practice/practice.js";
import { Room } from "./room/room.js";
import { groupCodeIn, type Route } from "./route.js";
import { fetchServerInfo } from "./server.js";
import { Skills } from "./skills/skills.js";
import { OpenQuestion } from "./ui/questions.js";
import { Toasts } from "./ui/toasts.js";
import { Replay } from "./watch/replay.js";
import { explained } from "./words.js";

export function App(): JSX.Element {
  const [error] = useErrorBoundary((thrown) => console.error(thrown));
  const shown = useStore(route);
  useEffect(fetchServerInfo, []);
  useEffect(followOwnProfile, []);
  if (error) return <Crash error={error} />;
  return (
    <>
      {screenOf(shown)}
      <FileDrop />
      <OpenQuestion />
      <Toasts />
    </>
  );
}

function screenOf({ screen, subject }: Route): JSX.Element {
  switch (screen) {
    case "home":
      return <Home />;
    case "room":
      return <Room key={subject} code={groupCodeIn(`room/${subject}`) ?? subject} />;
    case "maps":
      return <MapsPage />;
    case "history":
      return <History tab={subject} />;
    case "records":
      return <Records map={subject} />;
    case "ratings":
      return <Leaderboard />;
    case "player":
      return <PlayerPage key={subject} id={subject} />;
    case "account":
      return <Account />;
    case "link":
      return <LinkPage code={subject} />;
    case "replay":
      return <Replay key={subject} matchId={subject} />;
    case "playtest":
      return <Playtest key={subject} mapId={subject} />;
    case "practice":
      return <Practice key={subject} mapId={subject} />;
    case "skills":
      return <Skills />;
    case "admin":
      return <Admin tab={subject} />;
  }
}

function Crash({ error }: { error: unknown }): JSX.Element {
  return (
    <main class="panel lone">
      <h1>The page has stumbled</h1>
      <p>{explained(error)}</p>
      <p class="dim">If you were in a match, your seat is waiting for you.</p>
      <button type="button" class="button primary" onClick={() => location.reload()}>
        Reload
      </button>
    </main>
  );
}
