import type { Color, LixState } from "../../../sdk/index.js";
import { clamp } from "../camera.js";
import type { Lens } from "../lens.js";
import { blankPen, placed } from "../paint.js";
import { type Dress, drawFigure } from "./figure.js";
import { ANIMATIONS } from "./poses.js";

/** The room for one frame around the ground under a lix's foot, in map pixels. */
const CELL = { left: 14, top: 29, width: 34, height: 34 };
const RESOLUTION_MAX = 6;

type Animated = keyof typeof ANIMATIONS;

/**
 * Every frame of every activity, as strips of pictures. They are drawn at the screen's own resolution, each when it
 * is first needed: all of them, in nine colors with any abilities, would take hundreds of megabytes.
 */
export class Atlas {
  private resolution = 0;
  /** For each color and activity, by abilities. */
  private strips = new Map<Color, Partial<Record<Animated, HTMLCanvasElement[]>>>();

  draw(lens: Lens, crowd: readonly LixState[]): void {
    const { pen, scale } = lens;
    this.setResolution(clamp(Math.ceil(scale - 0.01), 1, RESOLUTION_MAX));
    const [cellWidth, cellHeight] = [CELL.width * this.resolution, CELL.height * this.resolution];
    const [width, height] = [Math.round(CELL.width * scale), Math.round(CELL.height * scale)];
    pen.imageSmoothingEnabled = scale !== this.resolution;
    for (const facing of ["left", "right"]) {
      const isMirrored = facing === "left";
      pen.setTransform(isMirrored ? -1 : 1, 0, 0, 1, 0, 0);
      for (const lix of crowd) {
        const { activity } = lix;
        if (lix.facing !== facing || activity === "nothing") continue;
        const x = lix.x + 1 - (isMirrored ? CELL.width - CELL.left : CELL.left);
        lens.eachCopy(x, lix.y + 2 - CELL.top, CELL.width, CELL.height, (exactLeft, top) => {
          const left = isMirrored ? -Math.round(exactLeft) - width : Math.round(exactLeft);
          const from = clamp(lix.frame, 0, ANIMATIONS[activity][0] - 1) * cellWidth;
          pen.drawImage(
            this.strip(lix, activity),
            from,
            0,
            cellWidth,
            cellHeight,
            left,
            Math.round(top),
            width,
            height,
          );
        });
      }
    }
  }

  private setResolution(resolution: number): void {
    if (resolution === this.resolution) return;
    this.resolution = resolution;
    this.strips = new Map();
  }

  private strip(dress: Dress, activity: Animated): HTMLCanvasElement {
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

function drawStrip(dress: Dress, activity: Animated, resolution: number): HTMLCanvasElement {
  const [frameCount, pose] = ANIMATIONS[activity];
  const pen = blankPen(frameCount * CELL.width * resolution, CELL.height * resolution);
  const worn = activity === "floater" ? { ...dress, canFloat: false } : dress;
  for (let frame = 0; frame < frameCount; frame++) {
    placed(pen, (frame * CELL.width + CELL.left) * resolution, CELL.top * resolution, 0, resolution, () => {
      pen.beginPath();
      pen.rect(-CELL.left, -CELL.top, CELL.width, CELL.height);
      pen.clip();
      drawFigure(pen, pose(frame), worn);
    });
  }
  return pen.canvas;
}
