import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { MapRef } from "../../sdk/index.js";
import { hashOf } from "../route.js";
import { api } from "../server.js";
import { useLoaded } from "../ui/hooks.js";
import { Problems } from "../ui/notices.js";
import { Page } from "../ui/page.js";
import { counted } from "../words.js";
import { LixOffer } from "./lix-offer.js";
import { MAP_REFRESH_MS, MapBrowser } from "./map-browser.js";
import { MapDialog } from "./map-dialog.js";

export function MapsPage(): JSX.Element {
  const [picked, setPicked] = useState<MapRef>();
  return (
    <Page title="Maps">
      <header class="row heading">
        <h1>Maps</h1>
        <p class="dim grow wide-only">Made one yourself? Drop its file on this page, with any tiles of its own.</p>
        <a class="button small" href={hashOf("skills")}>
          What the skills do
        </a>
      </header>
      <BrokenMaps />
      <MapBrowser onPick={setPicked} />
      <LixOffer />
      {picked && <MapDialog map={picked} onClose={() => setPicked(undefined)} />}
    </Page>
  );
}

function BrokenMaps(): JSX.Element | null {
  const { value: reports = [] } = useLoaded("reports", () => api.mapReports(), { everyMs: MAP_REFRESH_MS });
  if (reports.length === 0) return null;
  return (
    <details class="broken-maps">
      <summary>{counted(reports.length, "file")} on the server cannot be played</summary>
      {reports.map(({ id, problems }) => (
        <section key={id}>
          <a href={hashOf("playtest", id)}>{id}</a>
          <Problems problems={problems} />
        </section>
      ))}
    </details>
  );
}
