import type { GivenFile } from "./upload.js";

const FILES_MAX = 2000;

export function chosenFiles(files: FileList | null): GivenFile[] {
  return [...(files ?? [])].map((file) => ({ path: file.name, read: async () => file }));
}

/** Everything that was dropped, with the files inside any folders. Call it before the event is over. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<GivenFile[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return chosenFiles(files);
  const found: GivenFile[] = [];
  // The list grows while it is walked, as folders are opened.
  for (const entry of entries) {
    if (entries.length > FILES_MAX) throw new Error(`That is more than ${FILES_MAX} files.`);
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory) {
      entries.push(...(await contentsOf(entry as FileSystemDirectoryEntry)));
    } else {
      const read = (): Promise<Blob> =>
        new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      found.push({ path: entry.fullPath.slice(1), read });
    }
  }
  return found;
}

async function contentsOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const contents: FileSystemEntry[] = [];
  while (contents.length <= FILES_MAX) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) break;
    contents.push(...batch);
  }
  return contents;
}
