import type { MapUpload } from "../../sdk/index.js";

/** A file that the player has dropped or chosen. */
export interface GivenFile {
  /** With the folders that were dropped, and forward slashes. */
  readonly path: string;
  /** Gives the file as it is on disk now, where the browser allows that. */
  read(): Promise<Blob>;
}

/** The most that any server can be set to take. Reading more would only stall the page. */
const BYTES_MAX = 64 * 2 ** 20;
const BASE64_CHUNK_BYTES = 3 * 4096;
/** Only a gadget, such as `door.G.png`, has a definition in a .txt beside it. */
const GADGET_PICTURE = /\.[a-z]\.png$/i;
const NO_MAP_FOLDER = /(^|\/)(images|routes|solutions)\//i;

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

/** Lix's replays end in .txt like its maps, but they alone have players. */
export async function isReplay(file: GivenFile): Promise<boolean> {
  if (/\.json$/i.test(file.path)) return true;
  return /\.txt$/i.test(file.path) && /^\+(PLAYER|FRIEND)\b/m.test(roughText(await bytesOf(file)));
}

/** A tile that came without its folders goes to the path by which the map names it. */
function tilePath(path: string, namedTiles: readonly string[]): string {
  const belowImages = path.replace(/^(.*\/)?images\//i, "");
  const stem = `/${stemOf(belowImages)}`.toLowerCase();
  const named = namedTiles.find(
    (name) => `/${name}`.toLowerCase().endsWith(stem) || stem.endsWith(`/${name}`.toLowerCase()),
  );
  return named === undefined ? belowImages : named + belowImages.slice(stemOf(belowImages).length);
}

/** Sorts files into one map and its tiles. */
export async function packUpload(files: readonly GivenFile[]): Promise<MapUpload> {
  const gadgets = files.map(({ path }) => path).filter((path) => GADGET_PICTURE.test(path));
  const definitions = new Set(gadgets.map((path) => `${stemOf(path)}.txt`.toLowerCase()));
  const isTile = ({ path }: GivenFile): boolean => /\.png$/i.test(path) || definitions.has(path.toLowerCase());
  const maps = files.filter(
    (file) => /\.(txt|ya?ml)$/i.test(file.path) && !isTile(file) && !NO_MAP_FOLDER.test(file.path),
  );
  if (maps.length === 0) throw new Error("That is no map. A map is a .txt file from Lix, or a .yaml world.");
  if (maps.length > 1) throw new Error(`Those are ${maps.length} maps. Give one at a time.`);
  const bytes = await bytesOf(maps[0]);
  const namedTiles = [...roughText(bytes).matchAll(/^:([^:\r\n]+):/gm)].map(([, name]) => name.replaceAll("\\", "/"));
  const names = [...new Set(namedTiles)];
  const tiles = await Promise.all(
    files.filter(isTile).map(async (tile) => [tilePath(tile.path, names), base64(await bytesOf(tile))]),
  );
  return { name: maps[0].path.replace(/^.*\//, ""), file: base64(bytes), tiles: Object.fromEntries(tiles) };
}
