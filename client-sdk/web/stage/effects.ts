import type { Point } from "./camera.js";
import { drawLabel, GOLD, oval, PAPER, setStroke, TURN } from "./paint.js";
import type { Context2D, Viewport } from "./viewport.js";

interface Effect {
  readonly at: Point;
  readonly reach: number;
  readonly durationMs: number;
  readonly startedAt: number;
  /** `age` goes from 0 to 1. */
  draw(ctx: Context2D, age: number): void;
}

/** A nuke sets off hundreds at once. */
const EFFECTS_MAX = 60;

/** Short-lived decoration. It runs by the wall clock, and has no bearing on the course. */
export class Effects {
  private playing: Effect[] = [];
  private now = 0;

  /** True while any is playing. */
  advance(now: number): boolean {
    this.now = now;
    this.playing = this.playing.filter(({ startedAt, durationMs }) => now - startedAt < durationMs);
    return this.playing.length > 0;
  }

  clear(): void {
    this.playing = [];
  }

  draw(viewport: Viewport): void {
    for (const { at, reach, durationMs, startedAt, draw } of this.playing) {
      const age = Math.min(1, Math.max(0, (this.now - startedAt) / durationMs));
      viewport.around(at, reach, (ctx) => draw(ctx, age));
    }
  }

  /** Bits that fly out and fall. */
  sparks(at: Point, color: string, count: number, reach: number): void {
    const bits = Array.from({ length: count }, () => {
      const [angle, speed] = [Math.random() * TURN, reach * (0.35 + 0.65 * Math.random())];
      return { x: Math.cos(angle) * speed, y: Math.sin(angle) * speed - reach * 0.6, size: 1 + Math.random() * 1.6 };
    });
    this.add(at, 2 * reach, 350 + reach * 8, (ctx, age) => {
      ctx.globalAlpha = Math.min(1, 3 * (1 - age));
      ctx.fillStyle = color;
      for (const { x, y, size } of bits) ctx.fillRect(x * age, y * age + reach * age * age, size, size);
    });
  }

  ring(at: Point, color: string, fromRadius: number, toRadius: number): void {
    this.add(at, Math.max(fromRadius, toRadius) + 2, 320, (ctx, age) => {
      ctx.globalAlpha = 1 - age * age;
      ctx.beginPath();
      ctx.arc(0, 0, fromRadius + (toRadius - fromRadius) * Math.sqrt(age), 0, TURN);
      setStroke(ctx, color, 2 - 1.4 * age);
      ctx.stroke();
    });
  }

  /** A jagged flash that leaves puffs of smoke. */
  blast(at: Point, radius: number): void {
    const rays = Array.from({ length: 22 }, (_, ray) => {
      const length = ray % 2 === 0 ? 0.9 + 0.6 * Math.random() : 0.5 + 0.2 * Math.random();
      return { x: Math.cos((ray * TURN) / 22) * length * radius, y: Math.sin((ray * TURN) / 22) * length * radius };
    });
    this.add(at, 2 * radius, 520, (ctx, age) => {
      ctx.globalAlpha = 0.7 * (1 - age);
      const [spread, puff] = [0.4 + 0.6 * Math.sqrt(age), radius * (0.3 - 0.15 * age)];
      for (const { x, y } of rays) oval(ctx, x * spread, y * spread - 8 * age, puff, puff, "#8a8296");
      const flash = Math.sin(Math.min(1, 0.3 + age * 1.3) * Math.PI);
      ctx.globalAlpha = 1;
      for (const [layer, fill] of ["#f2622e", GOLD, PAPER].entries()) {
        const size = flash * (1 - layer * 0.28);
        ctx.beginPath();
        for (const { x, y } of rays) ctx.lineTo(x * size, y * size);
        ctx.fillStyle = fill;
        ctx.fill();
      }
    });
  }

  /** A word that rises and fades. */
  word(at: Point, text: string, color: string): void {
    this.add(at, 40, 900, (ctx, age) => {
      ctx.globalAlpha = Math.min(1, 3 * (1 - age));
      drawLabel(ctx, text, 0, -18 * Math.sqrt(age), 9, color);
    });
  }

  private add(at: Point, reach: number, durationMs: number, draw: Effect["draw"]): void {
    if (this.playing.push({ at, reach, durationMs, draw, startedAt: performance.now() }) > EFFECTS_MAX) {
      this.playing.shift();
    }
  }
}
