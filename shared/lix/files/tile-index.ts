import { closest } from "fastest-levenshtein";

const SUGGESTION_LENGTH_MAX = 200;

export interface TilePaths {
  /** As the image's file spells it (TL1). */
  readonly name: string;
  readonly image: string;
  /** Only gadgets have one, and they need not. */
  readonly definition?: string;
}

/** The letter that gives a tile's type, or nothing for earth (TL4). */
export function typeSuffix(name: string): string {
  return /\.([A-Z])$/.exec(name)?.[1] ?? "";
}

/** A name as Lix's file system would take it (TL3). */
export function withoutExtraSlashes(name: string): string {
  if (!/^\.?\/|\/\.?\//.test(name)) return name;
  return name
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .join("/");
}

/** The same for all ways in which people write one path. */
function fold(name: string): string {
  const spaced = name.trim().replace(/[ \t\u00a0]+/g, " ");
  return withoutExtraSlashes(spaced.replaceAll("\\", "/")).normalize("NFC").toLowerCase();
}

/** Finds tiles by name among the files below `images`. A name never reaches a file system. */
export class TileIndex {
  private readonly byName = new Map<string, TilePaths>();
  private readonly byFoldedName = new Map<string, TilePaths[]>();
  private readonly otherFormats = new Map<string, string>();

  constructor(paths: readonly string[]) {
    // In this order `.png` comes before `.PNG` (TL2), however the folder was listed.
    const sorted = [...paths].sort().reverse();
    const definitions = sorted.filter((path) => /\.txt$/i.test(path));
    for (const path of sorted) {
      const name = path.slice(0, -".png".length);
      if (/\.(bmp|tga|pcx)$/i.test(path)) this.otherFormats.set(fold(name), path);
      if (!/\.png$/i.test(path) || this.byName.has(name)) continue;
      const tile = { name, image: path, definition: findDefinition(name, definitions) };
      const folded = fold(name);
      this.byName.set(name, tile);
      this.byFoldedName.set(folded, [...(this.byFoldedName.get(folded) ?? []), tile]);
    }
  }

  /** The tile that Lix would take, or else all that differ from the name only in how they are written. */
  find(name: string): readonly TilePaths[] {
    const exact = this.byName.get(withoutExtraSlashes(name));
    return exact ? [exact] : (this.byFoldedName.get(fold(name)) ?? []);
  }

  /** An image of this name that Lix reads and we do not. */
  findOtherFormat(name: string): string | undefined {
    return this.otherFormats.get(fold(name));
  }

  nearest(name: string): string | undefined {
    const folded = closest(fold(name.slice(0, SUGGESTION_LENGTH_MAX)), [...this.byFoldedName.keys()]);
    return this.byFoldedName.get(folded)?.[0].name;
  }
}

function findDefinition(name: string, definitions: readonly string[]): string | undefined {
  if (!/\.[HGTWF]$/.test(name)) return undefined;
  const path = `${name}.txt`;
  const lowerCase = path.toLowerCase();
  if (definitions.includes(path)) return path;
  return definitions.find((other) => other.length === path.length && other.toLowerCase() === lowerCase);
}
