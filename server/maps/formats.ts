import type { MapFormat } from "./format.js";
import { lixFormat } from "./lix/format.js";
import { partyFormat } from "./party/format.js";

/** The stricter come first: almost any text can be read as a Lix level. */
const FORMATS: readonly MapFormat[] = [partyFormat, lixFormat];

export const KIND_NAMES: readonly string[] = FORMATS.map(({ kind }) => kind).sort();
export const MAP_EXTENSIONS: readonly string[] = FORMATS.flatMap(({ mapExtensions }) => mapExtensions).sort();
export const REPLAY_EXTENSIONS: readonly string[] = FORMATS.map(({ replayExtension }) => replayExtension).sort();
export const REPLAY_BYTES_MAX: number = Math.max(...FORMATS.map(({ replayBytesMax }) => replayBytesMax));
export const PREVIEW_NAME = "preview.png";
export const DRAWING_NAME = "map.json";
const LONE_FILE_NAMES: readonly string[] = FORMATS.flatMap(({ loneFiles }) => Object.keys(loneFiles));

export function formatOfKind(kind: string): MapFormat {
  const format = FORMATS.find((candidate) => candidate.kind === kind);
  if (!format) throw new RangeError(`this version of lixrace has no kind of course named "${kind}"`);
  return format;
}

export function formatOfMapName(name: string): MapFormat | undefined {
  return FORMATS.find(
    ({ mapExtensions, ignoredEndings = [] }) => endsInAny(name, mapExtensions) && !endsInAny(name, ignoredEndings),
  );
}

export function formatOfReplayName(name: string): MapFormat | undefined {
  return FORMATS.find(
    ({ replayExtension, ignoredEndings = [] }) =>
      endsInAny(name, [replayExtension]) && !endsInAny(name, ignoredEndings),
  );
}

/** For a map or replay whose name does not tell its kind. */
export function formatOfContent(file: Uint8Array): MapFormat | undefined {
  return FORMATS.find((format) => format.resembles(file));
}

/** The files of a map that are made together go by the name of one of them. */
export function partOf(name: string): string {
  return name === PREVIEW_NAME || LONE_FILE_NAMES.includes(name) ? name : DRAWING_NAME;
}

function endsInAny(name: string, endings: readonly string[]): boolean {
  return endings.some((ending) => name.toLowerCase().endsWith(ending.toLowerCase()));
}
