import { atom } from "nanostores";
import type { MapDetails, OpenedReplay } from "../../sdk/index.js";
import { go } from "../navigation.js";
import { api } from "../server.js";
import { type GivenFile, isReplay, packUpload } from "./upload.js";

export type Import =
  | { readonly step: "checking" }
  | { readonly step: "failed"; readonly error: unknown }
  | { readonly step: "passed"; readonly map: MapDetails };

/** What has become of the files that were last given, until the player has seen it. */
export const lastImport = atom<Import | undefined>(undefined);
/** Set while a map is being picked, so that a dropped one can be the pick. */
export const mapTaker = atom<((mapId: string) => void) | undefined>(undefined);
/** The replay that was last opened from a file, with a count that tells it from the one before. */
export const replayFile = atom<{ readonly count: number; readonly replay: OpenedReplay } | undefined>(undefined);

/** By the id of its upload, the files that a map came from, and what was last made of them. */
const sources = new Map<string, { readonly files: readonly GivenFile[]; sent: string; details: MapDetails }>();

/** Has the server check a map with its tiles, or read a replay. Without `what`, the files tell which it is. */
export async function importFiles(given: Promise<readonly GivenFile[]>, what?: "map" | "replay"): Promise<void> {
  const checking: Import = { step: "checking" };
  lastImport.set(checking);
  const outcome = await given
    .then(async (files) => {
      const opensReplay = what === "replay" || (files.length === 1 && (await isReplay(files[0])));
      return opensReplay ? openReplay(files[0]) : uploadMap(files);
    })
    .catch((error): Import => ({ step: "failed", error }));
  if (lastImport.get() === checking) lastImport.set(outcome);
}

async function openReplay(file: GivenFile): Promise<undefined> {
  const replay = await api.openReplay(await file.read());
  replayFile.set({ count: (replayFile.get()?.count ?? 0) + 1, replay });
  go("replay");
}

async function uploadMap(files: readonly GivenFile[]): Promise<Import> {
  const upload = await packUpload(files);
  const details = await api.uploadMap(upload);
  sources.set(details.id, { files, sent: JSON.stringify(upload), details });
  return { step: "passed", map: details };
}

/** Whether the page still holds the files of a dropped map. After a reload it does not. */
export function isFollowed(mapId: string): boolean {
  return sources.has(mapId);
}

/** A map as its file is now. One that was dropped is read from disk again, and sent only if it has changed. */
export async function newestVersion(mapId: string): Promise<MapDetails> {
  const source = sources.get(mapId);
  if (!source) return api.map(mapId);
  const upload = await packUpload(source.files);
  const sent = JSON.stringify(upload);
  if (sent !== source.sent) Object.assign(source, { details: await api.uploadMap(upload), sent });
  return source.details;
}
