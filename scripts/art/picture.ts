/** 0xRRGGBB. */
export type Rgb = number;

/** Shades of one material, from dark to light. */
export type Ramp = readonly Rgb[];

/** A color, a color with an opacity from 0 to 1, or nothing. */
export type Paint = Rgb | readonly [color: Rgb, opacity: number] | undefined;

export type Brush = Paint | ((x: number, y: number) => Paint);

/** An RGBA image that starts out transparent. Paint that falls outside it is dropped. */
export class Picture {
  readonly data: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
    brush?: Brush,
  ) {
    this.data = new Uint8Array(width * height * 4);
    this.box(0, 0, width, height, brush);
  }

  dot(x: number, y: number, brush: Brush): this {
    const [column, row] = [Math.round(x), Math.round(y)];
    if (!this.holds(column, row)) return this;
    const paint = typeof brush === "function" ? brush(column, row) : brush;
    if (paint === undefined) return this;
    const [color, opacity] = typeof paint === "number" ? [paint, 1] : paint;
    if (opacity <= 0) return this;
    const at = (row * this.width + column) * 4;
    const behind = (this.data[at + 3] / 255) * (1 - opacity);
    for (let channel = 0; channel < 3; channel++) {
      const value = (color >> (16 - 8 * channel)) & 255;
      this.data[at + channel] = Math.round((value * opacity + this.data[at + channel] * behind) / (opacity + behind));
    }
    this.data[at + 3] = Math.ceil((opacity + behind) * 255 - 1e-6);
    return this;
  }

  box(left: number, top: number, width: number, height: number, brush: Brush): this {
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) this.dot(x, y, brush);
    }
    return this;
  }

  line(fromX: number, fromY: number, toX: number, toY: number, brush: Brush): this {
    const steps = Math.ceil(Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY), 1));
    for (let step = 0; step <= steps; step++) {
      this.dot(fromX + ((toX - fromX) * step) / steps, fromY + ((toY - fromY) * step) / steps, brush);
    }
    return this;
  }

  /** An ellipse, lit from the upper left. `grain` roughens the light. */
  ball(centerX: number, centerY: number, radiusX: number, radiusY: number, ramp: Ramp, grain?: Field): this {
    return this.box(0, 0, this.width, this.height, (x, y) => {
      const [u, v] = [(x - centerX) / radiusX, (y - centerY) / radiusY];
      const rough = (grain?.(x, y) ?? 0.5) - 0.5;
      const reach = u * u + v * v + rough * 0.7;
      return reach > 1 ? undefined : shade(ramp, 0.62 - 0.2 * u - 0.36 * v - 0.2 * reach + rough * 0.6, x, y);
    });
  }

  /** A raised block: light along the top and left, dark along the bottom and right. */
  slab(left: number, top: number, width: number, height: number, ramp: Ramp, face: Field = () => 0.5): this {
    return this.box(left, top, width, height, (x, y) => {
      if (x === left + width - 1 || y === top + height - 1) return ramp[0];
      if (y === top) return ramp[ramp.length - 1];
      if (x === left) return ramp[ramp.length - 2];
      if (x === left + width - 2 || y === top + height - 2) return ramp[1];
      return shade(ramp, face(x, y), x, y);
    });
  }

  /** Draws a line around all that is opaque. */
  outline(color: Rgb): this {
    const before = this.data.slice();
    const opaque = (x: number, y: number): boolean => this.holds(x, y) && before[(y * this.width + x) * 4 + 3] === 255;
    return this.box(0, 0, this.width, this.height, (x, y) =>
      !opaque(x, y) && (opaque(x - 1, y) || opaque(x + 1, y) || opaque(x, y - 1) || opaque(x, y + 1))
        ? color
        : undefined,
    );
  }

  /** Pulls every color toward `haze`, so that the picture seems to stand further back. */
  fade(haze: Rgb, amount: number): this {
    return this.box(0, 0, this.width, this.height, (x, y) =>
      this.data[(y * this.width + x) * 4 + 3] === 255 ? [haze, amount] : undefined,
    );
  }

  private holds(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }
}

/** A value for each pixel, mostly from 0 to 1. */
export type Field = (x: number, y: number) => number;

/** The ramp's color for a light from 0 to 1, with a narrow checkered band between two shades. */
export function shade(ramp: Ramp, light: number, x: number, y: number): Rgb {
  const index = Math.round(light * (ramp.length - 1) + ((x + y) & 1 ? 0.14 : -0.14));
  return ramp[Math.max(0, Math.min(ramp.length - 1, index))];
}

export function series<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
