import { AIR, type Color, type LixMap, type LixWorld, type Rectangle, type TerrainView } from "../../../sdk/index.js";
import { COLOR_LOOKS } from "../../theme.js";
import { blankContext, channelsOf, darker, lighter } from "../paint.js";
import type { Context2D, Viewport } from "../viewport.js";

/** The land is cut into sheets, since a browser copies a whole canvas when part of it changes. Chunks divide it. */
const SHEET_PIXELS = 256;
const CORNER = { x: 0, y: 0 };

interface Sheet extends Rectangle {
  readonly ctx: Context2D;
}

type Shades = Uint32Array;

/** The terrain's picture (TL29), kept in step with a world by repainting the chunks that differ. */
export class Land {
  /** Rises with each change of the picture. */
  version = 0;
  private readonly original: ImageData;
  private readonly originalPixels: Uint32Array;
  private readonly sheets: Sheet[] = [];
  private drawn: { map: LixMap; colors: string; terrain: TerrainView } | undefined;

  constructor(picture: ImageBitmap) {
    const whole = blankContext(picture.width, picture.height);
    whole.drawImage(picture, 0, 0);
    const original = whole.getImageData(0, 0, picture.width, picture.height);
    this.original = original;
    this.originalPixels = new Uint32Array(original.data.buffer);
    for (let y = 0; y < original.height; y += SHEET_PIXELS) {
      for (let x = 0; x < original.width; x += SHEET_PIXELS) {
        const [width, height] = [
          Math.min(SHEET_PIXELS, original.width - x),
          Math.min(SHEET_PIXELS, original.height - y),
        ];
        this.sheets.push({ x, y, width, height, ctx: blankContext(width, height) });
      }
    }
    for (const { ctx, x, y } of this.sheets) ctx.putImageData(original, -x, -y);
  }

  /** The world may be at any tick, earlier ones too. */
  follow({ map, race, terrain }: LixWorld): void {
    const colors = race.setup.teams.map(({ color }) => color);
    // Terrains of two loadings of a map cannot be compared, and under another lineup a team has another color.
    if (this.drawn && (this.drawn.map !== map || this.drawn.colors !== colors.join())) {
      this.repaint(this.drawn.terrain, this.drawn.map.terrain, []);
      this.drawn = undefined;
    }
    const hasChanged = this.repaint(this.drawn?.terrain ?? map.terrain, terrain, colors);
    if (hasChanged || !this.drawn) this.drawn = { map, colors: colors.join(), terrain: terrain.snapshot() };
  }

  draw(viewport: Viewport): void {
    for (const sheet of this.sheets) viewport.picture(sheet.ctx.canvas, CORNER, sheet, sheet);
  }

  private repaint(before: TerrainView, terrain: TerrainView, colors: readonly Color[]): boolean {
    const chunks = terrain.changedChunks(before);
    if (chunks.length === 0) return false;
    const columns = Math.ceil(this.original.width / SHEET_PIXELS);
    const shades = colors.map(brickShades);
    for (const chunk of chunks) {
      const sheet = this.sheets[Math.floor(chunk.y / SHEET_PIXELS) * columns + Math.floor(chunk.x / SHEET_PIXELS)];
      sheet.ctx.putImageData(this.paintChunk(chunk, terrain, shades), chunk.x - sheet.x, chunk.y - sheet.y);
    }
    this.version++;
    return true;
  }

  private paintChunk(chunk: Rectangle, terrain: TerrainView, shades: readonly Shades[]): ImageData {
    const picture = new ImageData(chunk.width, chunk.height);
    const pixels = new Uint32Array(picture.data.buffer);
    for (let y = chunk.y, index = 0; y < chunk.y + chunk.height; y++) {
      for (let x = chunk.x; x < chunk.x + chunk.width; x++, index++) {
        if (terrain.at(x, y) === AIR) continue;
        const builder = terrain.builderAt(x, y);
        pixels[index] = builder < 0 ? this.originalPixels[y * this.original.width + x] : shades[builder][shadeAt(x, y)];
      }
    }
    return picture;
  }
}

/** Bricks laid in a bond: the light top, the lower half and the joint. */
function brickShades(color: Color): Shades {
  const { fill } = COLOR_LOOKS[color];
  const shades = [lighter(fill, 0.4), lighter(fill, color === "black" ? 0.15 : 0), darker(fill, 0.25)];
  return new Uint32Array(Uint8Array.from(shades.flatMap((shade) => [...channelsOf(shade), 255])).buffer);
}

/** It depends on the place alone, so that a chunk looks the same whenever it is painted. */
function shadeAt(x: number, y: number): number {
  return (x + (y & 2) * 2) % 8 === 0 ? 2 : y & 1;
}
