import type { Point } from "./camera.js";
import type { Lens, Pen } from "./lens.js";
import { drawLabel, INK, setStroke, TURN } from "./paint.js";

interface Effect {
  readonly at: Point;
  readonly reach: number;
  readonly durationMs: number;
  readonly startedAt: number;
  /** `age` goes from 0 to 1. */
  draw(pen: Pen, age: number): void;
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

  draw(lens: Lens): void {
    for (const { at, reach, durationMs, startedAt, draw } of this.playing) {
      const age = Math.min(1, Math.max(0, (this.now - startedAt) / durationMs));
      lens.around(at, reach, (pen) => draw(pen, age));
    }
  }

  /** Bits that fly out and fall. */
  sparks(at: Point, color: string, count: number, reach: number): void {
    const bits = Array.from({ length: count }, () => {
      const [angle, speed] = [Math.random() * TURN, reach * (0.35 + 0.65 * Math.random())];
      return { x: Math.cos(angle) * speed, y: Math.sin(angle) * speed - reach * 0.6, size: 1 + Math.random() * 1.6 };
    });
    this.add(at, 2 * reach, 350 + reach * 8, (pen, age) => {
      pen.globalAlpha = Math.min(1, 3 * (1 - age));
      pen.fillStyle = color;
      for (const { x, y, size } of bits) pen.fillRect(x * age, y * age + reach * age * age, size, size);
    });
  }

  ring(at: Point, color: string, fromRadius: number, toRadius: number): void {
    this.add(at, Math.max(fromRadius, toRadius) + 2, 320, (pen, age) => {
      pen.globalAlpha = 1 - age * age;
      pen.beginPath();
      pen.arc(0, 0, fromRadius + (toRadius - fromRadius) * Math.sqrt(age), 0, TURN);
      setStroke(pen, color, 2 - 1.4 * age);
      pen.stroke();
    });
  }

  /** A ball of fire that breaks up into smoke. */
  blast(at: Point, radius: number): void {
    const spin = Math.random() * TURN;
    this.add(at, 2 * radius, 480, (pen, age) => {
      pen.globalAlpha = Math.min(1, 2 * (1 - age));
      for (const [layer, fill] of [INK, age < 0.5 ? "#f2622e" : "#8a8296", "#ffc53d", "#fffaf0"].entries()) {
        const size = radius * (0.6 - layer * 0.07 - age * (0.35 + layer * layer * 0.1));
        if (size <= 0) break;
        pen.beginPath();
        for (let puff = 0; puff < 7; puff++) {
          const [angle, away] = [
            spin + (puff * TURN) / 7,
            radius * (0.3 + 0.7 * Math.sqrt(age)) * (1 - layer * layer * 0.07),
          ];
          pen.moveTo(Math.cos(angle) * away + size, Math.sin(angle) * away);
          pen.arc(Math.cos(angle) * away, Math.sin(angle) * away, size, 0, TURN);
        }
        pen.fillStyle = fill;
        pen.fill();
      }
    });
  }

  /** A word that rises and fades. */
  word(at: Point, text: string, color: string): void {
    this.add(at, 40, 900, (pen, age) => {
      pen.globalAlpha = Math.min(1, 3 * (1 - age));
      drawLabel(pen, text, 0, -18 * Math.sqrt(age), 9, color);
    });
  }

  private add(at: Point, reach: number, durationMs: number, draw: Effect["draw"]): void {
    if (this.playing.push({ at, reach, durationMs, draw, startedAt: performance.now() }) > EFFECTS_MAX) {
      this.playing.shift();
    }
  }
}
