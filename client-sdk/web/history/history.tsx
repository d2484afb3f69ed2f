import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { OpenFile } from "../maps/open-file.js";
import { goInstead } from "../navigation.js";
import { ownProfile } from "../players/own-profile.js";
import { Segments } from "../ui/fields.js";
import { Page } from "../ui/page.js";
import { MatchList } from "./match-list.js";

const TABS = [
  ["", "Public"],
  ["yours", "Yours"],
] as const;

export function History({ tab }: { tab: string }): JSX.Element {
  const ownId = useStore(ownProfile)?.id;
  const showsOwn = tab === "yours";
  return (
    <Page title="History">
      <header class="row heading">
        <h1>History</h1>
        <p class="dim grow">
          {showsOwn
            ? "Your matches on all your devices, private ones too."
            : "Time trials, and the matches of open rooms."}
        </p>
        <Segments
          label="Whose"
          value={showsOwn ? tab : ""}
          options={TABS}
          onChange={(to) => goInstead("history", to)}
        />
        <OpenFile what="replay" />
      </header>
      {!showsOwn && <MatchList />}
      {showsOwn && ownId && <MatchList player={ownId} />}
    </Page>
  );
}
