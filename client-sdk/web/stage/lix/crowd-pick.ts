import type { LixState } from "../../../sdk/index.js";
import { type Camera, clamp, type Point, wrap } from "../camera.js";
import { drawLabel, GOLD, INK, setStroke, TURN } from "../paint.js";
import type { Viewport } from "../viewport.js";

// All in CSS pixels.
const CROWD_RADIUS = 36;
const SLIDE_FOR_ALL = 200;
const SLIDE_FOR_ONE = [8, 24] as const;
const CANCEL_SLIDE = 90;
const MAGNIFIER_RADIUS = 56;
const MAGNIFIER_DISTANCE = 110;
/** The map pixels from a lix's middle to the magnifier's rim. */
const MAGNIFIED_REACH = 24;

/** One lix of the crowd under a finger. Sliding sideways goes through them all, and the pick stays with its lix. */
export class CrowdPick {
  /** Undefined once the finger has slid far up or down, which calls it off. */
  number: number | undefined;
  /** From left to right, as they stood when the finger came to rest. */
  private readonly numbers: readonly number[];

  constructor(
    private readonly origin: Point,
    private readonly first: LixState,
    everyone: readonly LixState[],
    private readonly camera: Camera,
  ) {
    const middle = camera.toScreen(first);
    this.number = first.number;
    this.numbers = everyone
      .map((lix) => ({ lix, at: camera.toScreen(lix) }))
      .filter(({ lix, at }) => lix.healthy && Math.hypot(at.x - middle.x, at.y - middle.y) <= CROWD_RADIUS)
      .sort((a, b) => a.at.x - b.at.x)
      .map(({ lix }) => lix.number);
  }

  slide({ x, y }: Point): void {
    const { numbers, origin } = this;
    const steps = Math.round((x - origin.x) / clamp(SLIDE_FOR_ALL / numbers.length, ...SLIDE_FOR_ONE));
    const index = wrap(numbers.indexOf(this.first.number) + steps, numbers.length);
    this.number = Math.abs(y - origin.y) > CANCEL_SLIDE ? undefined : numbers[index];
  }

  /** Shows what is drawn around the picked lix once more, larger and clear of the finger. */
  drawMagnifier({ ctx, pixelRatio, scale }: Viewport, lix: LixState, caption: string): void {
    const { camera, numbers, origin } = this;
    const { width, height } = camera.screen;
    const margin = MAGNIFIER_RADIUS + 22;
    const fitsAbove = origin.y - MAGNIFIER_DISTANCE >= margin;
    const aside = fitsAbove ? 0 : MAGNIFIER_DISTANCE * (origin.x < width / 2 ? 1 : -1);
    const from = camera.toScreen({ x: lix.x + 1, y: lix.y - 7 });
    const reach = MAGNIFIED_REACH * scale;
    ctx.save();
    ctx.scale(pixelRatio, pixelRatio);
    ctx.translate(
      clamp(origin.x + aside, margin, width - margin),
      clamp(origin.y - MAGNIFIER_DISTANCE, margin, height - margin),
    );
    ctx.beginPath();
    ctx.arc(0, 0, MAGNIFIER_RADIUS, 0, TURN);
    ctx.save();
    ctx.clip();
    const source = [from.x * pixelRatio - reach, from.y * pixelRatio - reach, 2 * reach, 2 * reach] as const;
    ctx.drawImage(
      ctx.canvas,
      ...source,
      -MAGNIFIER_RADIUS,
      -MAGNIFIER_RADIUS,
      2 * MAGNIFIER_RADIUS,
      2 * MAGNIFIER_RADIUS,
    );
    ctx.restore();
    for (const [color, thickness] of [[INK, 7] as const, [GOLD, 3] as const]) {
      setStroke(ctx, color, thickness);
      ctx.stroke();
    }
    const place = `‹  ${numbers.indexOf(lix.number) + 1} of ${numbers.length}  ›`;
    if (numbers.length > 1) drawLabel(ctx, place, 0, -MAGNIFIER_RADIUS - 12, 15, GOLD);
    drawLabel(ctx, caption, 0, MAGNIFIER_RADIUS + 13, 14);
    ctx.restore();
  }
}
