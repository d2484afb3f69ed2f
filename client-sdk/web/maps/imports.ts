import { atom } from "nanostores";
import type { MapDetails, OpenedReplay } from "../../sdk/index.js";
import { go } from "../navigation.js";
import { kept } from "../preferences.js";
import { api } from "../server.js";
import { type GivenFile, packUpload } from "./upload.js";

const EDITS_KEPT = 50;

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
/** Each edit is an upload with an id of its own, while the address bar keeps the first. These outlast a reload. */
const edits = kept<readonly { readonly first: string; readonly last: string }[]>("lixrace edits v1", [], Array.isArray);

/** Has the server check a map or read a replay, with its tiles. Without `what`, the files tell which it is. */
export async function importFiles(given: Promise<readonly GivenFile[]>, what?: "map" | "replay"): Promise<void> {
  const checking: Import = { step: "checking" };
  lastImport.set(checking);
  const outcome = await given.then((files) => send(files, what)).catch((error): Import => ({ step: "failed", error }));
  if (lastImport.get() === checking) lastImport.set(outcome);
}

async function send(files: readonly GivenFile[], what?: "map" | "replay"): Promise<Import | undefined> {
  const { upload, isReplay } = await packUpload(files);
  if (isReplay || what === "replay") {
    replayFile.set({ replay: await api.openReplay(upload), count: (replayFile.get()?.count ?? 0) + 1 });
    go("replay");
    return undefined;
  }
  const details = await api.uploadMap(upload);
  sources.set(details.id, { files, sent: JSON.stringify(upload), details });
  noteEdit(details.id, details.id);
  return { step: "passed", map: details };
}

function noteEdit(first: string, last: string): void {
  edits.set([{ first, last }, ...edits.get().filter((edit) => edit.first !== first)].slice(0, EDITS_KEPT));
}

/** Whether the page still holds the files of a dropped map. After a reload it does not. */
export function isFollowed(mapId: string): boolean {
  return sources.has(mapId);
}

/** A map as its file is now. One that was dropped is read from disk again, and sent only if it has changed. */
export async function newestVersion(mapId: string): Promise<MapDetails> {
  const source = sources.get(mapId);
  if (!source) return api.map(edits.get().find(({ first }) => first === mapId)?.last ?? mapId);
  const { upload } = await packUpload(source.files);
  const sent = JSON.stringify(upload);
  if (sent !== source.sent) Object.assign(source, { details: await api.uploadMap(upload), sent });
  noteEdit(mapId, source.details.id);
  return source.details;
}
