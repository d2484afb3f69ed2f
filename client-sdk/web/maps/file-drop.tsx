import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { LixraceError } from "../../sdk/index.js";
import { route } from "../navigation.js";
import { currentRoom } from "../room/current-room.js";
import { Dialog } from "../ui/dialog.js";
import { Failure, Notice, Waiting } from "../ui/notices.js";
import { droppedFiles } from "./given-files.js";
import { importFiles, lastImport, mapTaker } from "./imports.js";
import { MapDialog } from "./map-dialog.js";

/** A drag that leaves the window fires no event that says so reliably. It only stops firing `dragover`. */
const DRAG_SILENCE_MS = 400;

const close = (): void => lastImport.set(undefined);

route.listen(close);

/** Takes maps and replays that are dropped anywhere on the page, and shows what the checker says. */
export function FileDrop(): JSX.Element | null {
  const isDragging = useFileDrag();
  const shown = useStore(lastImport);
  if (isDragging) return <div class="drop-veil">Drop a map, a world or a replay</div>;
  if (!shown) return null;
  if (shown.step === "passed") return <MapDialog map={shown.map} onTake={takerOfMaps()} onClose={close} />;
  return (
    <Dialog title="Your file" size="medium" onClose={close}>
      {shown.step === "failed" ? <Failure error={shown.error} /> : <Waiting>Checking</Waiting>}
      {shown.step === "failed" && lacksTiles(shown.error) && (
        <Notice>If those tiles are your own, drop them too: together with the file, or as their whole folder.</Notice>
      )}
    </Dialog>
  );
}

function lacksTiles(error: unknown): boolean {
  return error instanceof LixraceError && (error.problems ?? []).some(({ code }) => code === "level/missing-tile");
}

function takerOfMaps(): ((mapId: string) => void) | undefined {
  const match = currentRoom.get()?.match;
  const hostsLobby = route.get().screen === "room" && match?.phase === "lobby" && match.me?.host;
  return mapTaker.get() ?? (hostsLobby ? (mapId) => match.setMap(mapId) : undefined);
}

function useFileDrag(): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const follow = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      clearTimeout(timer);
      timer = setTimeout(setDragging, DRAG_SILENCE_MS, false);
      setDragging(event.type !== "drop");
      if (event.type === "drop") void importFiles(droppedFiles(event.dataTransfer));
    };
    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "drop"] as const)
      addEventListener(type, follow, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return isDragging;
}
