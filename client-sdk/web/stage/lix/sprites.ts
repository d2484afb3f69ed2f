import type { Color, LixState } from "../../../sdk/index.js";
import { clamp, type Size } from "../camera.js";
import { placed, stillPicture } from "../paint.js";
import type { Viewport } from "../viewport.js";
import { type Dress, drawFigure } from "./figure.js";
import { ANIMATIONS } from "./poses.js";

/** The room for one frame around the ground under a lix's foot, in map pixels. */
interface Cell extends Size {
  readonly left: number;
  readonly top: number;
}

const ROOMY_CELL: Cell = { left: 14, top: 29, width: 34, height: 34 };
/** Most lix of a crowd just walk, and empty pixels cost as much as any. */
const WALKERS_CELL: Cell = { left: 11, top: 22, width: 20, height: 23 };
const RESOLUTION_MAX = 6;

type Animated = keyof typeof ANIMATIONS;

const cellOf = (activity: Animated): Cell => (activity === "walker" ? WALKERS_CELL : ROOMY_CELL);

/**
 * Every frame of every activity, as strips of pictures. They are drawn at the screen's own resolution, each when it
 * is first needed: all of them, in nine colors with any abilities, would take hundreds of megabytes.
 */
export class LixSprites {
  private resolution = 0;
  /** For each color and activity, by abilities. */
  private strips = new Map<Color, Partial<Record<Animated, ImageBitmap[]>>>();

  draw(viewport: Viewport, crowd: readonly LixState[]): void {
    const { ctx, scale } = viewport;
    this.setResolution(clamp(Math.ceil(scale - 0.01), 1, RESOLUTION_MAX));
    ctx.imageSmoothingEnabled = scale !== this.resolution;
    for (const facing of ["left", "right"]) {
      ctx.setTransform(facing === "left" ? -1 : 1, 0, 0, 1, 0, 0);
      for (const lix of crowd)
        if (lix.facing === facing && lix.activity !== "nothing") this.drawOne(viewport, lix, lix.activity);
    }
  }

  /** For a lix that faces left, the context is mirrored already. */
  private drawOne(viewport: Viewport, lix: LixState, activity: Animated): void {
    const cell = cellOf(activity);
    const isMirrored = lix.facing === "left";
    const x = lix.x + 1 - (isMirrored ? cell.width - cell.left : cell.left);
    viewport.eachCopy(x, lix.y + 2 - cell.top, cell.width, cell.height, (exactLeft, top) => {
      const strip = this.strip(lix, activity);
      const [across, down] = [cell.width * this.resolution, cell.height * this.resolution];
      const [width, height] = [Math.round(cell.width * viewport.scale), Math.round(cell.height * viewport.scale)];
      const left = isMirrored ? -Math.round(exactLeft) - width : Math.round(exactLeft);
      const frame = clamp(lix.frame, 0, ANIMATIONS[activity][0] - 1);
      viewport.ctx.drawImage(strip, frame * across, 0, across, down, left, Math.round(top), width, height);
    });
  }

  private setResolution(resolution: number): void {
    if (resolution === this.resolution) return;
    this.resolution = resolution;
    this.strips = new Map();
  }

  private strip(dress: Dress, activity: Animated): ImageBitmap {
    const ofColor = this.strips.get(dress.color) ?? {};
    const abilities = (dress.canRun ? 1 : 0) + (dress.canClimb ? 2 : 0) + (dress.canFloat ? 4 : 0);
    const known = ofColor[activity]?.[abilities];
    if (known) return known;
    this.strips.set(dress.color, ofColor);
    ofColor[activity] ??= [];
    ofColor[activity][abilities] = drawStrip(dress, activity, this.resolution);
    return ofColor[activity][abilities];
  }
}

function drawStrip(dress: Dress, activity: Animated, resolution: number): ImageBitmap {
  const [frameCount, pose] = ANIMATIONS[activity];
  const { left, top, width, height } = cellOf(activity);
  const worn = activity === "floater" ? { ...dress, canFloat: false } : dress;
  return stillPicture(frameCount * width * resolution, height * resolution, (ctx) => {
    for (let frame = 0; frame < frameCount; frame++) {
      placed(ctx, (frame * width + left) * resolution, top * resolution, 0, resolution, () => {
        ctx.beginPath();
        ctx.rect(-left, -top, width, height);
        ctx.clip();
        drawFigure(ctx, pose(frame), worn);
      });
    }
  });
}
