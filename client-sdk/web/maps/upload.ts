import type { MapUpload } from "../../sdk/index.js";
import { listed } from "../words.js";

/** A file that the player has dropped or chosen. */
export interface GivenFile {
  /** With the folders that were dropped, and forward slashes. */
  readonly path: string;
  /** Gives the file as it is on disk now, where the browser allows that. */
  read(): Promise<Blob>;
}

/** The most that any server can be set to take. Reading more would only stall the page. */
const BYTES_MAX = 64 * 2 ** 20;
const NAMES_SHOWN = 2;
const BASE64_CHUNK_BYTES = 3 * 4096;
/** Only a gadget, such as `door.G.png`, has a definition in a .txt beside it. */
const GADGET_PICTURE = /\.[a-z]\.png$/i;
const NO_MAP_FOLDER = /(^|\/)(images|routes|solutions)\//i;

/** Lix's maps, its replays and a README all end in .txt, so the lines tell. A replay may hold its map, and goes first. */
const SORTS = [
  { isReplay: true, name: /\.txt$/i, line: /^[ \t]*(!\s*\d|\+(PLAYER|FRIEND)|\$(FILENAME|GAME_VERSION_REQUIRED))/m },
  { isReplay: true, name: /\.json$/i, line: /"inputs"\s*:/ },
  { isReplay: false, name: /\.txt$/i, line: /^[ \t]*(#[A-Z_]+[ \t]+-?\d+[ \t]*$|\$ENGLISH\s|:[^:\r\n]+:\s*-?\d)/m },
  { isReplay: false, name: /\.ya?ml$/i, line: /^/ },
];

const stemOf = (path: string): string => path.replace(/\.[^./]*$/, "");

async function bytesOf(file: GivenFile): Promise<Uint8Array> {
  const gone = (): never => {
    throw new Error(`The browser can no longer read ${file.path}. Drop it on the page again.`);
  };
  const blob = await file.read().catch(gone);
  if (blob.size > BYTES_MAX) throw new Error(`${file.path} is larger than ${BYTES_MAX / 2 ** 20} MB.`);
  return new Uint8Array(await blob.arrayBuffer().catch(gone));
}

/** Only to look for names in it. The server does the real reading. */
function roughText(bytes: Uint8Array): string {
  const isWide = bytes[0] + bytes[1] === 0xff + 0xfe;
  return new TextDecoder(isWide ? (bytes[0] === 0xff ? "utf-16le" : "utf-16be") : "utf-8").decode(bytes);
}

function base64(bytes: Uint8Array): string {
  let text = "";
  for (let start = 0; start < bytes.length; start += BASE64_CHUNK_BYTES) {
    text += btoa(String.fromCharCode(...bytes.subarray(start, start + BASE64_CHUNK_BYTES)));
  }
  return text;
}

export function isUpload(mapId: string): boolean {
  return mapId.startsWith("upload/");
}

/** A tile that came without its folders goes to the path by which the map names it. */
function tilePath(path: string, mapFolder: string, namedTiles: readonly string[]): string {
  const belowMap = path.startsWith(mapFolder) ? path.slice(mapFolder.length) : path;
  const belowImages = belowMap.replace(/^(.*\/)?images\//i, "");
  const stem = `/${stemOf(belowImages)}`.toLowerCase();
  const named = namedTiles.find(
    (name) => `/${name}`.toLowerCase().endsWith(stem) || stem.endsWith(`/${name}`.toLowerCase()),
  );
  return named === undefined ? belowImages : named + belowImages.slice(stemOf(belowImages).length);
}

interface MainFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** Undefined for a file that is neither a map nor a replay. */
  readonly isReplay?: boolean;
}

/** The one map among the files, or with no map, the one replay. Of a lone text, the server's checker is the judge. */
async function mainFileOf(files: readonly GivenFile[]): Promise<MainFile> {
  const texts = files.filter(({ path }) => SORTS.some(({ name }) => name.test(path)) && !NO_MAP_FOLDER.test(path));
  const sorted = await Promise.all(
    texts.map(async (file): Promise<MainFile> => {
      const bytes = await bytesOf(file);
      const text = roughText(bytes);
      const sort = SORTS.find(({ name, line }) => name.test(file.path) && line.test(text));
      return { path: file.path, bytes, isReplay: sort?.isReplay };
    }),
  );
  if (sorted.length === 1) return sorted[0];
  const maps = sorted.filter(({ isReplay }) => isReplay === false);
  const found = maps.length > 0 ? maps : sorted.filter(({ isReplay }) => isReplay);
  if (found.length === 1) return found[0];
  if (found.length === 0) throw new Error("That is no map or replay. A map is a .txt file from Lix, or a .yaml world.");
  const names = listed(found.slice(0, NAMES_SHOWN).map(({ path }) => path));
  const sort = maps.length > 0 ? "maps" : "replays";
  throw new Error(`Those are ${found.length} ${sort}, among them ${names}. Give one at a time.`);
}

/** Sorts files into one map or replay, and its tiles. */
export async function packUpload(files: readonly GivenFile[]): Promise<{ upload: MapUpload; isReplay: boolean }> {
  const gadgets = files.map(({ path }) => path).filter((path) => GADGET_PICTURE.test(path));
  const definitions = new Set(gadgets.map((path) => `${stemOf(path)}.txt`.toLowerCase()));
  const isTile = ({ path }: GivenFile): boolean => /\.png$/i.test(path) || definitions.has(path.toLowerCase());
  const { path, bytes, isReplay = /\.json$/i.test(path) } = await mainFileOf(files.filter((file) => !isTile(file)));
  const namedTiles = [...roughText(bytes).matchAll(/^:([^:\r\n]+):/gm)].map(([, name]) => name.replaceAll("\\", "/"));
  const names = [...new Set(namedTiles)];
  const folder = path.replace(/[^/]*$/, "");
  const tiles = await Promise.all(
    files.filter(isTile).map(async (tile) => [tilePath(tile.path, folder, names), base64(await bytesOf(tile))]),
  );
  return {
    upload: { name: path.slice(folder.length), file: base64(bytes), tiles: Object.fromEntries(tiles) },
    isReplay,
  };
}
