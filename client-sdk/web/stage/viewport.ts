import type { Area, Camera, Point, Size } from "./camera.js";

export type Context2D = CanvasRenderingContext2D;

/** The starts of the copies of a span that reach into 0 to `screenLength`. A `period` of 0 means no wrapping. */
export function copiesOf(start: number, length: number, period: number, screenLength: number): number[] {
  if (period === 0) return start + length > 0 && start < screenLength ? [start] : [];
  const starts: number[] = [];
  for (let turn = Math.floor(-(start + length) / period) + 1; start + turn * period < screenLength; turn++) {
    starts.push(start + turn * period);
  }
  return starts;
}

/** Puts things of a map onto a canvas, for one frame. It counts in device pixels, so that nothing blurs. */
export class Viewport {
  constructor(
    readonly ctx: Context2D,
    readonly area: Area,
    /** Device pixels for each map pixel. */
    readonly scale: number,
    /** Device pixels for each CSS pixel. */
    readonly pixelRatio: number,
    /** Where the map's top left corner falls. */
    readonly origin: Point = { x: 0, y: 0 },
    readonly screen: Size = { width: ctx.canvas.width, height: ctx.canvas.height },
  ) {}

  static of(camera: Camera, ctx: Context2D): Viewport {
    const scale = camera.zoom * camera.pixelRatio;
    const corner = camera.toMap({ x: 0, y: 0 });
    const origin = { x: Math.round(-corner.x * scale), y: Math.round(-corner.y * scale) };
    return new Viewport(ctx, camera.area, scale, camera.pixelRatio, origin);
  }

  /** Calls `draw` with the top left corner of each visible copy of a rectangle of the map. */
  eachCopy(x: number, y: number, width: number, height: number, draw: (left: number, top: number) => void): void {
    const { area, origin, scale, screen } = this;
    const lefts = copiesOf(origin.x + x * scale, width * scale, area.torusX ? area.width * scale : 0, screen.width);
    if (lefts.length === 0) return;
    const tops = copiesOf(origin.y + y * scale, height * scale, area.torusY ? area.height * scale : 0, screen.height);
    for (const top of tops) for (const left of lefts) draw(left, top);
  }

  /** Draws part of a picture. Both of its edges are rounded, so that neighbors meet without a gap at any zoom. */
  picture(source: CanvasImageSource, from: Point, { width, height }: Size, at: Point, resolution = 1): void {
    this.eachCopy(at.x, at.y, width, height, (exactLeft, exactTop) => {
      const [left, top] = [snap(exactLeft), snap(exactTop)];
      const [right, bottom] = [snap(exactLeft + width * this.scale), snap(exactTop + height * this.scale)];
      const [sourceWidth, sourceHeight] = [width * resolution, height * resolution];
      this.ctx.drawImage(source, from.x, from.y, sourceWidth, sourceHeight, left, top, right - left, bottom - top);
    });
  }

  /** Has `draw` work in map pixels around a point, for something that reaches no further than `reach` from it. */
  around({ x, y }: Point, reach: number, draw: (ctx: Context2D) => void): void {
    const { ctx, scale } = this;
    this.eachCopy(x - reach, y - reach, 2 * reach, 2 * reach, (left, top) => {
      ctx.save();
      ctx.setTransform(scale, 0, 0, scale, left + reach * scale, top + reach * scale);
      draw(ctx);
      ctx.restore();
    });
  }

  /** Like `around`, but in CSS pixels: for signs that keep their size at any zoom. */
  sign(at: Point, reach: number, draw: (ctx: Context2D) => void): void {
    const size = this.pixelRatio / this.scale;
    this.around(at, reach * size, (ctx) => {
      ctx.scale(size, size);
      draw(ctx);
    });
  }

  /** Fills the map's own rectangle, and cuts off all later drawing at the edges that do not wrap. */
  clipToMap(background: string): void {
    const { area, origin, ctx, scale, screen } = this;
    const [left, width] = area.torusX ? [0, screen.width] : [origin.x, Math.round(area.width * scale)];
    const [top, height] = area.torusY ? [0, screen.height] : [origin.y, Math.round(area.height * scale)];
    ctx.beginPath();
    ctx.rect(left, top, width, height);
    ctx.clip();
    ctx.fillStyle = background;
    ctx.fillRect(left, top, width, height);
  }
}

/** Two sums for the same edge may differ in their last digit, and must not fall on both sides of a half. */
function snap(position: number): number {
  return Math.round(position + 1e-6);
}
