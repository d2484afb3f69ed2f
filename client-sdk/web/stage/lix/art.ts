import { LRUCache } from "lru-cache";
import type { Api, LixMapContent } from "../../../sdk/index.js";
import { fetchContent } from "../content.js";

/** A level's description and its pictures. */
export interface LevelArt {
  readonly content: LixMapContent;
  /** By file name: the land and each gadget's sheet. */
  readonly pictures: ReadonlyMap<string, ImageBitmap>;
}

/** What the lobby's preview has loaded is there at once for the countdown. */
const loaded = new LRUCache<string, LevelArt, Api>({
  max: 2,
  ignoreFetchAbort: true,
  fetchMethod: (hash, _stale, { context }) => fetchLevelArt(context, hash),
});

export function loadLevelArt(api: Api, hash: string): Promise<LevelArt> {
  return loaded.forceFetch(hash, { context: api });
}

async function fetchLevelArt(api: Api, hash: string): Promise<LevelArt> {
  const content: LixMapContent = await (await fetchContent(api, hash, "map.json")).json();
  const files = new Set([content.land, ...content.gadgets.map(({ sheet }) => sheet.file)]);
  const loadPicture = async (file: string): Promise<[string, ImageBitmap]> => {
    const blob = await (await fetchContent(api, hash, file)).blob();
    // A color profile would shift the exact colors of the tiles (TL32).
    return [file, await createImageBitmap(blob, { colorSpaceConversion: "none" })];
  };
  return { content, pictures: new Map(await Promise.all([...files].map(loadPicture))) };
}

export function pictureOf({ pictures }: LevelArt, file: string): ImageBitmap {
  return pictures.get(file) as ImageBitmap;
}

export function backgroundOf({ content }: LevelArt): string {
  return `rgb(${content.background.join(" ")})`;
}
