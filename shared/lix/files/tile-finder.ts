import { enforce, LIMITS } from "./limits.js";
import { quote, type Report } from "./report.js";
import { TileIndex, type TilePaths, typeSuffix, withoutExtraSlashes } from "./tile-index.js";
import { type GadgetTile, isTileSuffix, type MadeTile, type TerrainTile, type TileSuffix } from "./tiles.js";

/** Where a level's tiles come from. Decoding images is the caller's part. */
export interface TileSupply {
  /** The files at hand, by path below `images`. */
  readonly files: Readonly<Record<string, Uint8Array>>;
  /** Gives a string, the cause, if the image cannot be decoded. */
  decode(suffix: TileSuffix, image: Uint8Array, definition?: Uint8Array): MadeTile | string;
  /** All tiles that exist, to suggest a name from. */
  readonly catalog?: () => TileIndex;
}

export interface FoundTile {
  readonly name: string;
  readonly tile: TerrainTile | GadgetTile;
}

/** Looks up the tiles of one level, and reports what is wrong with each at its first use. */
export class TileFinder {
  /** The types of the tiles for want of which a placement was dropped (LF31). */
  readonly missingSuffixes = new Set<string>();
  private readonly index: TileIndex;
  private readonly byWrittenName = new Map<string, FoundTile | undefined>();
  private readonly byPaths = new Map<TilePaths, FoundTile | undefined>();

  constructor(
    private readonly supply: TileSupply,
    private readonly report: Report,
  ) {
    this.index = new TileIndex(Object.keys(supply.files));
  }

  find(name: string, line: number): FoundTile | undefined {
    if (!this.byWrittenName.has(name)) {
      enforce(LIMITS.tileNames, this.byWrittenName.size + 1, line);
      this.byWrittenName.set(name, this.lookUp(name, line));
    }
    const found = this.byWrittenName.get(name);
    if (!found) this.missingSuffixes.add(typeSuffix(name.trim().toUpperCase()));
    return found;
  }

  private lookUp(name: string, line: number): FoundTile | undefined {
    const candidates = this.index.find(name);
    if (candidates.length !== 1) {
      this.report.error("missing-tile", line, () => `no tile is named ${quote(name)}${this.hint(name, candidates)}`);
      return undefined;
    }
    const [paths] = candidates;
    if (paths.name !== withoutExtraSlashes(name)) {
      this.report.lixDiffers(
        line,
        "it finds a tile only by its exact path, in that letter case and with forward slashes",
      );
    }
    if (!this.byPaths.has(paths)) this.byPaths.set(paths, this.load(paths, line));
    return this.byPaths.get(paths);
  }

  private hint(name: string, candidates: readonly TilePaths[]): string {
    if (candidates.length > 1) return `; it could mean ${quote(candidates[0].name)} or ${quote(candidates[1].name)}`;
    const catalog = this.supply.catalog?.() ?? this.index;
    const otherFormat = catalog.findOtherFormat(name);
    if (otherFormat) return `; save ${quote(otherFormat)} as a PNG file`;
    const nearest = catalog.nearest(name);
    return nearest === undefined ? "" : `; the nearest name is ${quote(nearest)}`;
  }

  private load({ name, image, definition }: TilePaths, line: number): FoundTile | undefined {
    const suffix = typeSuffix(name);
    if (!isTileSuffix(suffix)) {
      this.report.error(
        "bad-tile",
        line,
        `${quote(name)} has the type .${suffix}; Lix knows .S, .H, .G, .T, .W and .F`,
      );
      return undefined;
    }
    const { files } = this.supply;
    const made = this.supply.decode(suffix, files[image], definition === undefined ? undefined : files[definition]);
    if (typeof made === "string") {
      this.report.error("bad-tile", line, `${quote(image)} cannot be read: ${made}`);
      return undefined;
    }
    if (definition !== undefined) {
      if (definition !== `${name}.txt`)
        this.report.lixDiffers(line, "it finds a definition only in its image's letter case");
      for (const problem of made.problems) this.report.adopt(definition, problem, line);
    }
    return made.tile && { name, tile: made.tile };
  }
}
