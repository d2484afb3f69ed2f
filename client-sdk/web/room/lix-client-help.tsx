import { useStore } from "@nanostores/preact";
import { Download, Monitor } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api, serverInfo, shareableLink } from "../server.js";
import { Dialog } from "../ui/dialog.js";

/** On a server that lets Lix's own client in, says how to connect: with a code, to that room. */
export function LixClientHelp({ code }: { code?: string }): JSX.Element | null {
  const info = useStore(serverInfo);
  const [isOpen, setOpen] = useState(false);
  if (info?.lixPort === undefined) return null;
  return (
    <>
      <button type="button" class="button small wide-only" onClick={() => setOpen(true)}>
        <Monitor /> {code ? "Join from Lix" : "Play from Lix"}
      </button>
      {isOpen && (
        <Dialog title="Play from Lix itself" onClose={() => setOpen(false)}>
          <ol class="steps">
            <li>In Lix 0.10, choose Network Game.</li>
            <li>
              Connect to <code>{new URL(shareableLink("", info)).hostname}</code>, port <code>{info.lixPort}</code>.
            </li>
            <li>
              {code ? "Say" : "Pick a room from the list, or for a private one say"} <code>/join {code ?? "CODE"}</code>{" "}
              in the chat. <code>/help</code> lists the other commands.
            </li>
          </ol>
          <p class="dim">
            The maps that come with lixrace have tiles that Lix lacks. Unpack those into Lix's folder, and restart Lix.
          </p>
          <a class="button" href={`${api.baseUrl}api/tiles.zip`} download>
            <Download /> Download the tiles
          </a>
        </Dialog>
      )}
    </>
  );
}
