import { LRUCache } from "lru-cache";
import { type PartySight, SeededRandom } from "../../../sdk/index.js";
import { type Area, clamp, type Size } from "../camera.js";
import { blankContext, lighter, placed, shape } from "../paint.js";
import type { Context2D, Viewport } from "../viewport.js";
import { artOf, type Terrain, TILE, type TileArt } from "./tile-art.js";

type Grid = Pick<PartySight["place"], "width" | "height" | "terrain">;

const SHEET_TILES = 8;
const SHEET = SHEET_TILES * TILE;
/** Several screens of the largest kind. */
const KEPT_PIXELS_MAX = 48_000_000;
const RESOLUTIONS = [0.25, 0.5, 1, 1.5, 2, 3, 4];
const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
] as const;
const CORNER = { x: 0, y: 0 };

export function areaOf({ width, height }: Size): Area {
  return { width: width * TILE, height: height * TILE, torusX: false, torusY: false };
}

/** The picture of a place's terrain, painted in sheets as they come into view. */
export class Ground {
  private readonly art: readonly TileArt[];
  private readonly sheets = new LRUCache<number, HTMLCanvasElement>({
    maxSize: KEPT_PIXELS_MAX,
    sizeCalculation: ({ width, height }) => width * height,
  });
  private resolution = 0;

  constructor(
    private readonly grid: Grid,
    private readonly terrains: readonly Terrain[],
  ) {
    this.art = terrains.map(artOf);
  }

  draw(viewport: Viewport): void {
    const resolution = RESOLUTIONS.find((each) => each >= viewport.scale) ?? RESOLUTIONS[RESOLUTIONS.length - 1];
    if (resolution !== this.resolution) this.sheets.clear();
    this.resolution = resolution;
    const area = areaOf(this.grid);
    for (let y = 0; y < area.height; y += SHEET) {
      for (let x = 0; x < area.width; x += SHEET) {
        const size = { width: Math.min(SHEET, area.width - x), height: Math.min(SHEET, area.height - y) };
        viewport.eachCopy(x, y, size.width, size.height, () => {
          const sheet = this.sheets.get(y * area.width + x) ?? this.paintSheet(x / TILE, y / TILE);
          this.sheets.set(y * area.width + x, sheet);
          viewport.picture(sheet, CORNER, size, { x, y }, resolution);
        });
      }
    }
  }

  /** One pixel for each tile. */
  thumbnail(): HTMLCanvasElement {
    const { width, height } = this.grid;
    const ctx = blankContext(width, height);
    for (let tile = 0; tile < width * height; tile++) {
      ctx.fillStyle = this.terrains[this.grid.terrain[tile]].color;
      ctx.fillRect(tile % width, Math.floor(tile / width), 1, 1);
    }
    return ctx.canvas;
  }

  /** Beyond the edges, the edge's terrain goes on. */
  private terrainAt(x: number, y: number): number {
    const { width, height, terrain } = this.grid;
    return terrain[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
  }

  /** The terrain whose color lies under a tile: so a reef stands in the sea. */
  private floorAt(x: number, y: number): number {
    const own = this.terrainAt(x, y);
    if (this.art[own].lie !== "standing") return own;
    const around = [1, 2].flatMap((far) =>
      SIDES.map(([right, down]) => this.terrainAt(x + right * far, y + down * far)),
    );
    const waters = around.filter((terrain) => this.art[terrain].lie === "water");
    return waters.length > 0 ? Math.min(...waters) : own;
  }

  /** Trees and peaks reach over their tiles' edges, so the tiles around the sheet are painted too. */
  private paintSheet(left: number, top: number): HTMLCanvasElement {
    const ctx = blankContext(SHEET * this.resolution, SHEET * this.resolution);
    ctx.scale(this.resolution, this.resolution);
    for (const layer of [this.paintFloor, this.paintArt]) {
      for (let y = Math.max(0, top - 1); y < Math.min(this.grid.height, top + SHEET_TILES + 1); y++) {
        for (let x = Math.max(0, left - 1); x < Math.min(this.grid.width, left + SHEET_TILES + 1); x++) {
          placed(ctx, (x - left) * TILE, (y - top) * TILE, 0, 1, () => layer.call(this, ctx, x, y));
        }
      }
    }
    return ctx.canvas;
  }

  private paintFloor(ctx: Context2D, x: number, y: number): void {
    const own = this.floorAt(x, y);
    const { color } = this.terrains[own];
    const { lie } = this.art[own];
    ctx.fillStyle = (x + y) % 2 === 0 ? color : lighter(color, 0.025);
    ctx.fillRect(0, 0, TILE, TILE);
    if (lie === "built") return;
    const beside = SIDES.map(([right, down]) => this.floorAt(x + right, y + down));
    const eachSide = (draw: (neighbor: number, side: number) => void): void => {
      for (const [side, neighbor] of beside.entries()) {
        placed(ctx, TILE / 2, TILE / 2, (side * Math.PI) / 2, 1, () => draw(neighbor, side));
      }
    };
    eachSide((neighbor) => {
      if (lie !== "water" || this.art[neighbor].lie === "water") return;
      shape(ctx, "M-16-16H16V-12Q12-9.5 8-12T0-12Q-4-9.5-8-12T-16-12Z", lighter(color, 0.3));
    });
    eachSide((neighbor, side) => {
      const next = (side + 1) % SIDES.length;
      const across = this.floorAt(x + SIDES[side][0] + SIDES[next][0], y + SIDES[side][1] + SIDES[next][1]);
      const isEnclosed = neighbor !== own && neighbor === beside[next] && across !== own;
      if (isEnclosed && this.art[neighbor].lie !== "built") {
        const shore = lie === "water" || this.art[neighbor].lie !== "water" ? 0 : 0.3;
        shape(ctx, "M4-16H16V-4Q16-16 4-16Z", lighter(this.terrains[neighbor].color, shore));
      }
    });
  }

  private paintArt(ctx: Context2D, x: number, y: number): void {
    const own = this.terrainAt(x, y);
    this.art[own].draw(ctx, {
      terrain: this.terrains[own],
      chance: (index) => new SeededRandom(x * 7919 + y * 104_729 + index * 1_299_709).next(),
      isAlike: (right, down) => this.terrainAt(x + right, y + down) === own,
    });
  }
}
