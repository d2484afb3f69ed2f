import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { serverInfo } from "../server.js";
import { CopyField } from "../ui/copy-field.js";

/** On a server without Lix's own maps, says how to get them. */
export function LixOffer(): JSX.Element | null {
  if (useStore(serverInfo)?.hasLixMaps !== false) return null;
  return (
    <section class="lix-offer">
      <div>
        <h2>Want many more maps?</h2>
        <p class="dim">
          Lix's own are in the public domain. Whoever runs this server can fetch them, and start it again.
        </p>
      </div>
      <CopyField label="The command that fetches Lix's maps" text="npx lixrace get-lix" />
    </section>
  );
}
