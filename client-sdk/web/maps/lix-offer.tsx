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
        <h3>Want many more maps?</h3>
        <p class="dim">
          Lix's own are in the public domain. Fetch them, then start the server with <code>--lix LixD</code>.
        </p>
      </div>
      <CopyField
        label="The command that fetches Lix's maps"
        text="git clone --depth 1 https://github.com/SimonN/LixD"
      />
    </section>
  );
}
