export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What a camera looks at, in map pixels. */
export interface Area extends Size {
  readonly torusX: boolean;
  readonly torusY: boolean;
}

const ZOOM_MAX = 8;
/** Device pixels for each map pixel. Whole numbers keep pixel art even. */
const SCALE_STEPS = [0.125, 0.25, 0.375, 0.5, 0.75, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24];
/** How far the view may pass an edge, so that what is there can be got out from under the page's overlays. */
const SLACK_CSS_PIXELS = 40;

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function wrap(position: number, length: number): number {
  return position - Math.floor(position / length) * length;
}

/** The way from one position to another, across the seam if that is shorter (LM7). */
export function shortestWay(from: number, to: number, length: number, wraps: boolean): number {
  return wraps ? wrap(to - from + length / 2, length) - length / 2 : to - from;
}

/** Which part of a map is on screen. Screen points are in CSS pixels from the canvas's top left. */
export class Camera {
  /** The map point in the middle of the screen. */
  center: Point = { x: 0, y: 0 };
  /** CSS pixels for each map pixel. */
  zoom = 1;
  screen: Size = { width: 1, height: 1 };
  pixelRatio = 1;
  area: Area = { width: 1, height: 1, torusX: false, torusY: false };

  /** The zoom at which the whole area just fits. */
  get fittingZoom(): number {
    return Math.min(this.screen.width / this.area.width, this.screen.height / this.area.height);
  }

  resize(screen: Size, pixelRatio: number): void {
    this.screen = screen;
    this.pixelRatio = pixelRatio;
    this.zoomTo(this.zoom);
  }

  centerOn({ x, y }: Point): void {
    const { area, screen } = this;
    this.center = {
      x: this.confine(x, area.width, area.torusX, screen.width),
      y: this.confine(y, area.height, area.torusY, screen.height),
    };
  }

  /** Moves the view by screen pixels. */
  scroll(right: number, down: number): void {
    this.centerOn({ x: this.center.x + right / this.zoom, y: this.center.y + down / this.zoom });
  }

  /** What is under `anchor` stays there, as far as the edges allow. */
  zoomTo(zoom: number, anchor: Point = { x: this.screen.width / 2, y: this.screen.height / 2 }): void {
    const before = this.toMap(anchor);
    this.zoom = clamp(zoom, this.stepAtMost(Math.min(1, this.fittingZoom)), ZOOM_MAX);
    const after = this.toMap(anchor);
    this.centerOn({ x: this.center.x + before.x - after.x, y: this.center.y + before.y - after.y });
  }

  stepZoom(direction: 1 | -1, anchor?: Point): void {
    const closer = SCALE_STEPS.find((scale) => scale > this.zoom * this.pixelRatio * 1.01) ?? Number.POSITIVE_INFINITY;
    this.zoomTo(direction > 0 ? closer / this.pixelRatio : this.stepAtMost(this.zoom * 0.99), anchor);
  }

  /** The closest of the zoom steps that is no closer than `zoom`. */
  stepAtMost(zoom: number): number {
    return (SCALE_STEPS.findLast((scale) => scale <= zoom * this.pixelRatio) ?? SCALE_STEPS[0]) / this.pixelRatio;
  }

  /** Not wrapped: on a torus it may lie in a neighboring copy of the map. */
  toMap({ x, y }: Point): Point {
    return {
      x: this.center.x + (x - this.screen.width / 2) / this.zoom,
      y: this.center.y + (y - this.screen.height / 2) / this.zoom,
    };
  }

  /** On a torus, the copy that is nearest to the middle. */
  toScreen({ x, y }: Point): Point {
    const { area, center, screen, zoom } = this;
    return {
      x: screen.width / 2 + shortestWay(center.x, x, area.width, area.torusX) * zoom,
      y: screen.height / 2 + shortestWay(center.y, y, area.height, area.torusY) * zoom,
    };
  }

  private confine(position: number, length: number, wraps: boolean, screenLength: number): number {
    if (wraps) return wrap(position, length);
    if (length * this.zoom <= screenLength) return length / 2;
    const margin = (screenLength / 2 - SLACK_CSS_PIXELS) / this.zoom;
    return clamp(position, margin, length - margin);
  }
}
